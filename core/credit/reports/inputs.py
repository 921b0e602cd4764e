"""The model's inputs, their information value, and the challenger's points."""

from core.credit.model.card import Characteristic, ModelCard
from core.credit.reports import card_text
from core.credit.reports.report import ModelReport, grid
from core.credit.reports.segments import CannotSliceError
from core.text.prose import listed

_STRENGTHS = ((0.5, "very strong"), (0.3, "strong"), (0.1, "medium"), (0.02, "weak"))
"""The customary words for an information value."""
_MOST_ROWS = 90
_POINTS = "Odds of 50 good loans to a bad one score 600 points in all, and 20 more double them."


def inputs_report(card: ModelCard) -> ModelReport:
    rows = [[label, f"{share:.1%}"] for label, share in card.drivers.items()]
    return ModelReport(
        summary=f"Of its {len(card.fields)} inputs, the main ones are {card_text.drivers(card)}.",
        rows=tuple({"input": label, "share": share} for label, share in card.drivers.items()),
        table=grid([["Input", "Share of the effect"], *rows[:_MOST_ROWS]]),
        notes=tuple(f"Left out. {line}." for line in card_text.left_out(card)),
    )


def information_report(card: ModelCard, field: str | None) -> ModelReport:
    scorecard = _scorecard(card)
    if field:
        return _bins_report(next(it for it in scorecard if it.field == field))
    rows = [[it.label, _strength(it), f"{it.information_value:.3f}"] for it in scorecard]
    leading = [f"{it.label} ({it.information_value:.3f})" for it in scorecard[:3]]
    return ModelReport(
        summary=f"The highest information values are those of {listed(leading)}.",
        rows=tuple(
            {"field": it.field, "information_value": it.information_value} for it in scorecard
        ),
        table=grid([["Field", "Strength", "Information value"], *rows], labels=2),
        notes=(f"Over {card.trained}, with numbers in up to ten bins.",),
    )


def scorecard_report(card: ModelCard, field: str | None) -> ModelReport:
    scorecard = _scorecard(card)
    if field:
        return information_report(card, field)
    own = card.validation.results[0]
    rival = next(it for it in card.validation.baselines if "challenger" in it.name)
    rows: list[list[str]] = []
    shown = 0
    for it in scorecard:
        if rows and len(rows) + len(it.bins) > _MOST_ROWS / 2:
            break
        rows += [[it.label, b.bin, f"{b.default_rate:.1%}", str(b.points)] for b in it.bins]
        shown += 1
    rest = f"The {shown} strongest of {len(scorecard)} fields. Ask for another by name."
    return ModelReport(
        summary=(
            f"The challenger, a binned logistic scorecard, has an AUC of {rival.auc:.3f} on the "
            f"test loans, against the model's {own.auc:.3f}."
        ),
        figures={"auc": rival.auc, "model_auc": own.auc},
        rows=tuple({"field": it.field, **b.model_dump()} for it in scorecard for b in it.bins),
        table=grid([["Field", "Bin", "Default rate", "Points"], *rows], labels=2),
        notes=(*[rest] * (shown < len(scorecard)), _POINTS),
    )


def _bins_report(field: Characteristic) -> ModelReport:
    rows = [
        [
            it.bin,
            f"{it.loans:,}",
            f"{it.default_rate:.1%}",
            f"{it.weight_of_evidence:.3f}",
            str(it.points),
        ]
        for it in field.bins
    ]
    head = [field.label, "Loans", "Default rate", "Weight of evidence", "Points"]
    value = field.information_value
    return ModelReport(
        summary=f"{field.label} has an information value of {value:.3f}: {_strength(field)}.",
        figures={"information_value": value},
        rows=tuple(it.model_dump() for it in field.bins),
        table=grid([head, *rows[:_MOST_ROWS]]),
        notes=(f"The points are the challenger scorecard's. {_POINTS}",),
    )


def _scorecard(card: ModelCard) -> tuple[Characteristic, ...]:
    if not card.scorecard:
        raise CannotSliceError(f"Model {card.version} has no scorecard. Run `munshi model train`.")
    return card.scorecard


def _strength(field: Characteristic) -> str:
    return next(
        (word for line, word in _STRENGTHS if field.information_value >= line), "next to none"
    )
