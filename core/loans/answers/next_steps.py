"""What can be asked next of a cohort answer."""

from core.answer import Step
from core.loans.answers.curves import has_curves
from core.loans.answers.finding import Finding
from core.loans.engine.cohorts import Cohorts
from core.loans.engine.selection import MAX_DIMENSIONS
from core.loans.model.dimensions import ancestors, dimension
from core.loans.model.fixed_formats import METRICS, metric_label
from core.query import CohortQuery
from core.text.prose import capitalised

_MENU_OPTIONS = 18


def next_steps(cohorts: Cohorts, query: CohortQuery, finding: Finding, page: int) -> list[Step]:
    """`query` is the question at its first page, as a table."""
    steps = []
    if page:
        steps.append(Step(label="Previous", query=query.but(page=page - 1)))
    if page + 1 < finding.sheet.pages:
        steps.append(Step(label="More", query=query.but(page=page + 1)))
    steps += [*finding.steps, *_analyses(cohorts, query, finding)]
    steps.append(Step(label="Download CSV", query=query.but(view="csv")))
    steps.append(Step(label="Show query", query=query.but(view="query")))
    if query.analysis != "gap":
        steps += _breakdowns(cohorts, query)
    if query.analysis != "curve":
        offered = cohorts.measures.ratios if query.analysis == "gap" else METRICS
        steps += [
            Step(
                label=capitalised(metric_label(m)), query=query.but(metric=m), menu="Change metric"
            )
            for m in offered
            if m != finding.data.metric and not cohorts.measures.lacking(m)
        ]
    return steps


def _analyses(cohorts: Cohorts, query: CohortQuery, finding: Finding) -> list[Step]:
    data = finding.data
    if query.analysis != "table" or len(query.group_by) > 1 or "status" in query.group_by:
        return []
    steps = []
    if len(data.rows) == 2 and not query.limit and data.metric in cohorts.measures.ratios:
        steps.append(Step(label="Why the gap?", query=query.but(analysis="gap")))
    if data.metric == "default_rate" and has_curves(cohorts.book):
        steps.append(Step(label="By months on book", query=query.but(analysis="curve")))
    return steps


def _breakdowns(cohorts: Cohorts, query: CohortQuery) -> list[Step]:
    if len(query.group_by) >= MAX_DIMENSIONS:
        return []
    settled = {*query.group_by, *(name for name, held in query.filters.items() if len(held) == 1)}
    settled.update(*map(ancestors, tuple(settled)))
    return [
        Step(
            label=capitalised(dimension(name).label),
            query=query.but(group_by=(*query.group_by, name)),
            menu="Break down by",
        )
        for name, values in cohorts.book.dimensions.items()
        if name not in settled and len(values) > 1
    ][:_MENU_OPTIONS]
