"""A policy's rules, held against a model's fields and applied to applications."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.credit.application.reader import ApplicationReader
from core.credit.application.table import ApplicationTable
from core.credit.application.values import read_figure
from core.credit.cut_offs import VERDICTS
from core.credit.model.fields import BLANK, BLANK_NUMBER, Field, fold
from core.credit.model.inputs import Flags, Floats, present
from core.credit.model.wording import shown
from core.credit.policy.affordability import Affordability, loan_to_value
from core.credit.policy.file import Action, PolicyFile, WrittenRule
from core.errors import InputError
from core.query import Scalar
from core.text.prose import listed

FOIR = Field(name="foir", label="FOIR", unit="percent")
_RANGE = re.compile(r"(?i)(?:(?:above|over) (?P<above>.+?))?,? ?(?:up to (?P<top>.+))?")
_ACTIONS: tuple[Action, ...] = ("decline", "refer")


@dataclass(frozen=True)
class Criterion:
    """Some values of a field, or a stretch of it that holds its upper end only."""

    field: Field
    values: tuple[Scalar, ...] = ()
    above: float | None = None
    up_to: float | None = None
    below: float | None = None

    def holds(self, table: ApplicationTable, figures: Floats | None = None) -> Flags:
        name = self.field.name
        if self.values:
            held = table.columns.get(name, np.full(table.count, np.nan))
            wanted = set(map(_spelling, self.values))
            found = {value: _spelling(value) in wanted for value in set(held.tolist())}
            return np.array([found.get(value, False) for value in held.tolist()], dtype=bool)
        figures = table.numbers(name) if figures is None else figures
        low = -np.inf if self.above is None else self.above
        top, limit = (np.inf if end is None else end for end in (self.up_to, self.below))
        return np.asarray((figures > low) & (figures <= top) & (figures < limit))

    def words(self, currency: str | None) -> str:
        ends = {"above": self.above, "up to": self.up_to, "below": self.below}
        stretch = [
            f"{w} {shown(self.field, e, currency)}" for w, e in ends.items() if e is not None
        ]
        values = [shown(self.field, value, currency) for value in self.values]
        return listed(values, last="or", most=12) or " and ".join(stretch)


@dataclass(frozen=True)
class PolicyRule:
    name: str
    field: Field
    only_for: tuple[Criterion, ...]
    except_for: tuple[Criterion, ...]
    limits: tuple[tuple[Action, Criterion], ...]
    """Those that decline come first."""
    if_missing: Action | None
    reason: str

    def scope(self, currency: str | None) -> str:
        groups = {"for": self.only_for, "except for": self.except_for}
        return ", ".join(
            f"{word} {listed([f'{it.field.noun} {it.words(currency)}' for it in tests])}"
            for word, tests in groups.items()
            if tests
        )

    def words(self, currency: str | None) -> str:
        actions = [f"{action} {_preposition(it)}{it.words(currency)}" for action, it in self.limits]
        actions += [f"{self.if_missing} if not given"] * bool(self.if_missing)
        scope = self.scope(currency)
        return f"{self.field.label}{f' {scope}' if scope else ''}: {', '.join(actions)}"


class RuleCheck:
    """What one rule makes of each application."""

    def __init__(
        self, rule: PolicyRule, table: ApplicationTable, affordability: Affordability
    ) -> None:
        self.rule, self._table, self._affordability = rule, table, affordability
        name, nobody = rule.field.name, np.zeros(table.count, dtype=bool)
        self._figures = None
        if rule.field is FOIR or name == "ltv":
            self._figures = affordability.foir if rule.field is FOIR else loan_to_value(table)
        known = _given(table, name) if self._figures is None else ~np.isnan(self._figures)
        unsure, exempt = nobody.copy(), nobody.copy()
        for test in rule.only_for:
            unsure |= ~_given(table, test.field.name)
            exempt |= _given(table, test.field.name) & ~test.holds(table)
        if rule.except_for:
            exempt |= np.all([test.holds(table) for test in rule.except_for], axis=0)
        self.unchecked: Flags = ~exempt & (unsure | ~known)
        self._broken = [~exempt & ~unsure & it.holds(table, self._figures) for _, it in rule.limits]
        actions = [VERDICTS.index(it) for it, _ in rule.limits]
        missing = VERDICTS.index(rule.if_missing or "approve")
        self.gravity: NDArray[np.int_] = np.select(
            [*self._broken, self.unchecked & ~unsure], [*actions, missing], 0
        )
        """Each row's place in `VERDICTS`."""

    def lacks(self, at: int) -> str:
        fields = [test.field for test in self.rule.only_for]
        lacking = [it.noun for it in fields if not _given(self._table, it.name)[at]]
        own = "income, amount and term" if self.rule.field is FOIR else self.rule.field.noun
        return listed(lacking) or own

    def text(self, at: int, currency: str | None) -> str:
        """Why the row fails."""
        rule = self.rule
        broken = [limit for limit, rows in zip(rule.limits, self._broken, strict=True) if rows[at]]
        if not broken:
            text = f"The policy needs the {self.lacks(at)}"
        else:
            action, test = broken[0]
            held = self._table.columns.get(rule.field.name) if test.values else self._figures
            value = (self._table.numbers(rule.field.name) if held is None else held)[at]
            fact = self._affordability.words(at) if rule.field is FOIR else None
            limit = "that" if test.values else test.words(currency)
            scope = f" {rule.scope(currency)}" if rule.only_for else ""
            fact = fact or f"{rule.field.label} is {shown(rule.field, value, currency)}"
            text = f"{fact}. The policy {action}s {limit}{scope}"
        return f"{text}. {rule.reason.removesuffix('.')}" if rule.reason else text


