"""The plain analysis: measures for each cohort, as a total, a comparison, a trend or a ranking."""

from statistics import fmean

from core.answer import Step
from core.loans.analyses.cohorts import CohortTable, tabulate
from core.loans.analyses.ranking import arrange, keep_those, leading
from core.loans.analyses.significance import assess, compares
from core.loans.answers.charts import table_charts
from core.loans.answers.finding import Finding, cautions, reporting_date
from core.loans.answers.sentences import Narrator, has_interval
from core.loans.answers.sheets import cohort_sheet
from core.loans.engine.axes import Axis
from core.loans.engine.fetching import MAX_COHORTS, Slice
from core.loans.engine.figures import Leaf
from core.loans.engine.inquiry import Inquiry
from core.loans.engine.refusals import Unanswerable
from core.loans.engine.results import CohortData, CohortRow, MeasureInfo
from core.query import CohortQuery
from core.query import expressions as x
from core.text.prose import counted, listed

_WIDE = 5_000
"""A column with more values is ranked in SQL, and only its leaders are fetched."""
_LEADERS = 1_000
_MOST_POINTED_AT = 25
_OVERVIEW = ("avg_income", "avg_dti")


def breakdown(inquiry: Inquiry) -> Finding:
    query, currency = inquiry.query, inquiry.model.currency
    limit = query.limit if query.limit and query.limit > 0 else None
    order = query.order or ("highest" if limit or query.order_by else None)
    sliced, notes = _narrowed(inquiry, order, limit)
    table = _filtered(inquiry, sliced, order)
    within = [n for n, it in enumerate(table.axes) if {it.key, it.name} & {*query.limit_within}]
    arrange(table, order, within)
    if query.skip:
        _pass_over(table, query.skip, within)
    significance = assess(table, order)
    narrator = Narrator(inquiry, table, significance)
    summary = f"Leaving out the first {query.skip:,}. " * bool(query.skip) + narrator.summary(order)
    notes += cautions(inquiry, table)
    steps, count = [], len(table.cohorts)
    if limit and count > 1:
        table.cohorts = leading(table, limit, within)
        if len(table.cohorts) < count and sliced is inquiry.slice:
            notes.append(f"Showing {len(table.cohorts):,} of {count:,} cohorts.")
            steps.append(Step(label="Show all", query=inquiry.asked.but(limit=None, order=order)))
    data = CohortData(
        measures=tuple(table.asked),
        as_of=reporting_date(inquiry, table.spans),
        rows=table.rows(),
        significance=significance,
        charts=table_charts(table, currency),
    )
    if query.across:
        summary, data = _across(inquiry, narrator, data)
    sheet = cohort_sheet(table, currency, interval=has_interval(table) and len(table.asked) < 3)
    rows = _rows_to_point_at(inquiry, table) if order or query.having else []
    return Finding(summary, data, sheet, notes, steps, rows)


def _pass_over(table: CohortTable, count: int, within: list[int]) -> None:
    passed = set(map(id, leading(table, count, within)))
    table.cohorts = [it for it in table.cohorts if id(it) not in passed]
    if not table.cohorts:
        raise Unanswerable(f"There are no more than {count:,} to rank.", "not_found")


def _rows_to_point_at(inquiry: Inquiry, table: CohortTable) -> list[CohortQuery]:
    """A question for each ranked row, so that a reply can say "its" or "those together"."""
    asked = inquiry.asked
    cohorts = table.cohorts if asked.limit or asked.having else table.cohorts[:1]
    if len(cohorts) > _MOST_POINTED_AT or any(None in it.code for it in cohorts):
        return []
    plain = CohortQuery(
        measures=asked.measures, as_of=asked.as_of, names_accounts=asked.names_accounts
    )
    picks = (map(Axis.condition, table.axes, it.code) for it in cohorts)
    return [plain.but(where=x.all_of(asked.where, *each)) for each in picks]


