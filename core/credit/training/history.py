"""A book's loans with an outcome, cut down to what was known at application and how each did."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.credit.model.card import LeftOut, OutcomeDefinition
from core.credit.model.fields import (
    BLANK,
    BLANK_NUMBER,
    NEW_TO_CREDIT,
    Field,
    field_name,
    field_of,
)
from core.credit.model.inputs import Flags, Floats, Table, present, rows_of_each
from core.credit.settings import CreditSettings
from core.credit.training import selection
from core.credit.training.groups import FEWEST_IN_A_GROUP, special_codes
from core.credit.training.outcome import (
    FEWEST_LOANS,
    FEWEST_OF_EACH_OUTCOME,
    changing_facts,
    months_of,
    outcomes_of,
)
from core.errors import InputError
from core.loans.model.semantic import Column

if TYPE_CHECKING:
    from core.loans.model.book import Book

MOST_LOANS = 150_000
"""A larger book is sampled. Beyond this, more loans cost time and add next to nothing."""
_RECENT_SHARE = 0.3
_MOST_SEGMENTS = 60
_MOST_PROTECTED_GROUPS = 20


class UntrainableError(InputError):
    """The book cannot support a model, and the message says what it lacks."""


@dataclass(frozen=True)
class TrainingLoans:
    fields: Table
    """The model is fitted on these alone."""
    others: Table
    """Categories that are no inputs, for judging the model by segment and by protected group."""
    defaulted: Flags
    month: Floats
    """Of issue, as year * 12 + month - 1: mid-year if only the year is known, else NaN."""
    lent: Floats
    repaid: Floats
    lost: Floats
    """Principal neither repaid nor recovered. Like `repaid`, NaN where the book cannot tell."""

    def __len__(self) -> int:
        return len(self.defaulted)

    def where(self, rows: Flags) -> Self:
        return replace(self, **rows_of_each(vars(self), rows))

    def sample(self, most: int) -> Self:
        return self if len(self) <= most else self.where(drawn(len(self), most))


@dataclass(frozen=True)
class TrainingSet:
    loans: TrainingLoans
    fields: tuple[Field, ...]
    outcome: OutcomeDefinition
    left_out: tuple[LeftOut, ...]
    traits: Mapping[str, str]
    """The protected columns among `loans.others`, each with its label."""
    free: frozenset[str]
    """The fields that the mapping file gives no direction."""
    cautions: tuple[str, ...]


def drawn(count: int, most: int) -> Flags:
    return np.random.default_rng(0).permutation(count) < most


def training_set(book: "Book", settings: CreditSettings) -> TrainingSet:
    """Raises UntrainableError."""
    model, issued = book.model, issue_months(book)
    if not (model.has("status") or model.has("npa")):
        raise UntrainableError(
            "It has no column that says how each loan did. If it has one under another name, give "
            "it in a mapping file as `columns: {status: HEADING}`."
        )
    outcomes = outcomes_of(book, issued, settings)
    if not outcomes.are_enough:
        kind = "finished" if outcomes.definition == OutcomeDefinition() else "seasoned"
        raise UntrainableError(
            f"A model needs {FEWEST_LOANS} {kind} loans, with {FEWEST_OF_EACH_OUTCOME} defaults "
            f"and {FEWEST_OF_EACH_OUTCOME} repaid. This book has {outcomes.known.sum():,} {kind}, "
            f"with {outcomes.defaulted[outcomes.known].sum():,} in default."
        )
    rows = np.flatnonzero(outcomes.known)
    rows = rows[drawn(len(rows), MOST_LOANS)]
    defaulted = outcomes.defaulted[rows]
    overrides = selection.Overrides.of(model, book.facts.mapping.get("model", {}))
    if outcomes.definition == OutcomeDefinition() and _is_another_balance(book, rows[~defaulted]):
        overrides = replace(overrides, earlier=frozenset({"outstanding"}))
    columns, left_out = selection.by_meaning(
        model, overrides, changing_facts(book), age=settings.age_is_an_input
    )
    table = {column.name: column_values(book, column, rows) for column in columns}
    why = selection.by_evidence(columns, table, defaulted, overrides)
    for column in (it for it in columns if it.name in why and it.distinct > 1):
        left_out.append(LeftOut(column=column.heading or column.label, why=why[column.name]))
    kept = [column for column in columns if column.name not in why]
    months = issued[rows]
    recent = ~(months < np.quantile(np.nan_to_num(months), 1 - _RECENT_SHARE))
    fields = [_field(book, it, table[it.name], recent, overrides) for it in kept]
    traits = {
        it.name: it.heading or it.label
        for it in model.columns
        if selection.trait_of(it) and 1 < it.distinct <= _MOST_PROTECTED_GROUPS
    }
    others = [it for it in model.columns if it.name in traits or _is_a_segment(it, kept)]
    loans = TrainingLoans(
        {f.name: with_blanks(f, table[it.name]) for f, it in zip(fields, kept, strict=True)},
        {it.name: column_values(book, it.but(type="category"), rows) for it in others},
        defaulted,
        months,
        *_payments(book, rows),
    )
    free = frozenset(name for name, sign in overrides.directions.items() if not sign)
    return TrainingSet(
        loans, tuple(fields), outcomes.definition, tuple(left_out), traits, free, outcomes.cautions
    )


def issue_months(book: "Book") -> Floats:
    if "issue_d" in book.columns:
        return months_of(book.frame(["issue_d"])["issue_d"])
    return _numbers(book, "issue_year") * 12 + 5.5


def column_values(book: "Book", column: Column, rows: NDArray[np.intp]) -> NDArray[Any]:
    name = field_name(column)
    if column.type != "number":
        # One string object a level, so that many loans cost a pointer each.
        codes, levels = pd.factorize(book.frame([name])[name].iloc[rows])
        texts = [it if isinstance(it, str) else f"{it:.15g}" for it in levels]
        return np.array([*texts, ""], dtype=object)[codes]
    numbers = _numbers(book, name)[rows].round(6)  # fractions turned percent carry dust
    if column.role == "fico":
        numbers[_numbers(book, "ntc")[rows] == 1] = NEW_TO_CREDIT
    return numbers


def with_blanks(field: Field, column: NDArray[Any]) -> NDArray[Any]:
    blank = BLANK if field.unit == "choice" else BLANK_NUMBER
    return np.where(present(column), column, blank) if field.blank_is_a_group else column


def _field(
    book: "Book",
    column: Column,
    values: NDArray[Any],
    recent: Flags,
    overrides: selection.Overrides,
) -> Field:
    field = field_of(column, book.model)
    if column.name in overrides.directions:
        field = field.but(direction=overrides.directions[column.name], presumed=False)
    if column.type == "number" and column.role != "fico":
        field = field.but(codes=special_codes(values, has_role=bool(column.role)))
    decoded = book.facts.mapping.get("values", {}).get(column.role, {})
    # Blanks that only old loans have are from before the field was kept, and mean nothing now.
    blank = ~present(values)
    return field.but(
        spellings=field.spellings | decoded,
        blank_is_a_group=bool(blank.sum() >= FEWEST_IN_A_GROUP and blank[recent].any()),
    )


def _is_another_balance(book: "Book", repaid: NDArray[np.intp]) -> bool:
    """A repaid loan owes nothing. If most do, in a table with no dates, the "balance" is the
    applicant's own, as a card's or a bank account's is."""
    undated = not any(column.type == "date" for column in book.model.columns)
    owing = np.nan_to_num(_numbers(book, "outstanding")[repaid]) != 0
    return undated and bool(owing.mean() > 0.5)


