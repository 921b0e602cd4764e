"""Single loans: a list, the largest, or one by its id."""

from collections.abc import Sequence
from dataclasses import dataclass
from types import NoneType
from typing import Any

from core.loans.analyses import rolls
from core.loans.analyses.cohorts import nothing_found
from core.loans.engine.evaluation import as_json
from core.loans.engine.fetching import Scope, Slice, plain_value
from core.loans.engine.figures import is_about_time, kind_of
from core.loans.engine.inquiry import Inquiry
from core.loans.engine.refusals import Unanswerable
from core.loans.engine.results import MeasureInfo
from core.loans.engine.windows import SnapshotPair
from core.loans.model.semantic import SemanticModel
from core.loans.model.sql import ROW_NUMBER, names_in, quoted
from core.query import expressions as x
from core.query.analyses import Roll
from core.text.prose import capitalised

MAX_LISTED = 10_000
MAX_EXPORTED = 200_000
_USUAL = {
    "live": ("outstanding", "dpd", "product", "branch", "asset_class", "loan_amnt"),
    "finished": ("loan_amnt", "issue_d", "grade", "int_rate", "purpose", "status"),
}
_FEWEST_COLUMNS = 6


@dataclass
class Listed:
    id_name: str
    columns: list[MeasureInfo]
    rows: list[list[Any]]
    """The id, and then the columns."""
    count: int
    """Of all that meet the conditions, listed or not."""
    ranked_by: MeasureInfo | None
    spans: dict[Scope, list[SnapshotPair]]


def is_one_loan(where: x.Condition | None, model: SemanticModel) -> bool:
    named = (it for it in x.conjuncts(where) if isinstance(it, x.OneOf) and len(it.values) == 1)
    return any(it.field in (id_column(model), "row") for it in named)


def id_column(model: SemanticModel) -> str:
    unique = (it.name for it in model.columns if it.type == "id" and it.distinct == model.rows)
    return "loan_id" if model.has("loan_id") else next(unique, "row")


def list_loans(inquiry: Inquiry, *, export: bool) -> Listed:
    query, model, compiler = inquiry.query, inquiry.model, inquiry.compiler
    listing, sliced = query.listing or x.Listing(), inquiry.slice
    if (any(not axis.sql for axis in sliced.axes) and model.snapshots) or any(
        a.sides for a in sliced.axes
    ):
        raise Unanswerable("I can list loans as on one date, and within the values of a column.")
    one = is_one_loan(query.where, model)
    roll = (query.roll or Roll()) if query.analysis == "roll" else None
    running = model.has("outstanding") and (sliced.live_only or model.has("dpd")) and not one
    usual = "outstanding" if running and sliced.live_only else "loan_amnt"
    by = listing.by if listing.by is not None else usual if model.has(usual) else None
    if by is None and query.order:
        raise Unanswerable("By which column shall I rank them?", "needs_input")
    terms = _columns(inquiry, by, whole=one or export, running=running)
    typed = [compiler.term(term) for term in terms]
    ranking = compiler.term(by).sql if by is not None else ""
    own = ranking if listing.by is not None or query.order or query.limit else ""
    scope = _scope(inquiry, sliced, own, one=one)
    if roll:
        sliced, scope = rolls.opening_slice(inquiry, sliced), scope._replace(kind="movement")
    ((_, conditions, spans),) = inquiry.fetcher.placed(
        sliced.but(axes=()), scope, " ".join(it.sql for it in typed)
    )
    conditions += [rolls.in_cell(roll)] if roll else []
    conditions += [f"{ranking} IS NOT NULL"] if ranking and (query.order or query.limit) else []
    name = id_column(model)
    identity = quoted(ROW_NUMBER if name == "row" else name)
    way = "ASC" if query.order == "lowest" else "DESC"
    order = f"{ranking} {way} NULLS LAST, {identity}" if ranking else identity
    most = MAX_EXPORTED if export else MAX_LISTED
    tail = _tail(inquiry, sliced, order, most)
    picked = [identity, *(it.sql for it in typed), *[quoted(rolls.NEXT)] * bool(roll)]
    rows = inquiry.fetcher.select(sliced, picked, conditions, spans, tail)
    if not rows:
        raise nothing_found(inquiry, live=scope.live)
    count = len(rows)
    if count == most or query.limit:
        ((count,),) = inquiry.fetcher.select(sliced, ["COUNT(*)"], conditions, spans, "")
    if export and len(rows) == most < count:
        raise Unanswerable(f"That is {count:,} rows, and an export holds {most:,}. Narrow it down.")
    columns = [_described(inquiry, term, it.unit) for term, it in zip(terms, typed, strict=True)]
    ranked_by = columns[terms.index(by)] if by is not None else None
    columns += [MeasureInfo(name="to", label="rolled to", unit="text", heading="Rolled to")] * bool(
        roll
    )
    cells = list(map(list, zip(*map(_as_json, zip(*rows, strict=True)), strict=True)))
    return Listed(name, columns, cells, count, ranked_by, {scope: list(spans)})


