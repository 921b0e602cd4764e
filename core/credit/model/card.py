"""The model card and the drift report, as data."""

from core.datasets.loadable import Origin
from core.value import Value

PREDICTS_TOO_WELL = "predicts too well"
CHANGES = "changes between snapshots"


class TrainingSource(Value):
    """The book that a model was trained on."""

    name: str
    origin: Origin
    currency: str | None
    source: str
    fields: tuple[str, ...]
    """Its columns that were known at application."""
    lineage: str = ""
    """Shared by a book and those made from it by adding months. Format 1 lacks it."""

    def is_of(self, lineage: str) -> bool:
        return self.lineage == lineage if self.lineage else self.name.startswith(lineage)


class LoanPeriod(Value):
    loans: int
    defaults: int
    months: tuple[str, str] | None
    """The first and last month of issue, where the book has dates."""

    def __str__(self) -> str:
        issued = f" issued {' to '.join(dict.fromkeys(self.months))}" if self.months else ""
        return f"{self.loans:,} loans{issued}"


class Result(Value):
    name: str
    auc: float
    ks: float | None = None
    calibration_gap: float | None = None
    """The mean, over deciles of predicted risk, of the gap from the observed default rate."""


class Decile(Value):
    predicted: float
    observed: float


class CutOff(Value):
    below: float | None
    """None approves everybody."""
    approval_rate: float
    default_rate: float
    realised_return: float | None
    """Payments received less the amount lent, over the amount lent. Not annualised."""
    net_gain: float | None


class Validation(Value):
    """How the validation model, fitted to part of the book, did on the rest."""

    trained: LoanPeriod
    tested: LoanPeriod
    on_later_loans: bool
    results: tuple[Result, ...]
    """With all fields first, then with fewer."""
    baselines: tuple[Result, ...]
    better_than_chance: bool
    calibration: tuple[Decile, ...]
    cut_offs: tuple[CutOff, ...]
    folds: int = 1
    """More than one where a small book was cross-validated."""


class OutcomeDefinition(Value):
    """What counts as a default."""

    event: str = "default at any time in the loan's life"
    months: int | None = None
    """The window, on a live book."""
    short_history: str | None = None
    """Why the stated window could not be used, and what was used instead."""


class LeftOut(Value):
    column: str
    why: str

    @property
    def is_a_hidden_leak(self) -> bool:
        """Whether the data showed it, where its heading did not."""
        return self.why.startswith((PREDICTS_TOO_WELL, CHANGES))


class ScorecardBin(Value):
    bin: str
    loans: int
    default_rate: float
    weight_of_evidence: float
    points: int


class Characteristic(Value):
    """One field of the challenger scorecard."""

    field: str
    label: str
    information_value: float
    bins: tuple[ScorecardBin, ...]


class Rate(Value):
    """A share, with its 95% interval."""

    value: float
    low: float
    high: float


class GroupRates(Value):
    trait: str
    group: str
    loans: int
    approved: Rate
    good_turned_away: Rate | None
    """Of the loans that did not default, the share that would not have been approved."""
    bad_approved: Rate | None


class ProductTerms(Value):
    """The least and the most among the training loans of one product."""

    terms: tuple[float, float] | None = None
    amounts: tuple[float, float] | None = None


class ModelCard(Value):
    version: str
    trained_at: str
    book: TrainingSource
    trained: LoanPeriod
    fields: tuple[str, ...]
    drivers: dict[str, float]
    """Each input's share of the model's contributions, largest first, by label."""
    validation: Validation
    cautions: tuple[str, ...]
    loss_given_default: dict[str, float]
    """The share of principal lost in a default: under "all", and under each term with enough."""
    usual_rates: dict[str, float] = {}
    """The median interest rate of each product, and under "" of the whole book."""
    products: dict[str, ProductTerms] = {}
    outcome: OutcomeDefinition = OutcomeDefinition()
    left_out: tuple[LeftOut, ...] = ()
    directions: dict[str, int] = {}
    """1 where risk never falls as the field grows, and -1 where it never rises."""
    scorecard: tuple[Characteristic, ...] = ()
    fairness: tuple[GroupRates, ...] = ()
    """Worked out when the card is shown, at the cut-off then in force."""

    def terms_of(self, product: str) -> ProductTerms:
        return self.products.get(product) or self.products.get("") or ProductTerms()


class Shift(Value):
    field: str
    label: str
    applications: int
    psi: float
    level: str
    change: str
    """The band that moved most, in words."""


class Drift(Value):
    summary: str
    applications: int = 0
    worst_psi: float | None = None
    drifted: bool = False
    shifts: tuple[Shift, ...] = ()
