"""Whether a thread reply that does not mention the bot is meant for it."""

import re

from core.query import CohortQuery, Query, UnknownQuery
from core.routing.applications.asides import SLOTS
from core.routing.classifier import classifier
from core.routing.message import ParsedMessage
from core.routing.phrases import words
from core.routing.request import RoutingRequest

_BARE, _EVEN, _DOUBTFUL = 0.1, 0.5, 0.95
_TO_THE_ROOM = re.compile(
    r"(?i)(?:\w+ )?any(?:one|body)\b|what an? |(?:are|did|have) we (?:still|ever)\b|i(?:'ll| will) "
)
_MENTION = re.compile(r"(?:^|[\s(])@[^\W\d]")


def names_somebody(text: str) -> bool:
    return bool(_MENTION.search(text))


def is_for_the_bot(request: RoutingRequest, query: Query, *, follows: bool) -> bool:
    """Interrupting people costs more than staying quiet, which a mention puts right."""
    message = request.message
    if message.words == ["help"]:
        return True
    has_a_reply = query.area or (isinstance(query, UnknownQuery) and query.reason)
    if not has_a_reply or _calls_somebody(message) or _TO_THE_ROOM.match(message.text):
        return False
    remarks = not words("remarking").isdisjoint(message.words)
    if isinstance(query, CohortQuery) and not (query.unsupported or remarks) and message.strange:
        return request.about_book.telling > 0  # all its words are this book's own
    needed = _needed(message, query, follows=follows)
    return classifier("audience").probabilities(request.features)["bot"] > needed


def _needed(message: ParsedMessage, query: Query, *, follows: bool) -> float:
    """How sure the classifier must be: less so, the better the message fits as a question."""
    remarks = not words("remarking").isdisjoint(message.words)
    if query.area != "law" and message.strange:
        return _DOUBTFUL if remarks or not (message.leans or "?" in message.text) else _EVEN
    telling = any(span.kind in (*SLOTS, "edit", "order") for span in message.spans)
    telling |= query.area == "law" and bool(message.covered_by("frame.aspect", "role.", "cases."))
    if not follows:
        return _DOUBTFUL if remarks and "?" not in message.text and not message.is_legal else _EVEN
    # A remark has a subject or a verb. A bare "60m" or "facts?" that fits the thread has neither.
    bare = len(message.words) <= 4 and len(message.strange) <= 1 and telling and not remarks
    return _BARE if bare else _EVEN


def _calls_somebody(message: ParsedMessage) -> bool:
    """Whether it opens or closes with a name, as in "Sara, is that right?"."""
    spans = [span for span in message.spans if span.text not in ("?", "!", ".", "hey", "hi")]
    known = message.covered_by("law.", "cases.", "role.")
    for name, beside in (spans[:2], spans[:-3:-1]) if len(spans) > 2 else ():
        unknown = name.kind == "word" and known.isdisjoint(message.within([(name.start, name.end)]))
        titled = message.text[name.start : name.end].istitle()
        if unknown and titled and beside.text in (",", "can", "could", "please", "do"):
            return True
    return False
