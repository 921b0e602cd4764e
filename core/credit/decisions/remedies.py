"""What would have to change for an application to be approved.

Every candidate is put to the policy and the model, so nothing here assumes how risk moves.
"""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from core.credit.decisions.underwriter import Underwriter
from core.credit.model.wording import described, percent
from core.credit.policy.affordability import instalment
from core.credit.results import WayToApproval
from core.query import Scalar
from core.text.amounts import LARGEST
from core.text.prose import listed

Changes = dict[str, Scalar]
_CANDIDATES = 40
_MOST_LEVERS = 4
_LEVERS = ("annual_inc", "obligations", "dti", "ltv", "fico", "dpd", "overdue", "revol_util")
"""What an applicant can put right, or add to with a co-applicant."""


class RemedySearch:
    def __init__(self, underwriter: Underwriter, given: Mapping[str, Scalar]) -> None:
        self._underwriter, self._given, self._inputs = underwriter, given, underwriter.model.inputs
        self._now = underwriter.assess([given])
        usual = underwriter.card.terms_of(str(given.get("product", "")))
        self.amounts = usual.amounts or self._range_of("loan_amnt")
        """The least and the most that the book has lent, of this product if one is named."""
        self._terms = (usual.terms or self._range_of("term")) if "term" in self._inputs else None

    def of_the_loan(self) -> tuple[WayToApproval, ...]:
        """The least change of amount alone and of term alone; both if neither is enough."""
        asked, terms = self._figure("loan_amnt"), list(self._other_terms())
        found = [
            self.largest_amount(below=asked) if asked else None,
            self._first([{"term": term} for term in terms]),
        ]
        if asked and not any(found):
            least = self.amounts[0] if self.amounts else 1
            if opening := self._first([{"term": term, "loan_amnt": least} for term in terms]):
                found = [self.largest_amount(below=asked, term=opening.changes["term"])]
        return tuple(filter(None, found))

    def of_the_applicant(self) -> tuple[WayToApproval, ...]:
        """The least change in each of the applicant's figures that would do alone."""
        levers = [name for name in _LEVERS if self._figure(name) is not None]
        if not self._now.table.columns.keys() & {"loan_amnt", "term"}:
            levers += [name for name in self._given if name not in (*levers, "age")]
        found = (self._nearest(name) for name in levers if self._figure(name) is not None)
        return tuple(filter(None, found))[:_MOST_LEVERS]

    def largest_amount(self, below: float = math.inf, **others: Scalar) -> WayToApproval | None:
        """To three figures, and within the amounts that the book has lent."""
        low, high = self.amounts or (1, min(below, LARGEST))
        amounts = [it for it in _round_figures(max(low, 1), min(high, below)) if it < below]
        return self._narrowed([{"loan_amnt": it, **others} for it in reversed(amounts)])

    def _nearest(self, name: str) -> WayToApproval | None:
        now, known = self._figure(name) or 0, self._inputs.get(name)
        field = self._underwriter.model.known[name]
        direction = field.direction or (known.direction if known else 1)
        if not direction:
            return None
        if direction > 0:
            low = known.low if known else 0
            steps = [*reversed(_round_figures(max(low, 1), now)), *[0] * (low <= 0)]
        else:
            steps = _round_figures(max(now, 1), known.high if known else 10 * now)
        if field.unit != "money":
            steps = [it for it in steps if it % 1 == 0]
        elif field.monthly:
            steps = [
                12 * it for it in _round_figures(max(now, 12) / 12, max(steps, default=0) / 12)
            ]
        return self._narrowed([{name: step} for step in steps if step != now])

    def _narrowed(self, candidates: Sequence[Changes]) -> WayToApproval | None:
        """The first that is approved: a coarse pass finds the stretch, and a fine one the place."""
        stride = max(len(candidates) // _CANDIDATES, 1)
        places = sorted({*range(0, len(candidates), stride), len(candidates) - 1} - {-1})
        passing = self._passing([candidates[at] for at in places])
        if passing is None:
            return None
        end = places[passing[0]]
        return self._first(candidates[max(end - stride, 0) : end + 1])

    def _first(self, candidates: Sequence[Changes]) -> WayToApproval | None:
        if (passing := self._passing(candidates)) is None:
            return None
        underwriter, changes = self._underwriter, self.with_ratios(candidates[passing[0]])
        chosen = {name: changes[name] for name in candidates[passing[0]]}
        following = {name: value for name, value in changes.items() if name not in chosen}
        text, then = (
            listed(described(underwriter.model.known, part, underwriter.currency))
            for part in (chosen, following)
        )
        chance = percent(passing[1], underwriter.cut_offs)
        text += f" ({then}, risk {chance})" if then else f" (risk {chance})"
        return WayToApproval(changes=changes, default_probability=passing[1], text=text)

    def _passing(self, candidates: Sequence[Changes]) -> tuple[int, float] | None:
        if not candidates:
            return None
        tried = self._underwriter.assess(
            [{**self._given, **self.with_ratios(changes)} for changes in candidates]
        )
        places = np.flatnonzero(tried.approved & tried.table.has_enough())
        return (int(places[0]), float(tried.probability[places[0]])) if len(places) else None

    def with_ratios(self, changes: Changes) -> Changes:
        """A stated LTV, instalment or FOIR is of the loan as asked for, and moves with it."""
        asked, was = self._figure("loan_amnt"), self._now.affordability
        if not asked:
            return changes
        amount, moved = float(changes.get("loan_amnt", asked)), {}
        if ltv := self._figure("ltv"):
            moved["ltv"] = ltv * amount / asked
        term, rate = changes.get("term", was.term[0]), was.rate[0]
        growth = float(instalment(amount, term, rate) / was.worked_out[0])
        if stated := self._figure("installment"):
            moved["installment"] = stated * growth
        foir, income = self._figure("dti"), self._figure("annual_inc")
        if foir and income and was.stated_includes_new:
            others = max(foir - was.new[0], 0)
            richer = float(changes.get("annual_inc", income)) / income
            if growth != 1 or richer != 1:
                moved["dti"] = (others + was.new[0] * growth) / richer
        if "dti" in changes:
            moved.pop("dti", None)
        rounded = {name: round(float(it), 1) for name, it in moved.items() if not math.isnan(it)}
        # A ratio that falls below any in the book is no reason to doubt the model.
        least = {name: self._inputs[name].low for name in rounded if name in self._inputs}
        rounded |= {name: max(rounded[name], low) for name, low in least.items()}
        return {n: it for n, it in rounded.items() if it != self._given[n]} | changes

    def _other_terms(self) -> Iterator[int]:
        """The book's other terms, nearest first; longest first if none was given."""
        if self._terms is None:
            return
        low, high = self._terms
        step = 12 if high > 24 else 6 if high > 6 else 1
        regular = range(step * max(math.ceil(low / step), 1), min(int(high), 600) + 1, step)
        given, offered = self._figure("term") or math.inf, self._inputs["term"].seen or regular
        terms = {int(term) for term in offered if low <= float(term) <= high} - {given}
        yield from sorted(terms, key=lambda term: (abs(term - given), -term))

    def _range_of(self, name: str) -> tuple[float, float] | None:
        known = self._inputs.get(name)
        return (known.low, known.high) if known else None

    def _figure(self, name: str) -> float | None:
        """None unless it was given as a number that measures something."""
        figure = self._given.get(name)
        coded = figure in self._underwriter.model.known[name].codes
        return None if figure is None or isinstance(figure, str) or coded else figure


def _round_figures(low: float, high: float) -> list[int]:
    """The whole numbers of up to three significant figures between two ends, rising."""
    if high < low:
        return []
    figures: list[int] = []
    for power in range(max(int(math.log10(low)) - 2, 0), max(int(math.log10(high)) - 1, 1)):
        step = 10**power
        first = max(math.ceil(low / step), 100 if power else 1)
        figures += range(first * step, min(int(high // step), 999) * step + 1, step)
    return figures
