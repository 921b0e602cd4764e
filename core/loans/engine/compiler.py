"""Terms and conditions as SQL, held against what a book has."""

from collections.abc import Sequence
from math import isnan
from typing import Literal, NamedTuple

from core.loans.engine.refusals import Lacking, Unanswerable, no_such_column
from core.loans.model.book import Book
from core.loans.model.calendars import period_named
from core.loans.model.formats import FigureUnit
from core.loans.model.labels import field_label, value_label
from core.loans.model.measures import Definition, catalogue, lacking_words
from core.loans.model.semantic import Bands, Column, DerivedDimension
from core.loans.model.sql import ROW_NUMBER, literal, quoted, stored_type
from core.query import expressions as x
from core.text.prose import listed

_LONGEST_EMPLOYMENT = 10
_LARGEST = 1e18


class Typed(NamedTuple):
    sql: str
    type: Literal["text", "number", "date"]
    unit: FigureUnit


class Compiler:
    """For one question. `InTop` and `BookWide` have been replaced by their values already."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self.model = book.model
        self.catalogue = catalogue(book.model)
        self.notes: dict[str, None] = {}
        """What the asker should know about the values that were named."""

    def column(self, name: str) -> Column:
        if (column := self.model.column(name)) is None:
            raise no_such_column(name, self.model)
        return column

    def date_column(self, name: str | None) -> str:
        """With no name, the date by which the book's years are counted."""
        if name is None:
            years = self.model.dimension("year")
            name = years.column if years else "issue_d"
        if self.column(name).type != "date":
            raise Unanswerable(f"The {field_label(name, self.model)} is not a date.")
        return name

    def term(self, term: x.Term) -> Typed:
        match term:
            case str():
                return self._named(term)
            case x.Arithmetic():
                return self._arithmetic(term)
            case int() | float() if not isnan(term):
                return Typed(literal(max(-_LARGEST, min(_LARGEST, term))), "number", "none")
        raise Unanswerable("One of those figures is not a number.")

    def number(self, term: x.Term) -> Typed:
        """A flag counts as 1 or 0."""
        column = self.model.column(term) if isinstance(term, str) else None
        if column and column.type == "flag" and column.yes is not None:
            name = quoted(column.name)
            return _indicator(f"{name} = {literal(column.yes)}", f"{name} IS NOT NULL")
        if (typed := self.term(term)).type != "number":
            what = f"The {field_label(term, self.model)}" if isinstance(term, str) else "That"
            raise Unanswerable(f"{what} is not a number, so I cannot do sums with it.")
        return typed

    def condition(self, condition: x.Condition, dated_by: str | None = None) -> str:
        """`dated_by` is the column for a period that names none."""
        match condition:
            case x.AllOf() | x.AnyOf():
                word, empty = (" AND ", "TRUE") if condition.kind == "all" else (" OR ", "FALSE")
                parts = (self.condition(each, dated_by) for each in condition.conditions)
                return f"({word.join(parts) or empty})"
            case x.Not():
                return f"NOT COALESCE({self.condition(condition.condition, dated_by)}, FALSE)"
            case x.OneOf():
                return self._one_of(condition.field, condition.values)
            case x.Compare():
                return self._compare(condition)
            case x.Blank():
                return self._blank(condition.field)
            case x.During():
                return self._during(condition, condition.column or dated_by)
            case x.InSegment():
                return self._segment(condition.name).where
        raise Unanswerable("I cannot rank groups inside that condition.")

    def held(self, name: str, asked: Sequence[x.Scalar]) -> tuple[x.Scalar, ...]:
        """Those of the values that the book has, in its own spelling. The rest are noted."""
        found = self.model.dimension(name) or self.column(name)
        values = found.values
        if not values or (asked and all(value in values for value in asked)):
            return tuple(dict.fromkeys(asked))
        others = found.spellings if isinstance(found, Column) else {}
        known = {_spelling(said): it for said, it in (others | {it: it for it in values}).items()}
        held = [it if it in values else known.get(_spelling(it)) for it in asked]
        absent = [value_label(name, it) for it, own in zip(asked, held, strict=True) if own is None]
        kept = tuple(dict.fromkeys(it for it in held if it is not None))
        said = f"The book has no {self.model.noun}s with {found.label} {listed(absent, last='or')}."
        if not kept:
            labels = [value_label(name, value) for value in values]
            spans = len(labels) > 2 and (isinstance(found, DerivedDimension) or found.ordered)
            said += (
                f" It has {f'{labels[0]} to {labels[-1]}' if spans else listed(labels, most=15)}."
            )
        if absent and len(absent) <= len(kept) + 10:
            self.notes[said] = None
        return kept

    def band_number(self, name: str, bands: Bands) -> str:
        """SQL for a loan's place among the bands, from 0."""
        value = self.number(name).sql
        cases = [f"WHEN {value} < {literal(edge)} THEN {n}" for n, edge in enumerate(bands.edges)]
        if bands.flag:
            cases.insert(0, f"WHEN {quoted(bands.flag)} = 1 THEN {len(bands.labels)}")
        return f"CASE {' '.join(cases)} WHEN {value} IS NOT NULL THEN {len(bands.edges)} END"

    def require(self, found: Definition | None, name: str) -> None:
        if found is None:
            raise Unanswerable(f"The loaded book has no measure called “{name}”.")
        if found.lacks:
            reason = f"The loaded book has no {lacking_words(found)}, so it gives no {found.label}."
            raise Lacking(reason)

    def _segment(self, name: str) -> Definition:
        found = self.catalogue.segment(name)
        if found is None or found.lacks:
            lack, label = (lacking_words(found), found.label) if found else (name, name)
            reason = f"The loaded book has no {lack}, so I cannot tell which loans are {label}."
            raise Lacking(reason)
        return found

    def _named(self, name: str) -> Typed:
        if column := self.model.column(name):
            kind = stored_type(column)
            return Typed(quoted(name), kind, column.unit if kind == "number" else kind)
        if name == "year" and (years := self.model.dimension(name)):
            return Typed(f"EXTRACT(YEAR FROM {quoted(years.column)})", "number", "text")
        if name in self.catalogue.terms:
            return Typed(self.catalogue.terms[name], "number", "money")
        if name in self.catalogue.dates:
            return Typed(self.catalogue.dates[name], "date", "date")
        if self.catalogue.segment(name):
            segment = self._segment(name)
            return _indicator(segment.where, segment.among or "TRUE")
        raise no_such_column(name, self.model)

    def _arithmetic(self, term: x.Arithmetic) -> Typed:
        left, right = self.term(term.left), self.term(term.right)
        if (left.type, term.op, right.type) == ("date", "-", "date"):
            return Typed(f"DATE_DIFF('day', {right.sql}, {left.sql})", "number", "days")
        left, right = self.number(term.left), self.number(term.right)
        other = f"NULLIF({right.sql}, 0)" if term.op == "/" else right.sql
        unit = combined_unit(left.unit, term.op, right.unit)
        sql = f"(CAST({left.sql} AS DOUBLE) {term.op} {other})"  # whole numbers could overflow
        return Typed(sql, "number", "none" if unit == "fraction" else unit)

    def _one_of(self, name: str, asked: Sequence[x.Scalar]) -> str:
        if name == "row" and not self.model.column(name):
            rows = (self.term(it).sql for it in asked if not isinstance(it, str))
            return f"{quoted(ROW_NUMBER)} IN ({', '.join(rows) or 0})"
        if not (values := self.held(name, asked)):
            return "FALSE"
        if dimension := self.model.dimension(name):
            if dimension.bands is None:
                periods = tuple(period_named(value, dimension.column) for value in values)
                return self.condition(x.AnyOf(conditions=periods))
            places = ", ".join(str(dimension.values.index(value)) for value in values)
            return f"{self.band_number(dimension.column, dimension.bands)} IN ({places})"
        column = self.column(name)
        if stored_type(column) == "number":
            numbers = [self.term(it).sql for it in values if not isinstance(it, str)]
            return f"{quoted(name)} IN ({', '.join(numbers)})" if numbers else "FALSE"
        if column.type == "date":
            written = ", ".join(literal(str(it)) for it in values)
            return f"CAST(CAST({quoted(name)} AS DATE) AS VARCHAR) IN ({written})"
        # An id is often typed in small letters.
        texts = {
            form for it in map(str, values) for form in (it, it.upper())[: 2 - bool(column.values)]
        }
        return f"{quoted(name)} IN ({', '.join(map(literal, sorted(texts)))})"

    def _compare(self, condition: x.Compare) -> str:
        op, bar = condition.op, condition.right
        if condition.left == "emp_length" and self.model.has("emp_length"):
            capped = self.column("emp_length").high == _LONGEST_EMPLOYMENT
            if capped and isinstance(bar, int | float) and bar > _LONGEST_EMPLOYMENT:
                raise Unanswerable(
                    "The book counts employment only up to “10+ years”, so I cannot cut it there."
                )
            if capped and (op, bar) == (">", _LONGEST_EMPLOYMENT):
                self.notes["The book's longest employment is “10+ years”, which includes ten."] = (
                    None
                )
                op = ">="
        left, right = self.term(condition.left), self.term(bar)
        if left.type != right.type:
            left, right = self.number(condition.left), self.number(bar)
        if left.type == "text":
            left, right = (it._replace(sql=f"CAST({it.sql} AS VARCHAR)") for it in (left, right))
        return f"{left.sql} {'<>' if op == '!=' else op} {right.sql}"

    def _blank(self, name: str) -> str:
        dimension = self.model.dimension(name)
        column = self.column(dimension.column if dimension else name)
        if column.role == "fico" and self.model.has("ntc"):  # new to credit is not a blank
            return '("fico" IS NULL AND COALESCE("ntc", 0) = 0)'
        return f"{quoted(column.name)} IS NULL"

    def _during(self, period: x.During, name: str | None) -> str:
        start, end = period.start, period.end
        only_years = self.model.has("year") and not self.model.has("issue_d")
        whole = (not start or f"{start:%m%d}" == "0101") and (not end or f"{end:%m%d}" == "1231")
        if name in (None, "issue_d") and only_years and whole:
            first, last = start.year if start else 0, end.year if end else 9999
            return f'CAST(CAST("year" AS VARCHAR) AS INTEGER) BETWEEN {first} AND {last}'
        day = self.catalogue.dates.get(name or "") or quoted(self.date_column(name))
        if start and end:
            return f"({day} BETWEEN {literal(start)} AND {literal(end)})"
        ends = [f"{day} {op} {literal(it)}" for op, it in ((">=", start), ("<=", end)) if it]
        return f"({' AND '.join(ends) or 'TRUE'})"


def combined_unit(left: FigureUnit, op: str, right: FigureUnit) -> FigureUnit:
    plain = ("none", "count", "fraction")
    if op in "+-":
        return left if right in (left, "none") else "none"
    if op == "/" and left == right:
        return "fraction" if left in ("money", "count") else "none"
    if right in plain and left not in plain:
        return left
    return right if op == "*" and left in plain and right not in plain else "none"


def _indicator(condition: str, among: str) -> Typed:
    sql = f"CASE WHEN NOT COALESCE({among}, FALSE) THEN NULL WHEN {condition} THEN 1 ELSE 0 END"
    return Typed(sql, "number", "fraction")


def _spelling(value: x.Scalar) -> str:
    return str(value).casefold().replace("_", " ").removesuffix(".0")
