"""The model card and the drift report, as data."""

from core.datasets.loadable import Origin
from core.value import Value


class TrainingSource(Value):
    """The book that a model was trained on."""

    name: str
    origin: Origin
    currency: str | None
    source: str
    fields: tuple[str, ...]
    """Its columns that are on the allow-list."""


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
