"""A new book's totals, for the person who loaded it to hold against the lender's own."""

import datetime as dt
from collections.abc import Collection, Iterator

from babel.numbers import format_decimal

from core.loans.ingest.storing.parts import Sql, rows_of
from core.loans.model.book import Book
from core.text.prose import counted

_MOST_DATES = 12
_BALANCES = ("outstanding", "overdue", "provision")
_FLOWS = ("demand", "collection")


def reconciliation(db: Sql, book: Book, dates: Collection[dt.date]) -> Iterator[str]:
    model = book.model
    if not model.has("live"):
        return
    sums = {model.by_name[it].label: f"sum({it} * live)" for it in _BALANCES if model.has(it)}
    if model.has("outstanding", "npa"):
        sums["gross NPA"] = "sum(outstanding * npa)"
    sums |= {it: f"sum({it})" for it in _FLOWS if model.has(it)}
    files = {f"As on {it}": path for it, path in book.snapshot_files.items() if it in dates}
    locale = "en_IN" if book.currency == "INR" else "en_US"
    for title, path in list((files or {"In all": book.loans_file}).items())[-_MOST_DATES:]:
        picked = ", ".join(["sum(live)", *sums.values()])
        live, *totals = db.execute(f"SELECT {picked} FROM ({rows_of(path)})").fetchall()[0]
        figures = [
            f"{label} {format_decimal(round(total, 2), locale=locale)}"
            for label, total in zip(sums, totals, strict=True)
            if total is not None
        ]
        yield f"{title}: {'; '.join([counted(live or 0, 'live loan'), *figures])}."
