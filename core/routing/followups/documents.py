"""Whether a message in a document's thread asks about the document."""

import re

from core.query import DocumentQuery, Memory
from core.routing.audience import names_somebody
from core.routing.normalise import plain
from core.text.data_files import data_file
from core.text.dates import dates_in


def follow_document(text: str, memory: Memory, *, addressed: bool) -> DocumentQuery | None:
    """Once the thread has turned to something else, the message must point back to it."""
    document, text = memory.document, plain(text)
    if document is None or not any(map(str.isalnum, text)):
        return None
    current = isinstance(memory.query, DocumentQuery)
    if not addressed and not (asks(text) or (current and _gives_a_date(text))):
        return None
    if _says("small_talk", text) or _says("precedents", text):
        return None
    points = _says("this_one", text) or (current and _says("the_one", text))
    if points or (current and not _says("elsewhere", text)):
        return DocumentQuery(document_id=document.document_id, name=document.name, text=text)
    return None


def asks(text: str) -> bool:
    """Whether words that do not mention the bot, or came with a file, put a question to it."""
    text = plain(text)
    return _says("question", text) and not (names_somebody(text) or _says("to_people", text))


def _gives_a_date(text: str) -> bool:
    return _says("service", text) and any(dates_in(text)) and not names_somebody(text)


def _says(name: str, text: str) -> bool:
    return bool(re.search(data_file(__file__, "documents")[name], text, re.IGNORECASE))
