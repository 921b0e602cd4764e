"""Columns of dates: the order of day and month, two-digit years, and counts of days."""

import datetime as dt
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.loans.ingest.source.cells import ColumnCells, Floats
from core.loans.ingest.source.headings import expanded_words
from core.loans.ingest.source.mapping import Ambiguous, Mapping, OpenQuestion
from core.loans.ingest.source.words import fold, synonyms
from core.text.amounts import read_number

NO_DATE = (
    r"^([0:/. -]+|none|nil|(0?1.0?1.|01.jan.|00.01.)(1900|0001).*|(1900|0001|1899|9999)-.*"
    r"|31.12.9999)$"
)
"""What systems write where there is no date."""
_UNIX = dt.date(1970, 1, 1)
_DAY_ZEROS = {dt.date(1899, 12, 30): "Excel", _UNIX: "R and Unix", dt.date(1960, 1, 1): "SAS"}
_EARLIEST_LOAN = 1970
_YEARS_AHEAD = {"maturity_d": 45, "as_of": 1, None: 20}
_ORDERS = (("day first", "dmy"), ("month first", "mdy"), ("year first", "ymd"))
_FEWEST_SWAPPED = 3
_ISO = re.compile(r"[0-9]{4}-[0-9]{2}-([0-9]{2})")
_TIME = re.compile(
    r"(?:[ T:]|, )\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[AaPp][Mm])?(?: ?(?:Z|UTC|[-+][\d:]+))?$"
)
_THREE_PARTS = re.compile(r"([0-9]{1,2})([-/. ]) ?([0-9]{1,2})\2 ?([0-9]{4}|[0-9]{2})")
_YEAR_FIRST = re.compile(r"([0-9]{4})[-/. mM]([0-9]{1,2})(?:[-/. ]([0-9]{1,2}))?")
_COMPACT = re.compile(r"((?:19|20)[0-9]{2})([0-9]{2})([0-9]{2})?(?:\.0+)?")
_MONTH_YEAR = re.compile(r"([0-9]{1,2})[-/.]([0-9]{4})")
_DAY_COUNT = re.compile(r"-?[0-9]{1,5}(?:[.,][0-9]+)?")
_TIMESTAMP = re.compile(r"([0-9]{9,10})(?:[0-9]{3})?")
_NO_YEAR = re.compile(r"(?:2[7-9]|3[01])[- ][^\W\d]+|[^\W\d]+[- ](?:2[7-9]|3[01])")


def holds_years(column: ColumnCells) -> bool:
    cells = column.evidence
    return bool(cells) and all(re.fullmatch(r"(19|20)[0-9]{2}(\.0+)?", cell) for cell in cells)


