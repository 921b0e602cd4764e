"""What an analysis found, before it is paged and framed as an answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from core.answer import Step
from core.loans.analyses.cohorts import IMMATURE_SHARE, CohortTable, is_about_outcomes
from core.loans.analyses.ranking import disqualifying
from core.loans.answers.sheets import Sheet
from core.loans.engine.evaluation import leaves
from core.loans.engine.fetching import Scope
from core.loans.engine.inquiry import Inquiry
from core.loans.engine.results import CohortData
from core.loans.engine.windows import SnapshotPair
from core.loans.model.calendars import day_words, months_between
from core.loans.model.labels import field_label
from core.query import expressions as x
from core.text.prose import counted, listed

Spans = Mapping[Scope, Sequence[SnapshotPair]]


@dataclass(frozen=True)
class Finding:
    summary: str
    data: CohortData
    sheet: Sheet[Any]
    notes: Sequence[str]
    steps: Sequence[Step] = ()
    items: Sequence[Any] = field(default=())


def reporting_date(inquiry: Inquiry, spans: Spans) -> date | None:
    closings = (span.closing for held in spans.values() for span in held if span.closing)
    return max(closings, default=inquiry.slice.as_of or inquiry.model.latest)


def timing(inquiry: Inquiry, spans: Spans) -> list[str]:
    """Which dates the figures are of, and which loans count."""
    notes = []
    for scope, held in spans.items():
        days = sorted({span.closing for span in held if span.closing})
        first, last = (day_words(day) for day in (days[0], days[-1])) if days else ("", "")
        loans = "Live loans only" if scope.live else ""
        if scope.kind == "fact":
            notes += [*_periods_go_by(inquiry, scope), *[f"{loans}."] * scope.live]
        elif not days:
            notes += [f"{loans}."] * scope.live
        elif scope.kind == "balance":
            when = (
                f"as on {last}"
                if len(days) == 1
                else f"as on each period's last snapshot, to {last}"
            )
            notes.append(f"{loans or 'Balances'}, {when}.")
        elif scope.kind == "flow":
            when = (
                f"the month to {last}"
                if len(days) == 1
                else f"the months to {first} through {last}"
            )
            notes.append(f"Flows are of {when}.")
        elif len(days) == 1 and held[0].opening:
            notes.append(f"Loans are matched between {day_words(held[0].opening)} and {last}.")
        else:
            notes.append(f"Loans are matched between each period's opening and close, to {last}.")
    return notes


def cautions(inquiry: Inquiry, table: CohortTable) -> list[str]:
    """The definitions, the dates, what the book leaves out, and what each flag means."""
    book, cohorts = inquiry.book, table.cohorts
    notes = [it.definition for it in (*table.asked, table.lead) if it.definition]
    notes += [*timing(inquiry, table.spans), *_unfinished_period(inquiry, table)]
    notes += column_notes(inquiry, [*inquiry.measures, table.measure])
    outcomes = is_about_outcomes(table.figure, inquiry)
    if outcomes and (
        odd := [s for s in book.facts.unknown_statuses if s not in book.outcomes.finished]
    ):
        notes.append(f"Statuses that I do not know count as running: {listed(odd)}.")
    flagged = [flag for cohort in cohorts for flag in cohort.flags]
    unranked = {flag: " and not ranked" * (len(cohorts) > 1) for flag in disqualifying(table)}
    if small := flagged.count("too small"):
        notes.append(
            f"Too small{unranked['too small']}: {counted(small, 'cohort')} with under "
            f"{book.settings.min_cohort:,} {'finished ' * outcomes}loans."
        )
    if immature := flagged.count("immature"):
        notes.append(
            f"Immature{unranked.get('immature', '')}: {counted(immature, 'cohort')} with over "
            f"{IMMATURE_SHARE:.0%} of loans still running. The loans that end first are not "
            "typical, so this will move."
        )
    return notes


def column_notes(inquiry: Inquiry, measures: Sequence[x.Measure]) -> list[str]:
    model, notes = inquiry.model, []
    read = {name for it in measures for leaf in leaves(it) for name in inquiry.figure(leaf).reads}
    for column in filter(None, map(model.column, sorted(read))):
        if column.codes:
            codes = listed([f"{code} ({count:,})" for code, count in column.codes.items()])
            notes.append(f"Left out of the {column.label}, as codes for no value: {codes}.")
    if "fico" in read and model.has("ntc"):
        notes.append("Borrowers who are new to credit have no score, and are left out of it.")
    days = model.has("dpd") and model.by_name["dpd"].heading is None
    if days and {"dpd", "dpd_bucket", "npa"} & {*read, *inquiry.query.keys}:
        notes.append("The file has no days past due, so its buckets only come near these.")
    return notes


def _periods_go_by(inquiry: Inquiry, scope: Scope) -> list[str]:
    """Only where they could have gone by another date."""
    sliced, model = inquiry.slice, inquiry.model
    if not (scope.date or model.snapshots or model.noun == "row"):
        return []
    parts = x.walk((sliced.where, scope.periods, tuple(it.sides for it in sliced.axes)))
    dated = any(isinstance(it, x.During) and it.column is None for it in parts)
    if not (dated or any(axis.floats for axis in sliced.axes)) or not model.dimension("year"):
        return []
    return [f"Periods go by the {field_label(inquiry.compiler.date_column(scope.date), model)}."]


def _unfinished_period(inquiry: Inquiry, table: CohortTable) -> list[str]:
    """A total for part of a period looks like a fall."""
    model = inquiry.model
    place = next((n for n, axis in enumerate(table.axes) if axis.calendar), None)
    adds_up = inquiry.figure(next(leaves(table.measure))).form == "tally"
    adds_up = adds_up and not isinstance(table.measure, x.Share)
    if place is None or not adds_up or any(scope.kind == "balance" for scope in table.spans):
        return []
    axis, years = table.axes[place], model.dimension("year")
    column = model.column(axis.date or (years.column if years else ""))
    facts = column and all(scope.kind == "fact" and not scope.date for scope in table.spans)
    first, last = (column.first, column.last) if facts and column else (None, model.latest)
    shown, calendar, notes = {it.code[place] for it in table.cohorts}, axis.calendar, []
    assert calendar is not None
    if (
        first
        and (n := calendar.number(first)) in shown
        and months_between(calendar.start(n), first)
    ):
        notes.append(f"{calendar.name(n)} is not whole: the book starts in {first:%B %Y}.")
    if last and (n := calendar.number(last)) in shown and months_between(last, calendar.end(n)):
        notes.append(f"{calendar.name(n)} is not whole: the book runs to {last:%B %Y}.")
    return notes
