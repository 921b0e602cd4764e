"""A new book's totals, for the person who loaded it to hold against the lender's own."""

import datetime as dt
from collections.abc import Collection

from babel.numbers import format_decimal

from core.loans.ingest.storing.parts import Sql, rows_of
from core.loans.model.book import Book
from core.loans.model.offer import Totals

_MOST_DATES = 12
_BALANCES = ("outstanding", "overdue", "provision")
_FLOWS = ("demand", "collection")


def reconciliation(db: Sql, book: Book, dates: Collection[dt.date]) -> Totals:
    """For the dates that were loaded and, to compare with, the one before them."""
    model = book.model
    if not model.has("live"):
        return {}
    sums = {"live loans": "sum(live)"}
    sums |= {model.by_name[it].label: f"sum({it} * live)" for it in _BALANCES if model.has(it)}
    if model.has("outstanding", "npa"):
        sums["gross NPA"] = "sum(outstanding * npa)"
    sums |= {it: f"sum({it})" for it in _FLOWS if model.has(it)}
    loaded = [it for it in model.snapshots if it in dates]
    before = [it for it in model.snapshots if loaded and it < loaded[0]][-1:]
    files = {f"As on {it}": book.snapshot_files[it] for it in (before + loaded)[-_MOST_DATES:]}
    locale = "en_IN" if book.currency == "INR" else "en_US"
    totals = {}
    for title, path in (files or {"In all": book.loans_file}).items():
        (row,) = db.execute(f"SELECT {', '.join(sums.values())} FROM ({rows_of(path)})").fetchall()
        totals[title] = {
            label: format_decimal(round(total, 2), locale=locale)
            for label, total in zip(sums, row, strict=True)
            if total is not None
        }
    return totals


def totals_in_words(totals: Totals) -> list[str]:
    return [
        f"{title}: {'; '.join(f'{label} {figure}' for label, figure in figures.items())}."
        for title, figures in totals.items()
    ]
