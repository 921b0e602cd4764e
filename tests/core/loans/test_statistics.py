import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core.loans.engine.statistics import (
    Estimate,
    EventCount,
    estimates_differ,
    proportions_differ,
    trend,
    wilson,
)


@given(st.integers(1, 10**6), st.floats(0, 1))
def test_wilson_equals_scipy(trials, share):
    events = round(trials * share)
    expected = stats.binomtest(events, trials).proportion_ci(method="wilson")
    assert wilson(events, trials) == pytest.approx(tuple(expected), abs=1e-12)


def test_large_counts_take_pearsons_test():
    expected = stats.chi2_contingency([[30, 170], [45, 155], [60, 240]], correction=False)
    counts = [EventCount(30, 200), EventCount(45, 200), EventCount(60, 300)]
    assert proportions_differ(counts) == pytest.approx(expected.pvalue)


def test_thin_counts_take_fishers_test():
    expected = stats.fisher_exact([[4, 7], [120, 900]])
    assert proportions_differ([EventCount(4, 11), EventCount(120, 1020)]) == pytest.approx(
        expected.pvalue
    )


def test_no_defaults_anywhere_is_no_difference():
    assert proportions_differ([EventCount(0, 50), EventCount(0, 70)]) == 1


def test_two_estimates_take_the_z_test():
    p_value = estimates_differ([Estimate(10, 9), Estimate(20, 16)])
    assert p_value == pytest.approx(2 * stats.norm.sf(10 / 5))


def test_a_trend_has_the_slope_of_the_rates():
    slope, p_value = trend(
        [EventCount(100, 1000), EventCount(120, 1000), EventCount(140, 1000)], [0, 1, 2]
    )
    assert slope == pytest.approx(0.02)
    assert p_value == pytest.approx(2 * stats.norm.sf(40 / (0.12 * 0.88 * 2000) ** 0.5))
