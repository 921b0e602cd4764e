"""Measures for each group of a slice, with what it takes to judge them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from core.loans.engine.axes import Axis
from core.loans.engine.evaluation import as_json, leaves
from core.loans.engine.fetching import Cells, Key, Scope, Slice
from core.loans.engine.figures import Figure, Leaf, Part
from core.loans.engine.inquiry import Inquiry
from core.loans.engine.refusals import Unanswerable
from core.loans.engine.results import CohortRow, MeasureInfo, RowKey
from core.loans.engine.statistics import wilson
from core.loans.engine.windows import SnapshotPair
from core.query import expressions as x
from core.query.released import metric_name
from core.text.prose import capitalised

IMMATURE_SHARE = 0.2
"""A cohort with more than this share of its loans still running is immature."""
_ON_EVERY_ROW = (
    *("loan_count", "finished_count", "default_count", "default_rate", "total_amount"),
    *("avg_interest_rate", "avg_loan_amount", "avg_dti", "avg_income"),
)
_WHEN_ASKED = ("share", "weighted_default_rate", "loss_rate", "net_return")
_NAMED = {name: x.Named(name=name) for name in _ON_EVERY_ROW}


@dataclass(slots=True)
class Cohort:
    code: Key
    key: RowKey
    values: dict[str, Any]
    """Of the measures that were asked for, and of those that are shown beside them."""
    figure: Any
    """Of the measure that it is ranked by, as are the rest."""
    size: int | None
    top: float | None
    bottom: float | None
    error: float | None
    flags: tuple[str, ...] = ()


@dataclass
class CohortTable:
    sliced: Slice
    asked: list[MeasureInfo]
    beside: list[MeasureInfo]
    lead: MeasureInfo
    measure: x.Measure
    """What `lead` describes."""
    figure: Figure | None
    """The same as one figure, unless it is worked out from several."""
    cohorts: list[Cohort]
    spans: dict[Scope, list[SnapshotPair]] = field(default_factory=dict)

    @property
    def axes(self) -> tuple[Axis, ...]:
        return self.sliced.axes

    @property
    def form(self) -> str:
        return self.figure.form if self.figure else "exact"

    def name_of(self, cohort: Cohort) -> str:
        return " · ".join(axis.phrase(cohort.key[axis.name]) for axis in self.axes)

    def rows(self) -> tuple[CohortRow, ...]:
        names = [it.name for it in self.asked]
        return tuple(_row(cohort, names) for cohort in self.cohorts)


def tabulate(
    inquiry: Inquiry,
    sliced: Slice,
    measures: Sequence[x.Measure],
    *,
    lead: x.Measure | None = None,
    errors: bool = False,
    also: Sequence[x.Measure] = (),
) -> CohortTable:
    """In no order. `errors` adds the lead's standard error, and `also` is shown beside."""
    lead = lead or measures[0]
    own = lead if isinstance(lead, Leaf) else None
    main = inquiry.figure(next(leaves(lead)))
    figure = main if own else None
    scope = inquiry.fetcher.scope(main, sliced)
    beside = _beside(inquiry, sliced, measures, own, scope, also)
    usual = _usual(inquiry, scope)
    judging = _judging(figure, errors=errors)
    read = [inquiry.figure(it) for measure in (*measures, *beside) for it in leaves(measure)]
    wanted = [(main, sql) for sql in (*usual.values(), *judging.values())]
    inquiry.fetcher.spans.clear()
    fetched = inquiry.fetcher.fetch(sliced, [*wanted, *((it, it.sql["value"]) for it in read)])
    spans = {scope: list(held) for scope, held in inquiry.fetcher.spans.items()}
    columns: dict[str, Cells] = dict(zip(usual, fetched, strict=False))
    parts = dict(zip(judging, fetched[len(usual) :], strict=False))
    infos = _described(inquiry, [*measures, *beside])
    absent = {}
    for measure, info in infos.items():
        cells = inquiry.values(measure, sliced)
        columns[info.name] = (
            {k: as_json(v) for k, v in cells.items()} if info.unit == "date" else cells
        )
        absent[info.name] = inquiry.absent(measure, sliced)
    keys = dict.fromkeys(key for measure in measures for key in columns[infos[measure].name])
    if not keys:
        raise nothing_found(inquiry, live=scope.live)
    sizes, tops, bottoms, errs = (parts.get(it, {}) for it in ("size", "top", "bottom", "error"))
    cohorts = []
    for key in keys:
        values = {name: cells.get(key, absent.get(name)) for name, cells in columns.items()}
        named = {axis.name: axis.value(code) for axis, code in zip(sliced.axes, key, strict=True)}
        judged = (sizes.get(key), tops.get(key), bottoms.get(key), errs.get(key))
        cohorts.append(Cohort(key, named, values, values[infos[lead].name], *judged))
    asked, others = ([infos[it] for it in group] for group in (measures, beside))
    table = CohortTable(sliced, asked, others, infos[lead], lead, figure, cohorts, spans)
    _flag(table, inquiry)
    return table


def nothing_found(inquiry: Inquiry, *, live: bool = False) -> Unanswerable:
    lacking = [note for note in inquiry.notes if note.startswith("The book has no")]
    said = f"No {'live ' * live}{inquiry.model.noun} in the book meets all of those conditions."
    return Unanswerable(" ".join(lacking) or said, "not_found")


