"""A recommendation on one application, as it is shown and returned."""

from core.credit.policy.thresholds import Policy, Verdict
from core.query import Scalar
from core.value import Value


class Factor(Value):
    field: str
    value: Scalar
    effect: float
    """How far it moves the probability from that of an average applicant."""
    text: str


class Remedy(Value):
    """A change of amount, term or both that reaches approval."""

    changes: dict[str, Scalar]
    default_probability: float
    text: str


class Comparables(Value):
    loans: int
    defaults: int
    default_rate: float
    default_rate_low: float
    default_rate_high: float
    alike_in: str


class Change(Value):
    label: str
    before: str
    after: str


class PreviousDecision(Value):
    """The application that a "what if" started from, scored by the same model and policy."""

    default_probability: float
    decision: Verdict
    changes: tuple[Change, ...]


class Decision(Value):
    """The figures are None when the application could not be scored."""

    id: str | None = None
    default_probability: float | None = None
    decision: Verdict | None = None
    approved: bool | None = None
    threshold: float
    decline_threshold: float
    reasons: tuple[str, ...] = ()
    factors: tuple[Factor, ...] = ()
    missing: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()
    model: str | None = None
    currency: str | None = None
    problems: dict[str, str] = {}
    outside_training: tuple[str, ...] = ()
    better_than_chance: bool = True
    """False when validation could not tell the model from chance. It then refers everything."""
    remedies: tuple[Remedy, ...] = ()
    comparables: Comparables | None = None
    expected_loss: float | None = None
    loss_given_default: float | None = None
    most_useful_missing: str | None = None
    before: PreviousDecision | None = None

    @property
    def policy(self) -> Policy:
        return Policy(approve_below=self.threshold, decline_from=self.decline_threshold)
