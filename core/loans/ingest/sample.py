"""An invented Indian lender, for when no real book can be had. It is the same on every machine.

Each borrower has a hidden reliability that shows, noisily, in the bureau score and the grade. How
often instalments are missed depends on it, on the product and on the burden of the loan, so the
analyses and the credit model have something true to find. One branch worsens in the last months.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.loans.model.book import Provenance
from core.text.data_files import data_file

SAMPLE = Provenance(
    origin="sample",
    title="Built-in sample: an invented lender, with synthetic loans",
    currency="INR",
    status_aliases={"Active": "Current", "Closed": "Fully Paid", "Written Off": "Charged Off"},
)
_LENDER = data_file(__file__, "sample")
HEADINGS: dict[str, str] = _LENDER["headings"]
_LAST_MONTH = np.datetime64("2026-09")
_MONTHS_OF_LENDING = 54
_DUE_DAY = 5
_WRITTEN_OFF_AFTER = 15
"""Instalments in arrears."""
_MISSES_AGAIN = np.array([0, 0.33, 0.55, 0.7, 0.9])
_CATCHES_UP = np.array([0, 0.4, 0.2, 0.1, 0.02])
"""By instalments in arrears, from none to four or more."""

Floats = NDArray[np.float64]


def sample_book(count: int = 6_000, months: int = 12) -> pd.DataFrame:
    return pd.concat(month_ends(count, months), ignore_index=True)


def month_ends(count: int, months: int, seed: int = 7) -> Iterator[pd.DataFrame]:
    """Every loan made so far, as on each of the last month ends. Columns are named for roles."""
    # RandomState's stream is frozen, so the sample is the same under every NumPy.
    random = np.random.RandomState(seed)
    loans, risk = _loans(random, count)
    ledger = _Ledger(loans)
    troubled = (loans["branch"] == _LENDER["troubled_branch"]).to_numpy()
    for back in reversed(range(_MONTHS_OF_LENDING)):
        month = _LAST_MONTH - back
        ledger.run(month, 1 / (1 + np.exp(-risk - 1.6 * troubled * (back < 4))), random)
        if back < months:
            yield loans.assign(**ledger.balances(month))[ledger.issued <= month]


def _drawn(random: np.random.RandomState, section: str, count: int) -> pd.DataFrame:
    table = pd.DataFrame(_LENDER[section])
    table = table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))
    picks = random.choice(len(table), count, p=table["share"] / table["share"].sum())
    return table.iloc[picks].reset_index(drop=True)


def _loans(random: np.random.RandomState, count: int) -> tuple[pd.DataFrame, Floats]:
    """With each loan's log-odds of missing an instalment."""
    product, place, source, work = (
        _drawn(random, name, count) for name in ("products", "branches", "sources", "employment")
    )
    reliability, new = random.normal(size=count), random.rand(count) < 0.08
    score = np.clip(738 + 40 * reliability + random.normal(0, 22, count), 560, 890).round()
    amount = np.round(product["ticket"] * random.lognormal(0, 0.5, count), -3)
    term = product["term"] * random.choice([2, 3, 4], count) // 3
    rate = (product["rate"] - 0.9 * reliability + random.normal(0, 0.5, count)).round(2)
    emi = np.round(amount * rate / 1200 / (1 - (1 + rate / 1200) ** -term))
    foir = np.clip(random.normal(43, 10, count), 12, 72).round(1)
    income = np.round(np.maximum(100 * emi / foir * random.uniform(1, 2, count), 14_000), -2)
    ltv = np.clip(product["ltv"] + random.normal(0, 7, count), 30, 95).round(1)
    risk = -4.5 - 0.7 * reliability + 0.03 * (foir - 43) + product["risk"] + source["risk"]
    risk += 0.4 * new + 0.03 * (ltv - product["ltv"]).fillna(0)
    months_ago = np.sort(_MONTHS_OF_LENDING * (1 - random.power(1.3, count)))[::-1].astype(int)
    grades = np.digitize(risk + random.normal(0, 0.5, count), [-5.2, -4.5, -3.9, -3.2])
    columns = {
        "loan_id": [f"LN{10_001 + number:08}" for number in range(count)],
        "borrower_id": [f"CU{number:07}" for number in random.randint(12 * count, size=count)],
        **{name: place[name] for name in ("branch", "state", "region")},
        **{name: product[name] for name in ("product", "security")},
        **{name: source[name] for name in ("channel", "dsa")},
        "employment_type": work["employment_type"],
        "age": random.randint(23, 59, count),
        "grade": pd.Categorical.from_codes(grades, pd.Index(list("ABCDE"))),
        "fico": np.where(new, np.nan, score),
        "ntc": new.astype(int),
        "monthly_inc": income,
        "annual_inc": 12 * income,
        "dti": foir,
        "ltv": ltv,
        "security_value": np.round(100 * amount / ltv, -3),
        "issue_d": (_LAST_MONTH - months_ago).astype("datetime64[D]")
        + random.randint(28, size=count),
        "funded_amnt": amount,
        "int_rate": rate,
        "term": term,
        "installment": emi,
    }
    return pd.DataFrame(columns), np.asarray(risk, dtype=float)


