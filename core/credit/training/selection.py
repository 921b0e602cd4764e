"""Which of a book's columns may be inputs, and why each of the others may not."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.credit.model import barred
from core.credit.model.card import CHANGES, PREDICTS_TOO_WELL, LeftOut
from core.credit.model.fields import fold
from core.credit.model.inputs import Flags, Table
from core.credit.training.statistics import auc, quantile_bins
from core.loans.model.roles import roles
from core.loans.model.semantic import Column, SemanticModel

MOST_INPUTS = 80
_FREE_TEXT_FROM = 200
_MOST_TIERS = 3
_FEWEST_THAT_DIFFER = 30
_TOO_WELL = 0.92
_TOO_WELL_FOR_A_ROLE = 0.98
"""The AUC of one column alone. A bureau score is known at application, however well it does."""
_NEARLY_ALL_BAD, _SHARE_OF_DEFAULTS = 0.98, 0.25
_WORKED_OUT = {"monthly_inc": "annual_inc", "ntc": "fico"}
AFTERWARDS = "not known at application"


@dataclass(frozen=True)
class Overrides:
    """The mapping file's `model` section, by column name."""

    use: frozenset[str] = frozenset()
    earlier: frozenset[str] = frozenset()
    """Columns whose role says that they come later, and whose values show that they do not."""
    leave_out: frozenset[str] = frozenset()
    directions: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, model: SemanticModel, section: Mapping[str, Any]) -> "Overrides":
        names = {
            fold(said): column.name
            for column in model.columns
            for said in (column.role and roles()[column.role].alias, column.name, column.heading)
            if said
        }

        def named(said: str) -> str:
            name = names.get(fold(said), said)
            return _WORKED_OUT.get(name, name)

        signs = {"up": 1, "down": -1, "free": 0}
        return cls(
            use=frozenset(map(named, section.get("use", ()))),
            leave_out=frozenset(map(named, section.get("leave_out", ()))),
            directions={named(k): signs[v] for k, v in section.get("directions", {}).items()},
        )


def trait_of(column: Column) -> str | None:
    values = column.values if column.type != "number" and column.role != "state" else ()
    return barred.protected_trait(column.heading or column.name, values)


def by_meaning(
    model: SemanticModel, overrides: Overrides, changing: Collection[str], *, age: bool
) -> tuple[list[Column], list[LeftOut]]:
    """The columns that were known at application and may be used, and the others."""
    kept, left_out = [], []
    for column in model.columns:
        if column.internal or column.type in ("id", "date") or column.role in _WORKED_OUT:
            continue
        heading = column.heading or column.label
        if trait := trait_of(column):
            why: str | None = f"protected ({trait})"
        elif not age and (column.role == "age" or barred.is_age(heading)):
            why = "age, which MUNSHI_AGE_IS_AN_INPUT turns off"
        elif column.name in overrides.leave_out:
            why = "by the mapping file"
        elif column.name in overrides.use | overrides.earlier and column.role != "status":
            why = None
        else:
            why = _unfit(column, model, changing)
        if why is None:
            kept.append(column)
        elif column.heading and column.distinct > 1 and column.role != "status":
            left_out.append(LeftOut(column=heading, why=why))
    return kept, left_out


def _unfit(column: Column, model: SemanticModel, changing: Collection[str]) -> str | None:
    role = column.role
    if column.name in changing or (column.kind != "fact" and not role):
        return CHANGES
    if column.kind != "fact" or (role and roles()[role].reads == "helper"):
        return AFTERWARDS
    if role in ("funded_amnt", "year") or (not role and barred.tells_of_afterwards(*column.words)):
        return AFTERWARDS
    if role == "installment" and model.has("loan_amnt", "term"):
        return "follows from the amount and term"
    if role == "state" or (not role and _names_places(column)):
        return "a place, which can stand in for a protected trait"
    if column.type != "number" and column.distinct > _FREE_TEXT_FROM:
        return f"has over {_FREE_TEXT_FROM} different values"
    span = (column.high or 0) - (column.low or 0) + 1
    if column.type == "number" and column.distinct == model.rows and model.rows <= span:
        return "numbers the rows" if span < 1.5 * model.rows else None
    return None


def _names_places(column: Column) -> bool:
    """A city's tier does not, nor do the years under "address"."""
    heading = column.heading or column.name
    years = column.type == "number" and fold(heading) == "address"
    return barred.is_place(heading) and column.distinct > _MOST_TIERS and not years


def by_evidence(
    columns: Iterable[Column], table: Table, defaulted: Flags, overrides: Overrides
) -> dict[str, str]:
    """Why some of the columns must go, now that the outcomes are at hand. By column name."""
    why: dict[str, str] = {}
    strength: dict[str, float] = {}
    ranks: dict[bytes, Column] = {}
    for column in sorted(columns, key=lambda it: it.role is None):
        bins = quantile_bins(table[column.name], 20)
        loans, defaults = np.bincount(bins), np.bincount(bins, defaulted)
        if len(bins) - loans.max() < _FEWEST_THAT_DIFFER:
            # A role stays, so that a term that the book never had is seen to be outside it.
            why |= {} if column.role else {column.name: "nearly always the same"}
            continue
        alone = _out_of_sample_auc(bins, defaulted)
        certain = (loans >= _FEWEST_THAT_DIFFER / 3) & (defaults >= _NEARLY_ALL_BAD * loans)
        twin = ranks.setdefault(bins.tobytes(), column)
        if column.name in overrides.use:
            alone = 1
        elif alone >= (_TOO_WELL_FOR_A_ROLE if column.role else _TOO_WELL):
            why[column.name] = f"{PREDICTS_TOO_WELL} (AUC {alone:.2f} alone)"
        elif not column.role and defaults[certain].sum() >= _SHARE_OF_DEFAULTS * defaults.sum():
            why[column.name] = f"{PREDICTS_TOO_WELL} (some of its values occur only in defaults)"
        elif twin is not column and not column.role:
            why[column.name] = f"repeats {twin.label}"
        if column.name not in why:
            strength[column.name] = alone + bool(column.role)
    weakest = sorted(strength, key=strength.__getitem__, reverse=True)[MOST_INPUTS:]
    return why | dict.fromkeys(weakest, f"not among the {MOST_INPUTS} strongest")


def _out_of_sample_auc(bins: NDArray[np.intp], defaulted: Flags) -> float:
    """Each half of the loans is ranked by its bin's default rate in the other half."""
    first = np.random.default_rng(0).random(len(bins)) < 0.5
    risk = np.empty(len(bins))
    for half in (first, ~first):
        loans = np.bincount(bins[half], minlength=bins.max() + 1)
        defaults = np.bincount(bins[half], defaulted[half], minlength=len(loans))
        risk[~half] = ((defaults + defaulted.mean()) / (loans + 1))[bins[~half]]
    return auc(defaulted, risk)
