"""Where the loans of each bucket went between two snapshots, matched loan by loan."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from core.loans.engine.fetching import Key, Slice
from core.loans.engine.figures import Figure
from core.loans.engine.inquiry import Inquiry
from core.loans.engine.refusals import Unanswerable
from core.loans.engine.windows import SnapshotPair
from core.loans.model.sql import literal, quoted
from core.query import expressions as x
from core.query.analyses import BUCKETS, Roll

STATES = (*BUCKETS, "closed", "written off")
MOVEMENT = Figure({}, "count", "tally", kind="movement")
NEXT = "next_bucket"
_STORED = {"over 365": "365+", "closed": "Closed", "written off": "Written off"}
_STATE_OF = {_STORED.get(state, state): state for state in STATES}


class Moved(NamedTuple):
    loans: int = 0
    balance: float = 0
    """At the opening."""


Matrix = dict[str, dict[str, Moved]]


def opening_slice(inquiry: Inquiry, sliced: Slice) -> Slice:
    """The loans that were live at the opening. Its columns are as they were then."""
    model = inquiry.model
    if not model.has("dpd_bucket") or len(model.snapshots) < 2:
        lack = "earlier month end" if model.has("dpd_bucket") else "days past due column"
        raise Unanswerable(f"The loaded book has no {lack}, so it gives no roll rates.")
    where = (*sliced.where, x.Not(condition=x.Blank(field="dpd_bucket")))
    return sliced.but(where=where, source=partial(_with_next_state, inquiry))


def matrices(inquiry: Inquiry, sliced: Slice, figure: Figure = MOVEMENT) -> dict[Key, Matrix]:
    """One for each group. A figure that is a flow pools the months of a period."""
    sliced = opening_slice(inquiry, sliced)
    origin = inquiry.axis("dpd_bucket")
    sliced = sliced.but(axes=(*sliced.axes, origin, replace(origin, sql=quoted(NEXT))))
    balance = 'SUM("outstanding")' if inquiry.model.has("outstanding") else "SUM(0)"
    counts, balances = inquiry.fetcher.fetch(sliced, [(figure, "COUNT(*)"), (figure, balance)])
    found: dict[Key, Matrix] = defaultdict(lambda: defaultdict(dict))
    for code, loans in counts.items():
        *key, start, end = code
        if end is not None:  # still live, with no days past due given
            found[tuple(key)][_STATE_OF[start]][_STATE_OF[end]] = Moved(loans, balances[code] or 0)
    return found


def destinations(origin: str, roll: Roll) -> tuple[str, ...]:
    """Where a loan must end to count. A write-off is a step forward; a closure is neither way."""
    place = STATES.index(origin)
    if roll.direction == "forward":
        return (*BUCKETS[place + 1 :], "written off")
    return BUCKETS[:place] if roll.direction == "back" else roll.to or STATES


def in_cell(roll: Roll) -> str:
    """SQL for the loans behind the cells that are asked for."""

    def among(name: str, states: Sequence[str]) -> str:
        listed = ", ".join(literal(_STORED.get(it, it)) for it in states)
        return f"{quoted(name)} IN ({listed})" if listed else "FALSE"

    cells = (
        f"({among('dpd_bucket', [origin])} AND {among(NEXT, destinations(origin, roll))})"
        for origin in roll.origin or BUCKETS
    )
    return f"({' OR '.join(cells)})"


def _with_next_state(
    inquiry: Inquiry, spans: Sequence[SnapshotPair], names: Collection[str]
) -> str:
    model, store = inquiry.model, inquiry.fetcher.store
    stored = set(pairwise(model.snapshots)) if model.has(NEXT) else set()
    spans = [span for span in spans if span.opening]
    if len(spans) == 1 and tuple(spans[0]) in stored:
        return store.table(spans[0].opening, names)
    own = sorted({*names, "dpd_bucket"} - {NEXT})
    picked, selects = ", ".join(f"o.{quoted(name)}" for name in own), []
    for opening, closing in spans:
        if (opening, closing) in stored:
            selects.append(
                f"SELECT {picked}, o.{quoted(NEXT)} FROM {store.table(opening, names)} AS o"
            )
            continue
        assert closing is not None
        # A loan that was written off may have left the file before the closing date.
        lost = f'c."written_off" = 1 OR (l."written_off" = 1 AND l."as_of" <= {literal(closing)})'
        state = (
            f'CASE WHEN c."live" = 1 THEN c."dpd_bucket" '
            f"WHEN {lost} THEN 'Written off' ELSE 'Closed' END"
        )
        read = ("loan_key", "live", "written_off", "dpd_bucket", "as_of")
        selects.append(
            f"SELECT {picked}, {state} AS {quoted(NEXT)} "
            f"FROM {store.table(opening, [*own, 'loan_key'])} AS o "
            f'LEFT JOIN {store.table(closing, read)} AS c ON c."loan_key" = o."loan_key" '
            f'LEFT JOIN {store.table(None, read)} AS l ON l."loan_key" = o."loan_key"'
        )
    return f"({' UNION ALL '.join(selects)}) AS rolls"