class _Ledger:
    """The loans' accounts, month by month."""

    def __init__(self, loans: pd.DataFrame) -> None:
        count = len(loans)
        self.issued = loans["issue_d"].to_numpy().astype("datetime64[M]")
        self._amount, self._emi, self._term = (
            loans[name].to_numpy(dtype=float) for name in ("funded_amnt", "installment", "term")
        )
        self._growth = 1 + loans["int_rate"].to_numpy(dtype=float) / 1200
        self._secured = loans["ltv"].notna().to_numpy()
        self._billed, self._paid = np.zeros(count, dtype=int), np.zeros(count, dtype=int)
        self._demand, self._collected, self._lost, self._recovered = np.zeros((4, count))
        self._npa_since, self._ended, self._last_paid = np.full((3, count), "NaT", "datetime64[D]")

    def run(self, month: np.datetime64, first_miss: Floats, random: np.random.RandomState) -> None:
        end = _end_of(month)
        running = np.isnat(self._ended) & (self.issued < month)
        behind = np.minimum(self._billed - self._paid, 4)
        due = running & (self._billed < self._term)
        self._billed += due
        luck, prepaying, salvage = random.rand(3, len(running))
        missed = luck < np.where(behind == 0, first_miss, _MISSES_AGAIN[behind])
        instalments = np.where(luck > 1 - _CATCHES_UP[behind], self._billed - self._paid, ~missed)
        instalments *= running
        self._paid += instalments
        self._demand, self._collected = due * self._emi, instalments * self._emi
        self._last_paid[instalments > 0] = month.astype("datetime64[D]") + _DUE_DAY - 1
        dpd = self._dpd(month)
        self._npa_since[running & (dpd == 0)] = np.datetime64("NaT")
        self._npa_since[running & (dpd > 90) & np.isnat(self._npa_since)] = end
        lost = running & (dpd > 30 * _WRITTEN_OFF_AFTER)
        self._lost[lost] = self._principal()[lost]
        self._recovered[lost] = np.round(self._lost * salvage * (0.25 + 0.55 * self._secured))[lost]
        repaid = (self._paid >= self._term) | ((dpd == 0) & (self._paid > 6) & (prepaying < 0.007))
        self._ended[lost | (running & repaid)] = end

    def balances(self, month: np.datetime64) -> dict[str, Any]:
        end, live = _end_of(month), np.isnat(self._ended)
        dpd, outstanding = self._dpd(month) * live, self._principal() * live
        npa = live & ~np.isnat(self._npa_since)
        doubtful = npa & (self._npa_since < end - 365)
        cover = np.select([doubtful, npa, dpd > 30], [0.7, 0.45, 0.1], 0.007)
        status = np.select([live, self._lost > 0], [0, 2], 1)
        return {
            "outstanding": outstanding,
            "overdue": (self._billed - self._paid) * self._emi * live,
            "dpd": dpd,
            "status": pd.Categorical.from_codes(status, pd.Index(list(SAMPLE.status_aliases))),
            "demand": self._demand,
            "collection": self._collected,
            "provision": np.round(outstanding * cover),
            "charged_off_amnt": self._lost.copy(),
            "recoveries": self._recovered.copy(),
            "last_pymnt_d": self._last_paid.copy(),
            "default_d": self._npa_since.copy(),
            "closure_d": self._ended.copy(),
            "as_of": pd.Timestamp(end),
        }

    def _dpd(self, month: np.datetime64) -> NDArray[np.int64]:
        """The day on which the oldest unpaid instalment fell due is the first."""
        oldest = (self.issued + self._paid + 1).astype("datetime64[D]") + _DUE_DAY - 1
        return np.where(self._billed > self._paid, (_end_of(month) - oldest).astype(int) + 1, 0)

    def _principal(self) -> Floats:
        repaid = (self._growth**self._paid - 1) / (self._growth**self._term - 1)
        return np.asarray(np.round(self._amount * (1 - repaid)), dtype=float)


def _end_of(month: np.datetime64) -> np.datetime64:
    end: np.datetime64 = (month + 1).astype("datetime64[D]") - 1
    return end
