"""The credit backend: decisions, the model behind them, and their record."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import groupby
from typing import TYPE_CHECKING

from core.answer import Answer
from core.context import Context
from core.credit.decisions import answers
from core.credit.decisions.deciding import Assessment, assess_all, compare, full_decision, unscored
from core.credit.decisions.ledger import DecisionRecord, Kind, Ledger
from core.credit.model.card import Drift
from core.credit.model.wording import described, percent
from core.credit.policy.thresholds import CreditSettings
from core.credit.training.drift import MOST_APPLICATIONS, RECENT_DAYS, measure_drift
from core.credit.training.lifecycle import ModelLifecycle
from core.credit.training.registry import Deployment, ModelVersion
from core.datasets.loadable import LoadReport, Progress, no_progress
from core.errors import InputError
from core.loans.model.formats import format_money
from core.query import ModelQuery, PredictQuery, Scalar
from core.storage.home import Home
from core.storage.schema import now

if TYPE_CHECKING:
    from core.loans.backend import Loans


class Credit:
    def __init__(self, home: Home, loans: "Loans", settings: CreditSettings | None = None) -> None:
        self.policy = (settings or CreditSettings()).policy
        self.lifecycle = ModelLifecycle(home, loans)
        self.ledger = Ledger(home.db)
        self._registry = self.lifecycle.registry

    def answer(self, query: PredictQuery | ModelQuery, context: Context) -> Answer:
        deployment = self.lifecycle.ensure_model()
        if deployment.generation is None:
            return answers.no_model(query, deployment, self.policy)
        version = self._registry.open(deployment.generation)
        if isinstance(query, ModelQuery):
            if query.view == "drift":
                return answers.drift_report(query, self._drift(version), version.card)
            return answers.model_card(query, version.card, deployment)
        application = version.reader.read(query.features)
        if application.obstacle:
            decision = unscored(version, self.policy, application)
        else:
            (outcome,) = assess_all(version, self.policy, [application])
            was = version.reader.read(query.before or {})
            before = compare(version, self.policy, was, application)
            kind: Kind = "what_if" if before else "single"
            (decision_id,) = self.record(version, [outcome], context, kind)
            decision = full_decision(version, self.policy, outcome).but(
                id=decision_id, before=before
            )
        return answers.decided(query, application, decision, version.card, deployment)

    def assess(self, features: Mapping[str, Scalar]) -> Assessment | None:
        """Score an application without recording it. None if it cannot be scored."""
        version, _ = self.serving()
        application = version.reader.read(features)
        return None if application.obstacle else assess_all(version, self.policy, [application])[0]

    def record(
        self,
        version: ModelVersion,
        outcomes: Sequence[Assessment],
        context: Context,
        kind: Kind,
        first_row: int = 0,
    ) -> list[str]:
        entries, model = [outcome.entry for outcome in outcomes], version.card.version
        return self.ledger.add(
            entries,
            model=model,
            policy=self.policy,
            context=context,
            kind=kind,
            first_row=first_row,
        )

    def ensure_model(self, progress: Progress = no_progress) -> LoadReport:
        return LoadReport(lines=(self.lifecycle.ensure_model(progress).explanation,))

    def serving(self, progress: Progress = no_progress) -> tuple[ModelVersion, Deployment]:
        """The model for the loaded book, trained now if need be."""
        deployment = self.lifecycle.ensure_model(progress)
        if deployment.generation is None:
            raise InputError(deployment.explanation)
        return self._registry.open(deployment.generation), deployment

    def ready(self) -> ModelVersion | None:
        """The model for the loaded book, for callers that cannot wait for training."""
        deployment = self.lifecycle.current()
        return (
            self._registry.open(deployment.generation)
            if deployment and deployment.generation
            else None
        )

    def health(self) -> str:
        deployment = self.lifecycle.current()
        if deployment is None:
            return "No model yet. One is trained at the first credit question."
        if deployment.generation is None:
            return deployment.explanation
        card = self._registry.open(deployment.generation).card
        own = card.validation.results[0]
        scores = f"Validation AUC {own.auc:.3f}, calibration gap {own.calibration_gap:.3f}."
        return " ".join((answers.source(card), scores, *answers.warnings(card, deployment)))

    def drift(self) -> Drift:
        version = self.ready()
        return self._drift(version) if version else Drift(summary=self.health())

    def examples(self) -> tuple[str, ...]:
        deployment, version = self.lifecycle.current(), self.ready()
        if version is None:
            return () if deployment else ("Score an applicant", "Show the model card")
        bands, currency = version.reference.bands, version.card.book.currency

        def typical(name: str) -> str:
            return format_money(bands[name].edges[len(bands[name].edges) // 2], currency)

        question = "Score an applicant"
        if "loan_amnt" in bands:
            loan = f"Should we approve a {typical('loan_amnt')} loan for a borrower with"
            if "grade" in bands and "B" in bands["grade"].values:
                question = f"{loan} grade B?"
            elif "annual_inc" in bands:
                question = f"{loan} an income of {typical('annual_inc')}?"
        return (question, "Show the model card")

    def recent_decisions(self, user: str, limit: int) -> list[str]:
        currencies = {card.version: card.book.currency for card in self._registry.cards().values()}
        return [
            f"{record.at:%d %b}: {record.decision} at {percent(record.probability, record.policy)}"
            f" · {', '.join(described(record.inputs, currencies.get(record.model))[:4])}"
            + (f" · decided: {record.reviews[-1].decision}" if record.reviews else "")
            for record in self.ledger.latest_of(user, limit)
        ]

    def replay(
        self, records: Sequence[DecisionRecord]
    ) -> Iterator[tuple[DecisionRecord, Assessment]]:
        """Score stored decisions again, each with the model and policy of its day."""
        for (model, policy), group in groupby(records, lambda each: (each.model, each.policy)):
            version, alike = self._registry.open(self._registry.find(model)), list(group)
            applications = [version.reader.read(record.inputs) for record in alike]
            yield from zip(alike, assess_all(version, policy, applications), strict=True)

    def purge(self, before: datetime) -> int:
        return self.ledger.purge(before)

    def erase_user(self, user: str) -> int:
        return self.ledger.erase_user(user)

    def _drift(self, version: ModelVersion) -> Drift:
        recent = self.ledger.applications(now() - timedelta(days=RECENT_DAYS), MOST_APPLICATIONS)
        # Read again, because they may have been scored by a model of another book.
        applications = [version.reader.read(each) for each in recent]
        values = [each.given | each.values for each in applications]
        return measure_drift(version.reference, values, version.card.book.currency)
