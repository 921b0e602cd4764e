"""A judgment dropped in Slack: reading it, publishing it, deleting it, and correcting its roles."""

from collections.abc import Sequence

from blocks import case_controls, kit
from blocks.kit import Block
from core.answer import Answer
from core.context import Context
from core.errors import InputError
from core.law.cases.judgment import ROLES
from core.law.cases.reading import MAX_BYTES, SUFFIXES
from core.law.cases.results import CaseExcerpts
from core.query import CaseSearchQuery
from handlers.desk import HandlerRegistry
from handlers.files import Upload
from handlers.turn import Turn


def register(desk: HandlerRegistry) -> None:
    extensions = [suffix.lstrip(".") for suffix in SUFFIXES]
    desk.files(extensions, on_file, area="law", max_bytes=MAX_BYTES)
    desk.action(case_controls.PUBLISH, on_publish, area="law", pool="law")
    desk.action(case_controls.DELETE, on_delete, area="law", pool="law")
    desk.action(case_controls.CORRECT, on_correct, area="law")
    desk.form(case_controls.CORRECT, on_correction, area="law", pool="law")
    desk.controls(offer_controls)


def on_file(turn: Turn, file: Upload) -> None:
    turn.assistant.library.ensure("cases")
    upload = turn.assistant.backends.cases.uploads.add(file.path, file.name, turn.context)
    entry = upload.entry
    read = f"I have read {file.name}" if upload.new else f"I already had {file.name}"
    seen = "Only this conversation can see it." if entry.private else "It has been published."
    receipt = kit.paragraph(f"{read}: {entry.size:,} sentences, kept as {entry.case_id}. {seen}")
    brief = turn.assistant.run(CaseSearchQuery(case_id=entry.case_id), turn.context)
    unread = [kit.paragraph(upload.note)] if upload.note else []
    turn.show(brief, above=[receipt, *unread])


def offer_controls(turn: Turn, answer: Answer) -> Sequence[Block]:
    data = answer.data
    if not (isinstance(data, CaseExcerpts) and data.layout == "by_role" and data.excerpts):
        return []
    case = data.cases[0]
    shown = [excerpt.sentence_index for excerpt in data.excerpts]
    buttons = [case_controls.correct_button(case.case_id, shown)]
    if turn.assistant.backends.cases.uploader(case.case_id) == turn.request.user:
        if case.held_as == "private upload":
            buttons.append(case_controls.publish_button(case.case_id))
        buttons.append(case_controls.delete_button(case.case_id))
    return buttons


def on_publish(turn: Turn) -> None:
    case_id = turn.request.value
    public_id = turn.assistant.backends.cases.uploads.publish(case_id, turn.context)
    turn.reply(
        f"Published {case_id}. Everyone in the workspace can now find it."
        if public_id == case_id
        else f"The workspace already has this text, as {public_id}, so I published nothing."
    )


def on_delete(turn: Turn) -> None:
    case_id = turn.request.value
    whole = turn.assistant.backends.cases.uploads.delete(case_id, turn.context)
    late = "" if whole else " The vector store is away: its copy goes when it is back."
    turn.replace(
        f"Deleted {case_id}.{late} The file and other messages that quote it are Slack's to delete."
    )


def on_correct(turn: Turn) -> None:
    shown, _, case_id = turn.request.value.partition(" ")
    judgment = turn.assistant.backends.cases.judgment(case_id, turn.context)
    positions = [p for p in map(int, shown.split(",")) if p < len(judgment.sentences)]
    if not positions:
        raise InputError("That judgment has been replaced. Please ask for it again.")
    turn.open(case_controls.correction_form(judgment, positions))


def on_correction(turn: Turn) -> None:
    request = turn.request
    position = int(request.fields["sentence"])
    role = next(role for role in ROLES if role == request.fields["role"])
    # The reply goes to direct messages, but the judgment is seen from where the form was opened.
    there = Context(
        user=request.user, conversation=request.conversation or turn.context.conversation
    )
    judgment = turn.assistant.backends.cases.correct_role(request.value, position, role, there)
    sentence = kit.clip(judgment.sentences[position].text, 300)
    turn.reply(f"Saved. In {judgment.title}, this is now {role}: “{sentence}”")
