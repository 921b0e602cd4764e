"""The model card and the drift report in words and rows, for a terminal or for blocks."""

from core.credit.model.card import Drift, ModelCard, Validation
from core.credit.model.wording import nouns
from core.loans.model.formats import format_money
from core.text.prose import aligned, listed

Rows = list[list[str]]
"""The first row is the head."""

LIMITS = (
    "Every loan in a book was approved by somebody, so the model has not seen the applicants "
    "who were turned away."
)


def headline(card: ModelCard) -> str:
    validation = card.validation
    own, best = validation.results[0], max(validation.baselines, key=lambda each: each.auc)
    return (
        f"Model {card.version} has an AUC of {own.auc:.3f} on "
        f"{'later' if validation.on_later_loans else 'held-out'} loans, and its probabilities are "
        f"off by {100 * (own.calibration_gap or 0):.1f} points on average. "
        f"The best baseline has {best.auc:.3f} ({best.name})."
    )


def facts(card: ModelCard) -> list[tuple[str, str]]:
    trained, validation = card.trained, card.validation
    return [
        ("Data", f"{trained}; {trained.defaults / trained.loans:.1%} defaulted"),
        ("Validation", f"A model fitted to {validation.trained}, tested on {validation.tested}"),
    ]


def inputs(card: ModelCard) -> str:
    return f"Trained on {card.trained_at[:10]}, from {nouns(card.fields)}."


def drivers(card: ModelCard) -> str:
    return listed([f"{label} {share:.0%}" for label, share in list(card.drivers.items())[:6]])


def result_rows(validation: Validation) -> Rows:
    return [
        ["On the test loans", "AUC", "Calibration gap"],
        *(
            [
                each.name,
                f"{each.auc:.3f}",
                "" if (gap := each.calibration_gap) is None else f"{gap:.3f}",
            ]
            for each in (*validation.results, *validation.baselines)
        ),
    ]


def calibration_rows(validation: Validation) -> Rows:
    return [
        ["Decile of risk", "Predicted", "Observed"],
        *(
            [str(number), f"{each.predicted:.1%}", f"{each.observed:.1%}"]
            for number, each in enumerate(validation.calibration, start=1)
        ),
    ]


def cut_off_rows(card: ModelCard) -> Rows:
    rows = [["Approve below", "Approved", "Default rate", "Return", "Net gain"]]
    for each in card.validation.cut_offs:
        row = ["Everybody" if each.below is None else f"{each.below:.0%}"]
        row += [f"{each.approval_rate:.1%}", f"{each.default_rate:.1%}"]
        row += ["" if each.realised_return is None else f"{each.realised_return:.1%}"]
        row += ["" if each.net_gain is None else format_money(each.net_gain, card.book.currency)]
        rows.append(row)
    return rows if card.validation.cut_offs[-1].net_gain is not None else [r[:3] for r in rows]


def cut_off_finding(card: ModelCard) -> str:
    *cut_offs, everybody = card.validation.cut_offs
    if everybody.net_gain is None or everybody.realised_return is None:
        return "The book has no payments, so the table cannot show whether a cut-off pays."
    meaning = "Return is payments less the amount lent, over the amount lent, not annualised."
    currency, gain = card.book.currency, everybody.net_gain
    everything = f"{format_money(gain, currency)}, a return of {everybody.realised_return:.1%}"
    best = max(cut_offs, key=lambda each: each.net_gain or 0, default=everybody)
    margin = (best.net_gain or 0) - gain
    if margin <= 0:
        finding = f"No cut-off pays: approving everybody gained most ({everything})."
    else:
        pays = "barely pays" if margin < 0.02 * abs(gain) else "pays"
        finding = (
            f"The best cut-off, {best.below:.0%}, {pays}: it gained "
            f"{format_money(margin, currency)} more than approving everybody ({everything})."
        )
    if losing := [each for each in cut_offs if (each.net_gain or 0) < gain]:
        finding += (
            f" A cut-off of {losing[-1].below:.0%} gave up "
            f"{format_money(gain - (losing[-1].net_gain or 0), currency)}: "
            "the loans that it turns away earned more than they lost."
        )
    return f"{finding} {meaning}"


def drift_rows(drift: Drift) -> Rows:
    return [
        ["Field", "Level", "Moved most", "PSI", "Applications"],
        *(
            [s.label, s.level, s.change, f"{s.psi:.3f}", f"{s.applications:,}"]
            for s in drift.shifts
        ),
    ]


def detail(card: ModelCard) -> str:
    sections = (
        "\n".join(f"{label}: {text}" for label, text in facts(card)),
        inputs(card),
        aligned(result_rows(card.validation)),
        f"Main drivers: {drivers(card)}.",
        aligned(cut_off_rows(card)),
        cut_off_finding(card),
        aligned(calibration_rows(card.validation)),
    )
    return "\n" + "\n\n".join(sections) + "\n"
