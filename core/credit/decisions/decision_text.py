"""A decision in words. The blocks draw the same sentences."""

from collections.abc import Iterator, Mapping, Sequence

from core.credit.model import barred
from core.credit.model.wording import percent
from core.credit.results import Decision
from core.loans.model.formats import format_money
from core.text.prose import capitalised, listed


def chance(decision: Decision) -> str:
    return percent(decision.default_probability or 0, decision.cut_offs)


def probability_label(decision: Decision) -> str:
    window = f" within {decision.within_months} months" if decision.within_months else ""
    return f"probability of default{window}"


def headline(decision: Decision) -> str:
    assert decision.decision and decision.default_probability is not None
    verdict, before, label = (
        decision.decision.capitalize(),
        decision.before,
        probability_label(decision),
    )
    if before:
        same = before.decision == decision.decision
        verdict += " (as before)" if same else f" (was {before.decision})"
    if decision.rules_decision == decision.decision != "approve":
        names = listed([rule.rule for rule in decision.rules])
        risk = f" The {label} is {chance(decision)}." if decision.better_than_chance else ""
        return f"{verdict}: it fails the policy on {names}.{risk}"
    if not decision.better_than_chance:
        return (
            "Refer: the model did no better than chance in validation, so a person should decide. "
            f"Its {label}, {chance(decision)}, says nothing about this applicant."
        )
    if decision.outside_training:
        why = "but the application is outside the training data, so a person should decide"
        return f"Refer: the {label} is {chance(decision)}, {why}."
    if before is None:
        return f"{verdict}: the {label} is {chance(decision)}."
    was = percent(before.default_probability, decision.cut_offs)
    if was == chance(decision):
        return f"{verdict}: the {label} stays at {was}."
    moves = "rises" if decision.default_probability > before.default_probability else "falls"
    return f"{verdict}: the {label} {moves} from {was} to {chance(decision)}."


def remedies_headline(decision: Decision) -> str:
    if decision.approved:
        return f"Nothing needs to change: it is approved, with a risk of {chance(decision)}."
    if not decision.better_than_chance:
        return headline(decision)
    if decision.remedies:
        ways = "; or ".join(remedy.text for remedy in decision.remedies)
        return f"It would be approved with {ways}."
    return "No change to the amount, the term or any one of the applicant's figures would turn it."


def rate_headline(decision: Decision) -> str:
    priced = decision.break_even
    if priced is None:
        return headline(decision)
    bound = "At most " if decision.loss_given_default is None else ""
    covers = f"{bound}{priced.risk_premium:.1f}% a year covers the expected loss"
    if priced.costs is None:
        return f"{covers}, on top of your cost of funds and running costs."
    return (
        f"{covers}. With the policy's costs of {priced.costs:g}%, the rate is {priced.rate:.1f}%."
    )


def rate_working(decision: Decision) -> str | None:
    if (priced := decision.break_even) is None:
        return None
    severity = decision.loss_given_default
    lost = "all of the principal, for want of a figure" if severity is None else f"{severity:.0%}"
    return (
        f"A {chance(decision)} chance of default, losing {lost}, is recovered from the loans that "
        f"do not default, on a reducing balance over {priced.months} months "
        f"({priced.balance_years:.2f} years of the full amount). As it stands: {decision.decision}."
    )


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
        return "Not known: the book does not show what defaults lose"
    share = f"a default loses {decision.loss_given_default:.0%} of the principal"
    if decision.expected_loss is None:
        return f"Needs the amount; {share}"
    return f"{format_money(decision.expected_loss, decision.currency)}; {share}"


def facts(decision: Decision) -> list[tuple[str, str]]:
    pairs = [
        (capitalised(probability_label(decision)), chance(decision)),
        ("Cut-offs", capitalised(str(decision.cut_offs))),
        ("Comparable loans", comparables(decision) or "None"),
        ("Expected loss", expected_loss(decision)),
    ]
    told = any(rule.text.startswith(decision.affordability or "") for rule in decision.rules)
    if decision.affordability and not told:
        pairs.append(("Affordability", decision.affordability))
    return pairs


def way_to_approval(decision: Decision) -> str | None:
    if decision.approved or not decision.better_than_chance or decision.asking == "remedies":
        return None
    if decision.remedies:
        return f"It would be approved with {', or '.join(r.text for r in decision.remedies)}."
    if not decision.nouns.keys() & {"loan_amnt", "term"} - set(decision.missing):
        return None
    return "No change of amount or term alone would reach approval."


def not_given(decision: Decision) -> str | None:
    telling = decision.most_useful_missing
    names = sorted(decision.missing, key=lambda name: name != telling)
    sentences = []
    if names:
        sentences.append(f"Not given: {listed([decision.nouns[name] for name in names])}.")
    if telling:
        sentences.append(f"Giving the {decision.nouns[telling]} would tell me most.")
    if unchecked := decision.rules_not_checked:
        sentences.append(f"Rules not checked, for want of a figure: {listed(list(unchecked))}.")
    return " ".join(sentences) or None


def unused_notes(unused: Sequence[str], nouns: Mapping[str, str]) -> Iterator[str]:
    never = [name for name in unused if barred.is_barred(name)]
    if others := [nouns.get(name, name) for name in unused if name not in never]:
        yield f"Not used, because the model has no such input: {listed(others, most=12)}."
    if never:
        names = listed([name.removeprefix("addr_") for name in never])
        yield f"Not used: {names}. Place and protected traits are never inputs."


def detail(decision: Decision) -> str:
    changes = decision.before.changes if decision.before else ()
    lines = [
        rate_working(decision),
        *(f"{change.label}: {change.before} → {change.after}" for change in changes),
        *decision.outside_training,
        *(f"• {it.text}" for it in decision.rules),
        *(f"• {it.text}" for it in decision.factors),
        way_to_approval(decision),
        *(f"{label}: {text}." for label, text in facts(decision)[1:]),
        not_given(decision),
    ]
    return "\n".join(line for line in lines if line)


def several_rows(decision: Decision) -> list[list[str]]:
    """A row for each applicant of one message, under a head."""
    rows = [["", "Applicant", "Decision", "Main reason", "Risk"]]
    for number, each in enumerate((decision, *decision.others), start=1):
        why = next(iter((*each.problems.values(), *each.outside_training, *each.reasons)), "")
        verdict, risk = (
            (each.decision.capitalize(), chance(each)) if each.decision else ("Not scored", "")
        )
        rows.append([str(number), each.applicant, verdict, why, risk])
    return rows
