"""The facts that decide a remedy, as a book gives them: for one loan, or as a condition on all."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from core.loans.model.measures import catalogue
from core.loans.model.semantic import Cell, SemanticModel
from core.query import expressions as x
from core.text.data_files import data_file

_SOURCES = {"security": ("security", "product"), "borrower": ("borrower_type", "employment_type")}
_FLAGS = {"npa": "npa_or_written_off", "in_default": "in_default"}
_UNSECURED = "none"


class BookFacts:
    """A fact that the book lacks is None."""

    def __init__(self, model: SemanticModel) -> None:
        self.model = model
        held = catalogue(model)
        self._segments = {fact: name for fact, name in _FLAGS.items() if name in held.segments}
        self.numbers: dict[str, x.Term] = {"dues": "dues"} if "dues" in held.terms else {}
        if self.numbers and "principal" in held.terms:
            self.numbers["part_unpaid"] = x.Arithmetic(left="dues", op="/", right="principal")

    @property
    def terms(self) -> list[str]:
        """What `of` needs of a loan."""
        roles = (*(r for sources in _SOURCES.values() for r in sources), "secured")
        columns = [role for role in (*roles, "arbitration_clause") if self.model.has(role)]
        amounts = ["dues", "principal"][: len(self.numbers)]
        return [*self._segments.values(), *amounts, *columns]

    def of(self, loan: Mapping[str, Any]) -> dict[str, Any]:
        dues, principal = loan.get("dues"), loan.get("principal")
        facts = {
            **{fact: _truth(loan[name], 1) for fact, name in self._segments.items()},
            **{fact: _first_kind(fact, loan) for fact in _SOURCES},
            "dues": dues,
            "part_unpaid": dues / principal if dues is not None and principal else None,
            "arbitration_clause": self._flag("arbitration_clause", loan),
            "lender": self.model.lender,
        }
        return facts | ({"security": _UNSECURED} if self._flag("secured", loan) is False else {})

    def is_one_of(self, fact: str, values: Collection[Any]) -> x.Condition | None:
        """The loans of which the book shows that."""
        if fact in self._segments:
            return x.InSegment(name=self._segments[fact])
        if fact not in _SOURCES:
            return self._is_flagged(fact, True)
        ways: list[x.Condition] = []
        silent: list[x.Condition] = []
        for role in filter(self.model.has, _SOURCES[fact]):
            kinds = {value: kind_of(fact, value) for value in self.model.by_name[role].values}
            if wanted := tuple(value for value, kind in kinds.items() if kind in values):
                ways += filter(None, [x.all_of(*silent, x.OneOf(field=role, values=wanted))])
            if telling := tuple(value for value, kind in kinds.items() if kind):
                silent.append(x.Not(condition=x.OneOf(field=role, values=telling)))
        if not ways:
            return None
        unsecured = self._is_flagged("secured", False) if fact == "security" else None
        either = ways[0] if len(ways) == 1 else x.AnyOf(conditions=tuple(ways))
        return x.all_of(either, unsecured and x.Not(condition=unsecured))

    def _flag(self, role: str, loan: Mapping[str, Any]) -> bool | None:
        return (
            _truth(loan.get(role), self.model.by_name[role].yes) if self.model.has(role) else None
        )

    def _is_flagged(self, role: str, wanted: bool) -> x.Condition | None:
        column = self.model.column(role) if self.model.has(role) else None
        values = tuple(v for v in column.values if (v == column.yes) == wanted) if column else ()
        return x.OneOf(field=role, values=values) if values else None


def kind_of(fact: str, value: Cell | None) -> str | None:
    words = str(value).replace("_", " ") if value is not None else ""
    patterns = data_file(__file__, "facts")[fact]
    return next((k for k, p in patterns.items() if re.search(rf"(?i)\b(?:{p})\b", words)), None)


def _first_kind(fact: str, loan: Mapping[str, Any]) -> str | None:
    return next(filter(None, (kind_of(fact, loan.get(role)) for role in _SOURCES[fact])), None)


def _truth(value: Cell | None, yes: Cell | None) -> bool | None:
    return None if value is None else value == yes
