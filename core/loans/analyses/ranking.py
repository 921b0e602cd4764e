"""The order of cohorts. One that is too small or immature is listed, but never wins."""

from core.loans.engine.results import CohortRow
from core.loans.model.book import Book
from core.loans.model.dimensions import dimension
from core.loans.model.fixed_measures import OUTCOME_METRICS
from core.query import Metric

TALLIES: tuple[Metric, ...] = ("loan_count", "default_count", "total_amount", "share")
"""These are exact however few loans there are."""


def flags(row: CohortRow, metric: Metric) -> list[str]:
    """Why this figure should not be leant on."""
    if metric in TALLIES:
        return []
    immature = row.immature and metric in OUTCOME_METRICS
    return ["too small"] * row.too_small + ["immature"] * immature


def is_sound(row: CohortRow, metric: Metric) -> bool:
    named = None not in row.key.values()
    return named and row.figure(metric) is not None and not flags(row, metric)


def contenders(rows: list[CohortRow], metric: Metric) -> list[CohortRow]:
    """The sound cohorts, from the highest figure down."""
    sound = [row for row in rows if is_sound(row, metric)]
    return sorted(sound, key=lambda row: -(row.figure(metric) or 0))


def arranged(
    rows: list[CohortRow], book: Book, metric: Metric, order: str | None
) -> list[CohortRow]:
    """By the metric if that was asked, or if the one dimension has no order of its own."""
    group_by = tuple(rows[0].key)
    places = [{value: n for n, value in enumerate(book.dimensions[name])} for name in group_by]

    def position(row: CohortRow) -> list[int]:
        pairs = zip(places, row.key.values(), strict=True)
        return [len(place) if value is None else place[value] for place, value in pairs]

    natural = sorted(rows, key=position)
    if not order and (len(group_by) != 1 or dimension(group_by[0]).scale != "nominal"):
        return natural
    sign = 1 if order == "lowest" else -1

    def standing(row: CohortRow) -> tuple[bool, bool, bool, float]:
        figure = row.figure(metric)
        small = row.too_small and metric not in TALLIES
        return not is_sound(row, metric), figure is None, small, sign * (figure or 0)

    return sorted(natural, key=standing)