def _spelling(value: Scalar) -> Scalar:
    """A field that the book lacks has no spelling of its own to bring a value to."""
    return fold(value) if isinstance(value, str) else value


def _preposition(test: Criterion) -> str:
    return "if " if test.values else ""


def _given(table: ApplicationTable, name: str) -> Flags:
    if name not in table.columns:
        return np.zeros(table.count, dtype=bool)
    column = table.columns[name]
    blank = BLANK_NUMBER if column.dtype.kind == "f" else BLANK
    return np.asarray(present(column) & (column != blank))


def rules_of(policy: PolicyFile, reader: ApplicationReader) -> tuple[PolicyRule, ...]:
    """Raises InputError for a rule that could never apply as it is written."""
    rules = []
    for name, written in policy.rules.items():
        try:
            rules.append(_rule(name, written, reader))
        except ValueError as error:
            raise InputError(f"The policy file, rule “{name}”: {error}") from None
    return tuple(rules)


def _rule(name: str, written: WrittenRule, reader: ApplicationReader) -> PolicyRule:
    field = FOIR if fold(written.check) == FOIR.name else _field(written.check, reader)

    def scope(entries: dict[str, tuple[str, ...]]) -> tuple[Criterion, ...]:
        return tuple(_scope(said, values, reader) for said, values in entries.items())

    limits = tuple(_limits(field, written, reader))
    only, exempt = scope(written.only_for), scope(written.except_for)
    return PolicyRule(name, field, only, exempt, limits, written.if_missing, written.reason)


def _limits(
    field: Field, written: WrittenRule, reader: ApplicationReader
) -> Iterator[tuple[Action, Criterion]]:
    for action in _ACTIONS:
        if above := getattr(written, f"{action}_above"):
            yield action, Criterion(field, above=_figure(field, written.check, above, reader))
        if below := getattr(written, f"{action}_below"):
            yield action, Criterion(field, below=_figure(field, written.check, below, reader))
        if values := getattr(written, f"{action}_if"):
            yield action, _among(field, values, reader)


def _field(said: str, reader: ApplicationReader) -> Field:
    if field := reader.fields.called(said):
        return field
    meant = reader.misspelt(said)
    hint = f"Did you mean {meant.noun}?" if meant else "The model card lists the fields."
    raise ValueError(f"an application has no field “{said}”. {hint}")


def _figure(field: Field, called: str, text: str, reader: ApplicationReader) -> float:
    figure = None if field.unit == "choice" else read_figure(field, text)
    if figure is None:
        hint = " List its values under refer_if or decline_if." * (field.unit == "choice")
        raise ValueError(f"“{text}” is no limit for {field.noun}.{hint}")
    if field.unit == "percent" and 0 < figure < 1 and "%" not in text:
        raise ValueError(f"write {text} as a percent: {100 * figure:g}%.")
    if field.monthly and fold(called) in ("income", "salary"):
        raise ValueError("say whether it is the monthly income or the yearly income.")
    return figure * (12 if reader.fields.is_monthly_income(called) else 1)


def _among(field: Field, texts: tuple[str, ...], reader: ApplicationReader) -> Criterion:
    if field is FOIR:
        raise ValueError("FOIR takes a limit, such as refer_above.")
    values = (reader.value(field.name, text) for text in texts)
    return Criterion(field, values=tuple(value for value in values if value is not None))


def _scope(said: str, texts: tuple[str, ...], reader: ApplicationReader) -> Criterion:
    field = _field(said, reader)
    stretch = _RANGE.fullmatch(texts[0]) if len(texts) == 1 and field.unit != "choice" else None
    if not (stretch and texts[0]):
        return _among(field, texts, reader)
    above, up_to = (_figure(field, said, end, reader) if end else None for end in stretch.groups())
    return Criterion(field, above=above, up_to=up_to)
