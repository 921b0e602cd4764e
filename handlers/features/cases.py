"""A judgment dropped in Slack: reading it, publishing it, deleting it, and correcting its roles."""

from collections.abc import Sequence

from blocks import case_controls, kit
from blocks.kit import Block
from core.answer import Answer
from core.context import Context
from core.errors import InputError
from core.query import CaseSearchQuery
from core.services.documents import MAX_BYTES
from handlers.registry import HandlerRegistry, Upload
from handlers.turn import Turn


def register(registry: HandlerRegistry) -> None:
    registry.files(["judgment"], on_file, area="law", max_bytes=MAX_BYTES)
    registry.action(case_controls.PUBLISH, on_publish, area="law", pool="law")
    registry.action(case_controls.DELETE, on_delete, area="law", pool="law")
    registry.action(case_controls.CORRECT, on_correct, area="law")
    registry.form(case_controls.CORRECT, on_correction, area="law", pool="law")
    registry.controls(offer_controls)


def on_file(turn: Turn, file: Upload) -> None:
    upload = turn.assistant.judgments.upload(file.document, turn.context)
    entry = upload.entry
    read = f"I have read {file.name}" if upload.new else f"I already had {file.name}"
    seen = "Only this conversation can see it." if entry.private else "It has been published."
    receipt = kit.paragraph(f"{read}: {entry.size:,} sentences, kept as {entry.case_id}. {seen}")
    brief = turn.assistant.run(CaseSearchQuery(case_id=entry.case_id), turn.context)
    unread = [kit.paragraph(upload.note)] if upload.note else []
    turn.show(brief, above=[receipt, *unread])


def offer_controls(turn: Turn, answer: Answer) -> Sequence[Block]:
    if (shown := case_controls.shown_by_role(answer)) is None:
        return []
    case = shown.cases[0]
    positions = [excerpt.sentence_index for excerpt in shown.excerpts]
    buttons = [case_controls.correct_button(case.case_id, positions)]
    if turn.assistant.judgments.uploader(case.case_id) == turn.request.user:
        if case.held_as == "private upload":
            buttons.append(case_controls.publish_button(case.case_id))
        buttons.append(case_controls.delete_button(case.case_id))
    return buttons


def on_publish(turn: Turn) -> None:
    case_id = turn.request.value
    public_id = turn.assistant.judgments.publish(case_id, turn.context)
    turn.reply(
        f"Published {case_id}. Everyone in the workspace can now find it."
        if public_id == case_id
        else f"The workspace already has this text, as {public_id}, so I published nothing."
    )


def on_delete(turn: Turn) -> None:
    case_id = turn.request.value
    whole = turn.assistant.judgments.delete(case_id, turn.context)
    late = "" if whole else " The vector store is away: its copy goes when it is back."
    turn.replace(
        f"Deleted {case_id}.{late} The file and other messages that quote it are Slack's to delete."
    )


def on_correct(turn: Turn) -> None:
    shown, _, case_id = turn.request.value.partition(" ")
    judgment = turn.assistant.judgments.get(case_id, turn.context)
    positions = [p for p in map(int, shown.split(",")) if p < len(judgment.sentences)]
    if not positions:
        raise InputError("That judgment has been replaced. Please ask for it again.")
    turn.open(case_controls.correction_form(judgment, positions))


def on_correction(turn: Turn) -> None:
    request = turn.request
    position = int(request.fields["sentence"])
    role = request.fields["role"]
    # The reply goes to direct messages, but the judgment is seen from where the form was opened.
    there = Context(
        user=request.user, conversation=request.conversation or turn.context.conversation
    )
    judgment = turn.assistant.judgments.correct_role(request.value, position, role, there)
    sentence = kit.clip(judgment.sentences[position].text, 300)
    turn.reply(f"Saved. In {judgment.title}, this is now {role}: “{sentence}”")
