"""Which snapshots a balance, a flow or a movement is read from."""

from collections.abc import Collection, Sequence
from datetime import date
from itertools import groupby
from typing import NamedTuple

from core.loans.engine.refusals import Unanswerable, Undated
from core.loans.engine.stores import RowStore
from core.loans.model.calendars import Calendar, day_words
from core.loans.model.measures import Kind
from core.loans.model.semantic import SemanticModel
from core.loans.model.sql import OPENING, quoted
from core.query import expressions as x


class SnapshotPair(NamedTuple):
    """A closing snapshot, and the one that it is held against."""

    opening: date | None
    closing: date | None


EVERY_LOAN = SnapshotPair(None, None)
Windows = dict[int | None, tuple[SnapshotPair, ...]]
"""For each period's number, or for None where there are no periods, the spans to add up."""


def snapshot_on(day: date, model: SemanticModel) -> date:
    """The snapshot of that day, or else the last of its month."""
    if day in model.snapshots:
        return day
    if found := [it for it in model.snapshots if (it.year, it.month) == (day.year, day.month)]:
        return found[-1]
    raise no_snapshot(model, f"for {day_words(day)}")


def no_snapshot(model: SemanticModel, when: str) -> Unanswerable:
    if not model.snapshots:
        return Undated("The loaded book has no reporting dates, so it has no past balances.")
    first, last = day_words(model.snapshots[0]), day_words(model.snapshots[-1])
    held = f"Its only one is of {last}" if first == last else f"They run from {first} to {last}"
    return Undated(f"The book has no snapshot {when}. {held}.", "not_found")


def windows(
    model: SemanticModel,
    kind: Kind,
    periods: Sequence[x.Condition],
    calendar: Calendar | None,
    *,
    as_of: date | None = None,
    since: date | None = None,
) -> Windows:
    every = model.snapshots
    if not every:
        if periods or calendar:
            raise no_snapshot(model, "")
        return {None: (EVERY_LOAN,)}
    first = since if since and (calendar or kind == "flow") else date.min
    dates = [
        day
        for day in every
        if (first < day or (first == day and kind == "balance"))
        and day <= (as_of or date.max)
        and all(_holds(period, day) for period in periods)
    ]
    if not dates:
        raise no_snapshot(model, "in that period")
    if not (periods or calendar or since):
        dates = dates[-1:]
    before = dict(zip(every[1:], every, strict=False))
    found: Windows = {}
    for number, grouped in groupby(dates, calendar.number if calendar else lambda _: None):
        days = list(grouped)
        if kind == "balance":
            found[number] = (SnapshotPair(None, days[-1]),)
        elif kind == "flow":
            found[number] = tuple(SnapshotPair(before.get(day), day) for day in days)
        else:
            opening = since if since and not calendar else before.get(days[0], days[0])
            found |= {number: (SnapshotPair(opening, days[-1]),)} if opening < days[-1] else {}
    if not found:
        raise no_snapshot(model, f"before {day_words(dates[-1])} to compare with")
    return found


def relation(
    store: RowStore, model: SemanticModel, spans: Sequence[SnapshotPair], names: Collection[str]
) -> str:
    """What to select these columns from."""
    paired = any(name.startswith(OPENING) for name in names)
    if len(spans) == 1 and not paired:
        return store.table(spans[0].closing, names)
    columns = sorted(names) or ["loan_key"]
    selects = [
        _matched(store, model, span, columns)
        if paired
        else f"SELECT {', '.join(map(quoted, columns))} FROM {store.table(span.closing, columns)}"
        for span in spans
    ]
    return f"({' UNION ALL '.join(selects)}) AS months"


def _matched(
    store: RowStore, model: SemanticModel, span: SnapshotPair, names: Sequence[str]
) -> str:
    """Loan by loan. One that has left the file keeps its facts, and is no longer live."""
    picked = []
    for name in names:
        plain = name.removeprefix(OPENING)
        opening, closing = f"o.{quoted(plain)}", f"c.{quoted(plain)}"
        if plain != name:
            value = opening
        elif name in ("live", "npa"):
            value = f"COALESCE({closing}, 0)"
        else:
            value = (
                f"COALESCE({closing}, {opening})" if model.by_name[name].kind == "fact" else closing
            )
        picked.append(f"{value} AS {quoted(name)}")
    needed = {"loan_key", *(name.removeprefix(OPENING) for name in names)}
    return (
        f"SELECT {', '.join(picked)} FROM {store.table(span.closing, needed)} AS c "
        f'FULL JOIN {store.table(span.opening, needed)} AS o ON c."loan_key" = o."loan_key"'
    )


def _holds(period: x.Condition, day: date) -> bool:
    match period:
        case x.AllOf() | x.AnyOf():
            held = (_holds(each, day) for each in period.conditions)
            return all(held) if period.kind == "all" else any(held)
        case x.Not():
            return not _holds(period.condition, day)
    assert isinstance(period, x.During)
    return (period.start or date.min) <= day <= (period.end or date.max)