@dataclass
class Dates:
    """A file writes all its dates in one way, so every date column is evidence for the others."""

    mapping: Mapping
    columns: dict[str, ColumnCells]
    years: Floats | None
    """Each loan's year, if the file has that as well."""
    remarks: list[str]
    from_workbook: bool = False

    def read(self, name: str, role: str | None) -> Floats:
        """Days since 1970, for each distinct cell."""
        column = self.columns[name]
        ahead = _YEARS_AHEAD.get(role, 0)
        latest = dt.date.today().year + (1 if role and ahead < 2 else 200)
        earliest = _EARLIEST_LOAN if role == "issue_d" else 1901 if role else 1000
        swapped = self._half_swapped(column)

        def days(cell: str) -> float | None:
            date = self._date(cell, ahead)
            if date and swapped and _ISO.fullmatch(cell):
                date = date.replace(month=date.day, day=date.month)
            if date and date.year < earliest and _NO_YEAR.fullmatch(cell):
                question = f"“{cell}” in “{column.heading}” is a day and a month, with no year"
                raise Ambiguous(
                    OpenQuestion(("columns", name), question, "another column, or null")
                )
            return (date - _UNIX).days if date and earliest <= date.year <= latest else None

        return column.numbers(days)

    def _half_swapped(self, column: ColumnCells) -> bool:
        """Excel, expecting the other order, turns 05/03 into a date and leaves 25/03 as text."""
        typed = [found for cell in column.distinct if (found := _ISO.fullmatch(cell))]
        left = [found for cell in column.distinct if (found := _THREE_PARTS.fullmatch(cell))]
        if not typed or not left or any(int(found[1]) > 12 for found in typed):
            return False
        if any(max(int(found[1]), int(found[3])) <= 12 for found in left):
            return False
        if len(typed) < _FEWEST_SWAPPED or not self.from_workbook:
            self.remarks.append(
                f"Check “{column.heading}”: Excel may have swapped the day and month of "
                f"“{typed[0][0]}”."
            )
            return False
        self.remarks.append(
            f"In “{column.heading}”, Excel had swapped the day and the month of the days up to "
            "12. They were put back."
        )
        return True

    def _date(self, cell: str, ahead: int) -> dt.date | None:
        if len(cell) > 60:
            return None
        text = _TIME.sub("", cell)
        if found := _COMPACT.fullmatch(text) or _YEAR_FIRST.fullmatch(text):
            if not (found[3] is None and "." in text and _DAY_COUNT.fullmatch(text)):
                return _valid(int(found[1]), int(found[2]), int(found[3] or 1))
            if 1900 < int(found[1]) < 2100:
                return None  # 2015.1 is January or October
        if found := _THREE_PARTS.fullmatch(text):
            return _in_order(found, self._order, ahead)
        if found := _MONTH_YEAR.fullmatch(text):
            return _valid(int(found[2]), int(found[1]), 1)
        if _DAY_COUNT.fullmatch(text):
            count = _count(text)  # exports write a zero where there is no date
            return self._day_zero + dt.timedelta(days=count) if count else None
        if found := _TIMESTAMP.fullmatch(text):
            return _UNIX + dt.timedelta(days=int(found[1]) // 86_400)
        return _with_month_name(text, ahead)

    @cached_property
    def _order(self) -> str:
        if self.mapping.date_order:
            return self.mapping.date_order
        cells = (cell for column in self.columns.values() for cell in column.distinct)
        written = [
            found for cell in cells if (found := _THREE_PARTS.fullmatch(_TIME.sub("", cell)))
        ]
        orders = ["dmy"] if all(found[2] == "." for found in written) else ["dmy", "mdy"]
        short = all(found[2] == "-" and len(found[4]) == 2 for found in written)
        # A first part past this year's number is a day.
        orders += ["ymd"] * (short and all(int(it[1]) not in _only_days() for it in written))
        read = {order: [_in_order(found, order) for found in written] for order in orders}
        readable = sum(map(any, zip(*read.values(), strict=True)))
        fitting = [o for o in orders if sum(map(bool, read[o])) >= 0.98 * readable]
        if len(fitting) > 1 and len({tuple(read[order]) for order in fitting}) > 1:
            fitting = [order for order in fitting if _are_months(read[order])] or [
                order for order in fitting if order != "ymd" and self._ends_months(order)
            ]
        if len(fitting) != 1 and len({tuple(read[order]) for order in fitting}) != 1:
            unsure = (n for n, found in enumerate(written) if found[1] != found[3])
            question = f"“{written[next(unsure, 0)][0]}” could have the day or the month first"
            raise Ambiguous(OpenQuestion(("date_order",), question, "dmy, mdy or ymd", _ORDERS))
        words = {"d": "day", "m": "month", "y": "year"}
        self.remarks.append(f"Dates are read as {', '.join(words[part] for part in fitting[0])}.")
        return fitting[0]

    def _ends_months(self, order: str) -> bool:
        """Whether the reporting dates, read so, are all last days: 30-06-26 is not in 2030."""
        cells = self.columns["as_of"].evidence if "as_of" in self.columns else []
        dates = [(it := _THREE_PARTS.fullmatch(c)) and _in_order(it, order, 1) for c in cells]
        return bool(dates) and all(it and (it + dt.timedelta(days=1)).day == 1 for it in dates)

    @cached_property
    def _day_zero(self) -> dt.date:
        if self.mapping.day_zero:
            return self.mapping.day_zero
        counted = {name: c.numbers(_count_in) for name, c in self.columns.items()}
        name = min(counted, key=lambda n: (np.isnan(counted[n]).all(), n != "issue_d"))
        counts = counted[name][self.columns[name].codes]
        fitting = [zero for zero in _DAY_ZEROS if self._fits(counts, zero, name == "issue_d")]
        if len(fitting) != 1:
            question = (
                f"“{self.columns[name].heading}” counts days ({np.nanmax(counts):.0f}), and does "
                "not show from when"
            )
            choices = ", ".join(f"{zero} for {tool}" for zero, tool in _DAY_ZEROS.items())
            options = tuple((tool, str(zero)) for zero, tool in _DAY_ZEROS.items())
            raise Ambiguous(OpenQuestion(("day_zero",), question, choices, options))
        self.remarks.append(f"Dates count days from {fitting[0]}, as in {_DAY_ZEROS[fitting[0]]}.")
        return fitting[0]

    def _fits(self, counts: Floats, zero: dt.date, are_issue_dates: bool) -> bool:
        years = 1970 + (counts + (zero - _UNIX).days) / 365.25
        if are_issue_dates and self.years is not None and not np.isnan(years - self.years).all():
            return bool(abs(np.nanmedian(years - self.years)) < 2)
        # The margin keeps small numbers, such as months from 1 to 12, from passing as 1970.
        middle, late = np.nanquantile(years, [0.5, 0.98])
        return bool(middle >= _EARLIEST_LOAN + 5 and late <= dt.date.today().year + 1)


def reporting_days(dates: Dates, cells: ColumnCells) -> Floats:
    """A month, however it is written, stands for its last day."""
    if zero := dates.mapping.month_zero:
        months = np.datetime64(zero, "M").astype(int) + cells.numbers(read_number)
    else:
        days = dates.read("as_of", "as_of")
        known = days[~np.isnan(days)].astype("datetime64[D]")
        has_days = any(len(re.findall(r"[^\W\d_]+|\d+", it)) > 2 for it in cells.evidence)
        is_month = {"month", "period"} & set(expanded_words(cells.heading)) or not has_days
        if not is_month or (known != known.astype("datetime64[M]")).any():
            return days
        months = days.copy()
        months[~np.isnan(days)] = known.astype("datetime64[M]").astype(int)
    ends = (np.nan_to_num(months) + 1).astype(int).astype("datetime64[M]").astype("datetime64[D]")
    return np.where(np.isnan(months), np.nan, ends.astype(int) - 1)


def _only_days() -> range:
    return range(dt.date.today().year % 100 + 2, 32)


def _count(text: str) -> int:
    return int(re.split("[.,]", text)[0])


def _count_in(cell: str) -> float | None:
    return (_count(text) or None) if _DAY_COUNT.fullmatch(text := _TIME.sub("", cell)) else None


def _are_months(dates: Iterable[dt.date | None]) -> bool:
    """First days of many months. Read the other way, every loan would be from early January."""
    known = [date for date in dates if date]
    return all(date.day == 1 for date in known) and len({date.month for date in known}) >= 6


def _in_order(found: re.Match[str], order: str, ahead: int = 0) -> dt.date | None:
    parts = dict(zip(order, (found[1], found[3], found[4]), strict=True))
    return _valid(_year(parts["y"], ahead), int(parts["m"]), int(parts["d"]))


def _with_month_name(text: str, ahead: int) -> dt.date | None:
    """ "Dec-2015", "15 December 2015", and Excel's "Dec-15" and "15-Dec" for December 2015."""
    months = synonyms("month")
    named = [months[w] for w in map(fold, re.findall(r"[^\W\d_]+", text)) if w in months]
    numbers = re.findall(r"[0-9]+", text)
    if len(named) != 1 or not 1 <= len(numbers) <= 2:
        return None
    year, *day = numbers if len(numbers[0]) == 4 else numbers[::-1]
    return _valid(_year(year, ahead), int(named[0]), int(day[0]) if day else 1)


def _year(digits: str, ahead: int) -> int:
    """Two digits are the latest such year that is at most `ahead` years from now."""
    year, now = int(digits), dt.date.today().year + ahead
    return year if len(digits) > 2 else now - (now - year) % 100


def _valid(year: int, month: int, day: int) -> dt.date | None:
    try:
        return dt.date(year, month, day)
    except (ValueError, OverflowError):
        return None