def _filtered(inquiry: Inquiry, sliced: Slice, order: str | None) -> CohortTable:
    query, measures = inquiry.query, inquiry.measures
    also = [*filter(None, [query.order_by]), *(it.measure for it in query.having)]
    if not (query.measures or sliced.axes or sliced.standing):
        also += [x.Named(name=name) for name in _OVERVIEW if name in inquiry.catalogue.measures]
    errors = bool(order) or compares(sliced)
    table = tabulate(inquiry, sliced, measures, lead=query.order_by, errors=errors, also=also)
    if all(isinstance(it, x.OverTime) for it in measures):  # the first period has none before it
        known = [
            it for it in table.cohorts if any(it.values[m.name] is not None for m in table.asked)
        ]
        table.cohorts = known or table.cohorts
    for axis in (it for it in table.axes if it.sides):
        shown = {it.key[axis.name] for it in table.cohorts}
        if empty := [str(it) for n in range(len(axis.sides)) if (it := axis.value(n)) not in shown]:
            inquiry.notes[f"There is nothing for {listed(empty, last='or')}."] = None
    for having in query.having:
        keep_those(table, having, inquiry)
    return table


def _narrowed(inquiry: Inquiry, order: str | None, limit: int | None) -> tuple[Slice, list[str]]:
    """Exposure by borrower has a row for every borrower, of which only the largest matter."""
    query, sliced = inquiry.query, inquiry.slice
    column = sliced.axes[0].column if len(sliced.axes) == 1 else None
    by = query.order_by or inquiry.measures[0]
    by = by.of if isinstance(by, x.Share) and by.where is None else by
    if not (column and column.type in ("id", "category") and column.distinct > _WIDE):
        return sliced, []
    simple = all(
        isinstance(it.measure, Leaf) and isinstance(it.value, int | float) for it in query.having
    )
    scopes = {
        inquiry.fetcher.scope(inquiry.figure(it), sliced)
        for it in (by, *(h.measure for h in query.having))
        if isinstance(it, Leaf)
    }
    exact = isinstance(by, Leaf) and (column.type == "id" or inquiry.is_tally(by))
    whole = query.across or (query.view in ("csv", "xlsx") and not limit)
    if not (simple and exact and len(scopes) == 1) or whole:
        return sliced.but(most=40 * MAX_COHORTS if query.across else MAX_COHORTS), []
    count = min(limit + query.skip + 1 if limit else _LEADERS, MAX_COHORTS)
    top = inquiry.leaders(sliced, by, order or "highest", count, query.having)
    if not top:
        raise Unanswerable(f"No {column.label} meets all of those conditions.", "not_found")
    notes = [f"Only the first {count:,} are shown, and any total is of those."]
    picked = x.OneOf(field=column.name, values=tuple(top))
    return sliced.but(where=(*sliced.where, picked)), notes * (not limit and len(top) == count)


def _across(inquiry: Inquiry, narrator: Narrator, data: CohortData) -> tuple[str, CohortData]:
    table = narrator.table
    cohorts = [it for it in table.cohorts if None not in it.code]
    groups = " and ".join(axis.label for axis in table.axes)
    if not groups:
        raise Unanswerable("Across what? Name the groups, as in “by month”.", "needs_input")
    if inquiry.query.across == "count":
        info = MeasureInfo(name="count", label=f"number of {groups} values", unit="count")
        row = CohortRow(key={}, values={"count": len(cohorts)})
        return f"The {info.label} is {len(cohorts):,}.", data.but(measures=(info,), rows=(row,))
    means, said = {}, []
    for info in table.asked:
        known = [it.values[info.name] for it in cohorts if it.values[info.name] is not None]
        if not known or info.unit in ("text", "date"):
            raise Unanswerable(f"There is no {info.label} to average.", "not_found")
        means[info.name] = fmean(known)
        said.append(f"{info.label} averages {narrator.written(means[info.name], info)}")
    summary = (
        f"By {groups}, the {listed(said)}, over {counted(len(cohorts), 'group')} that have any."
    )
    return summary, data.but(rows=(CohortRow(key={}, values={**means}),))
