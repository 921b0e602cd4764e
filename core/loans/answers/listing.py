"""Single loans in words."""

from typing import Any

from core.loans.analyses.listing import Listed, is_one_loan, list_loans
from core.loans.answers.finding import Finding, reporting_date, timing
from core.loans.answers.sheets import Sheet, cell, plain_sheet
from core.loans.engine.inquiry import Inquiry
from core.loans.engine.results import CohortData, MeasureInfo
from core.loans.model.formats import format_money
from core.loans.model.labels import field_label, value_label
from core.query import CohortQuery
from core.query import expressions as x
from core.text.prose import capitalised, counted, listed

_HEADLINE = ("status", "product", "loan_amnt", "outstanding", "dpd", "asset_class")
_OPENABLE = 20
_ENDS_OF_DATES = {"lowest": "earliest", "highest": "latest"}


def single_loans(inquiry: Inquiry) -> Finding:
    query, model = inquiry.query, inquiry.model
    found = list_loans(inquiry, export=query.view in ("csv", "xlsx"))
    names = [it.name for it in found.columns]
    # As plain data, which pydantic turns into rows in one call.
    rows: Any = [
        {"key": {found.id_name: row[0]}, "values": dict(zip(names, row[1:], strict=True))}
        for row in found.rows
    ]
    data = CohortData(
        measures=tuple(found.columns), as_of=reporting_date(inquiry, found.spans), rows=rows
    )
    notes = timing(inquiry, found.spans)
    if query.analysis == "roll":
        notes.append("Each loan is shown as it stood at the opening.")
    if len(found.rows) < found.count and not query.limit:
        notes.append(f"Only the first {len(found.rows):,} are listed. A download has them all.")
    head = (capitalised(field_label(found.id_name, model)), *(it.heading for it in found.columns))
    units = ("text", *(it.unit for it in found.columns))

    def cells(row: list[Any]) -> tuple[str, ...]:
        return (
            str(row[0]),
            *(_written(inquiry, *it) for it in zip(found.columns, row[1:], strict=True)),
        )

    sheet: Sheet[Any] = Sheet(head, 1, found.rows, cells, lambda: [list(head), *found.rows], units)
    if len(found.rows) == 1 and is_one_loan(query.where, model):
        shown = dict(zip(names, cells(found.rows[0])[1:], strict=True))
        given = [
            it
            for it, value in zip(found.columns, found.rows[0][1:], strict=True)
            if value is not None
        ]
        asked = query.listing.columns if query.listing else ()
        said = [f"{field_label(n, model)} {shown[n]}" for n in asked or _HEADLINE if n in shown]
        summary = f"{capitalised(model.noun)} {found.rows[0][0]}" + (
            f": {listed(said)}." if said else "."
        )
        if query.view == "table":
            pairs = [[it.heading, shown[it.name]] for it in given] or [["–", "–"]]
            sheet = plain_sheet(("Field", "Value"), ("text", "text"), pairs, None)
        return Finding(summary, data, sheet, notes)
    items = [
        CohortQuery(listing=x.Listing(), where=x.OneOf(field=found.id_name, values=(row[0],)))
        for row in found.rows[:_OPENABLE]
        if row[0] is not None
    ]
    return Finding(_summary(inquiry, found), data, sheet, notes, items=items)


def _summary(inquiry: Inquiry, found: Listed) -> str:
    query, noun, by = inquiry.query, inquiry.model.noun, found.ranked_by
    said = f"There {'is' if found.count == 1 else 'are'} {counted(found.count, f'such {noun}')}."
    if by is None or inquiry.slice.axes:
        return said + f" Here are {len(found.rows):,}." * (len(found.rows) < found.count)
    figures = [row[1 + found.columns.index(by)] for row in found.rows]
    first = f"{noun} {found.rows[0][0]}, at {_written(inquiry, by, figures[0])}"
    end = query.order or "highest"
    said += f" After the first {query.skip:,}, the" if query.skip else " The"
    said += f" {_ENDS_OF_DATES[end] if by.unit == 'date' else end} {by.label} is that of {first}."
    if by.unit == "money" and len(figures) > 1 and (query.limit or len(figures) == found.count):
        total = cell(sum(it or 0 for it in figures), "money", inquiry.model.currency)
        said += f" These {len(figures):,} come to {total}."
    return said


def _written(inquiry: Inquiry, info: MeasureInfo, value: Any) -> str:
    """One loan's money is given in full."""
    column, currency = inquiry.model.column(info.name), inquiry.model.currency
    if value is not None and info.unit == "money":
        return format_money(value, currency, decimals=2 if value % 1 else 0)
    if value is not None and column and column.type in ("flag", "category", "id"):
        return cell(value_label(info.name, value, column), "text", None)
    return cell(value, info.unit, currency)
