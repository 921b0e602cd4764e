"""Credit applications outside a question: the form, files, and a person's own decision."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from core.context import Context
from core.credit.application.reader import ApplicationReader
from core.credit.decisions.ledger import DecisionRecord
from core.credit.model.fields import FIELD_NAMES, FIELDS, LETTER_GRADES, fold
from core.credit.policy.thresholds import VERDICTS
from core.errors import InputError
from core.query import Scalar
from core.services.backends import Backends
from core.services.data_loader import DataLoader


@dataclass(frozen=True)
class ApplicationForm:
    offered: dict[str, tuple[str, ...]]
    """Each field to ask for, with its choices."""
    filled: dict[str, Scalar]
    currency: str | None


@dataclass(frozen=True)
class ScoredFile:
    csv: str
    summary: str
    notes: list[str]


class Applications:
    def __init__(self, backends: Backends, loader: DataLoader) -> None:
        self._backends = backends
        self._loader = loader

    def form(self, features: Mapping[str, Scalar]) -> ApplicationForm:
        """The form, filled in from an earlier application. It never waits for training."""
        version = self._backends.credit.ready()
        application = (version.reader if version else ApplicationReader()).read(features)
        filled: dict[str, Scalar] = {
            application.corrections.get(key) or FIELD_NAMES.get(fold(key), key): features[key]
            for key in application.problems.keys() & features.keys()
        }
        offered = {name: LETTER_GRADES.get(name, ()) for name in FIELDS}
        if version:
            inputs = version.model.inputs
            # The amount is always there, because an empty form's error is shown at it.
            offered = {"loan_amnt": ()}
            offered |= {name: tuple(sorted(inputs[name].levels)) for name in version.model.fields}
        currency = version.card.book.currency if version else None
        return ApplicationForm(offered, filled | application.given, currency)

    def form_errors(self, fields: Mapping[str, str]) -> dict[str, str]:
        """What is wrong with a submitted form, by field."""
        application = ApplicationReader().read(fields)
        if application.problems or not application.question:
            return application.problems
        return {next(iter(fields), "loan_amnt"): "Give the amount and at least one more field."}

    def features(self, fields: Mapping[str, str]) -> dict[str, Scalar]:
        """A submitted form's values, for a PredictQuery."""
        return ApplicationReader().read(fields).given

    def score_file(self, path: Path, name: str, context: Context, *, max_rows: int) -> ScoredFile:
        """`name` is the file's name as its sender knows it."""
        from core.credit.batch import count_rows, score_file  # it loads XGBoost

        if count_rows(path, stop_at=max_rows + 1) > max_rows:
            raise InputError(
                f"{name} has more than {max_rows:,} rows. Split it, or use `munshi score`."
            )
        self._loader.ensure("loans")
        out = io.StringIO()
        scored = score_file(self._backends.credit, path, out, context)
        return ScoredFile(out.getvalue(), scored.summary, scored.notes)

    def decision(self, decision_id: str) -> DecisionRecord:
        return self._backends.credit.ledger.get(decision_id)

    def accept(self, decision_id: str, user: str) -> DecisionRecord:
        return self._backends.credit.ledger.review(decision_id, user, None, "")

    def override(self, decision_id: str, user: str, decision: str, reason: str) -> DecisionRecord:
        verdict = next(each for each in VERDICTS if each == decision)
        return self._backends.credit.ledger.review(decision_id, user, verdict, reason)

    def recent_decisions(self, user: str, limit: int) -> list[str]:
        return self._backends.credit.recent_decisions(user, limit)
