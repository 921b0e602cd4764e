"""A cohort answer: the sentence, a page of the table, and a chart where one helps."""

from collections.abc import Sequence

from blocks import kit
from blocks.kit import Block
from core.answer import Answer
from core.loans.analyses.ranking import is_sound
from core.loans.engine.results import CohortData, CohortRow, Curve, Gap, Key, horizon
from core.loans.model.dimensions import dimension, value_label
from core.loans.model.fixed_formats import metric_heading, metric_label, metric_unit
from core.query import CohortQuery, Metric
from core.text.prose import capitalised

_MOST_POINTS = 20
_MOST_SERIES = 6
_CHART_POINTS = 60
"""Over all series. More would crowd the table out of the message."""


def body(answer: Answer) -> list[Block]:
    data, query = answer.data, answer.query
    assert isinstance(data, CohortData) and isinstance(query, CohortQuery)
    blocks = [kit.paragraph(answer.summary)]
    if data.statement:
        blocks.append(kit.code(data.statement))
    if grid := data.grid:
        blocks.append(kit.table(grid.head, grid.rows, labels=grid.labels))
        blocks += [kit.note(grid.caption)] if grid.caption else []
        blocks += _chart(data) if query.page == 0 else []
    return blocks


def _chart(data: CohortData) -> list[Block]:
    if data.gap:
        return _gap_chart(data.gap, data)
    if data.curves:
        return _curve_chart(
            [c for c, r in zip(data.curves, data.rows, strict=True) if not r.too_small]
        )
    # A bar cannot carry the table's "too small", and would draw the eye to the least sure figure.
    rows = [row for row in data.rows if is_sound(row.but(immature=False), data.metric)]
    if not 3 <= len(rows) <= _CHART_POINTS or len(rows[0].key) > 2:
        return []
    return _cohort_chart(rows, data)


def _cohort_chart(rows: Sequence[CohortRow], data: CohortData) -> list[Block]:
    held = {name: list(dict.fromkeys(row.key[name] for row in rows)) for name in rows[0].key}
    across, *split = sorted(held, key=lambda n: (dimension(n).scale != "time", -len(held[n])))
    over_time = dimension(across).scale == "time"
    values = sorted(held[across], key=str) if over_time else held[across]
    figures: dict[str, dict[object, float]] = {}
    for row in rows:
        name = value_label(split[0], row.key[split[0]]) if split else metric_heading(data.metric)
        figures.setdefault(name, {})[row.key[across]] = _plotted(
            data.metric, row.figure(data.metric)
        )
    if any(len(points) < len(values) for points in figures.values()):
        return []  # Slack needs a point in every category, and a zero would be a false one
    return kit.chart(
        "line" if over_time else "bar",
        title=capitalised(f"{metric_label(data.metric)} by {dimension(across).label}"),
        categories=[value_label(across, value) for value in values],
        series={name: [points[value] for value in values] for name, points in figures.items()},
        x_label=capitalised(dimension(across).label),
        y_label=_axis(data),
    )


def _gap_chart(gap: Gap, data: CohortData) -> list[Block]:
    effects = (gap.mix_effect, gap.rate_effect, gap.total)
    return kit.chart(
        "bar",
        title=f"{capitalised(gap.sides[0])} less {gap.sides[1]}",
        categories=["Mix", "Within", "Whole gap"],
        series={"Gap": [_plotted(data.metric, effect) for effect in effects]},
        x_label=f"By {dimension(gap.mix).label}",
        y_label=_axis(data).replace("%", "points"),
    )


def _curve_chart(curves: Sequence[Curve]) -> list[Block]:
    if not 1 <= len(curves) <= _MOST_SERIES:
        return []
    end = horizon(curves)
    points = min(_MOST_POINTS, _CHART_POINTS // len(curves))
    step = next(s for s in (1, 2, 3, 6, 12, 24, 60, 120) if -(-end // s) < points)
    months = [m for m in range(0, end + step, step) if all(c.at(m) is not None for c in curves)]
    if len(months) < 3:
        return []
    return kit.chart(
        "line",
        title="Cumulative default by months on book",
        categories=[str(month) for month in months],
        series={_name(c.key): [_plotted("default_rate", c.at(m)) for m in months] for c in curves},
        x_label="Months on book",
        y_label="Defaulted (%)",
    )


def _name(key: Key) -> str:
    return " · ".join(value_label(name, value) for name, value in key.items()) or "All loans"


def _plotted(metric: Metric, value: float | None) -> float:
    return round((value or 0) * (100 if metric_unit(metric) == "fraction" else 1), 2)


def _axis(data: CohortData) -> str:
    unit = {"money": data.currency, "count": None}.get(metric_unit(data.metric), "%")
    return metric_heading(data.metric) + (f" ({unit})" if unit else "")
