"""Which cohorts are shown, and in what order. One that is too small is listed, but never wins."""

import operator
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from core.loans.analyses.cohorts import Cohort, CohortTable
from core.loans.engine.inquiry import Inquiry
from core.loans.engine.refusals import Unanswerable
from core.loans.model.formats import format_figure
from core.query import expressions as x

_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}


def disqualifying(table: CohortTable) -> frozenset[str]:
    """In a running book nearly every cohort is immature, and they are ranked all the same."""
    immature = sum("immature" in cohort.flags for cohort in table.cohorts)
    mostly = immature > max(2, len(table.cohorts) / 2) and all(
        a.scale != "time" for a in table.axes
    )
    return frozenset({"too small"} if mostly else {"too small", "immature"})


def sound(table: CohortTable) -> list[Cohort]:
    """The cohorts that can be ranked, in the table's order."""
    barred = disqualifying(table)
    return [
        it
        for it in table.cohorts
        if it.figure is not None and None not in it.code and barred.isdisjoint(it.flags)
    ]


def contenders(table: CohortTable) -> list[Cohort]:
    """The same, from the highest figure down."""
    return sorted(sound(table), key=lambda it: it.figure, reverse=True)


def arrange(table: CohortTable, order: str | None, within: Sequence[int] = ()) -> None:
    """By the figure if that was asked, or if the one dimension has no order of its own."""
    axes, cohorts = table.axes, table.cohorts

    def places(cohort: Cohort, which: Sequence[int]) -> list[Any]:
        return [axes[n].place(cohort.code[n]) for n in which]

    cohorts.sort(key=lambda it: places(it, range(len(axes))))
    if not order and (len(axes) != 1 or axes[0].scale != "nominal" or table.lead.unit == "text"):
        return
    ranked = {id(it) for it in sound(table)}
    known = [it for it in cohorts if it.figure is not None]
    known.sort(key=lambda it: it.figure, reverse=order != "lowest")
    known.sort(key=lambda it: (id(it) not in ranked, "too small" in it.flags))
    table.cohorts = [*known, *(it for it in cohorts if it.figure is None)]
    table.cohorts.sort(key=lambda it: places(it, within))


def leading(table: CohortTable, limit: int, within: Sequence[int]) -> list[Cohort]:
    """Of an arranged table. A group with no sound cohort shows its others."""

    def group(cohort: Cohort) -> tuple[Any, ...]:
        return tuple(cohort.code[n] for n in within)

    ranked = sound(table)
    ids, groups, kept = {id(it) for it in ranked}, set(map(group, ranked)), []
    taken: Counter[tuple[Any, ...]] = Counter()
    for cohort in table.cohorts:
        if (id(cohort) in ids or group(cohort) not in groups) and taken[group(cohort)] < limit:
            taken[group(cohort)] += 1
            kept.append(cohort)
    return kept


def keep_those(table: CohortTable, having: x.Having, inquiry: Inquiry) -> None:
    measure, sliced = having.measure, table.sliced
    values, absent = inquiry.numbers(measure, sliced), inquiry.absent(measure, sliced)
    bars = _bars(table, having, inquiry)
    table.cohorts = [
        cohort
        for cohort, bar in zip(table.cohorts, bars, strict=True)
        if (value := values.get(cohort.code, absent)) is not None
        and bar is not None
        and _TESTS[having.op](round(value, 12), round(bar, 12))
    ]
    if not table.cohorts:
        what = " and ".join(axis.label for axis in table.axes) or "such slice"
        said = inquiry.words.having(having).removeprefix("with ")
        raise Unanswerable(f"No {what} has its {said}.", "not_found")


def _bars(table: CohortTable, having: x.Having, inquiry: Inquiry) -> list[Any]:
    measure, sliced, cohorts = having.measure, table.sliced, table.cohorts
    match having.value:
        case int() | float():
            return [having.value] * len(cohorts)
        case "overall" if not inquiry.is_tally(measure):
            dated = inquiry.is_balance(measure, sliced) and len(sliced.axes) > 1
            kept = [n for n, axis in enumerate(sliced.axes) if axis.floats and dated]
            whole = inquiry.numbers(measure, sliced.but(axes=tuple(sliced.axes[n] for n in kept)))
            bars = [whole.get(tuple(it.code[n] for n in kept)) for it in cohorts]
        case "overall" | "average":  # no group's sum is above the sum of all
            found = inquiry.numbers(measure, sliced).items()
            known = [value for code, value in found if value is not None and None not in code]
            bars = [fmean(known) if known else None] * len(cohorts)
        case other:
            values, absent = inquiry.numbers(other, sliced), inquiry.absent(other, sliced)
            scale = {"fraction percent": 0.01, "percent fraction": 100}.get(
                f"{inquiry.unit(measure)} {inquiry.unit(other)}", 1
            )
            return [(bar := values.get(it.code, absent)) and bar * scale for it in cohorts]
    if len(set(bars)) == 1:
        bar = format_figure(bars[0], inquiry.unit(measure), inquiry.model.currency)
        inquiry.notes[f"The {inquiry.words.measure(measure)} to beat is {bar}."] = None
    return bars
