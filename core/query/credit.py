"""Questions about an application, and about the model."""

from typing import Literal

from core.query.base import BaseQuery
from core.query.expressions import Condition, Grouping, Scalar
from core.value import Value

Asking = Literal["decision", "largest_amount", "rate", "remedies"]
ModelView = Literal[
    "card",
    "drift",
    "policy",
    "cut_off",
    "swap_set",
    "performance",
    "calibration",
    "stability",
    "information",
    "scorecard",
    "fairness",
    "inputs",
]


class CutOffAim(Value):
    """What fixes a cut-off. `value` is a fraction, but for the level of a field such as CIBIL."""

    by: Literal["approval_rate", "decline_rate", "default_rate", "level", "gain"]
    value: float = 0

    @property
    def approval_rate(self) -> float | None:
        return {"approval_rate": self.value, "decline_rate": 1 - self.value}.get(self.by)


class PredictQuery(BaseQuery):
    route = "predict"
    area = "credit"
    reading_keys = ("features",)

    kind: Literal["predict"] = "predict"
    features: dict[str, Scalar] = {}
    """As typed, by the book's column names. The credit backend validates them."""
    before: dict[str, Scalar] | None = None
    """The application that a "what if" changed."""
    asking: Asking = "decision"
    others: tuple[dict[str, Scalar], ...] = ()
    """The further applicants of one message."""
    doubt: str = ""
    """A question back, where the message could mean two things. Nothing is scored."""


class ModelQuery(BaseQuery):
    route = "predict"
    area = "credit"
    reading_keys = ("view",)

    kind: Literal["model"] = "model"
    view: ModelView = "card"
    field: str | None = None
    """The input that is asked about, where it is not the model's own score."""
    aim: CutOffAim | None = None
    where: Condition | None = None
    group_by: tuple[Grouping, ...] = ()
