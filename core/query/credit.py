"""The parts of a question about an application, or about the credit model."""

from typing import Literal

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
