"""Parses and validates an application's fields as somebody typed them."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from core.credit.model.fields import BARRED, FIELD_NAMES, FIELDS, Field, fold, implied_grade
from core.credit.model.wording import nouns, shown
from core.query import Scalar
from core.text.amounts import Amount, parse_amount
from core.text.prose import listed

if TYPE_CHECKING:
    from core.credit.model.default_model import DefaultModel
    from core.credit.model.inputs import Input

MAX_VALUE_CHARS = 80
_BLANKS = frozenset({"", "-", "n/a", "#n/a", "na", "nan", "null", "unknown"})
_TIME_UNITS: dict[str, dict[str, float]] = {
    "months": {"m": 1, "mo": 1, "mth": 1, "month": 1, "y": 12, "yr": 12, "year": 12},
    "years": {"y": 1, "yr": 1, "year": 1, "mo": 1 / 12, "month": 1 / 12},
}
_DURATION = re.compile(r"(?P<count>[^a-z]+?)[\s+-]*(?P<unit>[a-z]+?)s?")
_ASKED_FIRST = ("loan_amnt", "grade", "annual_inc", "int_rate", "dti", "term", "fico")


@dataclass
class Application:
    given: dict[str, Scalar] = field(default_factory=dict)
    """Every valid field on the allow-list, as it goes on record."""
    values: dict[str, Scalar] = field(default_factory=dict)
    """What the model will use. A sub-grade has brought its grade."""
    unused: list[str] = field(default_factory=list)
    problems: dict[str, str] = field(default_factory=dict)
    """By the key as typed. An application with any is not scored."""
    corrections: dict[str, str] = field(default_factory=dict)
    """The likely spelling of a misspelt key."""
    outside: dict[str, str] = field(default_factory=dict)
    """Possible values that the model never saw, each with a sentence that says so."""
    question: str | None = None
    """What to ask for, when there is too little to go on."""

    @property
    def obstacle(self) -> str | None:
        if self.question and not self.problems:
            return " ".join((*self.outside.values(), self.question))
        return " ".join(self.problems.values()) or None


class ApplicationReader:
    """Reads applications for a model, whose book decides what a grade or a purpose can be.

    Without a model it makes only the checks that hold for every book.
    """

    def __init__(self, model: "DefaultModel | None" = None, currency: str | None = None) -> None:
        self._inputs = model.inputs if model else {}
        self._fields = model.fields if model else tuple(FIELDS)
        self._currency = currency
        # Files repeat their values, and so does a working day.
        self._value = lru_cache(maxsize=20_000)(self._read_value)

    def read(self, features: Mapping[str, Scalar]) -> Application:
        application = Application()
        values: dict[str, Scalar] = {}
        for key, typed in features.items():
            name = key if key in FIELDS else FIELD_NAMES.get(fold(key))
            if name is None:
                self._unknown_key(key, features, application)
                continue
            if name == "grade" and self._is_sub_grade(typed):
                name = "sub_grade"
            try:
                value = self._value(
                    name, typed[: MAX_VALUE_CHARS + 1] if isinstance(typed, str) else typed
                )
            except ValueError as error:
                application.problems[key] = str(error)
                continue
            if value is not None and values.setdefault(name, value) != value:
                application.problems[key] = f"{FIELDS[name].label} is given twice, differently."
        self._accept(values, application)
        return application

    def _accept(self, values: dict[str, Scalar], application: Application) -> None:
        application.given = dict(values)
        implied = implied_grade(str(values.get("sub_grade", "")))
        if implied and values.setdefault("grade", implied) != implied:
            application.problems["sub_grade"] = (
                f"Sub-grade {values['sub_grade']} is not in grade {values['grade']}."
            )
        for name, value in values.items():
            known = self._inputs.get(name)
            if known and not known.covers(value):
                application.outside[name] = self._outside(known, value)
            if name not in self._fields:
                application.unused += [] if name in application.outside else [name]
            elif not (known and known.levels) or value in known.codes:
                application.values[name] = value
        distinct = application.values.keys() - (
            {"sub_grade"} if implied and "grade" in application.values else set()
        )
        if len(distinct) < 2:
            application.question = self._question(application.values)

    def _unknown_key(self, key: str, features: Mapping[str, Scalar], into: Application) -> None:
        meant = suggest_field(key)
        if meant and meant not in features:
            into.corrections[key] = meant
            into.problems[key] = (
                f"I do not know “{key}”. Did you mean {meant} ({FIELDS[meant].noun})?"
            )
        else:
            into.unused.append(key[:MAX_VALUE_CHARS])

    def _is_sub_grade(self, typed: Scalar) -> bool:
        grade = self._inputs.get("grade")
        lettered = grade is None or bool(grade.direction)
        return lettered and implied_grade(str(typed).strip()) is not None

    def _read_value(self, name: str, typed: Scalar) -> Scalar | None:
        """None for a blank. Raises ValueError with a sentence for the person who typed it."""
        about = FIELDS[name]
        if isinstance(typed, str):
            if len(typed) > MAX_VALUE_CHARS:
                raise ValueError(f"{about.label} is longer than {MAX_VALUE_CHARS} characters.")
            typed = typed.strip()
            if typed.casefold() in _BLANKS:
                return None
        if about.unit == "choice":
            return _choice(about, str(typed), self._inputs.get(name))
        number = _number(about, typed)
        if number is None or not about.low <= number <= about.high:
            as_typed = str(typed).removesuffix(".0")[:30]
            raise ValueError(f"{about.label} must be {_allowed(about)}, not “{as_typed}”.")
        return int(number) if number.is_integer() else number

    def _outside(self, known: "Input", value: Scalar) -> str:
        def words(each: Scalar) -> str:
            return shown(known.field, each, self._currency)

        if not known.seen:
            held = f"{words(known.low)} to {words(known.high)}"
        else:
            held = listed([words(each) for each in known.seen], most=15)
        fraction = known.field.unit == "percent" and 0 < float(value) < 1
        return (
            f"{known.field.label} {words(value)} is outside the training data, which holds {held}."
            + (" Rates are read as percents: write 13.5, not 0.135." if fraction else "")
        )

    def _question(self, values: Mapping[str, Scalar]) -> str:
        fields = dict.fromkeys((*_ASKED_FIRST, *self._fields))
        wanted = [name for name in fields if name in self._fields and name not in values]
        if wanted[:1] != ["loan_amnt"]:
            return f"That is too little to go on. What is the {nouns(wanted[:3], last='or')}?"
        if values:
            return "That is too little to go on. What is the amount?"
        return f"What is the amount, and the applicant's {nouns(wanted[1:4], last='or')}?"


def suggest_field(key: str) -> str | None:
    """The field that an unknown key is probably a misspelling of."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    folded = fold(key[:MAX_VALUE_CHARS])
    if folded in BARRED or len(folded) < 3:
        return None
    edits = 1 if len(folded) < 7 else 2
    match = process.extractOne(folded, list(FIELD_NAMES), scorer=OSA.distance, score_cutoff=edits)
    return FIELD_NAMES[match[0]] if match else None


