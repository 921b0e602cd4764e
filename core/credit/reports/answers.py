"""Answers about the model, its drift and the policy."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from core.answer import Answer, Step
from core.credit.cut_offs import CutOffs
from core.credit.decisions.underwriter import Underwriter
from core.credit.model.card import Drift, GroupRates
from core.credit.model.fields import field_name, fold
from core.credit.model.wording import nouns
from core.credit.reports import card_text, cut_off, inputs, performance
from core.credit.reports.report import ModelReport, grid
from core.credit.reports.segments import CannotSliceError, Segments
from core.credit.reports.titles import TITLES, describe
from core.credit.training.registry import DAMAGE, ModelVersion
from core.credit.training.tested import ScoredLoans
from core.errors import UnavailableError
from core.loans.model.semantic import Column
from core.query import ModelQuery
from core.query.credit import ModelView
from core.query.expressions import OneOf
from core.text.prose import aligned, counted

if TYPE_CHECKING:
    from core.loans.backend import Loans

_FEWEST_LOANS = 50
_OF_TEST_LOANS = ("cut_off", "swap_set", "performance", "calibration", "fairness")
_OFFERED: tuple[ModelView, ...] = (
    *("card", "policy", "performance", "cut_off", "swap_set", "information", "scorecard"),
    *("inputs", "stability", "drift", "fairness"),
)


class ModelAnswers:
    def __init__(self, version: ModelVersion, cut_offs: CutOffs, loans: "Loans") -> None:
        book = loans.book()
        assert book is not None
        self._book, self._rows = book, loans.training_book
        self._version, self._cut_offs = version, cut_offs
        self._card, self._model = version.card, version.model

    def answer(self, query: ModelQuery) -> Answer:
        read_as = describe(query, self._book.model)
        if query.view == "card":
            return self._model_card(query)
        try:
            report = self._report(query)
        except CannotSliceError as error:
            return Answer(query=query, status="unsupported", read_as=read_as, summary=str(error))
        if query.view in _OF_TEST_LOANS and report.rows:
            tested = self._card.validation.tested
            unseen = f"The test loans are {tested}, scored by a fit that had not seen them."
            limits = [card_text.LIMITS] * (query.view in ("cut_off", "swap_set"))
            outcome = f"A default is {self._card.outcome.event}." * bool(self._card.outcome.months)
            report = report.but(notes=(*report.notes, f"{unseen} {outcome}".strip(), *limits))
        return _framed(query, read_as, report)

    def _report(self, query: ModelQuery) -> ModelReport:
        if query.field and query.field not in self._model.fields:
            raise CannotSliceError(self._why_no_input(query.field))
        match query.view:
            case "inputs":
                return inputs.inputs_report(self._card)
            case "information":
                return inputs.information_report(self._card, query.field)
            case "scorecard":
                return inputs.scorecard_report(self._card, query.field)
            case "fairness":
                return performance.fairness_report(self._fairness(), self._cut_offs.approve_below)
            case "stability":
                from core.credit.reports.stability import Stability  # it loads pandas

                with self._rows() as rows:
                    return Stability(rows, self._model).report(query)
            case "swap_set":
                return self._swap_set(query)
            case "calibration" if not query.group_by:
                return performance.calibration_report(self._loans(query))
            case "cut_off":
                loans = self._loans(query)
                return cut_off.cut_off_report(loans, self._ranking(loans, query.field), query.aim)
        loans, whole = self._loans(query), self._tested
        if query.field:
            return performance.ranking_report(loans, self._ranking(loans, query.field))
        groups = self._segments(loans).groups(query.group_by[0]) if query.group_by else {}
        return performance.performance_report(loans, groups, whole)

    def _swap_set(self, query: ModelQuery) -> ModelReport:
        rival, where = cut_off.rival_of(self._model, query.field), query.where
        named = isinstance(where, OneOf) and where.field == rival.name
        loans = self._loans(query.but(where=None) if named else query)
        segments, ranking = self._segments(loans), self._ranking(loans, rival.name)
        theirs = segments.where(where) if named else None
        whose = segments.wording.condition(where) if named and where else ""
        usual = cut_off.usual_share(loans, self._cut_offs.approve_below)
        share = query.aim.approval_rate if query.aim else None
        return cut_off.swap_set_report(loans, ranking, share or usual, theirs, whose)

    def _ranking(self, loans: ScoredLoans, field: str | None) -> cut_off.RiskOrder:
        known = self._model.inputs[field] if field else None
        return cut_off.RiskOrder.of(loans, known, self._card.book.currency)

    def _loans(self, query: ModelQuery) -> ScoredLoans:
        loans = self._tested.where(self._segments(self._tested).where(query.where))
        if len(loans.month) < _FEWEST_LOANS:
            raise CannotSliceError(
                f"That leaves {counted(len(loans.month), 'test loan')}, too few to go on. "
                f"The model was tested on {self._card.validation.tested}."
            )
        return loans

    def _segments(self, loans: ScoredLoans) -> Segments:
        def values(column: Column) -> NDArray[Any] | None:
            held = loans.traits | loans.others | loans.fields
            keys = (field_name(column), column.name, column.heading or column.label)
            return next((held[key] for key in keys if key in held), None)

        return Segments(self._book.model, loans.month, values)

    @cached_property
    def _tested(self) -> ScoredLoans:
        try:
            return ScoredLoans.load(self._version.folder)
        except DAMAGE as error:
            raise UnavailableError(
                f"Model {self._card.version} is damaged. Run `munshi model train`."
            ) from error

    def _fairness(self) -> tuple[GroupRates, ...]:
        return tuple(performance.group_rates(self._tested, self._cut_offs.approve_below))

    def _why_no_input(self, name: str) -> str:
        column = next((it for it in self._book.model.columns if field_name(it) == name), None)
        if column is None:
            return f"The book has no {nouns(self._model.known, [name])}."
        heading = fold(column.heading or column.label)
        why = next((f": {it.why}" for it in self._card.left_out if fold(it.column) == heading), "")
        return f"The model does not use {column.label}{why}."

    def _model_card(self, query: ModelQuery) -> Answer:
        card = self._card.but(fairness=self._fairness())
        below = self._cut_offs.approve_below
        unsuited = card_text.unsuited_cut_off(
            card, below, (self._tested.probability < below).mean()
        )
        return Answer(
            query=query,
            read_as=f"{TITLES['card']} · {card.version}",
            summary=card_text.headline(card),
            detail=card_text.detail(card),
            data=card,
            notes=(*card.cautions, *unsuited, card_text.LIMITS),
            steps=_steps(query),
        )


def drift_report(query: ModelQuery, drift: Drift) -> Answer:
    approved = "Applications also differ from a book because the book holds only approved ones."
    return Answer(
        query=query,
        status="answered" if drift.shifts else "not_found",
        read_as=f"{TITLES['drift']} · recent applications against the training data",
        summary=drift.summary,
        detail=aligned(card_text.drift_rows(drift), labels=3) if drift.shifts else "",
        data=drift,
        notes=(f"{card_text.PSI_SCALE} {approved}",) if drift.shifts else (),
        steps=_steps(query),
    )


def policy_report(query: ModelQuery, underwriter: Underwriter) -> Answer:
    rules, policy = underwriter.rules, underwriter.policy
    rows = [[rule.name, rule.words(underwriter.currency)] for rule in rules]
    unseen = [
        f"Rule “{rule.name}” names {it.field.noun} “{value}”, which no loan in the book has."
        for rule in rules
        for it in (*rule.only_for, *rule.except_for, *(limit for _, limit in rule.limits))
        if (known := underwriter.model.inputs.get(it.field.name)) and known.levels
        for value in it.values
        if value not in known.seen
    ]
    report = ModelReport(
        summary=(
            f"Policy {policy.title} has {counted(len(rules), 'rule')}. An application that passes "
            f"them goes by its probability of default: {underwriter.cut_offs}."
        ),
        figures={"version": policy.version},
        rows=tuple({"rule": name, "text": text} for name, text in rows),
        table=grid([["Rule", "What it does"], *rows], labels=2) if rows else None,
        notes=(*unseen, "The rules are in the file that MUNSHI_POLICY_FILE names."),
    )
    return _framed(query, TITLES["policy"], report)


def _framed(query: ModelQuery, read_as: str, report: ModelReport) -> Answer:
    table = report.table
    return Answer(
        query=query,
        status="answered" if report.rows or report.figures else "not_found",
        read_as=read_as,
        summary=report.summary,
        detail=aligned([table.head, *table.rows], labels=table.labels) if table else "",
        data=report,
        notes=report.notes,
        steps=_steps(query),
    )


def _steps(query: ModelQuery) -> tuple[Step, ...]:
    others = (view for view in _OFFERED if view != query.view)
    return tuple(
        Step(label=TITLES[it], query=ModelQuery(view=it), menu="About the model") for it in others
    )
