"""An assessment of one application, filled out into all that an answer shows."""

import numpy as np

from core.credit.application.reader import Application
from core.credit.application.table import ApplicationTable
from core.credit.cut_offs import VERDICTS
from core.credit.decisions.pricing import break_even, loss_given_default
from core.credit.decisions.remedies import RemedySearch
from core.credit.decisions.underwriter import Assessment, Underwriter
from core.credit.model.wording import shown
from core.credit.policy.rules import FOIR
from core.credit.results import Change, Decision, PreviousDecision, WayToApproval
from core.query import Asking

_OF_AFFORDABILITY = (
    "loan_amnt",
    "term",
    "int_rate",
    "annual_inc",
    "dti",
    "obligations",
    "installment",
)


def obstacle(underwriter: Underwriter, application: Application) -> str | None:
    """Why it cannot be scored, if it cannot."""
    if application.problems:
        return " ".join(application.problems.values())
    table = ApplicationTable.of(underwriter.model, [application.given])
    return None if table.has_enough()[0] else table.question(0, underwriter.currency)


def checked_by_rules(underwriter: Underwriter) -> set[str]:
    names: set[str] = set()
    for rule in underwriter.rules:
        names |= {rule.field.name, *(it.field.name for it in (*rule.only_for, *rule.except_for))}
    names |= {*_OF_AFFORDABILITY} if FOIR.name in names else set()
    return names | ({"security_value"} if "ltv" in (*names, *underwriter.model.fields) else set())


def unscored(underwriter: Underwriter, application: Application) -> Decision:
    model, given = underwriter.model, application.given
    table = ApplicationTable.of(model, [given])
    bearing = {*model.fields, *checked_by_rules(underwriter)}
    bearing |= {name for name, rows in table.outside.items() if rows[0]}
    bearing |= {"sub_grade"} if "grade" in bearing else set()
    missing = table.missing(0)
    return Decision(
        threshold=underwriter.cut_offs.approve_below,
        decline_threshold=underwriter.cut_offs.decline_from,
        missing=missing,
        unused=(*application.unknown, *(name for name in given if name not in bearing)),
        nouns={name: model.known[name].noun for name in (*missing, *given)},
        model=underwriter.card.version,
        policy=underwriter.policy.title,
        currency=underwriter.currency,
        problems=application.problems,
        better_than_chance=underwriter.informed,
        within_months=underwriter.card.outcome.months,
    )


def full_decision(
    underwriter: Underwriter, application: Application, assessed: Assessment, asking: Asking
) -> Decision:
    table, given, currency = assessed.table, application.given, underwriter.currency
    probability, approved = float(assessed.probability[0]), bool(assessed.approved[0])
    severity = loss_given_default(underwriter, given)
    unchecked = (it for it in assessed.findings if it.unchecked[0] and not it.gravity[0])
    foir = assessed.affordability.foir[0]
    decision = unscored(underwriter, application).but(
        asking=asking,
        missing=table.missing(0),
        default_probability=probability,
        decision=assessed.verdicts[0],
        approved=approved,
        model_decision=VERDICTS[assessed.by_model[0]],
        rules=assessed.failed_rules(0),
        rules_decision=VERDICTS[assessed.by_rules[0]],
        rules_not_checked={it.rule.name: it.lacks(0) for it in unchecked},
        foir=None if np.isnan(foir) else round(float(foir), 2),
        affordability=assessed.affordability.words(0),
        outside_training=tuple(table.outside_sentences(0, currency).values()),
        comparables=underwriter.version.reference.comparables(
            underwriter.model.known, table.columns, currency
        ),
        loss_given_default=severity,
    )
    if not underwriter.informed:
        return decision.but(reasons=tuple(rule.text for rule in decision.rules))
    at_risk = probability * float(np.nan_to_num(table.numbers("loan_amnt")[0]))
    return decision.but(
        reasons=tuple(assessed.reasons[0]),
        factors=assessed.factors.of(0),
        remedies=() if approved else _remedies(underwriter, application, asking),
        break_even=break_even(underwriter, assessed) if asking == "rate" else None,
        expected_loss=round(at_risk * severity, 2) if at_risk and severity is not None else None,
        most_useful_missing=underwriter.model.most_informative(table.columns),
    )


def _remedies(
    underwriter: Underwriter, application: Application, asking: Asking
) -> tuple[WayToApproval, ...]:
    search = RemedySearch(underwriter, application.given)
    return search.of_the_loan() + (search.of_the_applicant() if asking == "remedies" else ())


def compare(
    underwriter: Underwriter, was: Application, now: Application
) -> PreviousDecision | None:
    """None if the earlier application could not be scored, or nothing changed."""
    if not was.given or was.given == now.given or obstacle(underwriter, was):
        return None
    earlier = underwriter.assess([was.given])

    def words(application: Application, name: str) -> str:
        if name not in application.given:
            return "not given"
        return shown(underwriter.model.known[name], application.given[name], underwriter.currency)

    changes = tuple(
        Change(label=field.label, before=words(was, field.name), after=words(now, field.name))
        for field in underwriter.model.known
        if was.given.get(field.name) != now.given.get(field.name)
    )
    return PreviousDecision(
        default_probability=earlier.probability[0], decision=earlier.verdicts[0], changes=changes
    )
