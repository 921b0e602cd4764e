"""Answers about an application, the model and drift."""

from collections.abc import Iterator

from core.answer import Answer, Step
from core.credit.application.reader import Application
from core.credit.decisions import decision_text
from core.credit.model.card import Drift, ModelCard
from core.credit.model.fields import FIELD_NAMES, fold
from core.credit.model.wording import described
from core.credit.policy.thresholds import Policy
from core.credit.results import Decision
from core.credit.training import card_text
from core.credit.training.registry import Deployment
from core.query import ModelQuery, PredictQuery
from core.text.prose import aligned

_TITLES = {"card": "Model card", "drift": "Drift"}
_ORIGINS = {
    "sample": "made-up loans of the built-in sample",
    "public": "American loans of Lending Club",
}


def no_model(query: PredictQuery | ModelQuery, deployment: Deployment, policy: Policy) -> Answer:
    lines = Decision(threshold=policy.approve_below, decline_threshold=policy.decline_from)
    return Answer(
        query=query,
        status="unsupported",
        read_as=_TITLES[query.view] if isinstance(query, ModelQuery) else "Credit decision",
        summary=deployment.explanation,
        data=lines if isinstance(query, PredictQuery) else None,
    )


def decided(
    query: PredictQuery,
    application: Application,
    decision: Decision,
    card: ModelCard,
    deployment: Deployment,
) -> Answer:
    words = described(application.given, decision.currency)
    answer = Answer(
        query=query,
        status="needs_input" if application.obstacle else "answered",
        read_as=" · ".join(["Credit decision", *words]),
        summary=application.obstacle or decision_text.headline(decision),
        data=decision,
        notes=(*decision_text.unused_notes(decision.unused), *warnings(card, deployment)),
        source=source(card),
    )
    if application.obstacle:
        return answer.but(steps=tuple(_corrected(query, application)))
    return answer.but(
        detail=decision_text.detail(decision),
        source=f"{answer.source} It recommends; a person decides.",
        steps=(*_what_ifs(query, decision), Step(label="Model card", query=ModelQuery())),
    )


def model_card(query: ModelQuery, card: ModelCard, deployment: Deployment) -> Answer:
    notes = (*card.cautions, *warnings(card, deployment), card_text.LIMITS)
    return Answer(
        query=query,
        read_as=f"{_TITLES['card']} · {card.version}",
        summary=card_text.headline(card),
        detail=card_text.detail(card),
        data=card,
        notes=tuple(dict.fromkeys(notes)),
        source=source(card),
        steps=(Step(label="Drift", query=ModelQuery(view="drift")),),
    )


def drift_report(query: ModelQuery, drift: Drift, card: ModelCard) -> Answer:
    scale = (
        "A PSI under 0.10 is stable, and one from 0.25 has shifted, unless chance could explain "
        "it. Applications also differ from a book because the book holds only approved ones."
    )
    return Answer(
        query=query,
        status="answered" if drift.shifts else "not_found",
        read_as=f"{_TITLES['drift']} · recent applications against the training data",
        summary=drift.summary,
        detail=aligned(card_text.drift_rows(drift), labels=3) if drift.shifts else "",
        data=drift,
        notes=(scale,) if drift.shifts else (),
        source=source(card),
        steps=(Step(label="Model card", query=ModelQuery()),),
    )


def source(card: ModelCard) -> str:
    trained = card.trained
    loans = str(trained).replace("loans", _ORIGINS.get(card.book.origin, "loans of your book"), 1)
    currency = f", in {card.book.currency}" if card.book.currency else ""
    return f"Model {card.version}, trained on {loans}{currency}."


def warnings(card: ModelCard, deployment: Deployment) -> Iterator[str]:
    """The warnings to show with any of this model's figures."""
    if card.book.name != deployment.book:
        yield f"This model is of an earlier book, not the one now loaded. {deployment.explanation}"
    if not card.validation.better_than_chance:
        yield card.cautions[0]


def _what_ifs(query: PredictQuery, decision: Decision) -> Iterator[Step]:
    for remedy in decision.remedies:
        kept = {
            key: value
            for key, value in query.features.items()
            if FIELD_NAMES.get(fold(key)) not in remedy.changes
        }
        yield Step(
            label=f"Try {', '.join(described(remedy.changes, decision.currency))}",
            query=PredictQuery(features=kept | remedy.changes, before=query.features),
        )


def _corrected(query: PredictQuery, application: Application) -> Iterator[Step]:
    if meant := application.corrections:
        features = {meant.get(key, key): value for key, value in query.features.items()}
        yield Step(label=f"Use {', '.join(meant.values())}", query=PredictQuery(features=features))
