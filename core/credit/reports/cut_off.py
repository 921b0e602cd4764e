"""What a cut-off would have done to the test loans, and the swap set against another ranking."""

from dataclasses import dataclass

import numpy as np

from core.credit.model.default_model import DefaultModel
from core.credit.model.inputs import Flags, Floats, Input
from core.credit.model.wording import shown
from core.credit.reports.report import Figures, ModelReport, grid
from core.credit.reports.segments import CannotSliceError
from core.credit.training.statistics import ranked, rate
from core.credit.training.tested import ScoredLoans
from core.loans.model.formats import format_figure
from core.query.credit import CutOffAim

_FEWEST_APPROVED = 50
_SHARES = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
_USUAL_SHARES = (0.5, 0.9)
_RIVALS = ("grade", "sub_grade", "fico")


@dataclass(frozen=True)
class RiskOrder:
    """Loans from the safest, by the model or by one field. A cut-off is the riskiest approved."""

    risk: Floats
    known: Input | None
    currency: str | None

    @classmethod
    def of(cls, loans: ScoredLoans, known: Input | None, currency: str | None) -> "RiskOrder":
        if known is None:
            return cls(loans.probability, None, currency)
        direction = known.direction or known.field.direction
        if not direction:
            raise CannotSliceError(
                f"Risk does not run one way with {known.field.noun}, so it has no cut-off."
            )
        numbers = known.but(logarithmic=False).numbers(loans.fields[known.name])
        if np.isnan(numbers).all():
            raise CannotSliceError(f"None of those test loans has a {known.field.noun}.")
        return cls(direction * numbers, known.but(direction=direction), currency)

    def words(self, cut_off: float) -> str:
        if (known := self.known) is None:
            return f"risk up to {cut_off:.1%}"
        if known.levels:
            return f"{known.field.noun} {known.levels[int(cut_off)]} or better"
        level = shown(known.field, known.direction * cut_off, self.currency)
        return f"{known.field.noun} {level} or {'less' if known.direction > 0 else 'more'}"

    def nearest(self, share: float, *, short_of_all: bool = False) -> float:
        """The cut-off that approves about this share of the loans that it can rank."""
        levels, counts = np.unique(self.risk[~np.isnan(self.risk)], return_counts=True)
        gaps = np.abs(counts.cumsum() / counts.sum() - share)
        return float(levels[gaps[: max(len(gaps) - short_of_all, 1)].argmin()])


def cut_off_report(loans: ScoredLoans, ranking: RiskOrder, aim: CutOffAim | None) -> ModelReport:
    unranked = np.isnan(ranking.risk)
    notes = []
    if ranking.known and unranked.any():
        bad = loans.defaulted[unranked].mean()
        notes.append(
            f"{unranked.sum():,} loans with no {ranking.known.field.noun} are left out. "
            f"Of those, {bad:.1%} defaulted."
        )
        loans = loans.where(~unranked)
        ranking = RiskOrder(ranking.risk[~unranked], ranking.known, ranking.currency)
    chosen = _chosen(loans, ranking, aim) if aim else None
    levels = {ranking.nearest(share) for share in _SHARES}
    levels |= set() if chosen is None else {chosen}
    rows = {level: _figures(loans, ranking, level) for level in sorted(levels)}
    paid = not np.isnan(loans.gain).all()
    table = [["Approve", "Approved", "Default rate", *["Net gain"] * paid]]
    for level, row in rows.items():
        gain = [format_figure(row["net_gain"], "money", ranking.currency)] * paid
        label = f"{'▶ ' * (level == chosen)}{row['approve']}"
        table.append([label, f"{row['approval_rate']:.1%}", f"{row['default_rate']:.1%}", *gain])
    return ModelReport(
        summary=_finding(loans, ranking, aim, chosen),
        figures={} if chosen is None else rows[chosen],
        rows=tuple(rows.values()),
        table=grid(table),
        notes=tuple(notes),
    )


def _chosen(loans: ScoredLoans, ranking: RiskOrder, aim: CutOffAim) -> float | None:
    levels, places = np.unique(ranking.risk, return_inverse=True)
    approved = np.bincount(places).cumsum()
    if aim.approval_rate is not None:
        return ranking.nearest(aim.approval_rate)
    if aim.by == "level":
        level = aim.value * (ranking.known.direction if ranking.known else 1)
        return level if level >= levels[0] else None
    if aim.by == "gain":
        if np.isnan(loans.gain).all():
            raise CannotSliceError(
                "The book has no lifetime payments, so I cannot tell which cut-off pays best. "
                "Ask for one by its approval rate or its default rate."
            )
        return float(levels[np.bincount(places, np.nan_to_num(loans.gain)).cumsum().argmax()])
    rates = np.bincount(places, loans.defaulted).cumsum() / approved
    meeting = levels[(rates <= aim.value) & (approved >= _FEWEST_APPROVED)]
    return float(meeting[-1]) if len(meeting) else None


