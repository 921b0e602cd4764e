"""A credit decision as a card of fields."""

from blocks import kit
from blocks.kit import Block
from core.answer import Answer
from core.credit.decisions import decision_text
from core.credit.model.wording import percent
from core.credit.results import Decision, PreviousDecision
from core.text.prose import capitalised


def body(answer: Answer) -> list[Block]:
    decision = answer.data
    assert isinstance(decision, Decision)
    if decision.others:
        head, *rows = decision_text.several_rows(decision)
        return [kit.paragraph(answer.summary), kit.table(head, rows, labels=4)]
    if decision.default_probability is None:
        return [kit.paragraph(answer.summary)]
    verdict, colon, rest = answer.summary.partition(":")
    opening = (
        (kit.bold(verdict + colon), rest) if decision.asking == "decision" else (answer.summary,)
    )
    blocks = [kit.paragraph(*opening)]
    if working := decision_text.rate_working(decision):
        blocks.append(kit.paragraph(working))
    if decision.rules:
        blocks.append(
            kit.bullets([kit.bold(f"{capitalised(it.rule)}: "), it.text] for it in decision.rules)
        )
    if decision.outside_training:
        blocks.append(kit.paragraph("\n".join(decision.outside_training)))
    if decision.before:
        blocks.append(_before_and_after(decision, decision.before))
    blocks += kit.fields(decision_text.facts(decision))
    if decision.factors:
        blocks.append(
            kit.paragraph(kit.bold("The model's reasons"), ", against an average applicant")
        )
        blocks.append(kit.bullets([factor.text] for factor in decision.factors))
    if way := decision_text.way_to_approval(decision):
        blocks.append(kit.paragraph(way))
    if missing := decision_text.not_given(decision):
        blocks.append(kit.note(missing))
    return blocks


def _before_and_after(decision: Decision, before: PreviousDecision) -> Block:
    chances = (
        percent(before.default_probability, decision.cut_offs),
        decision_text.chance(decision),
    )
    rows = [
        *([change.label, change.before, change.after] for change in before.changes),
        ["Probability of default", *chances],
        ["Recommendation", before.decision.capitalize(), str(decision.decision).capitalize()],
    ]
    return kit.table(["What if", "Before", "After"], rows)
