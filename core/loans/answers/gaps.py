"""Why one cohort differs from another: the mix of its loans, or the rates within that mix.

This is Kitagawa's decomposition. Each effect is weighted by the average of the two sides, so
the two add up to the gap exactly, whichever side comes first.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

from core.answer import Step
from core.loans.analyses.ranking import contenders
from core.loans.analyses.significance import assess
from core.loans.answers.finding import Finding, cautions, find_some
from core.loans.answers.layout import Sheet, key_cells, key_headings
from core.loans.answers.sentences import name_of, verdict
from core.loans.engine.cohorts import Cohorts
from core.loans.engine.results import CohortData, CohortRow, Figures, Gap, GapPart, Significance
from core.loans.engine.selection import Selection, Unanswerable
from core.loans.model.dimensions import ancestors, dimension, value_phrase
from core.loans.model.fixed_formats import format_difference, format_metric, metric_label
from core.query import CohortQuery, Metric, Scalar
from core.text.prose import capitalised

_USUAL_MIXES = ("grade", "sub_grade", "rate_band", "fico_band", "term", "purpose")


@dataclass
class _Sums:
    top: float = 0.0
    bottom: float = 0.0

    @property
    def rate(self) -> float | None:
        return self.top / self.bottom if self.bottom else None


def explain_gap(
    cohorts: Cohorts, query: CohortQuery, selection: Selection, metric: Metric
) -> Finding:
    if metric not in cohorts.measures.ratios:
        reason = f"I can explain a gap in a rate or an average, not in the {metric_label(metric)}."
        raise Unanswerable("unsupported", reason)
    compared, mixes = _plan(cohorts, selection)
    mix = mixes[0]
    rows, sides = _sides(cohorts, replace(selection, group_by=(compared,)), metric)
    ratio = cohorts.measures.ratios[metric]
    cells, statement = cohorts.slices.aggregate(
        replace(sides, group_by=(compared, mix)),
        {"numerator": f"sum({ratio.top})", "denominator": f"sum({ratio.bottom})"},
    )
    names = (name_of(rows[0].key), name_of(rows[1].key) if len(rows) == 2 else "the rest")
    order: tuple[Scalar | None, ...] = (*cohorts.book.dimensions[mix], None)
    gap = _decompose(_split(cells, compared, rows[0].key[compared], mix), names, mix, order)
    significance = assess(sides, rows, metric, None)
    currency = cohorts.book.currency
    data = CohortData(
        rows=tuple(rows),
        metric=metric,
        currency=currency,
        engine="SQL",
        significance=significance,
        gap=gap,
    )
    method = (
        "Mix is the part of the gap that comes from lending in other proportions; within is the "
        "part that comes from like loans doing differently. This is arithmetic, not cause."
    )
    steps = tuple(
        Step(
            label=capitalised(dimension(other).label),
            query=query.but(group_by=(compared, other)),
            menu="Explain by",
        )
        for other in mixes[1:]
    )
    summary = _summary(gap, metric, currency, significance)
    notes = (method, *cautions(cohorts, rows, metric))
    return Finding(summary, data, _sheet(gap, metric, currency), statement, notes, steps)


def _plan(cohorts: Cohorts, selection: Selection) -> tuple[str, list[str]]:
    """The dimension whose values are compared, and those that could explain it, best first."""
    named = list(selection.group_by or selection.filters)
    if not named or len(selection.group_by) > 2:
        reason = "Name two cohorts of one kind to compare, as in “why is 2007 worse than 2009?”"
        raise Unanswerable("needs_input", reason)
    compared = min(named, key=lambda name: len(selection.filters.get(name, ())) != 2)
    if len(selection.group_by) == 2 and all(len(selection.filters.get(n, ())) == 2 for n in named):
        compared = named[0]
    asked = [name for name in selection.group_by if name != compared]
    held = cohorts.book.dimensions
    usable = [
        name
        for name in dict.fromkeys((*_USUAL_MIXES, *held))
        if len(selection.filters.get(name, held.get(name, ()))) > 1
        and name not in (compared, "status", *asked, *ancestors(compared))
        and compared not in ancestors(name)
        and not {name, compared} < {"grade", "sub_grade", "rate_band"}  # the grade sets the rate
    ]
    if not asked + usable:
        raise Unanswerable("unsupported", "The book has no other column to explain that gap by.")
    return compared, asked + usable


def _sides(
    cohorts: Cohorts, selection: Selection, metric: Metric
) -> tuple[list[CohortRow], Selection]:
    """Two cohorts with the higher first, or one to hold against all the rest."""
    (compared,) = selection.group_by
    rows = find_some(cohorts, selection, metric, errors=True).rows
    rows = [row for row in rows if row.figure(metric) is not None]
    if len(rows) > 2:
        sound = contenders(rows, metric)
        rows = [sound[0], sound[-1]] if len(sound) > 1 else []
    others = {name: held for name, held in selection.filters.items() if name != compared}
    if len(rows) == 1 == len(selection.filters.get(compared, ())) and not selection.notes:
        return rows, replace(selection, filters=others)
    values = tuple(value for row in rows if (value := row.key[compared]) is not None)
    if len(values) < 2:
        reason = f"There are not two cohorts here whose {metric_label(metric)} can be compared."
        raise Unanswerable("not_found", " ".join((*selection.notes, reason)))
    rows.sort(key=lambda row: -(row.figure(metric) or 0))
    return rows, replace(selection, filters=others | {compared: values})


def _split(
    cells: list[Figures], compared: str, first: Scalar | None, mix: str
) -> dict[Scalar | None, tuple[_Sums, _Sums]]:
    sums: dict[Scalar | None, tuple[_Sums, _Sums]] = defaultdict(lambda: (_Sums(), _Sums()))
    for cell in cells:
        if cell["denominator"]:
            side = sums[cell[mix]][cell[compared] != first]
            side.top += cell["numerator"]
            side.bottom += cell["denominator"]
    return sums


def _decompose(
    sums: dict[Scalar | None, tuple[_Sums, _Sums]],
    sides: tuple[str, str],
    mix: str,
    order: tuple[Scalar | None, ...],
) -> Gap:
    sizes = [sum(pair[side].bottom for pair in sums.values()) for side in (0, 1)]
    if not all(sizes):
        raise Unanswerable("not_found", f"There are no other loans to compare {sides[0]} with.")
    levels = [sum(pair[side].top for pair in sums.values()) / sizes[side] for side in (0, 1)]
    parts = []
    for value in (value for value in order if value in sums):
        ours, theirs = sums[value]
        shares = (ours.bottom / sizes[0], theirs.bottom / sizes[1])
        # Where only one side has such loans there is no rate to compare, so it is all mix.
        rates = [rate for rate in (ours.rate, theirs.rate) if rate is not None]
        # Measured from the overall level, more of a safe kind of loan shows as a fall.
        riskiness = sum(rates) / len(rates) - sum(levels) / 2
        parts.append(
            GapPart(
                value=value,
                shares=shares,
                rates=(ours.rate, theirs.rate),
                mix_effect=(shares[0] - shares[1]) * riskiness,
                rate_effect=(rates[0] - rates[-1]) * sum(shares) / 2,
            )
        )
    return Gap(
        sides=sides,
        levels=(levels[0], levels[1]),
        mix=mix,
        total=levels[0] - levels[1],
        mix_effect=sum(part.mix_effect for part in parts),
        rate_effect=sum(part.rate_effect for part in parts),
        parts=tuple(parts),
    )


def _signed(metric: Metric, value: float, currency: str | None) -> str:
    return ("-" if value < 0 else "+") + format_difference(metric, value, currency)


def _summary(
    gap: Gap, metric: Metric, currency: str | None, significance: Significance | None
) -> str:
    ours, theirs = (format_metric(metric, level, currency) for level in gap.levels)
    by = dimension(gap.mix).label
    main = "mix" if abs(gap.mix_effect) > abs(gap.rate_effect) else "rate"
    sign = (gap.mix_effect if main == "mix" else gap.rate_effect) >= 0
    largest = (max if sign else min)(gap.parts, key=lambda part: getattr(part, f"{main}_effect"))
    said = (
        f"The {metric_label(metric)} is {ours} for {gap.sides[0]} against {theirs} for "
        f"{gap.sides[1]}. Of that gap of {_signed(metric, gap.total, currency)}, "
        f"{_signed(metric, gap.mix_effect, currency)} comes from the mix by {by} and "
        f"{_signed(metric, gap.rate_effect, currency)} from differences within each {by}; "
        f"the {'mix' if main == 'mix' else 'within'} part is largest for "
        f"{value_phrase(gap.mix, largest.value)}."
    )
    return f"{said} The gap {verdict(significance)}." if significance else said


def _sheet(gap: Gap, metric: Metric, currency: str | None) -> Sheet[GapPart]:
    figure = "Rate" if metric.endswith("rate") else "Level"
    head = (
        *key_headings([gap.mix]),
        "Mix",
        "Within",
        *(f"{kind}, {side}" for kind in ("Share", figure) for side in gap.sides),
    )

    def cells(part: GapPart) -> tuple[str, ...]:
        effects = (_signed(metric, e, currency) for e in (part.mix_effect, part.rate_effect))
        return (
            *key_cells({gap.mix: part.value}),
            *(effect.replace(" points", " pts") for effect in effects),
            *(f"{share:.1%}" for share in part.shares),
            *(format_metric(metric, rate, currency) for rate in part.rates),
        )

    def records() -> list[list[object]]:
        rows = ([p.value, p.mix_effect, p.rate_effect, *p.shares, *p.rates] for p in gap.parts)
        return [list(head), *map(list[object], rows)]

    return Sheet(head, 1, gap.parts, cells, records)
