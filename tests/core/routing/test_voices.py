"""Wordings that could be read as another question without anybody noticing."""

import pytest

from benchmarks.routing.labelled import BOOK
from core.query import Memory
from tests.support.readings import flat


def read(router, *texts):
    memory = None
    for text in texts:
        query = router.read(text, book=BOOK, memory=memory).query
        memory = Memory(query=query)
    return query


@pytest.mark.parametrize(
    ("text", "group_by", "filters"),
    [
        ("loans booked under grade D, how many", (), {"grade": ("D",)}),
        ("loans below grade E, how many", (), {"grade": ("F", "G")}),
        ("average rate on C2s", (), {"sub_grade": ("C2",)}),
        ("is there a relationship between term and defaults", ("term",), {}),
        ("do 60 month loans default more than 36 month ones", ("term",), {"term": (60, 36)}),
        ("are three year loans smaller than five year loans", ("term",), {"term": (36, 60)}),
        ("average rate 60 vs 36", ("term",), {"term": (60, 36)}),
        ("I suspect renters do worse. Bad rate by home ownership?", ("home_ownership",), {}),
        ("Now, state the default rate for Utah", (), {"state": ("UT",)}),
        ("metric: loan count\nby: term\nstates: all\nfilters: n/a", ("term",), {}),
        ("bad rat by grad", ("grade",), {}),
    ],
)
def test_a_fair_question_is_read_whole(router, text, group_by, filters):
    query = read(router, text)
    assert flat(query)[1:3] == (group_by, filters)


def test_a_comparative_before_a_number_is_a_bound(router):
    query = read(router, "default rate for those who earn less than 45k")
    assert (query.group_by, flat(query).ranges) == ((), {"annual_inc": (None, 45000)})


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("default rate for customers older than 36", "36"),
        ("bad rate for people under 30 years", "30"),
        ("average rate on loans that we syndicated", "syndicated"),
        ("how many loans were sanctioned provisionally", "provisionally"),
        ("default rate for loans with a forged payslip", "forged"),
    ],
)
def test_a_condition_is_named_wherever_it_stands(router, text, named):
    assert named in " ".join(read(router, text).unsupported)


def test_a_bare_figure_after_thousands_is_in_thousands_and_says_so(router):
    query = read(router, "score a 12k loan, income 40k", "what if income were 85")
    assert query.features["annual_inc"] == 85000
    assert "85,000" in query.remarks[0]


def test_an_argument_is_never_scaled(router):
    assert read(router, "score a 12k loan, income 40k", "income=85").features["annual_inc"] == 85


def test_a_sum_taken_off_is_a_step(router):
    query = read(router, "score a 12k loan, income 40k", "knock 3k off the loan")
    assert query.features["loan_amnt"] == 9000


@pytest.mark.parametrize(
    "text",
    ["when is arrest before judgment ordered", "is a default rate of 36% lawful"],
)
def test_the_laws_own_words_are_not_a_search_or_a_metric(router, text):
    assert read(router, text).route == "statute"
