"""A query's dimensions and conditions, held against what a book has."""

from dataclasses import dataclass, field
from math import isnan

from core.answer import Status
from core.loans.model.book import Book
from core.loans.model.dimensions import dimension, value_label
from core.query import CohortQuery, Scalar
from core.text.prose import listed

MAX_DIMENSIONS = 3
_LONGEST_EMPLOYMENT = 10
_COLUMN_LABELS = {
    "loan_amnt": "loan amount",
    "annual_inc": "income",
    "int_rate": "interest rate",
    "dti": "DTI",
    "fico": "FICO score",
    "emp_length": "employment length",
    "revol_util": "revolving utilisation",
    "addr_state": "state",
    "loan_status": "status",
    "verification_status": "verification",
    "issue_d": "issue date",
    "last_pymnt_d": "last payment date",
    "total_pymnt": "payments",
}


class Unanswerable(Exception):
    """Ends the work on a question. It becomes an answer with this status."""

    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status: Status = status


@dataclass(frozen=True)
class Bound:
    column: str
    operator: str
    value: float


@dataclass(frozen=True)
class Selection:
    """Every name and value in it is the book's own, so none of it is the asker's text."""

    group_by: tuple[str, ...] = ()
    filters: dict[str, tuple[Scalar, ...]] = field(default_factory=dict)
    bounds: tuple[Bound, ...] = ()
    notes: tuple[str, ...] = ()


def column_label(column: str) -> str:
    return _COLUMN_LABELS.get(column, column.replace("_", " "))


def select(query: CohortQuery, book: Book) -> Selection:
    group_by = tuple(dict.fromkeys(query.group_by))
    if len(group_by) > MAX_DIMENSIONS:
        raise Unanswerable(
            "unsupported",
            f"I can break loans down by up to {MAX_DIMENSIONS} things at once, not "
            f"{len(group_by)}. Drop one, or turn it into a filter.",
        )
    _require_columns(query, book)
    notes: list[str] = []
    filters = {name: _held(name, asked, book, notes) for name, asked in query.filters.items()}
    return Selection(group_by, filters, _bounds(query, notes), tuple(notes))


def _require_columns(query: CohortQuery, book: Book) -> None:
    ranged = (*book.facts.numbers, *(["year"] if "year" in book.dimensions else []))
    named = (*query.group_by, *query.filters)
    absent = [dimension(name).column for name in named if name not in book.dimensions]
    absent += [column for column in query.ranges if column not in ranged]
    if absent:
        lacking = listed([column_label(column) for column in dict.fromkeys(absent)], last="or")
        held = listed([dimension(name).label for name in book.dimensions], most=30)
        offer = f" It can be sliced by {held}." if held else ""
        raise Unanswerable("unsupported", f"The loaded book has no {lacking} column.{offer}")


def _held(name: str, asked: tuple[Scalar, ...], book: Book, notes: list[str]) -> tuple[Scalar, ...]:
    values = book.dimensions[name]
    if asked and all(value in values for value in asked):
        return tuple(value for value in values if value in asked)
    by_spelling = {_spelling(value): value for value in values}
    found = {by_spelling[key] for key in map(_spelling, asked) if key in by_spelling}
    absent = [value_label(name, value) for value in asked if _spelling(value) not in by_spelling]
    lacking = f"The book has no loans with {dimension(name).label} {listed(absent, last='or')}."
    if not found:
        labels = [value_label(name, value) for value in values]
        spans = dimension(name).scale != "nominal" and len(labels) > 2
        held = f"{labels[0]} to {labels[-1]}" if spans else listed(labels, most=15)
        raise Unanswerable("not_found", f"{lacking} It has {held}.")
    if absent and len(absent) <= len(found) + 10:
        notes.append(lacking)
    return tuple(value for value in values if value in found)


def _spelling(value: Scalar) -> str:
    return str(value).casefold().replace("_", " ").removesuffix(".0")


def _bounds(query: CohortQuery, notes: list[str]) -> tuple[Bound, ...]:
    bounds = []
    for column, (low, high) in query.ranges.items():
        strict = query.strict.get(column, ())
        if column == "emp_length" and max(low or 0, high or 0) > _LONGEST_EMPLOYMENT:
            reason = "The book counts employment only up to “10+ years”, so I cannot cut it there."
            raise Unanswerable("unsupported", reason)
        if column == "emp_length" and low == _LONGEST_EMPLOYMENT and "low" in strict:
            notes.append("The book's longest employment is “10+ years”, which includes ten.")
            strict = ()
        if low is not None:
            bounds.append(Bound(column, ">" if "low" in strict else ">=", _finite(low)))
        if high is not None:
            bounds.append(Bound(column, "<" if "high" in strict else "<=", _finite(high)))
    return tuple(bounds)


def _finite(number: float) -> float:
    if isinstance(number, float) and isnan(number):
        raise Unanswerable("unsupported", "One end of that range is not a number.")
    return max(-1e18, min(1e18, number))
