"""Which of a book's dimensions separate a rate the most."""

from math import sqrt
from typing import NamedTuple

from core.loans.analyses.cohorts import CohortTable, tabulate
from core.loans.analyses.gaps import candidates
from core.loans.analyses.ranking import contenders
from core.loans.engine.figures import Leaf
from core.loans.engine.inquiry import Inquiry
from core.loans.engine.refusals import Unanswerable

_MOST_TRIED = 40


class Driver(NamedTuple):
    spread: float
    table: CohortTable


def drivers(inquiry: Inquiry, measure: Leaf) -> list[Driver]:
    """By the standard deviation of the groups' rates, less what chance alone would give."""
    if not inquiry.figure(measure).is_ratio:
        raise Unanswerable("I can rank what drives a rate or an average, but not a total.")
    sliced, found = inquiry.slice, []
    own = frozenset(inquiry.figure(measure).reads)
    axes = sliced.axes or map(inquiry.axis, candidates(inquiry, sliced, own)[:_MOST_TRIED])
    for axis in axes:
        table = tabulate(inquiry, sliced.but(axes=(axis,)), [measure], errors=True)
        if len(groups := contenders(table)) < 2:
            continue
        loans = sum(it.size or 0 for it in groups)
        mean = sum(it.figure * (it.size or 0) for it in groups) / loans
        variance = 0.0
        for group in groups:
            size, weight = group.size or 1, (group.size or 0) / loans
            noise = (
                mean * (1 - mean) / size if table.form == "proportion" else (group.error or 0) ** 2
            )
            variance += weight * ((group.figure - mean) ** 2 - (1 - weight) * noise)
        found.append(Driver(sqrt(max(variance, 0)), table))
    if not found:
        raise Unanswerable("No column splits those loans into groups large enough.", "not_found")
    return sorted(found, key=lambda it: -it.spread)
