"""Parses and validates an application's fields as somebody typed them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from core.credit.application.values import MAX_VALUE_CHARS, read_value
from core.credit.model import barred
from core.credit.model.fields import Field, FieldSet, fold, implied_grade
from core.query import Scalar

if TYPE_CHECKING:
    from core.credit.model.default_model import DefaultModel


@dataclass
class Application:
    given: dict[str, Scalar] = field(default_factory=dict)
    """Every valid field, as it goes on record."""
    unknown: list[str] = field(default_factory=list)
    """The keys that name no field. Their values are dropped."""
    problems: dict[str, str] = field(default_factory=dict)
    """By the key as typed. An application with any is not scored."""
    corrections: dict[str, str] = field(default_factory=dict)
    """The likely spelling of a misspelt key."""


class ApplicationReader:
    """Reads applications for a model, whose book decides what the fields and their values are.

    Without a model it makes only the checks that hold for every book.
    """

    def __init__(self, model: "DefaultModel | None" = None) -> None:
        self.fields = model.known if model else FieldSet()
        self._inputs = model.inputs if model else {}
        self._remembered = lru_cache(maxsize=20_000)(self.value)

    def read(self, features: Mapping[str, Scalar]) -> Application:
        application = Application()
        given = application.given
        for key, typed in features.items():
            about = self.fields.called(key)
            if about is None:
                self._unknown_key(key, features, application)
                continue
            name = "sub_grade" if about.name == "grade" and self.is_sub_grade(typed) else about.name
            try:
                cut = typed[: MAX_VALUE_CHARS + 1] if isinstance(typed, str) else typed
                value = self._remembered(name, cut)
            except ValueError as error:
                application.problems[key] = str(error)
                continue
            if isinstance(value, int | float) and self.fields.is_monthly_income(key):
                value *= 1 if "lpa" in str(typed).casefold() else 12
            if value is not None and given.setdefault(name, value) != value:
                application.problems[key] = f"{about.label} is given twice, differently."
        if clash := grade_clash(given.get("grade"), given.get("sub_grade")):
            application.problems["sub_grade"] = clash
        return application

    def value(self, name: str, typed: Scalar) -> Scalar | None:
        """Raises ValueError with a sentence for whoever typed it."""
        return read_value(self.fields[name], self._inputs.get(name), typed)

    def is_sub_grade(self, typed: Scalar) -> bool:
        grade = self._inputs.get("grade")
        lettered = grade is None or bool(grade.direction)
        return lettered and implied_grade(str(typed).strip()) is not None

    def misspelt(self, key: str) -> Field | None:
        """The field that an unknown key is probably a misspelling of."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        folded = fold(key[:MAX_VALUE_CHARS])
        if len(folded) < 4 or folded[-1].isdigit() or barred.is_barred(key[:MAX_VALUE_CHARS]):
            return None
        spellings, edits = self.fields.spellings, 1 if len(folded) < 7 else 2
        near = process.extractOne(folded, list(spellings), scorer=OSA.distance, score_cutoff=edits)
        return spellings[near[0]] if near else None

    def _unknown_key(self, key: str, features: Mapping[str, Scalar], into: Application) -> None:
        meant = self.misspelt(key)
        if meant and meant.name not in features:
            into.corrections[key] = meant.name
            into.problems[key] = f"I do not know “{key}”. Did you mean {meant.name} ({meant.noun})?"
        else:
            into.unknown.append(key[:MAX_VALUE_CHARS])


def grade_clash(grade: Scalar | None, sub_grade: Scalar | None) -> str | None:
    implied = implied_grade(str(sub_grade or ""))
    clashes = implied and grade not in (None, implied)
    return f"Sub-grade {sub_grade} is not in grade {grade}." if clashes else None