def _as_json(column: Sequence[Any]) -> Sequence[Any]:
    """A long list repeats its dates and amounts, so each value is converted once."""
    if set(map(type, column)) <= {str, int, NoneType}:
        return column
    converted = {cell: as_json(plain_value(cell)) for cell in set(column)}
    return list(map(converted.__getitem__, column))


def _scope(inquiry: Inquiry, sliced: Slice, ranking: str, *, one: bool) -> Scope:
    kinds = {inquiry.fetcher.narrowing(sliced), kind_of(names_in(ranking), inquiry.compiler)}
    if "movement" in kinds:
        return Scope("movement", None, (), live=False)
    dated = sliced.as_of or (
        one and inquiry.model.snapshots and any(map(is_about_time, sliced.where))
    )
    if "balance" in kinds or dated:
        return Scope("balance", None, (), sliced.live_only and not one)
    return Scope("fact", None, (), live=False)


def _tail(inquiry: Inquiry, sliced: Slice, order: str, most: int) -> str:
    limit, skip = inquiry.query.limit, inquiry.query.skip
    facts = Scope("fact", None, (), live=False)
    groups = ", ".join(inquiry.fetcher.key_sql(axis, facts) for axis in sliced.axes)
    if not groups:
        return f"ORDER BY {order} LIMIT {min(limit or most, most)}" + f" OFFSET {skip}" * bool(skip)
    if skip:
        raise Unanswerable("I can list the leading loans of each group, and not only a runner-up.")
    leading = f"QUALIFY ROW_NUMBER() OVER (PARTITION BY {groups} ORDER BY {order}) <= {limit}\n"
    return f"{leading if limit else ''}ORDER BY {groups}, {order} LIMIT {most}"


def _columns(inquiry: Inquiry, by: x.Term | None, *, whole: bool, running: bool) -> list[x.Term]:
    """What ranks them, what was asked for, what the conditions name, and then the usual ones."""
    query, model = inquiry.query, inquiry.model
    asked = query.listing.columns if query.listing else ()
    grouped = [it if isinstance(it, str) else getattr(it, "column", None) for it in query.group_by]
    named = [
        found.column if (found := model.dimension(name)) else name
        for name in (*filter(None, grouped), *sorted(x.fields_in(query.where)))
    ]
    offered = [it.name for it in model.columns if not it.internal]
    shown: list[x.Term] = [
        *([] if by is None else [by]),
        *asked,
        *(it for it in named if it in offered),
    ]
    if whole and not (asked and is_one_loan(query.where, model)):
        shown += offered
    elif not whole:
        usual = [name for name in _USUAL["live" if running else "finished"] if model.has(name)]
        others = [name for name in (*usual, *offered) if name not in (*shown, id_column(model))]
        shown += [*dict.fromkeys(others)][: max(2, _FEWEST_COLUMNS - len({*shown}))]
    return [it for it in dict.fromkeys(shown) if it == by or it != id_column(model)]


def _described(inquiry: Inquiry, term: x.Term, unit: Any) -> MeasureInfo:
    label = inquiry.words.term(term)
    name = term if isinstance(term, str) else "value"
    return MeasureInfo(name=name, label=label, unit=unit, heading=capitalised(label))
