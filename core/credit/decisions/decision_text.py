"""A decision in words. The blocks draw the same sentences."""

from collections.abc import Iterator

from core.credit.model.fields import BARRED, FIELDS, fold
from core.credit.model.wording import nouns, percent
from core.credit.results import Decision
from core.loans.model.formats import format_money
from core.text.prose import listed


def headline(decision: Decision) -> str:
    assert decision.decision and decision.default_probability is not None
    policy, before = decision.policy, decision.before
    chance = percent(decision.default_probability, policy)
    if not decision.better_than_chance:
        return (
            "Refer: the model did no better than chance in validation, so a person should decide. "
            f"Its probability of default, {chance}, says nothing about this applicant."
        )
    if decision.outside_training:
        why = "but the application is outside the training data, so a person should decide"
        return f"Refer: the probability of default is {chance}, {why}."
    verdict = decision.decision.capitalize()
    if before is None:
        return f"{verdict}: the probability of default is {chance}."
    was = percent(before.default_probability, policy)
    if was == chance:
        return f"{verdict}: the probability of default stays at {chance}."
    moves = "rises" if decision.default_probability > before.default_probability else "falls"
    same = "as before" if before.decision == decision.decision else f"was {before.decision}"
    return f"{verdict} ({same}): the probability of default {moves} from {was} to {chance}."


def comparables(decision: Decision) -> str | None:
    alike = decision.comparables
    if alike is None:
        return None
    return (
        f"{alike.default_rate:.1%} of {alike.loans:,} defaulted (95% interval "
        f"{alike.default_rate_low:.1%} to {alike.default_rate_high:.1%}): {alike.alike_in}"
    )


def expected_loss(decision: Decision) -> str:
    if not decision.better_than_chance:
        return "Not known: the model is no better than chance"
    if decision.loss_given_default is None:
        return "Not known: the book has no payments"
    share = f"a default loses {decision.loss_given_default:.0%} of the principal"
    if decision.expected_loss is None:
        return f"Needs the amount; {share}"
    return f"{format_money(decision.expected_loss, decision.currency)}; {share}"


def way_to_approval(decision: Decision) -> str | None:
    if decision.approved or not decision.better_than_chance:
        return None
    if decision.remedies:
        return f"It would be approved with {', or '.join(r.text for r in decision.remedies)}."
    if {"loan_amnt", "term"} <= set(decision.missing):
        return None
    return "No change of amount or term alone would reach approval."


def not_given(decision: Decision) -> str | None:
    telling = decision.most_useful_missing
    names = sorted(decision.missing, key=lambda name: name != telling)
    if not names:
        return None
    most = f" Giving the {FIELDS[telling].noun} would tell me most." if telling else ""
    return f"Not given: {nouns(names, most=6)}.{most}"


def unused_notes(unused: tuple[str, ...] | list[str]) -> Iterator[str]:
    barred = [name for name in unused if fold(name) in BARRED]
    others = [name for name in unused if name not in barred]
    if others:
        yield f"Not used, because the model has no such input: {nouns(others, most=12)}."
    if barred:
        places = listed([name.removeprefix("addr_") for name in barred])
        yield f"Not used: {places}. Place and protected traits are never inputs."


def detail(decision: Decision) -> str:
    changes = decision.before.changes if decision.before else ()
    lines = [
        *(f"{change.label}: {change.before} → {change.after}" for change in changes),
        *decision.outside_training,
        f"Policy: {decision.policy}.",
        *(f"• {reason}" for reason in decision.reasons),
        way_to_approval(decision),
        f"Comparable loans: {comparables(decision)}.",
        f"Expected loss: {expected_loss(decision)}.",
        not_given(decision),
    ]
    return "\n".join(line for line in lines if line)
