"""Vintage curves, and cumulative default by months on book, in words."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from core.loans.analyses import curves as analysis
from core.loans.analyses.cohorts import tabulate
from core.loans.analyses.ranking import arrange
from core.loans.answers.charts import MOST_IN_ALL, MOST_POINTS, MOST_SERIES, chart_of
from core.loans.answers.finding import Finding
from core.loans.answers.sheets import Records, Sheet, key_cells, key_headings
from core.loans.engine.inquiry import Inquiry
from core.loans.engine.refusals import Unanswerable
from core.loans.engine.results import Chart, CohortData, CohortRow, Curve, MeasureInfo
from core.loans.model.formats import format_figure
from core.query import expressions as x
from core.query.analyses import NPA_DAYS, Vintage
from core.text.prose import capitalised, listed

_MILESTONES = (12, 24, 36, 60, 120, 48, 6, 18, 3, 9, 240, 360)
"""The months that a table shows, the most telling first."""
_EARLY_MILESTONES = (6, 12, 3, 9, 18, 24, 36)
_MOST_MILESTONES = 5
_DEFAULTS = (x.Named(name="default_rate"), x.Named(name="default_count"))
_MONTH = "months_on_book"


class _Line(NamedTuple):
    name: str
    curve: Curve
    loans: int
    too_small: bool


def follow_loans(inquiry: Inquiry) -> Finding:
    query, axes = inquiry.query, inquiry.slice.axes
    vintage = query.vintage or Vintage()
    followed, info = _followed(inquiry, vintage)
    month, least = vintage.month, inquiry.book.settings.min_cohort
    lines = []
    for code in sorted(
        followed.curves, key=lambda key: [a.place(c) for a, c in zip(axes, key, strict=True)]
    ):
        key = {axis.name: axis.value(it) for axis, it in zip(axes, code, strict=True)}
        name = " · ".join(axis.phrase(key[axis.name]) for axis in axes) or "all loans"
        curve, sizes = followed.curves[code].but(key=key), followed.loans[code]
        if month is None or curve.at(month) is not None:
            loans = sizes[month] if month is not None and len(sizes) > 1 else max(sizes)
            lines.append(_Line(name, curve, loans, loans < least))
    if not lines:
        raise Unanswerable(f"None of those loans was seen at month {month} on book.", "not_found")
    early = info.name != "cumulative_default"
    months = [month] if month is not None else _milestones([it.curve for it in lines], early=early)
    compared = _compared_at(lines, months, early=early)
    if query.order or query.limit:
        sign = 1 if query.order == "lowest" else -1
        lines.sort(
            key=lambda it: (it.too_small, (at := it.curve.at(compared)) is None, sign * (at or 0))
        )
        lines = lines[: query.limit or None]
    notes = [*followed.notes]
    if small := sum(it.too_small for it in lines):
        notes.append(f"Too small: {small:,} of the cohorts, with under {least:,} loans.")
    data = CohortData(
        measures=(info,),
        as_of=inquiry.slice.as_of or inquiry.model.latest,
        rows=_rows(inquiry, lines, info, month),
        curves=tuple(it.curve for it in lines),
        charts=_charts(lines, info) if month is None else (),
    )
    return Finding(
        _summary(lines, info, months, compared), data, _sheet(inquiry, lines, months, info), notes
    )


def _followed(inquiry: Inquiry, vintage: Vintage) -> tuple[analysis.Followed, MeasureInfo]:
    model, asked = inquiry.model, inquiry.query.measures
    if any(it not in _DEFAULTS for it in asked) and vintage.days is None:
        raise Unanswerable("By months on book I can follow only defaults, or 30+, 60+ or 90+.")
    if analysis.has_vintage_curves(model):
        days = NPA_DAYS if vintage.days is None else vintage.days
        followed = analysis.vintage_curves(inquiry, days, by_value=vintage.by_value)
        name, label = f"ever_{days}_plus", f"share ever {days}+"
    elif vintage.days is not None or vintage.by_value:
        raise Unanswerable(
            "Delinquency by months on book needs a disbursal date, and days past due at two "
            "month ends or more. The loaded book lacks some of these."
        )
    elif analysis.has_default_curves(model):
        followed, name, label = (
            analysis.default_curves(inquiry),
            "cumulative_default",
            "cumulative default",
        )
    else:
        raise Unanswerable(
            "Default by months on book needs a status, an issue date, and a last payment date or "
            "a default date. The loaded book lacks some of these."
        )
    return followed, MeasureInfo(
        name=name, label=label, unit="fraction", definition=followed.notes[0]
    )


def _rows(
    inquiry: Inquiry, lines: list[_Line], info: MeasureInfo, month: int | None
) -> tuple[CohortRow, ...]:
    """A live book has a row for each point. Finished loans keep one for each cohort."""
    if month is not None:
        return tuple(
            CohortRow(
                key=it.curve.key,
                values={info.name: it.curve.at(month)},
                loan_count=it.loans,
                too_small=it.too_small,
            )
            for it in lines
        )
    if info.name != "cumulative_default":
        return tuple(
            CohortRow(
                key=it.curve.key | {_MONTH: n}, values={info.name: share}, too_small=it.too_small
            )
            for it in lines
            for n, share in enumerate(it.curve.cumulative)
            if share is not None
        )
    table = tabulate(inquiry, inquiry.slice, _DEFAULTS[:1])
    arrange(table, None)
    cohorts = {tuple(row.key.values()): row for row in table.rows()}
    return tuple(
        cohorts[tuple(it.curve.key.values())].but(values={info.name: it.curve.cumulative[-1]})
        for it in lines
    )


def _horizon(curves: Sequence[Curve]) -> int:
    """The month by which the curves have all but flattened."""
    peaks = (list(accumulate((it or 0 for it in curve.cumulative), max)) for curve in curves)
    return max(1, *(bisect_left(held, 0.995 * held[-1]) for held in peaks))


def _milestones(curves: Sequence[Curve], *, early: bool) -> list[int]:
    def is_seen(month: int) -> bool:
        return any(curve.at(month) is not None for curve in curves)

    if early:
        last = max(len(curve.cumulative) - 1 for curve in curves)
        return sorted([*filter(is_seen, _EARLY_MILESTONES)][:_MOST_MILESTONES]) or [last]
    end = _horizon(curves)
    reached = [month for month in _MILESTONES if month < end]
    last = min((month for month in _MILESTONES if month >= end), default=end)
    return [*sorted(reached[: _MOST_MILESTONES - 1]), last if is_seen(last) else end]


def _compared_at(lines: list[_Line], months: list[int], *, early: bool) -> int:
    if early and 6 in months and sum(it.curve.at(6) is not None for it in lines) > 1:
        return 6
    return months[0] if len(months) == 1 else min(12, months[-1])


def _summary(lines: list[_Line], info: MeasureInfo, months: list[int], month: int) -> str:
    if len(lines) == 1:
        marks = dict.fromkeys([*(m for m in (6, 12, 24) if m in months), months[-1]])
        seen = ((mark, lines[0].curve.at(mark)) for mark in marks)
        steps = [f"{share:.2%} by month {mark}" for mark, share in seen if share is not None]
        return f"{capitalised(info.label)} reaches {listed(steps)}, for {lines[0].name}."
    reached = sorted(
        (share, it.name)
        for it in lines
        if (share := it.curve.at(month)) is not None and not it.too_small
    )
    if len(reached) < 2:
        return f"Too few of these cohorts are large and old enough to compare at month {month}."
    (low, best), (high, worst) = reached[0], reached[-1]
    return (
        f"By month {month} on book, {info.label} runs from {low:.2%} for {best} to "
        f"{high:.2%} for {worst}."
    )


def _sheet(
    inquiry: Inquiry, lines: list[_Line], months: list[int], info: MeasureInfo
) -> Sheet[_Line]:
    axes = inquiry.slice.axes

    def cells(line: _Line) -> tuple[str, ...]:
        shares = (format_figure(line.curve.at(month), "fraction") for month in months)
        return (
            *key_cells(axes, line.curve.key),
            *shares,
            f"{line.loans:,}{' (too small)' * line.too_small}",
        )

    def records() -> Records:
        body = (
            [*it.curve.key.values(), month, share]
            for it in lines
            for month, share in enumerate(it.curve.cumulative)
            if share is not None and (len(months) > 1 or month in months)
        )
        return [[*(axis.name for axis in axes), _MONTH, info.name], *body]

    head = (*key_headings(axes), *(f"Month {month}" for month in months), "Loans")
    shown = [it for it in lines if any(it.curve.at(month) is not None for month in months)]
    return Sheet(
        head, len(axes), shown, cells, records, (*("text" for _ in axes), "count", "fraction")
    )


def _charts(lines: list[_Line], info: MeasureInfo) -> tuple[Chart, ...]:
    """Slack needs every line to have every point, so of many cohorts those seen from the start."""
    drawn = [it for it in lines if not it.too_small]
    if len(drawn) > MOST_SERIES:
        drawn = [it for it in drawn if None not in (it.curve.at(1), it.curve.at(6))]
    if not 1 <= len(drawn) <= MOST_SERIES:
        return ()
    end, points = _horizon([it.curve for it in drawn]), min(MOST_POINTS, MOST_IN_ALL // len(drawn))
    end = min([end, *(len(it.curve.cumulative) - 1 for it in drawn if not it.curve.complete)])
    step = next(s for s in (1, 2, 3, 6, 12, 24, 60, 120) if -(-end // s) < points)
    months = [
        m for m in range(0, end + step, step) if all(it.curve.at(m) is not None for it in drawn)
    ]
    if len(months) < 3:
        return ()
    series = {capitalised(it.name): [it.curve.at(m) or 0 for m in months] for it in drawn}
    title = f"{info.label} by months on book"
    return (
        chart_of(
            title,
            [*map(str, months)],
            series,
            across="months on book",
            measure=info.label,
            unit="fraction",
            line=True,
        ),
    )
