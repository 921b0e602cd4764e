"""The remedies of remedies.toml, which explains the keys, held against a loan or a book."""

import operator
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from core.query import expressions as x
from core.recovery.facts import BookFacts
from core.text.data_files import data_file
from core.value import Value

_OPERATORS = {">": operator.gt, ">=": operator.ge, "<": operator.lt}


class Eligibility(Value):
    """One test of a remedy. With no fact, it is something that no book shows."""

    fact: str = ""
    one_of: tuple[str | bool, ...] = ()
    over: float | None = None
    at_least: float | None = None
    under: float | None = None
    rupees: bool = False
    lenders: tuple[str, ...] = ()
    fails: str = ""
    unknown: str = "It depends on the amount due in rupees, which the book does not show."
    act: str | None = None
    section: str | None = None

    @property
    def bound(self) -> tuple[x.Operator, float] | None:
        bounds: dict[x.Operator, float | None] = {
            ">": self.over,
            ">=": self.at_least,
            "<": self.under,
        }
        return next(((op, figure) for op, figure in bounds.items() if figure is not None), None)

    def passes(self, facts: Mapping[str, Any], currency: str | None) -> bool | None:
        value = facts.get(self.fact)
        if value is None or (self.rupees and currency not in (None, "INR")):
            return None
        return (
            _OPERATORS[self.bound[0]](value, self.bound[1]) if self.bound else value in self.one_of
        )

    def condition(self, book: BookFacts) -> x.Condition | None:
        """None if the book shows it of no loan."""
        if not self.bound:
            return book.is_one_of(self.fact, self.one_of) if self.fact else None
        term = book.numbers.get(self.fact)
        if term is None or (self.rupees and book.model.currency not in (None, "INR")):
            return None
        return x.Compare(left=term, op=self.bound[0], right=self.bound[1])


class RemedyStanding(NamedTuple):
    available: bool | None
    why: str
    act: str
    section: str


IN_DEFAULT = Eligibility(
    fact="in_default",
    one_of=(True,),
    fails="Nothing is overdue.",
    unknown="It depends on whether anything is overdue, which the book does not show.",
)


class RemedyRule(Value):
    name: str
    label: str
    words: str
    act: str
    section: str
    open: str
    mortgage_caveat: str = ""
    years: int | None = None
    mortgage_years: int | None = None
    tests: tuple[Eligibility, ...]

    def tests_for(self, lender: str) -> list[Eligibility]:
        own = [test for test in self.tests if lender in (test.lenders or (lender,))]
        # An NPA by another loan's default can be recalled, though nothing is overdue on it.
        return own if any(test.fact == "npa" for test in own) else [IN_DEFAULT, *own]

    def outcome(self, facts: Mapping[str, Any], currency: str | None) -> RemedyStanding:
        results = [(test, test.passes(facts, currency)) for test in self.tests_for(facts["lender"])]
        for wanted in (False, None):
            if test := next((test for test, result in results if result is wanted), None):
                why = test.unknown if wanted is None else test.fails
                return RemedyStanding(
                    wanted, why, test.act or self.act, test.section or self.section
                )
        caveat = self.mortgage_caveat if facts.get("security") == "immovable" else ""
        return RemedyStanding(True, f"{self.open} {caveat}".strip(), self.act, self.section)


@cache
def remedies() -> dict[str, RemedyRule]:
    written = data_file(__file__, "remedies")
    return {name: RemedyRule(name=name, **entry) for name, entry in written.items()}