def _figures(loans: ScoredLoans, ranking: RiskOrder, level: float) -> Figures:
    effect = loans.cut_off(ranking.risk <= level, None).model_dump(exclude={"below"})
    cut_off = level * (ranking.known.direction if ranking.known else 1)
    return {"approve": ranking.words(level), "cut_off": cut_off, **effect}


def _finding(
    loans: ScoredLoans, ranking: RiskOrder, aim: CutOffAim | None, level: float | None
) -> str:
    everybody = f"{loans.defaulted.mean():.1%}"
    if aim is None:
        return (
            f"With no cut-off, {everybody} of the test loans defaulted. The table shows the "
            "trade-off; name a default rate or an approval rate, and I will find its cut-off."
        )
    if level is None and aim.by == "default_rate":
        return f"No cut-off that approves enough to tell keeps defaults within {aim.value:.1%}."
    if level is None:
        return "That cut-off approves none of the test loans."
    approved = ranking.risk <= level
    bad = rate(loans.defaulted[approved])
    assert bad is not None
    finding = (
        f"Approving {ranking.words(level)} takes {approved.mean():.1%} of the test loans, with a "
        f"default rate of {bad.value:.1%} (95% interval {bad.low:.1%} to {bad.high:.1%}), against "
        f"{everybody} for all of them."
    )
    if aim.by == "gain":
        gains = (np.nansum(loans.gain[approved]), np.nansum(loans.gain))
        best, plain = (format_figure(float(it), "money", ranking.currency) for it in gains)
        return f"{finding} It gained most: {best}, against {plain} with no cut-off."
    return finding


def rival_of(model: DefaultModel, name: str | None) -> Input:
    """The lender's own ranking."""
    for each in (name,) if name else _RIVALS:
        if each in model.fields and (name or model.inputs[each].direction):
            return model.inputs[each]
    raise CannotSliceError("The book has no grade in letters and no bureau score to compare with.")


def swap_set_report(
    loans: ScoredLoans, rival: RiskOrder, share: float, theirs: Flags | None, whose: str
) -> ModelReport:
    """The model approves as many as the rival does: those in `theirs`, or about that share."""
    if theirs is None:
        level = rival.nearest(share, short_of_all=True)
        theirs, whose = rival.risk <= level, rival.words(level)
    ours = np.zeros(len(theirs), dtype=bool)
    ours[ranked(loans.probability)[: theirs.sum()]] = True
    cells = {
        "Both approve": ours & theirs,
        "Swapped in: only the model approves": ours & ~theirs,
        "Swapped out: only the model turns away": ~ours & theirs,
        "Both turn away": ~ours & ~theirs,
    }
    rates = {name: rate(loans.defaulted[rows]) for name, rows in cells.items()}
    _, swapped_in, swapped_out, _ = rates.values()
    if swapped_in is None or swapped_out is None:
        return ModelReport(summary=f"Approving {whose}, the model would pick the very same loans.")
    before, after = loans.defaulted[theirs].mean(), loans.defaulted[ours].mean()
    count = int((ours & ~theirs).sum())
    unclear = swapped_in.high > swapped_out.low and swapped_out.high > swapped_in.low
    table = [["Test loans", "Loans", "Default rate", "95% interval"]]
    for name, it in rates.items():
        figures = [f"{it.value:.1%}", f"{it.low:.1%} to {it.high:.1%}"] if it else ["", ""]
        table.append([name, f"{cells[name].sum():,}", *figures])
    return ModelReport(
        summary=(
            f"Approving {whose} takes {theirs.mean():.1%} of the test loans. For as many, "
            f"the model swaps in {count:,} that defaulted at {swapped_in.value:.1%}, and swaps "
            f"out {count:,} at {swapped_out.value:.1%}. The default rate goes from "
            f"{before:.1%} to {after:.1%}."
        ),
        figures={
            "approval_rate": theirs.mean(),
            "swapped": count,
            "default_rate_before": before,
            "default_rate_after": after,
        },
        rows=tuple(
            {"set": name, "loans": int(cells[name].sum()), "default_rate": it.value if it else None}
            for name, it in rates.items()
        ),
        table=grid(table),
        notes=("The two swapped sets' intervals overlap, so the gap may be chance.",) * unclear,
    )


def usual_share(loans: ScoredLoans, approve_below: float) -> float:
    """What the present cut-off approves, kept where a swap set has something to show."""
    return float(np.clip((loans.probability < approve_below).mean(), *_USUAL_SHARES))
