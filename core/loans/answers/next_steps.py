"""What can be asked next of an answer about the book."""

from collections.abc import Iterator

from core.answer import Step
from core.loans.analyses.curves import has_default_curves, has_vintage_curves
from core.loans.answers.finding import Finding
from core.loans.engine.figures import Leaf
from core.loans.engine.inquiry import MAX_DIMENSIONS, Inquiry
from core.loans.engine.ontology import ancestors
from core.loans.model.labels import field_label
from core.query import CohortQuery
from core.query import expressions as x
from core.text.prose import capitalised

_MENU_OPTIONS = 16
_OF_A_LIVE_BOOK = (
    *("outstanding", "par30", "par90", "gnpa", "net_npa", "overdue_amount", "live_count", "yield"),
    *("collection_efficiency", "slippage", "provision_coverage", "disbursement"),
)


def next_steps(inquiry: Inquiry, query: CohortQuery, finding: Finding, page: int) -> list[Step]:
    """`query` is the question at its first page, as a table."""
    steps = []
    if page:
        steps.append(Step(label="Previous", query=query.but(page=page - 1)))
    if page + 1 < finding.sheet.pages:
        steps.append(Step(label="More", query=query.but(page=page + 1)))
    steps += finding.steps
    plain = query.analysis == "table" and not query.listing
    steps += _analyses(inquiry, query, finding) if plain else ()
    steps.append(Step(label="Download CSV", query=query.but(view="csv")))
    steps += [Step(label="Download Excel", query=query.but(view="xlsx"))] * (not plain)
    steps.append(Step(label="Show query", query=query.but(view="query")))
    if query.analysis in ("table", "curve", "roll", "ecl") and not query.listing:
        steps += _breakdowns(inquiry, query)
    if plain or query.analysis in ("gap", "change"):
        steps += _measures(inquiry, query)
    return steps


def _analyses(inquiry: Inquiry, query: CohortQuery, finding: Finding) -> Iterator[Step]:
    measure, sliced, model = inquiry.measures[0], inquiry.slice, inquiry.model
    if len(sliced.axes) > 1 or "status" in query.keys or not isinstance(measure, Leaf):
        return
    figure, named = inquiry.figure(measure), query.but(measures=query.measures or (measure,))
    timed = any(axis.floats for axis in sliced.axes)
    if len(model.snapshots) > 1 and not inquiry.is_fact(measure, sliced):
        if "top" in figure.sql and not query.having:
            why = named.but(analysis="change", order=None, limit=None)
            yield Step(label="What moved it?", query=why)
        if not (timed or query.limit):
            trend = (x.ByPeriod(grain="month"), *query.group_by)
            yield Step(label="Trend", query=named.but(group_by=trend, order=None))
    elif measure == x.Named(name="default_rate") and (
        has_default_curves(model) or has_vintage_curves(model)
    ):
        yield Step(
            label="By months on book",
            query=query.but(analysis="curve", measures=query.measures[:1]),
        )
    if len(finding.data.rows) == 2 and not query.limit and figure.is_ratio:
        yield Step(label="Why the gap?", query=named.but(analysis="gap"))


def _breakdowns(inquiry: Inquiry, query: CohortQuery) -> list[Step]:
    if len(query.group_by) >= MAX_DIMENSIONS:
        return []
    sliced, model = inquiry.slice, inquiry.model
    fixed = (it.field for it in sliced.where if isinstance(it, x.OneOf) and len(it.values) == 1)
    settled = {*fixed, *(it.dimension or it.name for it in sliced.axes)}
    settled.update(*map(ancestors, tuple(settled)))
    names = [name for name in inquiry.book.menu if name not in settled][:_MENU_OPTIONS]
    return [
        Step(
            label=capitalised(field_label(name, model)),
            query=query.but(group_by=(*query.group_by, name)),
            menu="Break down by",
        )
        for name in names
    ]


def _measures(inquiry: Inquiry, query: CohortQuery) -> list[Step]:
    held, model = inquiry.catalogue.measures, inquiry.model
    live = _OF_A_LIVE_BOOK if model.has("dpd") else ()
    usual = (name for name, it in held.items() if it.graph and name != "finished_count")
    names = [name for name in dict.fromkeys((*model.measures, *live, *usual)) if name in held]
    shown = inquiry.measures[0].name if isinstance(inquiry.measures[0], x.Named) else None
    return [
        Step(
            label=capitalised(held[name].label),
            query=query.but(measures=(x.Named(name=name),), order_by=None),
            menu="Change metric",
        )
        for name in names[:_MENU_OPTIONS]
        if name != shown
    ]
