"""A credit decision as a card of fields."""

from blocks import kit
from blocks.kit import Block
from core.answer import Answer
from core.credit.decisions import decision_text
from core.credit.model.wording import percent
from core.credit.results import Decision, PreviousDecision


def body(answer: Answer) -> list[Block]:
    decision = answer.data
    assert isinstance(decision, Decision)
    if decision.default_probability is None:
        return [kit.paragraph(answer.summary)]
    verdict, colon, rest = answer.summary.partition(":")
    blocks = [kit.paragraph(kit.bold(verdict + colon), rest)]
    if decision.outside_training:
        blocks.append(kit.paragraph("\n".join(decision.outside_training)))
    chance = percent(decision.default_probability, decision.policy)
    if decision.before:
        blocks.append(_before_and_after(decision, decision.before, chance))
    blocks += kit.fields(
        [
            ("Probability of default", chance),
            ("Policy", str(decision.policy).capitalize()),
            ("Comparable loans", decision_text.comparables(decision) or "None"),
            ("Expected loss", decision_text.expected_loss(decision)),
        ]
    )
    if decision.reasons:
        blocks.append(kit.paragraph(kit.bold("Why"), ", against an average applicant"))
        blocks.append(kit.bullets([reason] for reason in decision.reasons))
    if way := decision_text.way_to_approval(decision):
        blocks.append(kit.paragraph(way))
    if missing := decision_text.not_given(decision):
        blocks.append(kit.note(missing))
    return blocks


def _before_and_after(decision: Decision, before: PreviousDecision, chance: str) -> Block:
    rows = [
        *([change.label, change.before, change.after] for change in before.changes),
        ["Probability of default", percent(before.default_probability, decision.policy), chance],
        ["Recommendation", before.decision.capitalize(), str(decision.decision).capitalize()],
    ]
    return kit.table(["What if", "Before", "After"], rows)
