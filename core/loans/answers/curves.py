"""Cumulative default by months on book.

This is the Aalen-Johansen estimate: repayment competes with default, and a running loan counts
for as long as it has been seen. When every loan has finished it is the plain share of them all.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from core.loans.analyses.ranking import arranged, flags
from core.loans.answers.finding import Finding, cautions, find_some
from core.loans.answers.layout import Sheet, key_cells, key_headings
from core.loans.answers.sentences import name_of
from core.loans.engine.cohorts import Cohorts
from core.loans.engine.results import CohortData, CohortRow, Curve, horizon
from core.loans.engine.selection import Selection, Unanswerable
from core.loans.model.book import Book
from core.loans.model.fixed_formats import format_metric
from core.query import CohortQuery, Metric
from core.text.prose import counted, listed

_LONGEST = 600
_MILESTONES = (12, 24, 36, 60, 120, 48, 6, 18, 3, 240, 360)
"""The months that a table shows, the most telling first."""
_MOST_MILESTONES = 5


@dataclass
class _Exits:
    """How many loans left observation in each month on book, and how."""

    defaulted: Counter[int] = field(default_factory=Counter)
    repaid: Counter[int] = field(default_factory=Counter)
    running: Counter[int] = field(default_factory=Counter)


def default_curves(
    cohorts: Cohorts, query: CohortQuery, selection: Selection, metric: Metric
) -> Finding:
    if metric not in ("default_rate", "default_count"):
        raise Unanswerable("unsupported", "By months on book I can follow only the default rate.")
    month, method = _exit_month(cohorts.book)
    found = find_some(cohorts, selection, "default_rate")
    rows = arranged(found.rows, cohorts.book, "default_rate", query.order)
    rows = rows[: query.limit] if query.limit and query.limit > 0 else rows
    counts, statement = cohorts.slices.aggregate(
        selection,
        {"loans": "count(*)"},
        also_by={"months_on_book": month, "ending": "finished + defaulted"},
    )
    exits: dict[tuple[object, ...], _Exits] = defaultdict(_Exits)
    undated = 0
    for count in counts:
        if count["months_on_book"] is None or not 0 <= count["months_on_book"] <= _LONGEST:
            undated += count["loans"]
            continue
        cohort = exits[tuple(count[name] for name in selection.group_by)]
        ending = (cohort.running, cohort.repaid, cohort.defaulted)[count["ending"]]
        ending[count["months_on_book"]] += count["loans"]
    rows = [row for row in rows if tuple(row.key.values()) in exits]
    if not rows:
        raise Unanswerable("not_found", "None of those loans has the dates that a curve needs.")
    curves = tuple(_curve(row, exits[tuple(row.key.values())]) for row in rows)
    notes = [method, *cautions(cohorts, [row.but(immature=False) for row in rows], "default_rate")]
    if not all(curve.complete for curve in curves):
        notes.append(
            "Running loans count for as long as they have been seen. The latest months read low, "
            "because a loan that has just stopped paying is not yet a default."
        )
    if undated:
        notes.append(f"Left out for want of usable dates: {counted(undated, 'loan')}.")
    data = CohortData(rows=tuple(rows), currency=cohorts.book.currency, engine="SQL", curves=curves)
    return Finding(_summary(rows, curves), data, _sheet(rows, curves), statement, tuple(notes))


def has_curves(book: Book) -> bool:
    columns = set(book.facts.columns)
    return {"issue_d", "loan_status"} <= columns and bool(columns & {"last_pymnt_d", "default_d"})


def _exit_month(book: Book) -> tuple[str, str]:
    """SQL for the month on book in which a loan left observation, and that rule in words."""
    if not has_curves(book):
        raise Unanswerable(
            "unsupported",
            "Default by months on book needs a status, an issue date, and a last payment date or "
            "a default date. The loaded book lacks some of these.",
        )

    def since_issue(date: str) -> str:
        return f"date_diff('month', issue_d, {date})"

    seen = since_issue(f"DATE '{book.facts.as_of}-01'")
    stopped, repaid = [], seen
    method = "A default is dated by the book's default date."
    if "default_d" in book.facts.columns:
        stopped.append(since_issue("default_d"))
    if "last_pymnt_d" in book.facts.columns:
        stopped.append(f"{since_issue('coalesce(last_pymnt_d, issue_d)')} + 1")
        repaid = f"coalesce({since_issue('last_pymnt_d')}, {seen})"
        if len(stopped) == 1:
            method = "A default is dated to the month after the loan's last payment."
    month = (
        f"CASE WHEN defaulted = 1 THEN coalesce({', '.join(stopped)}) "
        f"WHEN finished = 1 THEN {repaid} ELSE {seen} END"
    )
    return month, method


def _curve(row: CohortRow, exits: _Exits) -> Curve:
    leaving = exits.defaulted + exits.repaid + exits.running
    at_risk = leaving.total()
    surviving, share, cumulative = 1.0, 0.0, []
    for month in range(max(leaving) + 1):
        share += surviving * exits.defaulted[month] / at_risk
        surviving *= 1 - (exits.defaulted[month] + exits.repaid[month]) / at_risk
        at_risk -= leaving[month]
        cumulative.append(share)
    return Curve(key=row.key, cumulative=tuple(cumulative), complete=not exits.running)


def _milestones(curves: tuple[Curve, ...]) -> list[int]:
    end = horizon(curves)
    reached = [month for month in _MILESTONES if month < end]
    last = min((month for month in _MILESTONES if month >= end), default=end)
    if all(curve.at(last) is None for curve in curves):
        last = end
    return [*sorted(reached[: _MOST_MILESTONES - 1]), last]


def _summary(rows: list[CohortRow], curves: tuple[Curve, ...]) -> str:
    months = _milestones(curves)
    if len(curves) == 1:
        marks = dict.fromkeys([*(m for m in (12, 24) if m < months[-1]), months[-1]])
        steps = [f"{curves[0].at(month):.2%} by month {month}" for month in marks]
        return f"Cumulative default reaches {listed(steps)}."
    month = min(12, months[-1])
    reached = sorted(
        (share, name_of(curve.key))
        for row, curve in zip(rows, curves, strict=True)
        if (share := curve.at(month)) is not None and not row.too_small
    )
    if len(reached) < 2:
        return f"Too few of these cohorts are large and old enough to compare at month {month}."
    (low, best), (high, worst) = reached[0], reached[-1]
    return (
        f"By month {month} on book, cumulative default runs from {low:.2%} for {best} to "
        f"{high:.2%} for {worst}."
    )


def _sheet(rows: list[CohortRow], curves: tuple[Curve, ...]) -> Sheet[tuple[CohortRow, Curve]]:
    months = _milestones(curves)
    keys = tuple(rows[0].key)
    pairs = list(zip(rows, curves, strict=True))

    def cells(pair: tuple[CohortRow, Curve]) -> tuple[str, ...]:
        row, curve = pair
        shares = (format_metric("default_rate", curve.at(month)) for month in months)
        small = " (too small)" * ("too small" in flags(row, "default_rate"))
        return (*key_cells(row.key), *shares, f"{row.loan_count:,}{small}")

    def records() -> list[list[object]]:
        body: list[list[object]] = [
            [*curve.key.values(), month, share]
            for curve in curves
            for month, share in enumerate(curve.cumulative)
        ]
        return [[*keys, "months_on_book", "cumulative_default"], *body]

    head = (*key_headings(keys), *(f"Month {month}" for month in months), "Loans")
    return Sheet(head, len(keys), pairs, cells, records)
