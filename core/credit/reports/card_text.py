"""The model card and the drift report in words and rows, for a terminal or for blocks."""

from collections.abc import Iterator, Sequence

from core.credit.model.card import Decile, Drift, GroupRates, ModelCard, Rate, Validation
from core.loans.model.formats import format_money
from core.text.prose import aligned, capitalised, listed

Rows = list[list[str]]
"""The first row is the head."""

LIMITS = (
    "Every loan in a book was approved by somebody, so the model has not seen the applicants "
    "who were turned away."
)
PSI_SCALE = (
    "A PSI under 0.10 is stable, and one from 0.25 has shifted, unless chance could explain it."
)
_USUAL_APPROVAL = (0.3, 0.95)
_ORIGINS = {
    "sample": "made-up loans of the built-in sample",
    "public": "American loans of Lending Club",
}


def headline(card: ModelCard) -> str:
    validation = card.validation
    own, best = validation.results[0], max(validation.baselines, key=lambda each: each.auc)
    ks = "" if own.ks is None else f", KS {own.ks:.3f}"
    return (
        f"Model {card.version} has an AUC of {own.auc:.3f} (Gini {2 * own.auc - 1:.3f}{ks}) on "
        f"{'later' if validation.on_later_loans else 'held-out'} loans, and its probabilities are "
        f"off by {100 * (own.calibration_gap or 0):.1f} points on average. "
        f"The best baseline has {best.auc:.3f} ({best.name})."
    )


def facts(card: ModelCard) -> list[tuple[str, str]]:
    trained, validation = card.trained, card.validation
    tested = f"A model fitted to {validation.trained}, tested on {validation.tested}"
    if validation.folds > 1:
        tested = f"Each of {validation.tested} tested once, in {validation.folds} folds"
    return [
        ("Data", f"{trained}; {trained.defaults / trained.loans:.1%} defaulted"),
        ("Validation", tested),
        ("Outcome", capitalised(card.outcome.event)),
    ]


def source(card: ModelCard) -> str:
    whose = _ORIGINS.get(card.book.origin, "loans of your book")
    currency = f", in {card.book.currency}" if card.book.currency else ""
    loans = str(card.trained).replace("loans", whose, 1)
    return f"Model {card.version}, trained on {loans}{currency}."


def inputs(card: ModelCard) -> str:
    return f"Trained on {card.trained_at[:10]}, from {listed(list(card.drivers), most=90)}."


def left_out(card: ModelCard) -> list[str]:
    """A line for each reason."""
    columns: dict[str, list[str]] = {}
    for each in card.left_out:
        columns.setdefault(each.why, []).append(each.column)
    return [f"{capitalised(why)}: {listed(names, most=40)}" for why, names in columns.items()]


def fairness_rows(rates: Sequence[GroupRates]) -> Rows:
    def words(rate: Rate | None) -> str:
        return f"{rate.value:.1%} ({rate.low:.1%} to {rate.high:.1%})" if rate else ""

    return [
        ["Group", "Loans", "Approved", "Good loans turned away", "Bad loans approved"],
        *(
            [f"{it.trait}: {it.group}", f"{it.loans:,}"]
            + [words(rate) for rate in (it.approved, it.good_turned_away, it.bad_approved)]
            for it in rates
        ),
    ]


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


def calibration_rows(deciles: Sequence[Decile]) -> Rows:
    return [
        ["Decile of risk", "Predicted", "Observed"],
        *(
            [str(number), f"{each.predicted:.1%}", f"{each.observed:.1%}"]
            for number, each in enumerate(deciles, start=1)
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


def unsuited_cut_off(card: ModelCard, approve_below: float, approved: float) -> Iterator[str]:
    """The default cut-offs suit lifetime defaults of unsecured loans, and not every book."""
    if not _USUAL_APPROVAL[0] <= approved <= _USUAL_APPROVAL[1]:
        yield (
            f"Approving below {approve_below:.0%} takes {approved:.1%} of the test loans, of a "
            f"book in which {card.trained.defaults / card.trained.loans:.1%} defaulted. Choose "
            "your own cut-offs, and set MUNSHI_APPROVE_BELOW and MUNSHI_DECLINE_FROM."
        )


def cut_off_finding(card: ModelCard) -> str:
    *cut_offs, everybody = card.validation.cut_offs
    if everybody.net_gain is None or everybody.realised_return is None:
        return "The book has no lifetime payments, so the table cannot show whether a cut-off pays."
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
        "\n".join(["Left out", *left_out(card)]) if card.left_out else "",
        aligned(result_rows(card.validation)),
        f"Main drivers: {drivers(card)}.",
        aligned(cut_off_rows(card)),
        cut_off_finding(card),
        aligned(calibration_rows(card.validation.calibration)),
        aligned(fairness_rows(card.fairness)) if card.fairness else "",
    )
    return "\n" + "\n\n".join(filter(None, sections)) + "\n"