def _is_a_segment(column: Column, inputs: list[Column]) -> bool:
    grouping = column.type in ("category", "flag") and 1 < column.distinct <= _MOST_SEGMENTS
    return grouping and column.kind == "fact" and not column.internal and column not in inputs


def _payments(book: "Book", rows: NDArray[np.intp]) -> tuple[Floats, Floats, Floats]:
    """What was lent, repaid and lost. A loan that is still running has only the first."""

    def held(*names: str) -> Floats:
        figures = np.full(len(rows), np.nan)
        for name in (it for it in names if it in book.columns):
            figures = np.where(np.isnan(figures), _numbers(book, name)[rows], figures)
        return figures

    lent, repaid = held("funded_amnt", "loan_amnt"), held("total_pymnt")
    recovered, written_off = np.nan_to_num(held("recoveries")), held("charged_off_amnt")
    lost = lent - held("total_rec_prncp") - recovered
    lost = np.where(np.isnan(lost) & (written_off > 0), written_off - recovered, lost)
    lost = np.maximum(np.where(np.isnan(lost), lent - repaid, lost), 0)
    running = held("live") == 1
    # Returns over the loans that have ended early would say nothing of the book.
    repaid = np.full(len(rows), np.nan) if running.any() else repaid
    return lent, repaid, np.where(running, np.nan, lost)


def _numbers(book: "Book", name: str) -> Floats:
    if name not in book.columns:
        return np.full(book.model.rows, np.nan)
    column = pd.to_numeric(book.frame([name])[name], errors="coerce")
    return column.to_numpy(dtype=float, na_value=np.nan)
