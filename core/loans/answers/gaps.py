"""Why a figure differs, why it moved, and what drives it, in words."""

from core.answer import Step
from core.loans.analyses import gaps
from core.loans.analyses.cohorts import CohortTable, tabulate
from core.loans.analyses.drivers import drivers
from core.loans.analyses.ranking import arrange, contenders
from core.loans.analyses.significance import assess
from core.loans.answers.charts import MOST_POINTS, chart_of
from core.loans.answers.finding import Finding, cautions, reporting_date
from core.loans.answers.sentences import verdict
from core.loans.answers.sheets import Records, Sheet, plain_sheet
from core.loans.engine.axes import Axis
from core.loans.engine.figures import Leaf
from core.loans.engine.inquiry import Inquiry
from core.loans.engine.refusals import Unanswerable
from core.loans.engine.results import CohortData, CohortRow, Gap, MeasureInfo
from core.loans.model.formats import format_change, format_figure
from core.text.prose import capitalised, listed

_METHOD = (
    "Mix is the part that comes from lending in other proportions; within is the part that comes "
    "from like loans doing differently. This is arithmetic, not cause."
)
_CONTRIBUTION = (
    "A segment's contribution is its part of the later figure less its part of the earlier, so "
    "the contributions add up to the change."
)
_MOST_TRIED = 10
_MOST_OFFERED = 18


def explain_gap(inquiry: Inquiry) -> Finding:
    measure = gaps.explainable(inquiry)
    return _mix_and_within(inquiry, gaps.between_groups(inquiry, measure), measure)


