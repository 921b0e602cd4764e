"""The accounts of a whole book that a remedy is open for, or that limitation is about to bar."""

from datetime import date

from dateutil.relativedelta import relativedelta

from core.answer import Answer, Step
from core.law.deadlines.wording import NOT_ADVICE
from core.loans.backend import Loans
from core.loans.model.calendars import MONTHS_IN, moved_on
from core.loans.model.limitation import TIME_BAR, UNPAID_SINCE, counted_from, how_default_is_dated
from core.loans.model.measures import catalogue
from core.loans.model.semantic import SemanticModel
from core.loans.model.wording import Wording, period_words
from core.query import CohortQuery, RecoveryListQuery, RemediesQuery
from core.query import expressions as x
from core.recovery.account import lender_note
from core.recovery.facts import BookFacts
from core.recovery.remedies import RemedyRule, remedies


class _NoneEligible(Exception):
    """The message says why the book shows the remedy open for no account."""


def describe_list(query: RecoveryListQuery, model: SemanticModel | None) -> str:
    parts = [Wording(model).query(query.book)]
    parts += [f"eligible for {remedies()[query.remedy].label}"] if query.remedy else []
    parts += [f"time-barred: {period_words(query.time_bar)}"] if query.time_bar else []
    return " · ".join(parts)


def recovery_list(
    query: RecoveryListQuery, loans: Loans, model: SemanticModel, now: date
) -> Answer:
    query = query.but(time_bar=query.time_bar and _moved_on(query.time_bar, model, now))
    if query.time_bar and not catalogue(model).dates:
        lacks = "The book shows no defaults with a date, so I cannot count limitation."
        return Answer(query=query, status="unsupported", summary=lacks, notes=(NOT_ADVICE,))
    try:
        eligible, notes = _eligible(remedies()[query.remedy], model) if query.remedy else ([], [])
    except _NoneEligible as reason:
        told = (lender_note(model), NOT_ADVICE)
        return Answer(query=query, status="not_found", summary=str(reason), notes=told)
    asked = _with_time_bar(query.book, query.time_bar)
    asked = asked.but(where=x.all_of(asked.where, *eligible), page=query.page)
    asked = _with_dues(asked) if "dues" in catalogue(model).terms else asked
    answer = loans.answer(asked)
    if query.time_bar:
        notes += _time_bar_notes(query.time_bar, model, now)
    turns = (
        Step(label=step.label, query=_turned(query, step.query))
        for step in answer.steps
        if isinstance(step.query, CohortQuery) and step.query.where == asked.where
        if (step.query.page, step.query.view) != (asked.page, asked.view)
    )
    rows = getattr(answer.data, "rows", ())[: len(answer.items)] if asked.listing else ()
    opened = (
        RemediesQuery(loan_id=str(row.key["loan_id"])) for row in rows if "loan_id" in row.key
    )
    return answer.but(
        query=query,
        read_as="",
        notes=(*answer.notes, *notes, NOT_ADVICE),
        steps=tuple(turns),
        items=tuple(opened),
    )


def _moved_on(window: x.During, model: SemanticModel, now: date) -> x.During:
    """A schedule's "next six months" or "this quarter" is counted from the day of each run."""
    if window.anchor is None or window.anchor == now:
        return window
    if window.moves_by:
        start = moved_on(window, now).start
        assert start is not None
        length = relativedelta(months=MONTHS_IN[window.moves_by], days=-1)
        return window.but(start=start, end=start + length, anchor=now)
    assert window.end is not None
    start = window.start and counted_from(model, now)
    return window.but(start=start, end=now + relativedelta(window.end, window.anchor), anchor=now)


def _turned(query: RecoveryListQuery, step: CohortQuery) -> RecoveryListQuery:
    return query.but(book=query.book.but(view=step.view), page=step.page, remarks=())


def _with_time_bar(asked: CohortQuery, window: x.During | None) -> CohortQuery:
    if window is None:
        return asked
    # Only a loan in default has the date. Saying so spares working it out for all the others.
    barred = (x.InSegment(name="in_default"), window.but(column=TIME_BAR, moves_by=None))
    asked = asked.but(where=x.all_of(asked.where, *barred))
    if not asked.listing:
        return asked.but(group_by=tuple(map(_by_time_bar, asked.group_by)))
    columns = (TIME_BAR, UNPAID_SINCE, *asked.listing.columns)
    if asked.listing.by is not None or asked.order or asked.limit:
        return asked.but(listing=asked.listing.but(columns=columns))
    return asked.but(listing=x.Listing(columns=columns, by=TIME_BAR), order="lowest")


def _by_time_bar(grouping: x.Grouping) -> x.Grouping:
    """Here "by month" is the month in which limitation ends."""
    match grouping:
        case "month" | "quarter" | "year":
            return x.ByPeriod(grain=grouping, column=TIME_BAR)
        case x.ByPeriod(column=None | "as_of"):
            return grouping.but(column=TIME_BAR)
    return grouping


def _with_dues(asked: CohortQuery) -> CohortQuery:
    if listing := asked.listing:
        by = "dues" if listing.by is None else listing.by
        return asked.but(listing=x.Listing(columns=(*listing.columns, "dues"), by=by))
    usual = (x.Named(name="loan_count"), x.Aggregate(function="sum", of="dues"))
    return asked.but(measures=asked.measures or usual)


def _eligible(rule: RemedyRule, model: SemanticModel) -> tuple[list[x.Condition], list[str]]:
    book, conditions = BookFacts(model), []
    notes = [lender_note(model)]
    tests = rule.tests_for(model.lender)
    # Of several tests of the security, the last is the narrowest.
    narrowest = {test.fact: test for test in tests if test.one_of}
    for test in tests:
        if test.fact == "lender":
            if not test.passes({"lender": model.lender}, model.currency):
                raise _NoneEligible(test.fails)
        elif test.lenders and not test.fact:
            notes.append(test.unknown)
        elif (condition := test.condition(book)) is None:
            raise _NoneEligible(
                f"The book shows no such account. {_first_unknown(rule, test.fact)}"
            )
        elif test.bound or narrowest[test.fact] is test:
            conditions.append(condition)
    if "security" in narrowest:
        inferred = "" if model.has("security") else ", as inferred from the product's name"
        notes.append(f"Only loans whose security the book shows are here{inferred}.")
    notes += [" ".join([rule.open, rule.mortgage_caveat, "Limitation is not checked here."])]
    return conditions, notes


def _first_unknown(rule: RemedyRule, fact: str) -> str:
    return next((test.unknown for test in rule.tests if test.fact == fact), "")


def _time_bar_notes(window: x.During, model: SemanticModel, now: date) -> list[str]:
    opens_early = window.start == counted_from(model, now) < now
    renewed = ", or from an acknowledgement made in time" * model.has("acknowledged_d")
    return [
        f"A claim for money is barred three years from the default{renewed}. "
        f"{how_default_is_dated(model)} Written-off loans are included.",
        "Renewals that the book does not show, and the exclusion of 2020-22, would make a date "
        "later. A mortgage can be enforced for twelve years.",
        *["The period opens on the book's date, so the first dates may have passed."] * opens_early,
    ]
