"""Units that a file gives apart from its headings, or not at all."""

import numpy as np

from core.loans.ingest.source.cells import ColumnCells, Floats
from core.loans.ingest.source.headings import unit_factor
from core.loans.ingest.source.mapping import Ambiguous, OpenQuestion
from core.text.amounts import read_number

_LAKH = 100_000
_MOST_IN_LAKHS = 1_000
_LARGEST_USUAL_LOAN = 1e7
_MOST_TIMES_A_LOAN = 15
_MOST_YEARS_OF_INCOME = 10
"""A typical loan above this many incomes suggests that they are monthly."""
_SCALES = (("as written", "1"), ("thousands", "1000"), ("lakhs", "100000"), ("crores", "10000000"))


def noted_scale(note: str, role: str, cells: ColumnCells, owed: ColumnCells | None) -> float:
    """The factor that a note such as "Rs. in lakhs" gives a column, if its figures bear it out.

    `owed` is the outstanding, if its heading has no unit. The note is surely about that.
    """
    scale = unit_factor(note, "money") or 1
    if owed and 0 < (loan := typical(_figures(owed))) * scale < _LARGEST_USUAL_LOAN:
        size = typical(_figures(cells)) / loan
        if size < _MOST_TIMES_A_LOAN:
            return scale
        if size > scale / _MOST_TIMES_A_LOAN**2 > _MOST_TIMES_A_LOAN:
            return 1  # an instalment or an income, left in rupees
    if scale in (_LAKH, 100 * _LAKH) and typical(_figures(cells)) < _MOST_IN_LAKHS * _LAKH / scale:
        return scale
    question = f"the note “{note}” does not say which columns it is about"
    choices = f"what to multiply “{cells.heading}” by: 1, 1000, 100000 for lakhs, and so on"
    choices += ", times 12 if it is monthly" * (role == "annual_inc")
    options = (*_SCALES, ("millions", "1000000"))
    raise Ambiguous(OpenQuestion(("scale", role), question, choices, options))


def question_income(heading: str, income: float, amount: float, remarks: list[str]) -> None:
    if income and amount > _MOST_YEARS_OF_INCOME * income:
        question = (
            f"the typical loan is {amount / income:,.0f} times “{heading}”, which could be "
            "monthly or yearly"
        )
        choices, options = "12 for monthly, 1 for yearly", (("monthly", "12"), ("yearly", "1"))
        raise Ambiguous(OpenQuestion(("scale", "annual_inc"), question, choices, options))
    remarks.append(
        f"“{heading}” is taken as yearly. If it is monthly, scale annual_inc by 12 in a "
        "mapping file."
    )


def typical(values: Floats) -> float:
    return float(np.median(values[values > 0])) if (values > 0).any() else 0


def _figures(cells: ColumnCells) -> Floats:
    return np.abs(cells.numbers(read_number, usual=True))[cells.codes]
