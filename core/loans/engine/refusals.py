"""Why a question about the book is not answered."""

from core.answer import Status, Step
from core.loans.model.labels import field_label
from core.loans.model.semantic import SemanticModel
from core.text.prose import listed


class Unanswerable(Exception):
    """Ends the work on a question. It becomes an answer with this status."""

    def __init__(self, reason: str, status: Status = "unsupported", *steps: Step) -> None:
        super().__init__(reason)
        self.status: Status = status
        self.steps = steps


class Lacking(Unanswerable):
    """The book lacks the columns for a measure or a segment."""


class Undated(Unanswerable):
    """A balance was asked for at a date that the book has no snapshot of."""


def no_such_column(name: str, model: SemanticModel) -> Unanswerable:
    wanted = "issue_d" if name in ("year", "quarter", "month") else name
    sliced = [it.label for it in model.columns if it.values and not it.internal]
    held = listed([*sliced, *(it.label for it in model.derived)], most=30)
    offer = f" It can be sliced by {held}." if held else ""
    label = field_label(wanted).removesuffix(" band")
    return Unanswerable(f"The loaded book has no {label} column.{offer}")
