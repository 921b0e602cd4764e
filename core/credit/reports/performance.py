"""How the model did on the test loans: in all, by segment and by protected group."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.credit.model.card import GroupRates
from core.credit.model.fields import BLANK_NUMBER
from core.credit.reports import card_text
from core.credit.reports.cut_off import RiskOrder
from core.credit.reports.report import Figures, ModelReport, grid
from core.credit.reports.segments import Groups
from core.credit.training import statistics
from core.credit.training.tested import ScoredLoans
from core.text.prose import listed

_FEWEST_OF_EACH = 10
_FEWEST_IN_A_GROUP = 30
_AGES = {"under 30": (0, 30), "30 to 44": (30, 45), "45 to 59": (45, 60), "60 or over": (60, 200)}
_FOUR_FIFTHS = 0.8


class Performance:
    def __init__(self, loans: ScoredLoans) -> None:
        bad, risk = loans.defaulted, loans.probability
        self.loans, defaults = len(bad), int(bad.sum())
        self.observed, self.predicted = float(bad.mean()), float(risk.mean())
        self.measurable = min(defaults, self.loans - defaults) >= _FEWEST_OF_EACH
        self.auc, self.ks = statistics.auc(bad, risk), statistics.ks(bad, risk)
        self.margin = statistics.auc_margin(
            self.auc, max(defaults, 1), max(self.loans - defaults, 1)
        )

    def figures(self) -> Figures:
        ranking = {"auc": self.auc, "gini": 2 * self.auc - 1, "ks": self.ks}
        rates = {"loans": self.loans, "default_rate": self.observed, "predicted": self.predicted}
        return {**rates, **(ranking if self.measurable else dict.fromkeys(ranking))}

    def cells(self) -> list[str]:
        ranking = [
            f"{self.auc:.3f} ± {self.margin:.3f}",
            f"{2 * self.auc - 1:.3f}",
            f"{self.ks:.3f}",
        ]
        rates = [f"{self.loans:,}", f"{self.observed:.1%}", f"{self.predicted:.1%}"]
        return rates + (ranking if self.measurable else [""] * 3)

    def __str__(self) -> str:
        rates = f"{self.observed:.1%} defaulted against a predicted {self.predicted:.1%}"
        if not self.measurable:
            return f"{rates}, which is too few to tell how well the model ranks them"
        return (
            f"Gini is {2 * self.auc - 1:.3f}, KS {self.ks:.3f} and AUC {self.auc:.3f} "
            f"(± {self.margin:.3f}); {rates}"
        )


def performance_report(loans: ScoredLoans, groups: Groups, whole: ScoredLoans) -> ModelReport:
    """`loans` are those asked about, and `whole` all the test loans."""
    asked = Performance(loans)
    parts = {name: Performance(loans.where(rows)) for name, rows in groups.items() if rows.any()}
    rows = parts | {
        "These test loans" if asked.loans < len(whole.month) else "All test loans": asked
    }
    rows.setdefault("All test loans", Performance(whole))
    summary = f"On {asked.loans:,} test loans, {asked}."
    ranked = sorted((name for name in parts if parts[name].measurable), key=lambda n: parts[n].auc)
    if len(ranked) > 1:
        low, high = parts[ranked[0]], parts[ranked[-1]]
        clear = high.auc - low.auc > low.margin + high.margin
        summary += (
            f" It ranks best in {ranked[-1]} (AUC {high.auc:.3f}) and worst in {ranked[0]} "
            f"({low.auc:.3f}), a gap that chance could{' not' * clear} explain."
        )
    head = ["", "Loans", "Default rate", "Predicted", "AUC", "Gini", "KS"]
    within = "Within a segment the loans are more alike, so its AUC tends to be under the whole's."
    return ModelReport(
        summary=summary,
        figures=asked.figures(),
        rows=tuple({"segment": name, **it.figures()} for name, it in rows.items()),
        table=grid([head, *([name, *it.cells()] for name, it in rows.items())]),
        notes=(within,) * (len(rows) > 1),
    )


def ranking_report(loans: ScoredLoans, ranking: RiskOrder) -> ModelReport:
    """How well one field ranks alone, beside the model on the same loans."""
    assert ranking.known is not None
    field, rows = ranking.known.field, ~np.isnan(ranking.risk)
    ours, theirs = (
        Performance(loans.where(rows)),
        Performance(replace(loans, probability=ranking.risk).where(rows)),
    )
    table = [
        ["Ranked by", "AUC", "Gini", "KS"],
        [field.label, *theirs.cells()[3:]],
        ["The model", *ours.cells()[3:]],
    ]
    figures = {name: theirs.figures()[name] for name in ("loans", "auc", "gini", "ks")}
    return ModelReport(
        summary=(
            f"On {ours.loans:,} test loans, {field.noun} alone has a Gini of "
            f"{2 * theirs.auc - 1:.3f} and a KS of {theirs.ks:.3f}. The model has "
            f"{2 * ours.auc - 1:.3f} and {ours.ks:.3f}."
        ),
        figures=figures,
        rows=({"ranked_by": field.name, **figures}, {"ranked_by": "model", **ours.figures()}),
        table=grid(table),
    )


def calibration_report(loans: ScoredLoans) -> ModelReport:
    deciles = statistics.deciles(loans.defaulted, loans.probability)
    gap = statistics.calibration_gap(loans.defaulted, loans.probability)
    whole = Performance(loans)
    return ModelReport(
        summary=(
            f"Over the deciles of {whole.loans:,} test loans, the prediction is off by "
            f"{100 * gap:.1f} points on average. In all, {whole.observed:.1%} defaulted against a "
            f"predicted {whole.predicted:.1%}."
        ),
        figures=whole.figures() | {"calibration_gap": gap},
        rows=tuple(each.model_dump() for each in deciles),
        table=grid(card_text.calibration_rows(deciles)),
    )


def group_rates(loans: ScoredLoans, approve_below: float) -> Iterator[GroupRates]:
    approved, bad = loans.probability < approve_below, loans.defaulted
    traits = {
        trait: {value: column == value for value in sorted(set(column.tolist()) - {""})}
        for trait, column in loans.traits.items()
    }
    if (age := loans.fields.get("age")) is not None:
        known = age > BLANK_NUMBER
        traits["Age"] = {name: known & (age >= a) & (age < b) for name, (a, b) in _AGES.items()}
    for trait, groups in traits.items():
        for group, rows in groups.items():
            if rows.sum() >= _FEWEST_IN_A_GROUP and (taken := statistics.rate(approved[rows])):
                yield GroupRates(
                    trait=trait,
                    group=group,
                    loans=int(rows.sum()),
                    approved=taken,
                    good_turned_away=statistics.rate(~approved[rows & ~bad]),
                    bad_approved=statistics.rate(approved[rows & bad]),
                )


def fairness_report(rates: tuple[GroupRates, ...], approve_below: float) -> ModelReport:
    if not rates:
        return ModelReport(
            summary="The book has no column of a protected group, so I cannot compare any."
        )
    ratios = {}
    for trait in dict.fromkeys(it.trait for it in rates):
        ordered = sorted(
            (it for it in rates if it.trait == trait), key=lambda it: it.approved.value
        )
        ratios[ordered[0].approved.value / (ordered[-1].approved.value or np.nan)] = ordered
    ratio = float(np.nanmin([1, *ratios]))
    ordered = ratios.get(ratio) or list(rates)
    low, high = ordered[0], ordered[-1]
    clear = low.approved.high < high.approved.low
    return ModelReport(
        summary=(
            f"I can compare only by {listed(list(dict.fromkeys(it.trait for it in rates)))}. "
            f"Approving below {approve_below:.0%}, the widest gap is by {low.trait}: "
            f"{low.approved.value:.1%} for {low.group} against {high.approved.value:.1%} for "
            f"{high.group}. That is a ratio of {ratio:.2f}, "
            f"{'under' if ratio < _FOUR_FIFTHS else 'not under'} the customary four fifths, and "
            f"their intervals {'do not ' * clear}overlap."
        ),
        figures={"lowest_ratio": ratio},
        rows=tuple(
            {"trait": it.trait, "group": it.group, "loans": it.loans, "approved": it.approved.value}
            for it in rates
        ),
        table=grid(card_text.fairness_rows(rates)),
        notes=("These are the model's approvals, before the policy's rules, with 95% intervals.",),
    )
