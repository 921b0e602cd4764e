"""A recommendation on one application, as it is shown and returned."""

from pydantic import Field

from core.credit.cut_offs import CutOffs, Verdict
from core.query import Asking, Scalar
from core.value import Value


class Factor(Value):
    field: str
    value: Scalar
    effect: float
    """How far it moves the probability from that of an average applicant."""
    text: str


class WayToApproval(Value):
    """A change that reaches approval, with the stated ratios that move with it."""

    changes: dict[str, Scalar]
    default_probability: float
    text: str


class FailedRule(Value):
    rule: str
    text: str


class BreakEven(Value):
    """Rates are in percent a year."""

    risk_premium: float
    costs: float | None
    rate: float
    months: int
    balance_years: float
    """The balance over those months, in years of the full amount."""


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
    rules: tuple[FailedRule, ...] = ()
    factors: tuple[Factor, ...] = ()
    missing: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()
    model: str | None = None
    currency: str | None = None
    problems: dict[str, str] = {}
    outside_training: tuple[str, ...] = ()
    better_than_chance: bool = True
    """False when validation could not tell the model from chance. It then refers everything."""
    remedies: tuple[WayToApproval, ...] = ()
    comparables: Comparables | None = None
    expected_loss: float | None = None
    loss_given_default: float | None = None
    most_useful_missing: str | None = None
    before: PreviousDecision | None = None
    policy: str | None = None
    """The name and version of the rules."""
    model_decision: Verdict | None = None
    rules_decision: Verdict | None = None
    rules_not_checked: dict[str, str] = {}
    """Each with what it lacked."""
    foir: float | None = None
    affordability: str | None = None
    within_months: int | None = None
    """The window that the probability is for. None is the loan's life."""
    asking: Asking = "decision"
    largest_amount: Scalar | None = None
    break_even: BreakEven | None = None
    nouns: dict[str, str] = Field(default={}, exclude=True)
    applicant: str = ""
    others: tuple["Decision", ...] = ()
    """Those of the further applicants in one message."""

    @property
    def cut_offs(self) -> CutOffs:
        return CutOffs(approve_below=self.threshold, decline_from=self.decline_threshold)
