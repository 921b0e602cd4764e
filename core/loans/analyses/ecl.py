"""Expected credit loss: PD x LGD x exposure, by stage, with PDs from the book's own roll rates."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from core.answer import Step
from core.loans.analyses.cohorts import nothing_found
from core.loans.analyses.rolls import Matrix, matrices
from core.loans.engine.fetching import Key, Slice
from core.loans.engine.figures import Figure
from core.loans.engine.inquiry import Inquiry
from core.loans.engine.refusals import Unanswerable
from core.loans.model.calendars import day_words, months_between
from core.query import expressions as x
from core.query.analyses import BUCKETS, Assumptions

PERFORMING: tuple[str, ...] = BUCKETS[:4]
"""Beyond these a loan is in default, and is not followed further."""
_MONTHS_OF_HISTORY = 12
_USUAL_LIFE = 36
_OFFERED_LGDS = (0.45, 0.65, 0.9)
_POOLED = Figure({}, "count", "tally", kind="flow")


@dataclass
class Basis:
    """The assumptions as they were used, before any stress."""

    pd: dict[int, dict[str, float]]
    """For stages 1 and 2, by bucket."""
    lgd: float
    lifetime_months: int
    sources: list[str] = field(default_factory=list)
    """Where each came from, in words."""


@dataclass
class Loss:
    exposure: float = 0
    defaulting: float = 0
    """Exposure times PD."""
    ecl: float = 0
    unstressed: float = 0
    held: float = 0
    minimum: float = 0

    def __add__(self, other: "Loss") -> "Loss":
        return Loss(
            *(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True))
        )


def basis_of(inquiry: Inquiry, given: Assumptions) -> Basis:
    """From the whole book up to the date asked about, so that the slices add up to it."""
    model, as_of = inquiry.model, inquiry.slice.as_of
    whole = Slice(as_of=as_of, live_only=True)
    sources: list[str] = []
    life = given.lifetime_months or _remaining_life(inquiry, whole, sources)
    lgd = _lgd(inquiry, given, whole, sources) if given.lgd is None else given.lgd
    rates = {1: given.pd_stage1, 2: given.pd_stage2}
    pd = {
        stage: dict.fromkeys(PERFORMING, rate) for stage, rate in rates.items() if rate is not None
    }
    if len(pd) < len(rates):
        dates = [day for day in model.snapshots if day <= (as_of or day)][-_MONTHS_OF_HISTORY - 1 :]
        if len(dates) < 2:
            raise Unanswerable(
                "PDs come from roll rates, which need two month ends or more. Load them, or give "
                "the PDs, as in “ECL with stage 1 PD 2% and stage 2 PD 30%”.",
                "needs_input",
            )
        matrix = matrices(inquiry, whole.but(since=dates[0]), _POOLED).get((), {})
        step = max(1, months_between(dates[0], dates[-1]) / (len(dates) - 1))
        for stage, months in ((1, 12), (2, life)):
            pd.setdefault(stage, default_chances(matrix, max(1, round(months / step))))
        sources.append(
            f"PDs are the chance of passing 90 days or being written off, within 12 months in "
            f"stage 1 and {life} in stage 2, if the whole book's roll rates by count from "
            f"{day_words(dates[0])} to {day_words(dates[-1])} go on."
        )
    return Basis(pd, lgd, life, sources)


def default_chances(matrix: Matrix, steps: int) -> dict[str, float]:
    """A Markov chain in which default and closure absorb. An unseen bucket is taken to roll on."""
    chances = dict.fromkeys(PERFORMING, 0.0)
    for _ in range(steps):
        ahead = defaultdict(lambda: 1.0, chances | {"closed": 0.0})
        for bucket, worse in zip(PERFORMING, BUCKETS[1:], strict=False):
            moves = {state: moved.loans for state, moved in matrix.get(bucket, {}).items()} or {
                worse: 1
            }
            chances[bucket] = sum(n * ahead[state] for state, n in moves.items()) / sum(
                moves.values()
            )
    return chances


def losses(inquiry: Inquiry, basis: Basis, given: Assumptions) -> dict[Key, dict[int, Loss]]:
    """For each group of the query, by stage."""
    held = inquiry.catalogue.measures
    names = ["outstanding", "provision_held", minimum_measure(inquiry, given)]
    asked = inquiry.slice
    axes = (*asked.axes, inquiry.axis("stage"), inquiry.axis("dpd_bucket"))
    sliced = asked.but(axes=axes, standing=True, live_only=True)
    wanted = [x.Named(name=name) for name in names if name in held]
    fetched = inquiry.parts(sliced, [(measure, "value") for measure in wanted])
    columns = {it.name: cells for it, cells in zip(wanted, fetched, strict=True)}
    if not fetched[0]:
        raise nothing_found(inquiry, live=True)
    found: dict[Key, dict[int, Loss]] = defaultdict(lambda: defaultdict(Loss))
    for code in fetched[0]:
        exposure, provided, minimum = (columns.get(name, {}).get(code) or 0 for name in names)
        stage = _stage(code[-2], code[-1])
        bucket = code[-1] if code[-1] in PERFORMING else PERFORMING[-1 if code[-1] else 0]
        pd = basis.pd[stage][bucket] if stage < 3 else 1
        stressed = min(1, pd * (1 + given.pd_stress)) if stage < 3 else 1
        loss = exposure * stressed * min(1, basis.lgd * (1 + given.lgd_stress))
        plain = exposure * pd * basis.lgd
        found[code[:-2]][stage] += Loss(
            exposure, exposure * stressed, loss, plain, provided, minimum
        )
    return found


def minimum_measure(inquiry: Inquiry, given: Assumptions) -> str:
    return f"minimum_provision_{given.lender}" if given.lender else "minimum_provision"


def _stage(own: object, bucket: str | None) -> int:
    """From "2", "Stage 2" or "Stage II". A loan with no stage takes that of its bucket."""
    if found := re.search(r"[123]|\bI{1,3}$", str(own or "")):
        return int(found[0]) if found[0].isdigit() else len(found[0])
    return 1 if bucket in (None, *BUCKETS[:2]) else 2 if bucket in PERFORMING else 3


def _remaining_life(inquiry: Inquiry, whole: Slice, sources: list[str]) -> int:
    if inquiry.model.has("term", "mob", "outstanding"):
        left = x.Arithmetic(left="term", op="-", right="mob")
        measure = x.Aggregate(function="mean", of=left, weight="outstanding")
        if months := inquiry.values(measure, whole).get(()):
            sources.append(
                "A lifetime is the remaining term weighted by outstanding, or 12 months if more."
            )
            return max(12, round(months))
    sources.append(
        f"The book shows no remaining terms, so a lifetime is taken as {_USUAL_LIFE} months."
    )
    return _USUAL_LIFE


def _lgd(inquiry: Inquiry, given: Assumptions, whole: Slice, sources: list[str]) -> float:
    if "lgd" in inquiry.catalogue.measures:
        measure = x.Named(name="lgd")
        value, size = inquiry.parts(whole, [(measure, "value"), (measure, "size")])
        if value.get(()) is not None:
            few = ", which are too few to lean on" * (size[()] < inquiry.book.settings.min_cohort)
            sources.append(
                f"LGD is what was not recovered on the book's {size[()]:,} written-off loans{few}. "
                "It leaves out NPAs that cured, and is not discounted."
            )
            return float(min(1, max(0, value[()])))
    steps = (
        Step(label=f"LGD {lgd:.0%}", query=inquiry.asked.but(assumptions=given.but(lgd=lgd)))
        for lgd in _OFFERED_LGDS
    )
    reason = "The book shows no recoveries on written-off loans. Which LGD shall I use?"
    raise Unanswerable(reason, "needs_input", *steps)
