"""The monthly review: the headline figures, the questions that follow them, and a workbook."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Any

from core.loans.analyses.cohorts import describe, nothing_found
from core.loans.answers.finding import Finding
from core.loans.answers.sheets import Records, Sheet, cell
from core.loans.engine.figures import is_about_time
from core.loans.engine.inquiry import Inquiry
from core.loans.engine.refusals import Unanswerable
from core.loans.engine.results import CohortData, CohortRow
from core.loans.engine.windows import windows
from core.loans.model.calendars import Calendar, day_words
from core.loans.model.formats import format_change, format_figure
from core.query import CohortQuery
from core.query import expressions as x
from core.query.analyses import Vintage
from core.text.data_files import data_file
from core.text.prose import capitalised, listed

_MONTHS = Calendar("month")
_TREND_MONTHS = 12


def review_date(inquiry: Inquiry) -> date:
    model, sliced = inquiry.model, inquiry.slice
    if not (model.snapshots and {"par30_count", "gnpa"} & inquiry.catalogue.measures.keys()):
        raise Unanswerable(
            "A monthly review needs running loans as on a reporting date, with their days past "
            "due or asset class. The loaded book lacks these."
        )
    periods = [it for it in sliced.where if is_about_time(it)]
    ((span,),) = windows(model, "balance", periods, None, as_of=sliced.as_of).values()
    assert span.closing is not None
    return span.closing


def headlines(inquiry: Inquiry) -> Finding:
    day, model = review_date(inquiry), inquiry.model
    days = [it for it in model.snapshots if it <= day][-2:][::-1]
    names = data_file(__file__, "review")["headlines"]
    measures = [x.Named(name=name) for name in names if name in inquiry.catalogue.measures]
    infos = [describe(inquiry, it) for it in measures]
    figures = [[_figure(inquiry, it, each) for each in days] for it in measures]
    if all(now is None for now, *_ in figures):
        raise nothing_found(inquiry, live=True)
    records: Records = [
        [
            capitalised(info.label),
            now,
            *before,
            *(None if None in (now, it) else now - it for it in before),
        ]
        for info, (now, *before) in zip(infos, figures, strict=True)
    ]
    units = {capitalised(it.label): it.unit for it in infos}

    def cells(row: list[Any]) -> tuple[str, ...]:
        unit = units[row[0]]
        return (
            row[0],
            *(
                cell(it, u, model.currency)
                for it, u in zip(row[1:], (unit, unit, f"+{unit}"), strict=False)
            ),
        )

    head = ("Measure", *map(day_words, days), *["Change"] * (len(days) - 1))
    sheet = Sheet(
        head, 1, records, cells, lambda: [[*head, "Unit"], *([*it, units[it[0]]] for it in records)]
    )
    said = [
        f"{info.label} {format_figure(row[1], info.unit, model.currency)}"
        + "".join(
            f" ({format_change(it, info.unit, model.currency)})" for it in row[3:] if it is not None
        )
        for info, row in zip(infos, records, strict=True)
        if info.name in data_file(__file__, "review")["in_summary"] and row[1] is not None
    ]
    row = CohortRow(
        key={}, values={info.name: it[0] for info, it in zip(infos, figures, strict=True)}
    )
    data = CohortData(measures=tuple(infos), as_of=day, rows=(row,))
    notes = [
        "Balances are of live loans, and flows are of the month. The workbook has each definition."
    ]
    return Finding(f"Monthly review as on {day_words(day)}: {listed(said)}.", data, sheet, notes)


def sections(inquiry: Inquiry) -> Iterator[tuple[str, CohortQuery, bool]]:
    """Each has a sheet's name, a question, and whether it is posted in the thread too."""
    day, held = review_date(inquiry), inquiry.catalogue.measures
    others = x.all_of(*(it for it in x.conjuncts(inquiry.asked.where) if not is_about_time(it)))
    year = x.During(start=_MONTHS.start(_MONTHS.number(day) - _TREND_MONTHS + 1), end=day)
    for section in data_file(__file__, "review")["sections"]:
        measures = [x.Named(name=name) for name in section.get("measures", ()) if name in held]
        if "measures" in section and not measures:
            continue
        query = CohortQuery(
            measures=tuple(measures),
            where=others,
            as_of=day,
            analysis=section.get("analysis", "table"),
        )
        match section.get("by"):
            case "month":
                trend = (x.ByPeriod(grain="month"),)
                query = query.but(group_by=trend, where=x.all_of(others, year), as_of=None)
            case "vintage":
                made = x.ByPeriod(
                    grain="quarter", financial=inquiry.model.currency == "INR", column="issue_d"
                )
                recent = x.all_of(others, year.but(column="issue_d"))
                query = query.but(group_by=(made,), where=recent, vintage=Vintage(days=30))
            case "asked":
                if not inquiry.asked.group_by:
                    continue
                query = query.but(
                    group_by=inquiry.asked.group_by, names_accounts=inquiry.asked.names_accounts
                )
            case str(name):
                query = query.but(group_by=(name,))
        yield section["name"], query, section.get("posted", False)


def _figure(inquiry: Inquiry, measure: x.Named, day: date) -> Any:
    month = x.During(start=_MONTHS.start(_MONTHS.number(day)), end=day)
    others = (it for it in inquiry.slice.where if not is_about_time(it))
    sliced = inquiry.slice.but(axes=(), where=(*others, month), as_of=None, since=None)
    with suppress(Unanswerable):  # the first month has no slippage
        return inquiry.values(measure, sliced).get(())
    return None