def _number(about: Field, typed: Scalar) -> float | None:
    text = unicodedata.normalize("NFKC", str(typed)).casefold()
    under, factor = text.startswith("<"), 1.0
    text = text.removeprefix("<")
    if about.unit in _TIME_UNITS and (duration := _DURATION.fullmatch(text)):
        if duration["unit"] not in _TIME_UNITS[about.unit]:
            return None
        text, factor = duration["count"], _TIME_UNITS[about.unit][duration["unit"]]
    amount = parse_amount(text.removesuffix("+"))
    if amount is None or not _suits(about, amount):
        return None
    number = round(amount.value * factor, 6)
    if under:
        return 0.0 if about.unit == "years" and number == 1 else None  # "< 1 year"
    return number


def _suits(about: Field, amount: Amount) -> bool:
    """Whether the amount's unit is one that the field can have."""
    if about.unit == "money":
        return not amount.percent and (about.name == "annual_inc" or not amount.yearly)
    if amount.currency or amount.scale != 1 or (amount.percent and about.unit != "percent"):
        return False
    return about.unit != "count" or about.name == "fico" or amount.value.is_integer()


def _allowed(about: Field) -> str:
    if about.unit == "money":
        return f"a number from {about.low:,.0f} to {about.high:,.0f}"
    ends = f"from {about.low:,.0f} to {shown(about, about.high, None)}"
    return f"a whole number {ends}" if about.unit == "count" else ends


def _as_in_a_book(about: Field, typed: str) -> str:
    """A book may say "Rented" where an application says RENT, or "Texas" for TX."""
    from core.loans.ingest.source import words
    from core.loans.model.spellings import states_among

    if about.direction:
        return re.sub(r"(?i)^grade[ _-]?|(?<=\d)\.0$", "", typed)
    if about.name == "addr_state":
        return states_among([typed], None).get(typed, (typed,))[0]
    return words.synonyms(about.name.partition("_")[0]).get(words.fold(typed), typed)


def _choice(about: Field, typed: str, known: "Input | None") -> str:
    if known is None:
        return typed.upper() if about.direction else typed
    spellings = {fold(level): level for level in known.levels}
    alike = {fold(_as_in_a_book(about, level)): level for level in known.levels}
    if level := spellings.get(fold(typed)) or alike.get(fold(_as_in_a_book(about, typed))):
        return level
    if known.direction:
        raise ValueError(
            f"{about.label} must be from {known.levels[0]} to {known.levels[-1]}, not “{typed}”."
        )
    from rapidfuzz import fuzz, process

    near = process.extractOne(fold(typed), list(spellings), scorer=fuzz.ratio, score_cutoff=75)
    if near and not about.direction:
        meant = spellings[near[0]]
        raise ValueError(f"The book has no {about.noun} “{typed}”. Did you mean {meant}?")
    return typed
