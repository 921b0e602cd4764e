"""Excel opens "Dec-15" as 15 December of the present year, and a saved file keeps that date."""

import numpy as np
from numpy.typing import NDArray

from core.loans.ingest.source.mapping import Ambiguous, OpenQuestion

Days = NDArray[np.datetime64]

_OPTIONS = (("the day is the year", "true"), ("the dates are right", "false"))
_FEWEST_LOANS = 50
_FEWEST_MONTHS = 3
_MOST_YEARS = 15
_TOO_MANY_NEW_BORROWERS = 0.2


def restore_years(
    dates: dict[str, Days], heading: str, day_is_year: bool | None, remarks: list[str]
) -> dict[str, Days]:
    """The dates as they were meant. Raises Ambiguous where the days look like years."""
    issued = dates["issue_d"][~np.isnat(dates["issue_d"])]
    if day_is_year is False or not len(issued):
        return dates
    opened = issued.max().astype("datetime64[Y]")
    if not _could_be_years(issued, opened):
        return dates  # a mapping covers every file of a load, and this one is intact
    if day_is_year:
        remarks.append(f"In dates of {opened}, the day is read as the year.")
        return {name: _day_as_year(column, opened) for name, column in dates.items()}
    if not _look_like_years(issued):
        return dates
    days = np.unique(_day(issued))
    suspicion = (
        f"every date of “{heading}” is in {opened}, on day "
        f"{' to '.join(map(str, np.unique(days[[0, -1]])))} of its month, as when Excel has "
        "taken “Dec-15” for 15 December"
    )
    first_credit = dates.get("earliest_cr_line")
    all_new = first_credit is not None and (
        np.mean(first_credit.astype("datetime64[Y]") == opened) > _TOO_MANY_NEW_BORROWERS
    )
    if len(days) > 1 or all_new:
        choices = "true if the day is the year, false if the dates are right"
        raise Ambiguous(OpenQuestion(("day_is_year",), suspicion, choices, _OPTIONS))
    # Many books date every loan on one day of its month, so this alone is no reason to refuse.
    remarks.append(f"Check the year: {suspicion}. If so, set day_is_year in a mapping file.")
    return dates


def _could_be_years(issued: Days, opened: np.datetime64) -> bool:
    days = _day(issued)
    return bool(issued.min() >= opened and days.min() > 1 and 2000 + days.max() <= int(str(opened)))


def _look_like_years(issued: Days) -> bool:
    """Many loans over several months, and all on a short unbroken run of days."""
    days = np.unique(_day(issued))
    return bool(
        len(issued) >= _FEWEST_LOANS
        and len(np.unique(issued.astype("datetime64[M]"))) >= _FEWEST_MONTHS
        and days[-1] - days[0] + 1 == len(days) <= _MOST_YEARS
    )


def _day(dates: Days) -> NDArray[np.int64]:
    into_month = dates.astype("datetime64[D]") - dates.astype("datetime64[M]")
    return np.asarray(into_month.astype(np.int64) + 1, dtype=np.int64)


def _day_as_year(dates: Days, opened: np.datetime64) -> Days:
    # "Jan-85" is no day of January, so Excel left its year alone.
    mangled = dates.astype("datetime64[Y]") == opened
    months = dates[mangled].astype("datetime64[M]")
    years_back = int(str(opened)) - 2000 - _day(dates[mangled])
    restored = dates.copy()
    restored[mangled] = months - (12 * years_back).astype("timedelta64[M]")
    return restored
