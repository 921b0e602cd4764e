"""The plain analysis: a metric for each cohort, as a total, a comparison, a trend or a ranking."""

from core.answer import Step
from core.loans.analyses.ranking import arranged, is_sound
from core.loans.analyses.significance import assess, compares
from core.loans.answers.finding import Finding, cautions, find_some
from core.loans.answers.layout import cohort_sheet
from core.loans.answers.sentences import Narrator
from core.loans.engine.cohorts import Cohorts
from core.loans.engine.results import CohortData
from core.loans.engine.selection import Selection
from core.query import CohortQuery, Metric


def breakdown(
    cohorts: Cohorts, query: CohortQuery, selection: Selection, metric: Metric
) -> Finding:
    book = cohorts.book
    limit = query.limit if query.limit and query.limit > 0 else None
    order = query.order or ("highest" if limit else None)
    found = find_some(cohorts, selection, metric, errors=bool(order) or compares(selection, book))
    rows = arranged(found.rows, book, metric, order)
    significance = assess(selection, rows, metric, order)
    summary = Narrator(metric, book.currency, significance).summary(
        rows, order, cohorts.whole_book(metric)
    )
    notes = cautions(cohorts, rows, metric)
    steps: tuple[Step, ...] = ()
    if limit and len(rows) > 1:
        shown = ([row for row in rows if is_sound(row, metric)] or rows)[:limit]
        if len(shown) < len(rows):
            notes += (f"Showing {len(shown):,} of {len(rows):,} cohorts.",)
            steps = (Step(label="Show all", query=query.but(limit=None, order=order)),)
        rows = shown
    data = CohortData(
        rows=tuple(rows),
        metric=metric,
        currency=book.currency,
        engine=found.engine,
        significance=significance,
    )
    sheet = cohort_sheet(data, overview=query.metric is None)
    return Finding(summary, data, sheet, found.statement, notes, steps)