def describe(inquiry: Inquiry, measure: x.Measure) -> MeasureInfo:
    label, name = inquiry.words.measure(measure), metric_name(measure)
    known = [inquiry.figure(leaf).definition for leaf in leaves(measure)]
    definition = " ".join(dict.fromkeys(it.definition for it in known if it and it.definition))
    own = known[0] if isinstance(measure, x.Named) and measure.where is None else None
    plain_share = isinstance(measure, x.Share) and measure.where is None
    heading = own.heading if own else "Share" if plain_share else capitalised(label)
    return MeasureInfo(
        name=name,
        label=label,
        unit=inquiry.unit(measure),
        definition=definition,
        heading=heading.replace("Average", "Avg"),
    )


def is_about_outcomes(figure: Figure | None, inquiry: Inquiry) -> bool:
    """Whether it is a rate over finished loans, which moves while loans are running."""
    finished = inquiry.catalogue.segments.get("finished")
    found = figure.definition if figure and figure.is_ratio else None
    return bool(found and finished and finished.where in found.among)


def _described(inquiry: Inquiry, measures: Sequence[x.Measure]) -> dict[x.Measure, MeasureInfo]:
    infos: dict[x.Measure, MeasureInfo] = {}
    for measure in measures:
        info = describe(inquiry, measure)
        taken = {it.name for it in infos.values()}
        narrowed = isinstance(measure, Leaf) and measure.where is not None
        if info.name in taken or (narrowed and info.name in (*_ON_EVERY_ROW, *_WHEN_ASKED)):
            info = info.but(name=f"{info.name}_{len(infos) + 1}")
        infos[measure] = info
    return infos


def _usual(inquiry: Inquiry, scope: Scope) -> dict[str, str]:
    held = inquiry.catalogue.measures
    names = {"fact": _ON_EVERY_ROW, "balance": ("loan_count",)}.get(scope.kind, ())
    return {name: inquiry.figure(_NAMED[name]).sql["value"] for name in names if name in held}


def _judging(figure: Figure | None, *, errors: bool) -> dict[Part, str]:
    if figure is None or figure.form in ("tally", "exact"):
        return {}
    parts: list[Part] = ["size", "error"] if errors else ["size"]
    # The graph holds an average but not its two sums, and only the overall figure needs them.
    if figure.form == "proportion" or (figure.definition and not figure.definition.graph):
        parts += ["top", "bottom"]
    return {part: figure.sql[part] for part in parts if part in figure.sql}


def _beside(
    inquiry: Inquiry,
    sliced: Slice,
    measures: Sequence[x.Measure],
    lead: Leaf | None,
    scope: Scope,
    also: Sequence[x.Measure],
) -> list[x.Measure]:
    """What was ranked or tested by, what a step or a share is of, and the measure's companions."""
    shown = [*also]
    for measure in measures:
        shown += [measure.of] if isinstance(measure, x.OverTime | x.Share) else []
    if len(measures) == 1 and lead and lead.where is None:
        figure = inquiry.figure(lead)
        parted = sliced.axes and not any(axis.floats or axis.sides for axis in sliced.axes)
        shown += [x.Share(of=lead)] if parted and figure.form == "tally" else []
        names = figure.definition.beside if figure.definition else ()
        for name in names or ("loan_count",):
            found = inquiry.catalogue.measure(name)
            if found and not found.lacks:
                other = inquiry.figure(named := _NAMED.get(name) or x.Named(name=name))
                repeats = any(
                    isinstance(it, Leaf) and inquiry.figure(it).sql == other.sql
                    for it in (lead, *shown)
                )
                shown += [named] * (inquiry.fetcher.scope(other, sliced) == scope and not repeats)
    return [it for it in dict.fromkeys(shown) if it not in measures]


def _flag(table: CohortTable, inquiry: Inquiry) -> None:
    single = any(axis.column and axis.column.type == "id" for axis in table.axes)
    if table.form in ("tally", "exact") or inquiry.model.noun != "loan" or single:
        return
    least, matures = inquiry.book.settings.min_cohort, is_about_outcomes(table.figure, inquiry)
    for cohort in table.cohorts:
        immature = matures and _is_immature(cohort.values)
        cohort.flags = ("too small",) * ((cohort.size or 0) < least) + ("immature",) * immature


def _is_immature(values: dict[str, Any]) -> bool:
    loans, finished = values.get("loan_count"), values.get("finished_count")
    return bool(loans and finished is not None and loans - finished > IMMATURE_SHARE * loans)


def _row(cohort: Cohort, asked: list[str]) -> CohortRow:
    values = cohort.values
    figures = {name: values[name] for name in (*_ON_EVERY_ROW, *_WHEN_ASKED) if name in values}
    if finished := figures.get("finished_count"):
        low, high = wilson(figures["default_count"], finished)
        figures |= {"default_rate_low": low, "default_rate_high": high}
    elif "finished_count" not in figures:
        figures |= {"finished_count": 0, "default_count": 0} if "total_amount" in figures else {}
    return CohortRow(
        key=cohort.key,
        values={name: values[name] for name in asked},
        immature=_is_immature(values),
        too_small="too small" in cohort.flags,
        **figures,
    )
