"""An agreement, a notice or another document dropped in Slack, and deleting it."""

from collections.abc import Sequence

from blocks import documents, kit
from blocks.kit import Block
from core.answer import Answer
from core.query import DocumentQuery
from core.services.documents import MAX_BYTES, Kind, described
from handlers.registry import HandlerRegistry, Upload
from handlers.turn import Turn

_KINDS: tuple[Kind, ...] = ("agreement", "notice", "circular", "statute", "other")


def register(registry: HandlerRegistry) -> None:
    registry.files(_KINDS, on_file, area="law", max_bytes=MAX_BYTES)
    registry.action(documents.DELETE, on_delete, area="law")
    registry.controls(offer_delete)


def on_file(turn: Turn, file: Upload) -> None:
    query = turn.assistant.documents.share(file.document, turn.request.text, turn.context)
    receipt = kit.paragraph(
        f"I have read {file.name} as {described(file.document.kind)}. Only this conversation can "
        "see it. Ask about it in this thread."
    )
    turn.show(turn.assistant.run(query, turn.context), above=[receipt])


def offer_delete(turn: Turn, answer: Answer) -> Sequence[Block]:
    query = answer.query
    if not isinstance(query, DocumentQuery):
        return []
    theirs = turn.assistant.documents.uploader(query.document_id) == turn.request.user
    return [documents.delete_button(query.document_id)] if theirs else []


def on_delete(turn: Turn) -> None:
    turn.assistant.documents.delete(turn.request.value, turn.context)
    turn.replace("Deleted. The file and other messages that quote it are Slack's to delete.")
