"""A chart for a table, where one helps."""

from collections.abc import Mapping, Sequence

from core.loans.analyses.cohorts import Cohort, CohortTable
from core.loans.engine.axes import Axis, Code
from core.loans.engine.results import Chart
from core.loans.model.formats import CRORE, LAKH
from core.text.prose import capitalised, listed

MOST_POINTS = 20
MOST_SERIES = 6
MOST_IN_ALL = 60
"""More would crowd the table out of the message."""
_MOST_TIMES = 5


def chart_of(
    title: str,
    categories: Sequence[str],
    series: Mapping[str, Sequence[float]],
    *,
    across: str,
    measure: str,
    unit: str,
    currency: str | None = None,
    line: bool = False,
) -> Chart:
    scale, suffix = {"fraction": (0.01, "%"), "percent": (1, "%")}.get(unit, (1, ""))
    if unit == "money":
        largest = max(abs(value) for values in series.values() for value in values)
        sizes = ((CRORE, "₹ cr"), (LAKH, "₹ lakh")) if currency == "INR" else ()
        scale, suffix = next((it for it in sizes if largest >= it[0]), (1, currency or ""))
    y_label = f"{measure} ({suffix})" if measure and suffix else measure or suffix or "value"
    return Chart(
        kind="line" if line else "bar",
        title=capitalised(title),
        categories=tuple(categories),
        series={name: tuple(round(it / scale, 2) for it in held) for name, held in series.items()},
        x_label=capitalised(across),
        y_label=capitalised(y_label),
    )


def table_charts(table: CohortTable, currency: str | None) -> tuple[Chart, ...]:
    lead, axes = table.lead, table.axes
    # A bar cannot carry the table's "too small", and would draw the eye to the least sure figure.
    cohorts = [
        it
        for it in table.cohorts
        if it.figure is not None and None not in it.code and "too small" not in it.flags
    ]
    if not 3 <= len(cohorts) <= MOST_IN_ALL or len(axes) > 2 or lead.unit in ("text", "date"):
        return ()
    held = [list(dict.fromkeys(it.code[n] for it in cohorts)) for n in range(len(axes))]
    first, *split = sorted(range(len(axes)), key=lambda n: (axes[n].scale != "time", -len(held[n])))
    across = axes[first]
    codes = sorted(held[first]) if across.scale == "time" else held[first]
    alike = [it for it in table.asked if it.unit == lead.unit] if lead in table.asked else [lead]
    # Collection efficiency beside PAR would flatten it.
    room = _MOST_TIMES * _largest(cohorts, lead.name)
    alike = [it for it in alike if _largest(cohorts, it.name) <= room]
    series: dict[str, dict[object, float]] = {}
    for cohort in cohorts:
        for info in [lead] if split else alike[: MOST_IN_ALL // len(cohorts)]:
            name = axes[split[0]].cell(cohort.key[axes[split[0]].name]) if split else info.heading
            if (value := cohort.values[info.name]) is not None:
                series.setdefault(name, {})[cohort.code[first]] = value
    if any(len(points) < len(codes) for points in series.values()):
        return ()  # Slack needs a point in every category, and a zero would be a false one
    several = len(series) > 1 and not split
    chart = chart_of(
        f"{listed([*series]) if several else lead.label} by {across.label}",
        [_category(across, code) for code in codes],
        {name: [points[code] for code in codes] for name, points in series.items()},
        across=across.label,
        measure="" if several else lead.heading.removesuffix(" %"),
        unit=lead.unit,
        currency=currency,
        line=across.scale == "time",
    )
    return (chart,)


def _largest(cohorts: Sequence[Cohort], name: str) -> float:
    return max(abs(it.values[name] or 0) for it in cohorts)


def _category(axis: Axis, code: Code) -> str:
    """A year of months fits under a chart only in short."""
    if axis.calendar and axis.calendar.grain == "month":
        return f"{axis.calendar.start(code):%b %y}"
    return axis.cell(axis.value(code))
