"""A seeded, synthetic book of finished loans, with Lending Club's columns.

Each borrower has a hidden quality that shows, noisily, in the credit file and the grade. Default
depends on it and on what the loan asks of the borrower, so a model has something true to find.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.loans.model.book import Provenance

FINISHED = Provenance(
    origin="sample", title="Built-in sample: synthetic loans, not real ones", currency="USD"
)
_LOANS = 8_000
_FIRST_MONTH = np.datetime64("2007-01")
_MONTHS = 60
_GRADE_SHARES = (0.23, 0.28, 0.21, 0.14, 0.08, 0.04, 0.02)
_PURPOSES = {  # share of loans, and effect on the log-odds of default
    "debt_consolidation": (0.40, 0.0),
    "credit_card": (0.15, -0.3),
    "other": (0.09, 0.15),
    "home_improvement": (0.08, 0.0),
    "major_purchase": (0.06, -0.15),
    "small_business": (0.06, 0.75),
    "car": (0.05, -0.2),
    "medical": (0.03, 0.2),
    "wedding": (0.03, -0.2),
    "moving": (0.02, 0.15),
    "vacation": (0.015, 0.1),
    "educational": (0.015, 0.3),
}
_STATES = {
    "CA": 18, "NY": 11, "TX": 10, "FL": 9, "IL": 6, "NJ": 5, "PA": 5, "GA": 5, "OH": 4, "VA": 4,
    "MA": 4, "NC": 4, "WA": 4, "AZ": 3, "CO": 3, "OR": 2, "NV": 2, "IN": 0.8, "WV": 0.2,
}  # fmt: skip

Floats = NDArray[np.float64]


def sample_loans(count: int = _LOANS, seed: int = 7) -> pd.DataFrame:
    # RandomState's stream is frozen, so the sample is the same under every NumPy.
    random = np.random.RandomState(seed)
    quality = random.normal(size=count)
    loans = _borrowers(random, quality)
    _add_terms(loans, random, quality)
    _add_outcomes(loans, random, quality)
    return loans.sort_values("issue_d", kind="stable", ignore_index=True)


def _pick(random: np.random.RandomState, weights: dict[str, float], count: int) -> NDArray[np.str_]:
    shares = np.array(list(weights.values()))
    return random.choice(list(weights), count, p=shares / shares.sum())


def _borrowers(random: np.random.RandomState, quality: Floats) -> pd.DataFrame:
    count = len(quality)
    income = np.round(np.exp(11 + 0.08 * quality + random.normal(0, 0.52, count)), -2)
    issued = _FIRST_MONTH + (_MONTHS * random.power(1.7, count)).astype(int)
    history = (40 + random.gamma(3, 40, count) * np.exp(0.1 * quality)).astype(int)
    accounts = 2 + random.poisson(7, count)
    utilisation = np.clip(49 - 13 * quality + random.normal(0, 23, count), 0, 99.9).round(1)
    employed = np.minimum(random.geometric(0.15, count) - 1, 10)
    verified = {"Not Verified": 43.0, "Verified": 32, "Source Verified": 25}
    return pd.DataFrame(
        {
            "issue_d": issued.astype("datetime64[s]"),
            "annual_inc": income,
            "emp_length": np.where(random.rand(count) < 0.03, np.nan, employed),
            "home_ownership": _pick(random, {"RENT": 47, "MORTGAGE": 44, "OWN": 9}, count),
            "verification_status": _pick(random, verified, count),
            "purpose": _pick(random, {name: p[0] for name, p in _PURPOSES.items()}, count),
            "addr_state": _pick(random, _STATES, count),
            "dti": np.clip(13.5 - quality + random.normal(0, 6.5, count), 0, 35).round(2),
            "earliest_cr_line": (issued - history).astype("datetime64[s]"),
            "delinq_2yrs": random.poisson(0.12 * np.exp(-0.6 * quality)),
            "inq_last_6mths": random.poisson(0.9 * np.exp(-0.25 * quality)),
            "pub_rec": random.poisson(0.05 * np.exp(-0.5 * quality)),
            "open_acc": accounts,
            "total_acc": accounts + random.poisson(12, count),
            "revol_util": utilisation,
            "revol_bal": np.round(income * utilisation / 100 * random.gamma(4, 0.1, count)),
        }
    )


def _add_terms(loans: pd.DataFrame, random: np.random.RandomState, quality: Floats) -> None:
    count = len(loans)
    wanted = loans["annual_inc"] ** 0.55 * 22 * np.exp(random.normal(0, 0.62, count))
    amount = np.clip(np.round(wanted / 25) * 25, 1_000, 35_000)
    term = np.where(random.rand(count) < 0.08 + amount / 65_000, 60, 36)
    assessed = -quality + 0.6 * (term == 60) + random.normal(0, 0.45, count)
    steps = np.cumsum(np.repeat(_GRADE_SHARES, 5) / 5)[:-1]
    notch = np.searchsorted(np.quantile(assessed, steps), assessed)
    rate = (5.9 + 0.72 * notch - 0.0075 * notch**2 + random.normal(0, 0.25, count)).round(2)
    monthly = rate / 1200
    loans["loan_amnt"] = loans["funded_amnt"] = amount
    loans["term"] = term
    loans["int_rate"] = rate
    loans["installment"] = np.round(amount * monthly / (1 - (1 + monthly) ** -term), 2)
    loans["grade"] = np.array(list("ABCDEFG"))[notch // 5]
    loans["sub_grade"] = loans["grade"] + (notch % 5 + 1).astype(str)


def _add_outcomes(loans: pd.DataFrame, random: np.random.RandomState, quality: Floats) -> None:
    count = len(loans)
    log_odds = (
        -2.2
        - 0.55 * quality
        + 0.55 * (loans["term"] == 60)
        - 0.4 * (np.log(loans["annual_inc"]) - 11)
        + 1.2 * (loans["loan_amnt"] / loans["annual_inc"] - 0.19)
        + 0.015 * (loans["dti"] - 13.5)
        + 0.14 * (loans["inq_last_6mths"] - 1)
        + 0.3 * (loans["issue_d"].dt.year <= 2008)
        + loans["purpose"].map({name: effect for name, (_, effect) in _PURPOSES.items()})
    )
    defaulted = random.rand(count) < 1 / (1 + np.exp(-log_odds))
    term, amount, monthly = loans["term"], loans["loan_amnt"], loans["int_rate"] / 1200
    early = np.where(random.rand(count) < 0.45, random.uniform(0.15, 1, count), 1)
    paid = np.ceil(term * np.where(defaulted, 0.9 * random.beta(1.6, 2.2, count), early))
    owed = amount * (1 - ((1 + monthly) ** paid - 1) / ((1 + monthly) ** term - 1))
    recovered = np.where(defaulted, owed * random.beta(1, 11, count), 0)
    issued = loans["issue_d"].to_numpy().astype("datetime64[M]")
    loans["loan_status"] = np.where(defaulted, "Charged Off", "Fully Paid")
    loans["last_pymnt_d"] = (issued + np.asarray(paid, dtype=int)).astype("datetime64[s]")
    loans["total_rec_prncp"] = np.round(amount - owed * defaulted, 2)
    loans["recoveries"] = recovered.round(2)
    loans["total_pymnt"] = np.round(loans["installment"] * paid + owed * ~defaulted + recovered, 2)
