"""Small loan books for tests."""

import numpy as np
import pandas as pd

from benchmarks.loans.finished import sample_loans
from core.loans.backend import Loans
from core.loans.model.book import Provenance
from core.query import CohortQuery
from core.query.expressions import Named, OneOf
from core.settings import HomeSettings
from core.storage.home import Home

OWN = Provenance(origin="own", title="Test book", currency="USD")
IN_RUPEES = OWN.but(currency="INR")


def loans_with(folder, frame, settings=None, provenance=OWN):
    loans = Loans(Home(HomeSettings(home=folder)), settings)
    loans.replace(frame, provenance)
    return loans


def ragged_book(count=3_000):
    """The sample, with running loans and with holes in its columns."""
    random = np.random.default_rng(1)
    frame = sample_loans(count, seed=11)
    running = (frame["issue_d"].dt.year == 2011) & (random.random(count) < 0.5)
    frame.loc[running, "loan_status"] = "Current"
    frame.loc[random.random(count) < 0.02, "loan_status"] = "Late (31-120 days)"
    for name in ("dti", "purpose", "annual_inc", "total_pymnt", "funded_amnt", "total_rec_prncp"):
        frame.loc[random.random(count) < 0.04, name] = None
    return frame


def counted_book(*cohorts):
    """Each cohort is its columns' values, then how many defaulted, were repaid and are running."""
    statuses = ("Charged Off", "Fully Paid", "Current")
    return pd.DataFrame(
        {**values, "loan_status": status}
        for values, *counts in cohorts
        for status, count in zip(statuses, counts, strict=False)
        for _ in range(count)
    )


def running_book(count=600, months=8):
    """Month ends of 2026 for rupee loans. A loan is in the file until the month after it ends."""
    random = np.random.default_rng(3)
    ends = pd.date_range("2026-01-31", periods=months, freq="ME")
    lent = random.integers(1, 40, count) * 50_000.0
    loans = pd.DataFrame(
        {
            "loan_id": [f"LN{n:04}" for n in range(count)],
            "borrower_id": [f"C{n}" for n in random.integers(0, count, count)],
            "branch": random.choice(
                ["Pune", "Patna", "Surat", None], count, p=[0.4, 0.3, 0.25, 0.05]
            ),
            "product": random.choice(["Gold", "LAP"], count),
            "loan_amnt": lent,
            "int_rate": random.uniform(10, 24, count).round(1),
            "term": 36,
            "issue_d": pd.Timestamp("2025-06-01")
            + pd.to_timedelta(random.integers(0, 420, count), "D"),
        }
    )
    behind, owed, status = np.zeros(count, int), lent.copy(), np.full(count, "Current", object)
    snapshots = []
    for end in ends:
        shown = (status == "Current") & (loans["issue_d"] <= end).to_numpy()
        due = shown & (loans["issue_d"] < end.replace(day=1)).to_numpy()
        luck = random.random(count) - 0.08 * (loans["branch"] == "Patna").to_numpy()
        missed = due & (luck < np.where(behind > 0, 0.65, 0.12))
        behind = np.where(missed, behind + 1, np.where(due & (luck > 0.85), 0, behind))
        paid = np.where(due & ~missed, lent / 36, 0).round()
        owed -= paid
        status[due & (behind == 0) & (luck > 0.97)] = "Fully Paid"
        status[due & (behind > 5)] = "Charged Off"
        live, lost = status == "Current", np.where(status == "Charged Off", owed, 0)
        dpd = np.where(live, behind * 30, 0)
        month = loans.assign(
            as_of=end,
            status=status.copy(),
            outstanding=owed * live,
            dpd=dpd,
            asset_class=np.where(dpd > 90, "Sub-Standard", "Standard"),
            provision=owed * live * np.where(dpd > 90, 0.3, 0.01),
            demand=(lent / 36).round() * due,
            collection=paid,
            charged_off_amnt=lost,
            recoveries=lost * 0.25,
        )
        snapshots.append(month[shown])
    return pd.concat(snapshots, ignore_index=True)


def ask(*measures, by=(), **others):
    """A query, with measures by their names."""
    measures = tuple(Named(name=it) if isinstance(it, str) else it for it in measures)
    return CohortQuery(measures=measures, group_by=by if isinstance(by, tuple) else (by,), **others)


def among(field, *values):
    return OneOf(field=field, values=values)


def figures(answer):
    """Each row's first value, by its key."""
    assert answer.status == "answered", answer.summary
    return {tuple(row.key.values()): next(iter(row.values.values())) for row in answer.data.rows}
