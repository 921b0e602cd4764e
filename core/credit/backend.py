"""The credit backend: decisions, the model behind them, and their record."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING

from core.answer import Answer
from core.context import Context
from core.credit.cut_offs import CutOffs, Verdict
from core.credit.decisions.answers import TITLES, DecisionAnswers
from core.credit.decisions.deciding import checked_by_rules
from core.credit.decisions.ledger import DecisionRecord, Kind, Ledger
from core.credit.decisions.underwriter import Assessment, Underwriter
from core.credit.model.card import Drift
from core.credit.model.fields import FieldSet
from core.credit.model.wording import described, percent, shown
from core.credit.policy.file import PolicyFile, read_policy
from core.credit.reports import card_text
from core.credit.reports.drift import MOST_APPLICATIONS, RECENT_DAYS, measure_drift
from core.credit.results import Decision
from core.credit.settings import CreditSettings
from core.credit.training.lifecycle import ModelLifecycle
from core.credit.training.registry import ModelVersion
from core.datasets.loadable import LoadReport, Progress, no_progress
from core.errors import InputError, MunshiError
from core.query import ModelQuery, PredictQuery, Scalar
from core.storage.home import Home
from core.storage.schema import now

if TYPE_CHECKING:
    from core.loans.backend import Loans


class Credit:
    def __init__(self, home: Home, loans: "Loans", settings: CreditSettings | None = None) -> None:
        self._settings = settings = settings or CreditSettings()
        self.cut_offs = CutOffs(
            approve_below=settings.approve_below, decline_from=settings.decline_from
        )
        self.lifecycle = ModelLifecycle(home, loans, settings)
        self.ledger = Ledger(home.db)
        self._loans = loans
        self._registry = self.lifecycle.registry
        self._underwriter = lru_cache(maxsize=4)(self._new_underwriter)

    def answer(self, query: PredictQuery | ModelQuery, context: Context) -> Answer:
        deployment = self.lifecycle.ensure_model()
        if deployment.generation is None:
            return self._without_a_model(query, deployment.explanation)
        version = self._registry.open(deployment.generation)
        source = card_text.source(version.card)
        if isinstance(query, ModelQuery):
            answer = self._about_the_model(query, version)
        else:
            underwriter = self.underwriter(version)

            def record(assessed: Assessment, kind: Kind, first_row: int) -> list[str]:
                return self.record(underwriter, assessed, context, kind, first_row)

            answer = DecisionAnswers(underwriter, record).answer(query)
            if answer.status == "answered":
                source += f" Policy: {underwriter.policy.title}. It recommends; a person decides."
        notes = dict.fromkeys((*answer.notes, *self.warnings(version)))
        return answer.but(source=source, notes=tuple(notes))

    def underwriter(self, version: ModelVersion) -> Underwriter:
        """With the policy as its file now stands."""
        policy = read_policy(self._settings.policy_file)
        return self._underwriter(version, self.cut_offs, policy.stored)

    def fields_for_rules(self, version: ModelVersion) -> set[str]:
        """What a form should ask for beside the model's inputs."""
        return checked_by_rules(self.underwriter(version)) - {"installment"}

    def assess(self, features: Mapping[str, Scalar]) -> Assessment | None:
        """Score an application without recording it. None if a value is impossible."""
        version = self.serving()
        application = version.reader.read(features)
        return (
            None if application.problems else self.underwriter(version).assess([application.given])
        )

    def record(
        self,
        underwriter: Underwriter,
        assessed: Assessment,
        context: Context,
        kind: Kind,
        first_row: int = 0,
    ) -> list[str]:
        return self.ledger.add(
            assessed.entries(),
            model=underwriter.card.version,
            cut_offs=underwriter.cut_offs,
            policy=underwriter.policy,
            context=context,
            kind=kind,
            first_row=first_row,
        )

    def ensure_model(self, progress: Progress = no_progress) -> LoadReport:
        return LoadReport(lines=(self.lifecycle.ensure_model(progress).explanation,))

    def serving(self, progress: Progress = no_progress) -> ModelVersion:
        """The model for the loaded book, trained now if need be."""
        deployment = self.lifecycle.ensure_model(progress)
        if deployment.generation is None:
            raise InputError(deployment.explanation)
        return self._registry.open(deployment.generation)

    def ready(self) -> ModelVersion | None:
        """The model for the loaded book, for callers that cannot wait for training."""
        deployment = self.lifecycle.current()
        generation = deployment.generation if deployment else None
        return self._registry.open(generation) if generation else None

    def warnings(self, version: ModelVersion) -> Iterator[str]:
        """To be shown with any of this model's figures."""
        card = version.card
        if not self.lifecycle.is_of_the_book(version.generation):
            yield f"Model {card.version} is of an earlier book, and serves by request."
        if not card.validation.better_than_chance:
            yield card.cautions[0]
        if card.outcome.short_history:
            yield card.outcome.short_history

    def health(self) -> str:
        deployment = self.lifecycle.current()
        if deployment is None:
            return "No model yet. One is trained at the first credit question."
        if deployment.generation is None:
            return deployment.explanation
        version = self._registry.open(deployment.generation)
        own = version.card.validation.results[0]
        scores = f"Validation AUC {own.auc:.3f}, calibration gap {own.calibration_gap:.3f}."
        try:
            policy = f"Policy: {self.underwriter(version).policy.title}."
        except InputError as error:
            policy = f"No decision can be made. {error}"
        return " ".join((card_text.source(version.card), scores, policy, *self.warnings(version)))

    def drift(self) -> Drift:
        version = self.ready()
        return self._drift(version) if version else Drift(summary=self.health())

    def examples(self) -> tuple[str, ...]:
        deployment, version = self.lifecycle.current(), self.ready()
        if version is None:
            return () if deployment else ("Score an applicant", "Show the model card")
        bands, model = version.reference.bands, version.model

        def typical(name: str) -> str:
            edges = bands[name].edges
            return shown(model.known[name], edges[len(edges) // 2], version.card.book.currency)

        question = "Score an applicant"
        if "loan_amnt" in bands and bands["loan_amnt"].edges:
            loan = f"Should we approve a {typical('loan_amnt')} loan for a borrower with"
            if "grade" in bands and "B" in bands["grade"].values:
                question = f"{loan} grade B?"
            elif "annual_inc" in bands and bands["annual_inc"].edges:
                question = f"{loan} a {model.known['annual_inc'].noun} of {typical('annual_inc')}?"
        return (question, "Show the model card", "What if we approve the best 70%?")

    def recent_decisions(self, user: str, limit: int) -> list[str]:
        lines = []
        for record in self.ledger.latest_of(user, limit):
            try:
                version = self._registry.open(self._registry.find(record.model))
                fields, currency = version.model.known, version.card.book.currency
            except MunshiError:
                fields, currency = FieldSet(), None
            chance = percent(record.probability, record.cut_offs)
            lines.append(
                f"{record.at:%d %b}: {record.decision} at {chance}"
                f" · {', '.join(described(fields, record.inputs, currency)[:4])}"
                + (f" · decided: {record.reviews[-1].decision}" if record.reviews else "")
            )
        return lines

    def replay(
        self, records: Sequence[DecisionRecord]
    ) -> Iterator[tuple[DecisionRecord, float, Verdict]]:
        """Score stored decisions again, each with the model, cut-offs and rules of its day."""
        for key, group in groupby(records, lambda it: (it.model, it.cut_offs, it.policy)):
            version, alike = self._registry.open(self._registry.find(key[0])), list(group)
            underwriter = self._underwriter(version, key[1], self.ledger.rules(key[2]))
            again = underwriter.assess([record.inputs for record in alike])
            yield from zip(alike, again.probability.tolist(), again.verdicts, strict=True)

    def purge(self, before: datetime) -> int:
        return self.ledger.purge(before)

    def erase_user(self, user: str) -> int:
        return self.ledger.erase_user(user)

    def _new_underwriter(self, version: ModelVersion, cut_offs: CutOffs, rules: str) -> Underwriter:
        return Underwriter(version, cut_offs, PolicyFile.model_validate_json(rules))

    def _about_the_model(self, query: ModelQuery, version: ModelVersion) -> Answer:
        from core.credit.reports.answers import ModelAnswers, drift_report, policy_report

        if query.view == "drift":
            return drift_report(query, self._drift(version))
        if query.view == "policy":
            return policy_report(query, self.underwriter(version))
        return ModelAnswers(version, self.cut_offs, self._loans).answer(query)

    def _without_a_model(self, query: PredictQuery | ModelQuery, explanation: str) -> Answer:
        answer = Answer(query=query, status="unsupported", summary=explanation)
        if isinstance(query, ModelQuery):
            return answer
        approve, decline = self.cut_offs.approve_below, self.cut_offs.decline_from
        lines = Decision(threshold=approve, decline_threshold=decline)
        return answer.but(read_as=TITLES[query.asking], data=lines)

    def _drift(self, version: ModelVersion) -> Drift:
        recent = self.ledger.applications(now() - timedelta(days=RECENT_DAYS), MOST_APPLICATIONS)
        # Read again, because they may have been scored by a model of another book.
        return measure_drift(version, [version.reader.read(each).given for each in recent])
