"""Expected credit loss in words, with each assumption, and the minimum beside what is held."""

from typing import Any

from core.answer import Step
from core.loans.analyses.cohorts import tabulate
from core.loans.analyses.ecl import Basis, Loss, basis_of, losses, minimum_measure
from core.loans.analyses.ranking import arrange
from core.loans.answers.finding import Finding, cautions, reporting_date, timing
from core.loans.answers.sheets import Records, key_cells, key_headings, plain_sheet
from core.loans.engine.inquiry import Inquiry
from core.loans.engine.refusals import Unanswerable
from core.loans.engine.results import CohortData, CohortRow, MeasureInfo
from core.loans.model.formats import format_change, format_figure
from core.query import expressions as x
from core.query.analyses import Assumptions

_ECL = MeasureInfo(
    name="ecl",
    label="expected credit loss",
    unit="money",
    definition="ECL is PD × LGD × outstanding: a 12-month PD in stage 1, a lifetime PD in stage 2, "
    "and 1 in stage 3. It is not discounted, and has no forecast of the economy.",
)
_SETTABLE: dict[str, dict[str, Any]] = {
    **{f"Defaults up {rise:.0%}": {"pd_stress": rise} for rise in (0.25, 0.5, 1)},
    **{f"LGD {lgd:.0%}": {"lgd": lgd} for lgd in (0.25, 0.45, 0.65, 0.9)},
    **{f"Lifetime of {months} months": {"lifetime_months": months} for months in (24, 60)},
    "A bank's minimum": {"lender": "bank"},
    "An NBFC's minimum": {"lender": "nbfc"},
}


def expected_loss(inquiry: Inquiry) -> Finding:
    query, model, axes = inquiry.query, inquiry.model, inquiry.slice.axes
    given = query.assumptions or Assumptions()
    if query.having:
        raise Unanswerable(
            "I cannot put a condition on the expected credit loss. Rank by it instead."
        )
    if not model.has("outstanding", "dpd"):
        return _realised_loss(inquiry, given)
    basis = basis_of(inquiry, given)
    inquiry.fetcher.spans.clear()
    found = losses(inquiry, basis, given)
    spans = dict(inquiry.fetcher.spans)
    groups = [
        (
            {axis.name: axis.value(it) for axis, it in zip(axes, code, strict=True)},
            sum(found[code].values(), Loss()),
        )
        for code in sorted(
            found, key=lambda key: [a.place(c) for a, c in zip(axes, key, strict=True)]
        )
    ]
    dated = any(axis.floats or axis.sides for axis in axes)
    whole = groups[-1][1] if dated else sum((loss for _, loss in groups), Loss())
    subject = " · ".join(axis.phrase(groups[-1][0][axis.name]) for axis in axes) if dated else ""
    if query.order or query.limit or [axis.scale for axis in axes] == ["nominal"]:
        groups.sort(key=lambda it: it[1].ecl, reverse=query.order != "lowest")
    groups = groups[: query.limit or None]
    lines = [(key_cells(axes, key), loss) for key, loss in groups]
    if not axes:
        lines = [((f"Stage {stage}",), loss) for stage, loss in sorted(found[()].items())]
        lines.append((("All",), whole))
    provided = model.has("provision")
    minimum = inquiry.catalogue.measures.get(minimum_measure(inquiry, given))
    records: Records = [
        [
            *labels,
            it.exposure,
            it.defaulting / it.exposure if it.exposure else None,
            it.ecl,
            *[it.held] * provided,
            *[it.minimum] * bool(minimum),
        ]
        for labels, it in lines
    ]
    head = (
        *(key_headings(axes) or ["Stage"]),
        "Outstanding",
        "PD",
        "ECL",
        *["Held"] * provided,
        *["Minimum"] * bool(minimum),
    )
    units = (
        *["text"] * len(lines[0][0]),
        "money",
        "fraction",
        *["money"] * (1 + provided + bool(minimum)),
    )
    data = CohortData(
        measures=(_ECL,),
        as_of=reporting_date(inquiry, spans),
        rows=tuple(CohortRow(key=key, values={"ecl": loss.ecl}) for key, loss in groups),
        assumptions=given.model_dump(exclude={"pd_stage1", "pd_stage2"})
        | {"lgd": basis.lgd, "lifetime_months": basis.lifetime_months}
        | {f"pd_stage{stage}": rates for stage, rates in basis.pd.items()},
    )
    notes = [
        _ECL.definition,
        _assumed(basis),
        *basis.sources,
        minimum.definition if minimum else "",
    ]
    steps = [
        Step(label=label, query=inquiry.asked.but(assumptions=given.but(**change)), menu="Assume")
        for label, change in _SETTABLE.items()
        if given.but(**change) != given
    ]
    summary = _summary(whole, subject, model.currency, provided=provided, minimum=bool(minimum))
    sheet = plain_sheet(head, units, records, model.currency)
    return Finding(summary, data, sheet, [*notes, *timing(inquiry, spans)], steps)


