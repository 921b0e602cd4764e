"""Roll rates in words: a matrix, or the cells that were asked for."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from core.answer import Step
from core.loans.analyses.cohorts import nothing_found
from core.loans.analyses.rolls import STATES, Matrix, Moved, destinations, matrices
from core.loans.answers.charts import MOST_POINTS, chart_of
from core.loans.answers.finding import Finding, column_notes, reporting_date, timing
from core.loans.answers.sheets import Records, Sheet, key_cells, key_headings, plain_sheet
from core.loans.engine.inquiry import Inquiry
from core.loans.engine.refusals import Unanswerable
from core.loans.engine.results import Chart, CohortData, CohortRow, MeasureInfo, RowKey
from core.loans.model.formats import format_figure
from core.query import expressions as x
from core.query.analyses import BUCKETS, Roll
from core.text.prose import capitalised, counted, listed

_COUNTS = (x.Named(name="loan_count"), x.Named(name="live_count"))
_AMOUNT = x.Named(name="outstanding")
_MOST_OFFERED = 12


class _Cell(NamedTuple):
    group: RowKey
    origin: str
    to: str
    moved: Moved
    among: Moved


def roll_rates(inquiry: Inquiry) -> Finding:
    query, axes, currency = inquiry.query, inquiry.slice.axes, inquiry.model.currency
    roll = query.roll or Roll()
    infos = _measures(inquiry, roll)
    found = matrices(inquiry, inquiry.slice)
    spans = dict(inquiry.fetcher.spans)
    cells: list[_Cell] = []
    for code in sorted(found, key=lambda key: [a.place(c) for a, c in zip(axes, key, strict=True)]):
        group = {axis.name: axis.value(it) for axis, it in zip(axes, code, strict=True)}
        cells += _cells(group, found[code], roll)
    if not cells:
        raise nothing_found(inquiry, live=True)
    least = inquiry.book.settings.min_cohort

    def values(cell: _Cell) -> dict[str, float | None]:
        every = {
            "roll_rate": _rate(cell, roll),
            "loan_count": cell.moved.loans,
            "outstanding": cell.moved.balance,
        }
        return {info.name: every[info.name] for info in infos}

    if query.order or query.limit:
        sign = 1 if query.order == "lowest" else -1
        rated = infos[0].name == "roll_rate"
        cells.sort(
            key=lambda it: (
                rated and it.among.loans < least,
                sign * (values(it)[infos[0].name] or 0),
            )
        )
        cells = cells[: query.limit or None]
    rows = (
        CohortRow(
            key=it.group | {"from": it.origin, "to": it.to},
            values={**values(it)},
            loan_count=it.moved.loans,
            too_small=it.among.loans < least,
        )
        for it in cells
    )
    data = CohortData(
        measures=infos,
        as_of=reporting_date(inquiry, spans),
        rows=tuple(rows),
        charts=_charts(inquiry, cells, roll),
    )
    whole = (
        not (roll.to or roll.direction or query.order or query.limit)
        and infos[0].name == "roll_rate"
    )
    sheet = _matrix_sheet(inquiry, cells, roll) if whole else _cell_sheet(inquiry, cells, roll)
    notes = [
        _definition(roll),
        *timing(inquiry, spans),
        *column_notes(inquiry, [x.Named(name="par30_count")]),
    ]
    if small := len({(*it.group.values(), it.origin) for it in cells if it.among.loans < least}):
        notes.append(
            f"Too small to lean on: {counted(small, 'bucket')} with under {least:,} loans."
        )
    return Finding(
        _summary(inquiry, cells, roll, currency), data, sheet, notes, _steps(inquiry, cells, roll)
    )


def _measures(inquiry: Inquiry, roll: Roll) -> tuple[MeasureInfo, ...]:
    asked = inquiry.query.measures
    if any(it not in (*_COUNTS, _AMOUNT) for it in asked) or inquiry.query.having:
        raise Unanswerable(
            "Of loans that rolled I can give the rate, the number or the outstanding."
        )
    if (roll.by_value or _AMOUNT in asked) and not inquiry.model.has("outstanding"):
        raise Unanswerable("The loaded book has no outstanding column, so rolls are by count only.")
    count = MeasureInfo(name="loan_count", label="number of loans", unit="count")
    amount = MeasureInfo(name="outstanding", label="opening outstanding", unit="money")
    rate = MeasureInfo(
        name="roll_rate", label="roll rate", unit="fraction", definition=_definition(roll)
    )
    return tuple(dict.fromkeys(amount if it == _AMOUNT else count for it in asked)) or (rate,)


def _definition(roll: Roll) -> str:
    return (
        f"A roll rate is the share of a bucket's {'opening balance' if roll.by_value else 'loans'} "
        "that is in a given state at the close. Closed and written off are end states, and a loan "
        "that has left the file counts as closed. Groups and conditions are as at the opening."
    )


def _cells(group: RowKey, matrix: Matrix, roll: Roll) -> Iterator[_Cell]:
    """Several buckets on a side count as one."""
    origins = (
        [[it for it in BUCKETS if it in roll.origin]] if roll.origin else [[it] for it in BUCKETS]
    )
    for buckets in origins:
        moves = [
            (start, end, moved) for start in buckets for end, moved in matrix.get(start, {}).items()
        ]
        name, among = _span(buckets), _total([moved for *_, moved in moves])
        if not among.loans or (roll.direction == "back" and buckets == ["0"]):
            continue
        if roll.to or roll.direction:
            went = [moved for start, end, moved in moves if end in destinations(start, roll)]
            to = {"forward": "worse", "back": "better"}.get(roll.direction or "") or _span(roll.to)
            yield _Cell(group, name, to, _total(went), among)
        else:
            ends = (
                (state, _total([it for _, end, it in moves if end == state])) for state in STATES
            )
            yield from (
                _Cell(group, name, state, moved, among) for state, moved in ends if moved.loans
            )


def _total(moves: Sequence[Moved]) -> Moved:
    return Moved(sum(it.loans for it in moves), sum(it.balance for it in moves))


def _span(states: Sequence[str]) -> str:
    ordered = [it for it in STATES if it in states]
    if len(ordered) > 1 and tuple(ordered) == BUCKETS[-len(ordered) :] and ordered[0] != "0":
        return f"over {int(ordered[0].partition('-')[0]) - 1}"
    return " or ".join(ordered)


def _rate(cell: _Cell, roll: Roll) -> float | None:
    part, whole = (it.balance if roll.by_value else it.loans for it in (cell.moved, cell.among))
    return part / whole if whole else None


def _state(name: str) -> str:
    words = {"0": "current", "worse": "a worse bucket or write-off", "better": "a better bucket"}
    return words.get(name) or (name if name in STATES[len(BUCKETS) :] else f"{name} DPD")


def _summary(inquiry: Inquiry, cells: list[_Cell], roll: Roll, currency: str | None) -> str:
    axes = inquiry.slice.axes

    def said(cell: _Cell) -> str:
        group = " · ".join(axis.phrase(cell.group[axis.name]) for axis in axes)
        rate = format_figure(_rate(cell, roll), "fraction")
        return f"{rate} from {_state(cell.origin)} to {_state(cell.to)}" + f" for {group}" * bool(
            group
        )

    if len(cells) == 1:
        moved, among = cells[0].moved, cells[0].among
        owed = format_figure(moved.balance, "money", currency)
        owing = f", with {owed} outstanding at the opening" * inquiry.model.has("outstanding")
        loans = f"{moved.loans:,} of {counted(among.loans, 'loan')}"
        return f"The roll rate is {said(cells[0])}: {loans}{owing}."
    if inquiry.query.order or inquiry.query.limit:
        order = inquiry.query.order or "highest"
        return f"The {order} is {said(cells[0])}, followed by {said(cells[1])}."
    if not axes:
        onward = [it for it in cells if (it.origin, it.to) in pairwise(STATES[:5])]
        shown = cells if roll.origin or roll.to or roll.direction else onward or cells
        return f"Roll rates are {listed([said(it) for it in shown[:4]])}."
    if len({(it.origin, it.to) for it in cells}) > 1:
        return f"Here are the roll rates by {listed([axis.label for axis in axes])}."
    if axes[0].scale == "time" and len(axes) == 1:
        return f"The roll rate goes from {said(cells[0])} to {said(cells[-1])}."
    large = [it for it in cells if it.among.loans >= inquiry.book.settings.min_cohort]
    ranked = sorted(large if len(large) > 1 else cells, key=lambda it: _rate(it, roll) or 0)
    return f"The roll rate is lowest at {said(ranked[0])}, and highest at {said(ranked[-1])}."


def _matrix_sheet(inquiry: Inquiry, cells: list[_Cell], roll: Roll) -> Sheet[list[object]]:
    axes = inquiry.slice.axes
    ends = [state for state in STATES if any(it.to == state for it in cells)]
    rows: dict[tuple[str, ...], list[object]] = {}
    for cell in cells:
        labels = (*key_cells(axes, cell.group), cell.origin)
        row = rows.setdefault(labels, [*labels, *[None] * len(ends), cell.among.loans])
        row[len(labels) + ends.index(cell.to)] = _rate(cell, roll)
    head = (*key_headings(axes), "From \\ to", *map(capitalised, ends), "Loans")
    units = (*["text"] * (len(axes) + 1), *["fraction"] * len(ends), "count")
    return plain_sheet(head, units, list(rows.values()), None)


def _cell_sheet(inquiry: Inquiry, cells: list[_Cell], roll: Roll) -> Sheet[list[object]]:
    axes, owed = inquiry.slice.axes, inquiry.model.has("outstanding")
    head = (
        *key_headings(axes),
        "From",
        "To",
        "Roll rate",
        "Rolled",
        "Of loans",
        *["Opening balance"] * owed,
    )
    units = (*["text"] * (len(axes) + 2), "fraction", "count", "count", *["money"] * owed)
    rows: Records = [
        [
            *key_cells(axes, it.group),
            it.origin,
            it.to,
            _rate(it, roll),
            it.moved.loans,
            it.among.loans,
            *[it.moved.balance] * owed,
        ]
        for it in cells
    ]
    return plain_sheet(head, units, rows, inquiry.model.currency)


def _charts(inquiry: Inquiry, cells: list[_Cell], roll: Roll) -> tuple[Chart, ...]:
    axes = inquiry.slice.axes
    drawn = [it for it in cells if it.among.loans >= inquiry.book.settings.min_cohort]
    if (
        len(axes) != 1
        or len({(it.origin, it.to) for it in cells}) > 1
        or not 3 <= len(drawn) <= MOST_POINTS
    ):
        return ()
    chart = chart_of(
        f"roll rate from {cells[0].origin} to {cells[0].to}",
        [key_cells(axes, it.group)[0] for it in drawn],
        {"Roll rate": [_rate(it, roll) or 0 for it in drawn]},
        across=axes[0].label,
        measure="roll rate",
        unit="fraction",
        line=axes[0].scale == "time",
    )
    return (chart,)


def _steps(inquiry: Inquiry, cells: list[_Cell], roll: Roll) -> list[Step]:
    query, steps = inquiry.asked, []
    if inquiry.model.has("outstanding") and not query.measures:
        other = query.but(roll=roll.but(by_value=not roll.by_value))
        steps.append(Step(label="By count" if roll.by_value else "By balance", query=other))
    if inquiry.slice.axes:
        return steps
    behind = query.but(listing=x.Listing(), measures=(), order=None, limit=None)
    if roll.to or roll.direction:
        return [*steps, Step(label="Show the loans", query=behind)]
    worse = (
        it
        for it in cells
        if it.origin in BUCKETS and it.to in destinations(it.origin, Roll(direction="forward"))
    )
    return steps + [
        Step(
            label=f"{it.origin} to {it.to}",
            query=behind.but(roll=roll.but(origin=(it.origin,), to=(it.to,))),
            menu="Loans behind",
        )
        for it in [*worse][:_MOST_OFFERED]
    ]