def explain_change(inquiry: Inquiry) -> Finding:
    """A change between vintages is one of mix or of rate. One between month ends is by segment."""
    measure = gaps.explainable(inquiry)
    contrast = gaps.between_dates(inquiry, measure)
    if inquiry.is_fact(measure, contrast.sliced) and inquiry.figure(measure).is_ratio:
        return _mix_and_within(inquiry, contrast, measure)
    table, currency = _sides(inquiry, contrast, measure), inquiry.model.currency
    mixes = _mixes(inquiry, contrast)
    tried = [contrast.mix] if contrast.mix else mixes[:_MOST_TRIED]
    found = [(gaps.decompose(inquiry, contrast, measure, mix), mix) for mix in tried]
    found.sort(key=lambda it: -max(gaps.excess(it[0], part) for part in it[0].parts))
    (gap, mix), unit = found[0], table.lead.unit
    parts = sorted(gap.parts, key=lambda it: it.contribution, reverse=gap.total >= 0)
    parts = parts[: inquiry.query.limit or None]
    gap = gap.but(parts=tuple(parts))
    now, before = (format_figure(level, unit, currency) for level in gap.levels)
    way = "rose" if gap.total > 0 else "fell" if gap.total else "stayed"
    later, earlier = gap.sides
    summary = f"The {table.lead.label} {way} from {before} for {earlier} to {now} for {later}."
    if gap.total:
        leaders = [
            f"{axis.phrase(part.value)} ({format_change(part.contribution, unit, currency)})"
            for each, axis in found[:3]
            for part in [max(each.parts, key=lambda it: it.contribution * gap.total)]
        ]
        change = format_change(gap.total, unit, currency)
        summary += f" Of that {change}, the most came from {leaders[0]}."
        against = min(found[0][0].parts, key=lambda it: it.contribution * gap.total)
        if against.contribution * gap.total < -(gap.total**2):  # by more than the change itself
            other_way = format_change(against.contribution, unit, currency)
            summary += (
                f" {capitalised(mix.phrase(against.value))} went the other way ({other_way})."
            )
        summary += f" Cut other ways, it came most from {listed(leaders[1:])}." * (len(leaders) > 1)
    info = MeasureInfo(
        name="contribution",
        label=f"contribution to the change in {table.lead.label}",
        unit=unit,
        definition=_CONTRIBUTION,
    )
    rows = (
        CohortRow(key={mix.name: it.value}, values={info.name: it.contribution}) for it in parts
    )
    shown = parts[: MOST_POINTS // 2]
    chart = chart_of(
        f"what moved the {table.lead.label}",
        [mix.cell(it.value) for it in shown],
        {"Contribution": [it.contribution for it in shown]},
        across=mix.label,
        measure="contribution",
        unit=unit,
        currency=currency,
    )
    data = CohortData(
        measures=(info,),
        as_of=reporting_date(inquiry, table.spans),
        rows=tuple(rows),
        gap=gap,
        charts=(chart,),
    )
    head = (capitalised(mix.label), "Contribution", *gap.sides[::-1], "Share now")
    records: Records = [
        [mix.cell(it.value), it.contribution, *it.rates[::-1], it.shares[0]] for it in parts
    ]
    sheet = plain_sheet(head, ("text", f"+{unit}", unit, unit, "fraction"), records, currency)
    notes = [_CONTRIBUTION, table.lead.definition]
    if inquiry.figure(measure).is_ratio:
        effects = (format_change(it, unit, currency) for it in (gap.mix_effect, gap.rate_effect))
        notes.append(
            "{} is from the mix by {label}, and {} from within each.".format(
                *effects, label=mix.label
            )
        )
    return Finding(summary, data, sheet, notes, _other_mixes(inquiry, mixes, mix))


def rank_drivers(inquiry: Inquiry) -> Finding:
    found = drivers(inquiry, gaps.explainable(inquiry))[: inquiry.query.limit or None]
    first, currency = found[0].table, inquiry.model.currency
    unit, records = first.lead.unit, []
    for spread, table in found:
        high, *_, low = contenders(table)
        ends = [cell for it in (high, low) for cell in (table.name_of(it), it.figure)]
        records.append([capitalised(table.axes[0].label), spread, *ends])
    _, _, worst, high_figure, best, low_figure = records[0]
    summary = (
        f"{records[0][0]} separates the {first.lead.label} most: from "
        f"{format_figure(low_figure, unit, currency)} for {best} to "
        f"{format_figure(high_figure, unit, currency)} for {worst}."
    )
    if others := [it.table.axes[0].label for it in found[1:4]]:
        summary += f" Next: {listed(others)}."
    method = (
        "Spread is the standard deviation of the groups' figures, weighted by loans, less what "
        "chance would give. It is association, not cause. Each column is taken alone, and groups "
        "that are too small are left out."
    )
    info = MeasureInfo(name="spread", label="spread", unit=unit, definition=method)
    rows = (
        CohortRow(key={"column": it.table.axes[0].name}, values={"spread": it.spread})
        for it in found
    )
    data = CohortData(
        measures=(info,), as_of=reporting_date(inquiry, first.spans), rows=tuple(rows)
    )
    head = ("Column", "Spread", "Highest", first.lead.heading, "Lowest", first.lead.heading)
    sheet = plain_sheet(head, ("text", unit, "text", unit, "text", unit), records, currency)
    plain = inquiry.asked.but(analysis="table", measures=(first.measure,), limit=None)
    steps = [
        Step(label=capitalised(axis.label), query=plain.but(group_by=(axis.key,)), menu="Show by")
        for axis in (it.table.axes[0] for it in found[:_MOST_OFFERED])
        if axis.key == axis.dimension
    ]
    return Finding(summary, data, sheet, [method, first.lead.definition], steps)


def _mix_and_within(inquiry: Inquiry, contrast: gaps.Contrast, measure: Leaf) -> Finding:
    table, currency = _sides(inquiry, contrast, measure), inquiry.model.currency
    mixes = _mixes(inquiry, contrast)
    mix, unit = contrast.mix or mixes[0], table.lead.unit
    gap = gaps.decompose(inquiry, contrast, measure, mix)
    significance = assess(table, None)
    ours, theirs = (format_figure(level, unit, currency) for level in gap.levels)
    total, mixed, within = (
        format_change(it, unit, currency) for it in (gap.total, gap.mix_effect, gap.rate_effect)
    )
    main = "mix" if abs(gap.mix_effect) > abs(gap.rate_effect) else "rate"
    sign = 1 if getattr(gap, f"{main}_effect") >= 0 else -1
    largest = mix.phrase(max(gap.parts, key=lambda it: sign * getattr(it, f"{main}_effect")).value)
    summary = (
        f"The {table.lead.label} is {ours} for {gap.sides[0]} against {theirs} for {gap.sides[1]}. "
    )
    is_ratio = inquiry.figure(measure).is_ratio
    summary += (
        f"Of that gap of {total}, {mixed} comes from the mix by {mix.label} and {within} from "
        f"differences within each {mix.label}; the {'mix' if main == 'mix' else 'within'} part is "
        f"largest for {largest}."
        if is_ratio
        else f"By {mix.label}, that gap of {total} comes most from {largest}."
    )
    summary += f" The gap {verdict(significance)}." if significance else ""
    chart = chart_of(
        f"{gap.sides[0]} less {gap.sides[1]}",
        ["Mix", "Within", "Whole gap"],
        {"Gap": [gap.mix_effect, gap.rate_effect, gap.total]},
        across=f"By {mix.label}",
        measure="gap",
        unit=unit,
        currency=currency,
    )
    data = CohortData(
        measures=tuple(table.asked),
        as_of=reporting_date(inquiry, table.spans),
        rows=table.rows(),
        significance=significance,
        gap=gap,
        charts=(chart,) * is_ratio,
    )
    notes = [_METHOD] * is_ratio + cautions(inquiry, table)
    return Finding(
        summary, data, _sheet(gap, mix, table, currency), notes, _other_mixes(inquiry, mixes, mix)
    )


def _sides(inquiry: Inquiry, contrast: gaps.Contrast, measure: Leaf) -> CohortTable:
    table = tabulate(inquiry, contrast.sliced, [measure], errors=True)
    arrange(table, None)
    if len(table.cohorts) < 2:
        empty = contrast.names[1 - table.cohorts[0].code[0]]
        raise Unanswerable(f"There are no loans to compare for {empty}.", "not_found")
    return table


def _mixes(inquiry: Inquiry, contrast: gaps.Contrast) -> list[Axis]:
    names = gaps.candidates(inquiry, contrast.sliced, contrast.fields)
    if not (names or contrast.mix):
        raise Unanswerable("The book has no other column to explain that by.")
    return [inquiry.axis(name) for name in names[:_MOST_OFFERED]]


def _other_mixes(inquiry: Inquiry, mixes: list[Axis], shown: Axis) -> list[Step]:
    return [
        Step(
            label=capitalised(it.label),
            query=inquiry.asked.but(explain_by=it.name),
            menu="Explain by",
        )
        for it in mixes
        if it.name != shown.name
    ]


def _sheet(gap: Gap, mix: Axis, table: CohortTable, currency: str | None) -> Sheet[list[object]]:
    unit = table.lead.unit
    figure = "Rate" if unit == "fraction" else "Level"
    sides = [f"{kind}, {side}" for kind in ("Share", figure) for side in gap.sides]
    head = (capitalised(mix.label), "Mix", "Within", *sides)
    units = ("text", f"+{unit}", f"+{unit}", "fraction", "fraction", unit, unit)
    records: Records = [
        [mix.cell(it.value), it.mix_effect, it.rate_effect, *it.shares, *it.rates]
        for it in gap.parts
    ]
    return plain_sheet(head, units, records, currency)
