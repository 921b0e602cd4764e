"""The application form, and the buttons and form with which a person settles a decision."""

from collections.abc import Mapping, Sequence

from blocks import controls, kit
from blocks.kit import Block
from blocks.message import Message, compose
from core.answer import Answer
from core.credit.application.values import MAX_VALUE_CHARS
from core.credit.cut_offs import VERDICTS
from core.credit.decisions.ledger import MAX_REASON_CHARS, DecisionRecord
from core.credit.model.fields import Field
from core.credit.model.wording import percent
from core.credit.results import Decision
from core.query import Scalar

APPLY = "credit:apply"
ADJUST = "credit:adjust"
ACCEPT = "credit:accept"
OVERRIDE = "credit:override"
_MOST_OPTIONS = 100
_UNITS = {"percent": " (%)", "months": " (months)", "years": " (years)"}
_HINTS = {"fico": "For somebody new to credit, type NTC."}
_PAST = {"approve": "Approved", "refer": "Referred", "decline": "Declined"}


def application_form(
    offered: Sequence[tuple[Field, Sequence[str]]],
    *,
    currency: str | None,
    filled: Mapping[str, Scalar],
    adjusting: str = "",
) -> Block:
    """`offered` has each field to ask for, with its choices. `adjusting` is a query's id."""
    intro = "Give whatever you know. Each field sharpens the estimate."
    inputs = [
        _field(field, choices, filled.get(field.name), currency) for field, choices in offered
    ]
    title = "Adjust the application" if adjusting else "Score an application"
    return _modal(APPLY, title, "Score", [kit.note(intro), *inputs], adjusting)


def decision_buttons(answer: Answer) -> list[Block]:
    decision = answer.data
    if not isinstance(decision, Decision) or decision.model is None or decision.others:
        return []
    if decision.id is None and decision.decision:
        return [kit.button("Adjust", ADJUST, answer.query.id)]
    if decision.id is None:
        return [kit.button("Open the form", ADJUST, answer.query.id, style="primary")]
    return [
        kit.button("Accept", ACCEPT, decision.id, style="primary"),
        kit.button("Override", OVERRIDE, decision.id),
        kit.button("Adjust", ADJUST, answer.query.id),
    ]


def override_form(record: DecisionRecord, thread: str | None) -> Block:
    others = [kit.option(v.capitalize(), v) for v in VERDICTS if v != record.decision]
    reason = {
        "type": "plain_text_input",
        "action_id": "value",
        "multiline": True,
        "max_length": MAX_REASON_CHARS,
    }
    blocks = [
        kit.paragraph(f"The model recommends: {_recommendation(record)}."),
        _input("decision", "Your decision", kit.menu("Choose", "value", others), optional=False),
        _input("reason", "Reason", reason, optional=False),
        kit.note("This is kept with your name, beside the recommendation."),
    ]
    return _modal(OVERRIDE, "Override", "Record", blocks, f"{record.id} {thread or ''}")


def reviewed(record: DecisionRecord) -> Message:
    *earlier, review = record.reviews
    relation = "accepting" if review.decision == record.decision else "overriding"
    text = (
        f"Recorded: {review.decision}, {relation} the recommendation ({_recommendation(record)})."
    )
    if earlier:
        text += (
            f" It replaces the earlier decision to {earlier[-1].decision}, which stays on record."
        )
    reason = [kit.quotation(review.reason)] if review.reason else []
    return compose(
        text=text,
        body=[controls.byline(_PAST[review.decision], review.user), kit.paragraph(text), *reason],
        foot=[kit.note(f"Decision {record.id}, model {record.model}")],
    )


def _recommendation(record: DecisionRecord) -> str:
    return f"{record.decision} at {percent(record.probability, record.cut_offs)}"


def _field(
    field: Field, choices: Sequence[str], value: Scalar | None, currency: str | None
) -> Block:
    typed = "" if value is None else str(value).removesuffix(".0")[:MAX_VALUE_CHARS]
    choices = list(dict.fromkeys([*choices, typed] if choices and typed else choices))
    if 0 < len(choices) <= _MOST_OPTIONS:
        options = {each: kit.option(_choice_label(field, each), each[:150]) for each in choices}
        element = kit.menu("Choose", "value", list(options.values()))
        element |= {"initial_option": options[typed]} if typed else {}
    else:
        element = {"type": "plain_text_input", "action_id": "value", "max_length": MAX_VALUE_CHARS}
        element |= {"multiline": False} | ({"initial_value": typed} if typed else {})
    unit = f" ({currency})" if field.unit == "money" and currency else _UNITS.get(field.unit, "")
    hint = {"hint": kit.plain(_HINTS[field.name], 2000)} if field.name in _HINTS else {}
    return _input(field.name, field.label + unit, element, optional=True) | hint


def _choice_label(field: Field, choice: str) -> str:
    plain = choice.islower() or field.name == "home_ownership"
    return choice.replace("_", " ").capitalize() if plain else choice


def _input(block_id: str, label: str, element: Block, *, optional: bool) -> Block:
    return {
        "type": "input",
        "block_id": block_id,
        "label": kit.plain(label, 2000),
        "element": element,
        "optional": optional,
    }


def _modal(callback_id: str, title: str, submit: str, blocks: list[Block], metadata: str) -> Block:
    return {
        "type": "modal",
        "callback_id": callback_id,
        "title": kit.plain(title, 24),
        "submit": kit.plain(submit, 24),
        "close": kit.plain("Cancel", 24),
        "private_metadata": metadata,
        "blocks": blocks,
    }
