"""Credit applications outside a question: the form, files, and a person's own decision."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from core.context import Context
from core.credit.application.reader import ApplicationReader
from core.credit.cut_offs import VERDICTS
from core.credit.decisions.ledger import DecisionRecord
from core.credit.model.fields import BLANK, LETTER_GRADES, MONTHLY_INCOME, Field
from core.errors import InputError
from core.query import Scalar
from core.services.backends import Backends
from core.services.data_loader import DataLoader

_MOST_FIELDS = 95
"""A Slack form holds 100 blocks."""


@dataclass(frozen=True)
class ApplicationForm:
    offered: list[tuple[Field, tuple[str, ...]]]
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
        credit = self._backends.credit
        version, reader = credit.ready(), self._reader()
        application = reader.read(features)
        filled = dict(application.given)
        for key in application.problems.keys() & features.keys():
            field = reader.fields.called(application.corrections.get(key, key))
            filled |= {field.name: features[key]} if field else {}
        choices = dict(LETTER_GRADES)
        wanted = {*reader.fields.by_name} - {"installment"}
        if version:
            choices = {name: it.levels for name, it in version.model.inputs.items()}
            wanted = {*version.model.fields, *filled, *credit.fields_for_rules(version)}
        offered = []
        for field in (it for it in reader.fields if it.name in wanted):
            if field.monthly:
                income, field = filled.pop(field.name, None), field.but(name=MONTHLY_INCOME)
                monthly = round(income / 12, 2) if isinstance(income, int | float) else income
                filled |= {} if monthly is None else {field.name: monthly}
            offered.append((field, tuple(sorted(set(choices.get(field.name, ())) - {BLANK}))))
        currency = version.card.book.currency if version else None
        return ApplicationForm(offered[:_MOST_FIELDS], filled, currency)

    def form_errors(self, fields: Mapping[str, str]) -> dict[str, str]:
        """What is wrong with a submitted form, by field."""
        application = self._reader().read(fields)
        if application.problems or len(application.given) >= 2:
            return application.problems
        first = next(iter(fields), None) or self.form({}).offered[0][0].name
        return {first: "Give at least two fields."}

    def features(self, fields: Mapping[str, str]) -> dict[str, Scalar]:
        """A submitted form's values, for a PredictQuery."""
        application = self._reader().read(fields)
        return application.given | {
            key: fields[key] for key in application.unknown if key in fields
        }

    def _reader(self) -> ApplicationReader:
        version = self._backends.credit.ready()
        return version.reader if version else ApplicationReader()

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