def _summary(
    loss: Loss, subject: str, currency: str | None, *, provided: bool, minimum: bool
) -> str:
    def money(amount: float) -> str:
        return format_figure(amount, "money", currency)

    said = f"The expected credit loss{f' for {subject}' * bool(subject)} is {money(loss.ecl)}"
    said += f", {loss.ecl / loss.exposure:.2%} of {money(loss.exposure)}." if loss.exposure else "."
    if abs(extra := loss.ecl - loss.unstressed) >= 1:
        change = format_change(extra, "money", currency)
        said += f" That is {change} on {money(loss.unstressed)} without the stress."
    if provided:
        said += f" Provisions held are {money(loss.held)}."
    return said + f" The regulatory minimum is {money(loss.minimum)}." * minimum


def _assumed(basis: Basis) -> str:
    buckets = {1: ("0", "1-30"), 2: ("31-60", "61-90")}
    rates = "; ".join(
        f"stage {stage} PD " + " and ".join(f"{basis.pd[stage][it]:.2%} at {it} DPD" for it in held)
        for stage, held in buckets.items()
    )
    return f"Assumed, before any stress: {rates}; LGD {basis.lgd:.2%}. Name any of them to set it."


def _realised_loss(inquiry: Inquiry, given: Assumptions) -> Finding:
    """Finished loans have nothing left to expect. A stress scales what they lost."""
    measure, currency = x.Named(name="net_loss"), inquiry.model.currency
    stress = Assumptions(pd_stress=given.pd_stress, lgd_stress=given.lgd_stress)
    if "net_loss" not in inquiry.catalogue.measures or stress != given or given == Assumptions():
        offer = inquiry.asked.but(analysis="table", assumptions=None, measures=(measure,))
        raise Unanswerable(
            "Expected credit loss needs running loans, with their outstanding and days past due. "
            "The loaded book lacks these.",
            "unsupported",
            *[Step(label="What was lost", query=offer)]
            * ("net_loss" in inquiry.catalogue.measures),
        )
    table = tabulate(inquiry, inquiry.slice, [measure])
    arrange(table, inquiry.query.order)
    cohorts, factor = (
        table.cohorts[: inquiry.query.limit or None],
        (1 + given.pd_stress) * (1 + given.lgd_stress),
    )
    lost = sum(it.figure for it in cohorts)
    summary = (
        f"Under that stress the net credit loss would have been "
        f"{format_figure(lost * factor, 'money', currency)}, "
        f"against the {format_figure(lost, 'money', currency)} that was lost."
    )
    method = "These loans have finished, so the stress scales what they lost, at the same mix."
    info = MeasureInfo(
        name="stressed_loss", label="stressed net credit loss", unit="money", definition=method
    )
    rows = tuple(CohortRow(key=it.key, values={info.name: it.figure * factor}) for it in cohorts)
    records: Records = [
        [*key_cells(table.axes, it.key), it.figure, it.figure * factor] for it in cohorts
    ]
    units = (*["text"] * len(table.axes), "money", "money")
    sheet = plain_sheet(
        (*key_headings(table.axes), "Net loss", "Stressed"), units, records, currency
    )
    data = CohortData(measures=(info,), as_of=inquiry.model.latest, rows=rows)
    return Finding(summary, data, sheet, [method, *cautions(inquiry, table)])
