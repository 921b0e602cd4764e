"""Small loan books for tests."""

import numpy as np
import pandas as pd

from benchmarks.loans.finished import sample_loans
from core.loans.backend import Loans
from core.loans.model.book import Provenance
from core.settings import HomeSettings
from core.storage.home import Home

OWN = Provenance(origin="own", title="Test book", currency="USD")


def loans_with(folder, frame, settings=None):
    loans = Loans(Home(HomeSettings(home=folder)), settings)
    loans.replace(frame, OWN)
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
