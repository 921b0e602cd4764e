"""Apply a model and a policy to applications."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.credit.application.reader import Application
from core.credit.decisions.ledger import DecisionEntry
from core.credit.decisions.reasons import factors, remedies
from core.credit.model.fields import FIELDS
from core.credit.model.wording import shown
from core.credit.policy.thresholds import Policy, Verdict
from core.credit.results import Change, Decision, Factor, PreviousDecision
from core.credit.training.registry import ModelVersion

_NO_BETTER_THAN_CHANCE = "The model did no better than chance in validation"


@dataclass(frozen=True)
class Assessment:
    application: Application
    probability: float
    verdict: Verdict
    factors: tuple[Factor, ...]
    better_than_chance: bool

    @property
    def reasons(self) -> tuple[str, ...]:
        if not self.better_than_chance:
            return (_NO_BETTER_THAN_CHANCE,)
        return tuple(factor.text for factor in self.factors)

    @property
    def entry(self) -> DecisionEntry:
        return DecisionEntry(self.application.given, self.probability, self.verdict, self.reasons)


def assess_all(
    version: ModelVersion, policy: Policy, applications: Sequence[Application]
) -> list[Assessment]:
    """Score valid applications and apply the policy. Questions, files and replays all use it."""
    scores = version.model.score([each.values for each in applications])
    informed = version.card.validation.better_than_chance
    outcomes = []
    for each, probability, effects in zip(
        applications, scores.probability.tolist(), scores.effects.tolist(), strict=True
    ):
        verdict = policy.verdict(probability, reliable=informed and not each.outside)
        why = factors(version.model, each.values, effects, verdict, version.card.book.currency)
        outcomes.append(Assessment(each, probability, verdict, why if informed else (), informed))
    return outcomes


def unscored(version: ModelVersion, policy: Policy, application: Application) -> Decision:
    return Decision(
        threshold=policy.approve_below,
        decline_threshold=policy.decline_from,
        missing=tuple(name for name in version.model.fields if name not in application.values),
        unused=tuple(application.unused),
        model=version.card.version,
        currency=version.card.book.currency,
        problems=application.problems,
        better_than_chance=version.card.validation.better_than_chance,
    )


def full_decision(version: ModelVersion, policy: Policy, outcome: Assessment) -> Decision:
    application, card = outcome.application, version.card
    values, currency = application.values, card.book.currency
    severities = card.loss_given_default
    severity = severities.get(str(values.get("term")), severities.get("all"))
    at_risk = outcome.probability * float(values.get("loan_amnt", 0))
    approved = outcome.verdict == "approve"
    decision = unscored(version, policy, application).but(
        default_probability=outcome.probability,
        decision=outcome.verdict,
        approved=approved,
        outside_training=tuple(application.outside.values()),
        comparables=version.reference.comparables(values, currency),
        loss_given_default=severity,
    )
    if not outcome.better_than_chance:
        return decision
    return decision.but(
        reasons=outcome.reasons,
        factors=outcome.factors,
        remedies=() if approved else remedies(version.model, application, policy, currency),
        expected_loss=round(at_risk * severity, 2) if at_risk and severity is not None else None,
        most_useful_missing=version.model.most_informative(values),
    )


def compare(
    version: ModelVersion, policy: Policy, was: Application, now: Application
) -> PreviousDecision | None:
    """None if the earlier application could not be scored, or nothing changed."""
    if was.obstacle or was.given == now.given:
        return None
    (earlier,) = assess_all(version, policy, [was])

    def words(application: Application, name: str) -> str:
        if name not in application.given:
            return "not given"
        return shown(FIELDS[name], application.given[name], version.card.book.currency)

    changes = tuple(
        Change(label=field.label, before=words(was, name), after=words(now, name))
        for name, field in FIELDS.items()
        if was.given.get(name) != now.given.get(name)
    )
    return PreviousDecision(
        default_probability=earlier.probability, decision=earlier.verdict, changes=changes
    )
