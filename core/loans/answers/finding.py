"""What an analysis found, before it is paged and framed as an answer."""

from dataclasses import dataclass
from typing import Any

from core.answer import Step
from core.loans.analyses.ranking import flags
from core.loans.answers.layout import Sheet
from core.loans.engine.cohorts import IMMATURE_SHARE, Cohorts, Found
from core.loans.engine.results import CohortData, CohortRow
from core.loans.engine.selection import Selection, Unanswerable
from core.loans.model.fixed_measures import OUTCOME_METRICS
from core.query import Metric
from core.text.prose import counted, listed


@dataclass(frozen=True)
class Finding:
    summary: str
    data: CohortData
    sheet: Sheet[Any]
    statement: str
    notes: tuple[str, ...]
    steps: tuple[Step, ...] = ()


def find_some(
    cohorts: Cohorts, selection: Selection, metric: Metric, *, errors: bool = False
) -> Found:
    found = cohorts.find(selection, metric, errors=errors)
    if not found.rows:
        raise Unanswerable("not_found", "No loan in the book meets all of those conditions.")
    return found


def cautions(cohorts: Cohorts, rows: list[CohortRow], metric: Metric) -> tuple[str, ...]:
    """The metric's definition, and what each flag in the table means."""
    book = cohorts.book
    notes = []
    if metric in OUTCOME_METRICS:
        notes.append(cohorts.measures.definition(metric))
        if unknown := [s for s in book.facts.unknown_statuses if s not in book.outcomes.finished]:
            notes.append(f"Statuses that I do not know count as running: {listed(unknown)}.")
    flagged = [flag for row in rows for flag in flags(row, metric)]
    unranked = " and not ranked" if len(rows) > 1 else ""
    if small := flagged.count("too small"):
        loans = "finished loans" if metric in OUTCOME_METRICS else "loans"
        notes.append(
            f"Too small{unranked}: {counted(small, 'cohort')} with under "
            f"{book.settings.min_cohort:,} {loans}."
        )
    if immature := flagged.count("immature"):
        notes.append(
            f"Immature{unranked}: {counted(immature, 'cohort')} with over {IMMATURE_SHARE:.0%} of "
            "loans still running. The loans that end first are not typical, so this will move."
        )
    return tuple(notes)
