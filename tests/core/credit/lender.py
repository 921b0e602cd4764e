"""A home with a loan book and its credit backend."""

from benchmarks.loans.finished import sample_loans
from core.context import Context
from core.credit.backend import Credit
from core.credit.settings import CreditSettings
from core.loans.backend import Loans
from core.loans.model.book import Provenance
from core.query import ModelQuery, PredictQuery


def made_up_loans(count=3000, seed=1):
    return sample_loans(count, seed)


class Lender:
    def __init__(self, home, **settings):
        self.home = home
        self.loans = Loans(home)
        self.credit = Credit(home, self.loans, CreditSettings(**settings))

    def store(self, frame, origin="own", currency="USD"):
        self.loans.replace(frame, Provenance(origin=origin, title="Test", currency=currency))

    def load(self, frame, **provenance):
        """Returns what the person who loaded it is told about the model."""
        self.store(frame, **provenance)
        return " ".join(self.credit.ensure_model().lines)

    def load_file(self, frame, folder, mapping="currency: INR", add=False):
        frame.to_csv(folder / "book.csv", index=False)
        (folder / "mapping.yml").write_text(mapping)
        self.loans.load([folder / "book.csv", folder / "mapping.yml"], add=add)
        return " ".join(self.credit.ensure_model().lines)

    def ask(self, before=None, asking="decision", **features):
        return self.credit.answer(
            PredictQuery(features=features, before=before, asking=asking), Context()
        )

    def show(self, view="card"):
        return self.credit.answer(ModelQuery(view=view), Context())

    @property
    def version(self):
        return self.credit.serving()
