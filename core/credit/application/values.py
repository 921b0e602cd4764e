"""One field's value, from what somebody typed or a cell holds."""

import re
import unicodedata

from core.credit.model.fields import BLANK, LETTER_GRADES, NEW_TO_CREDIT, Field, fold
from core.credit.model.inputs import Input
from core.credit.model.wording import shown
from core.loans.model.roles import roles
from core.query import Scalar
from core.text.amounts import LARGEST, Amount, parse_amount

MAX_VALUE_CHARS = 80
_BLANKS = frozenset({"", "-", "n/a", "#n/a", "na", "nan", "null", "unknown"})
_TIME_UNITS: dict[str, dict[str, float]] = {
    "days": {"d": 1, "day": 1},
    "months": {"m": 1, "mo": 1, "mth": 1, "month": 1, "y": 12, "yr": 12, "year": 12},
    "years": {"y": 1, "yr": 1, "year": 1, "mo": 1 / 12, "month": 1 / 12},
}
_DURATION = re.compile(r"(?P<count>[^a-z]+?)[\s+-]*(?P<unit>[a-z]+?)s?")
_NO_HISTORY_CODES = range(-1, 6)
_CLOSE_SPELLING = 80


class MisspeltError(ValueError):
    """A choice that the book lacks, and that is close to one that it has."""


def read_value(field: Field, known: Input | None, typed: Scalar) -> Scalar | None:
    """None where nothing was given. Raises ValueError with a sentence for whoever typed it."""
    if isinstance(typed, str):
        if len(typed) > MAX_VALUE_CHARS:
            raise ValueError(f"{field.label} is longer than {MAX_VALUE_CHARS} characters.")
        typed = typed.strip()
        if known and typed in known.codes:
            return typed
        if typed == BLANK:
            return blank_of(field)
        if typed.casefold() in _BLANKS:
            return None
    if field.unit == "choice":
        return _choice(field, known, str(typed))
    number = read_figure(field, typed)
    if field.name == "fico" and (number in _NO_HISTORY_CODES or _says_no_history(typed)):
        return int(NEW_TO_CREDIT)
    if number in field.blank_codes:
        return blank_of(field)
    if number is None or not (field.low <= number <= field.high or number in field.codes):
        as_typed = str(typed).removesuffix(".0")[:30]
        raise ValueError(f"{field.label} must be {_allowed(field)}, not “{as_typed}”.")
    return int(number) if number.is_integer() else number


def blank_of(field: Field) -> str | None:
    """What an empty cell stands for."""
    return BLANK if field.blank_is_a_group else None


def read_figure(field: Field, typed: Scalar) -> float | None:
    """In the field's unit, whether or not it is a possible value."""
    if not isinstance(typed, str) and abs(typed) <= LARGEST:
        return None if field.unit == "count" and typed % 1 else round(float(typed), 6)
    text = unicodedata.normalize("NFKC", str(typed)).casefold()
    under, factor = text.startswith("<"), 1.0
    text = text.removeprefix("<")
    if field.unit in _TIME_UNITS and (duration := _DURATION.fullmatch(text)):
        if duration["unit"] not in _TIME_UNITS[field.unit]:
            return None
        text, factor = duration["count"], _TIME_UNITS[field.unit][duration["unit"]]
    amount = parse_amount(text.removesuffix("+"))
    if amount is None or not _suits(field, amount):
        return None
    number = round(amount.value * factor, 6)
    if under:
        return 0.0 if field.unit == "years" and number == 1 else None  # "< 1 year"
    return number


def _says_no_history(typed: Scalar) -> bool:
    return str(typed).casefold() in (*roles()["ntc"].words, "nh")


def _suits(field: Field, amount: Amount) -> bool:
    """Whether the amount's unit is one that the field can have."""
    if field.unit in ("money", "number"):
        return not amount.percent and (field.name == "annual_inc" or not amount.yearly)
    if amount.currency or amount.scale != 1 or (amount.percent and field.unit != "percent"):
        return False
    return field.unit != "count" or amount.value.is_integer()


def _allowed(field: Field) -> str:
    if field.low == -LARGEST:
        return "a number"
    if field.unit == "money":
        return f"a number from {field.low:,.0f} to {field.high:,.0f}"
    ends = f"from {field.low:,.0f} to {shown(field, field.high, None)}"
    return f"a whole number {ends}" if field.unit == "count" else ends


def _as_in_a_book(field: Field, typed: str) -> str:
    """A book may say "Rented" where an application says RENT, or "Two Wheeler" for "2W"."""
    from core.loans.ingest.source import words
    from core.loans.model.spellings import term_for

    if field.name in ("purpose", "home_ownership", "verification_status"):
        return words.synonyms(field.name.partition("_")[0]).get(words.fold(typed), typed)
    return term_for(re.sub(r"(?i)^grade[ _-]?|(?<=\d)\.0$", "", typed))


def _choice(field: Field, known: Input | None, typed: str) -> str:
    if known is None:
        return typed.upper() if field.name in LETTER_GRADES else typed
    levels = {fold(level): level for level in known.levels if level != BLANK}
    spelled = {fold(said): meant for said, meant in field.spellings.items() if meant in known.codes}
    if level := levels.get(fold(typed)) or spelled.get(fold(typed)):
        return level
    alike = {fold(_as_in_a_book(field, level)): level for level in levels.values()}
    if level := alike.get(fold(_as_in_a_book(field, typed))):
        return level
    if known.direction:
        raise ValueError(
            f"{field.label} must be from {known.levels[0]} to {known.levels[-1]}, not “{typed}”."
        )
    from rapidfuzz import fuzz, process

    near = process.extractOne(
        fold(typed), list(levels), scorer=fuzz.ratio, score_cutoff=_CLOSE_SPELLING
    )
    # A48 beside A41 is another code, and no slip.
    if near and not re.search(r"\d", typed):
        meant = levels[near[0]]
        raise MisspeltError(f"The book has no {field.noun} “{typed}”. Did you mean {meant}?")
    return typed
