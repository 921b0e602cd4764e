"""Which loans have an outcome, and which of those went bad.

In a book of finished loans that is how each ended. In a live book it is an event within a window,
over the loans that were seen for all of that window.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import duckdb
import numpy as np
import pandas as pd

from core.credit.model.card import OutcomeDefinition
from core.credit.model.inputs import Flags, Floats
from core.credit.settings import CreditSettings

if TYPE_CHECKING:
    from core.loans.model.book import Book

FEWEST_LOANS = 400
FEWEST_OF_EACH_OUTCOME = 40
_SETTLED = 0.75
_NPA_DAYS = 90
_MOST_UNDATED = 0.1
_MOST_CHANGED = 0.05
_SHORTER_WINDOWS = (18, 12, 9, 6)


@dataclass(frozen=True)
class LoanOutcomes:
    """For each loan of the book."""

    known: Flags
    defaulted: Flags
    definition: OutcomeDefinition
    cautions: tuple[str, ...] = ()

    @property
    def are_enough(self) -> bool:
        bad = self.defaulted[self.known]
        return len(bad) >= FEWEST_LOANS and min(bad.sum(), (~bad).sum()) >= FEWEST_OF_EACH_OUTCOME


def months_of(dates: "pd.Series[pd.Timestamp]") -> Floats:
    dated = pd.to_datetime(dates)
    return np.asarray(dated.dt.year * 12 + dated.dt.month - 1, dtype=float)


def outcomes_of(book: "Book", issued: Floats, settings: CreditSettings) -> LoanOutcomes:
    model = book.model
    if model.has("live", "npa") and book.frame(["live"])["live"].any():
        return _within_a_window(book, issued, settings)
    ends = book.frame(["finished", "defaulted"])
    finished, defaulted = (ends[name].to_numpy(dtype=bool) for name in ends)
    # Where much of a month is still running, its finished loans are early defaults and payoffs.
    settled = ends["finished"].groupby(issued, dropna=False).transform("mean").to_numpy(dtype=float)
    mature = LoanOutcomes(finished & (settled >= _SETTLED), defaulted, OutcomeDefinition())
    known = mature.known if mature.are_enough else finished
    cautions: tuple[str, ...] = ()
    if left := int(finished.sum() - known.sum()):
        cautions = (f"{left:,} finished loans were left out: much of their month is running.",)
    elif known.any() and settled[known].mean() < 0.9:
        cautions = ("Many loans are still running, and the finished ones are not typical of them.",)
    return LoanOutcomes(known, defaulted, OutcomeDefinition(), cautions)


def _within_a_window(book: "Book", issued: Floats, settings: CreditSettings) -> LoanOutcomes:
    model = book.model
    days = settings.outcome_dpd if model.has("dpd") else _NPA_DAYS
    event, stated = f"{days}+ days past due", settings.outcome_months
    history = _history(book, days)
    ever, onset = history["bad"].to_numpy(dtype=bool), history["onset"].to_numpy(dtype=float)
    dates = model.snapshots or ((model.latest,) if model.latest else ())
    first, last = (dates[n].year * 12 + dates[n].month - 1 if dates else np.nan for n in (0, -1))
    # A loan made shortly before the first snapshot cannot have reached the event unseen.
    watched = (issued >= first - days // 30 - 1) & history["seen"].to_numpy(dtype=bool)
    undated = ever & np.isnan(onset)
    keeps_ended = bool(history["ended_before"].any())
    recalls = days == _NPA_DAYS and keeps_ended and undated.sum() <= _MOST_UNDATED * ever.sum()
    for months in (stated, *(n for n in _SHORTER_WINDOWS if days / 30 < n < stated)):
        known = (watched | recalls) & (issued + months <= last) & ~undated
        unseen, marks = int((known & ~watched).sum()), []
        if months != stated:
            marks.append(
                f"The history is too short for a window of {stated} months, so {months} were used. "
                f"The probabilities are lower than they would be over {stated}."
            )
        recalled = (
            f"{unseen:,} of {known.sum():,} loans were made before the snapshots begin. One that "
            f"went {event} and was cured before then counts as good, so the probabilities run low."
        )
        mostly = unseen > known.sum() / 2
        marks += [f"The history is too short to see most loans through: {recalled}"] * int(mostly)
        definition = OutcomeDefinition(
            event=f"{event} within {months} months on book",
            months=months,
            short_history=" ".join(marks) or None,
        )
        cautions = (recalled,) if unseen and not mostly else ()
        found = LoanOutcomes(known, ever & (onset <= issued + months), definition, cautions)
        if found.are_enough:
            return found
    definition = OutcomeDefinition(
        event=f"{event} or written off so far",
        short_history=(
            f"The history is too short to tell which loans went {event} within {stated} months, "
            "so the outcome is whether a loan has done so at any age. Load earlier month ends."
        ),
    )
    seasoned = LoanOutcomes(issued + stated <= last, ever, definition)
    return seasoned if seasoned.are_enough else LoanOutcomes(~(issued + 4 > last), ever, definition)


def _history(book: "Book", days: int) -> pd.DataFrame:
    """For each loan, whether it was ever bad and from which month, if that can be told."""
    model = book.model
    dpd = "dpd" if model.has("dpd") else "NULL::INT"
    signs = [f"{dpd} > {days}", "written_off = 1", *["npa = 1"] * (days <= _NPA_DAYS)]
    signs += ["list_contains($defaulted::VARCHAR[], status::VARCHAR)"] * model.has("status")
    signs += ["default_d IS NOT NULL"] * (model.has("default_d") and days <= _NPA_DAYS)
    bad = f"coalesce({' OR '.join(signs)}, false)"
    on = "as_of" if model.has("as_of") else "NULL::DATE"
    earliest = f"DATE '{model.snapshots[0]}'" if model.snapshots else "NULL::DATE"
    since = [
        f"if({dpd} > {days}, {on} - ({dpd} - {days} - 1)::INT, NULL)",
        f"if({on} > {earliest}, {on}, NULL)",
        *["default_d"] * model.has("default_d"),
    ]
    key = "loan_key" if model.has("loan_key") else "file_row_number"
    files = [book.loans_file, *(book.snapshot_files.values() if model.has("loan_key") else ())]
    # A loan that was already bad when first seen, with nothing to say since when, has no onset.
    query = f"""
        WITH seen AS (
            SELECT {key} AS key, {bad} AS bad, least({", ".join(since)}) AS since, {on} AS day, live
            FROM read_parquet($files, union_by_name = true, file_row_number = true)
        ), loans AS (
            SELECT key, bool_or(bad) AS bad, bool_or(day IS NOT NULL) AS seen,
                if(bool_or(bad AND since IS NULL), NULL, min(since) FILTER (bad)) AS since,
                bool_or(live = 0 AND (day IS NULL OR day = {earliest})) AS ended_before
            FROM seen GROUP BY key
        )
        SELECT bad, seen, coalesce(ended_before, false) AS ended_before,
            (year(since) * 12 + month(since) - 1)::DOUBLE AS onset
        FROM read_parquet($files[1], file_row_number = true) JOIN loans ON {key} = key
        ORDER BY file_row_number"""
    values = {"files": list(map(str, files))}
    values |= {"defaulted": list(book.outcomes.defaulted)} if model.has("status") else {}
    with duckdb.connect() as db:
        return db.execute(query, values).df()


def changing_facts(book: "Book") -> set[str]:
    """Columns such as a bureau score that should be fixed, and that this book refreshes."""
    facts = [it for it in book.model.columns if it.kind == "fact" and it.role != "age"]
    names = [it.name for it in facts if it.type not in ("id", "date")]
    files = list(map(str, book.snapshot_files.values()))
    if len(files) < 2 or not names:
        return set()
    shares = ", ".join(f'avg((a."{name}" != b."{name}")::INT)' for name in names)
    query = f"SELECT {shares} FROM read_parquet(?) a JOIN read_parquet(?) b USING (loan_key)"
    with duckdb.connect() as db:
        (changed,) = db.execute(query, [files[max(0, len(files) - 13)], files[-1]]).fetchall()
    return {n for n, share in zip(names, changed, strict=True) if (share or 0) > _MOST_CHANGED}
