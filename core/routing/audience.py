"""Whether a thread reply that does not mention the bot is meant for it."""

import re

from core.query import Query, UnknownQuery
from core.routing.classifier import classifier
from core.routing.message import Message

_MENTION = re.compile(r"(?:^|[\s(])@[^\W\d]")


def names_somebody(text: str) -> bool:
    return bool(_MENTION.search(text))


def is_for_the_bot(message: Message, features: set[str], query: Query) -> bool:
    """Interrupting people costs more than staying quiet, which a mention puts right."""
    if message.words == ["help"]:
        return True
    if _calls_somebody(message):
        return False
    has_a_reply = bool(query.area or (isinstance(query, UnknownQuery) and query.reason))
    return has_a_reply and classifier("audience").probabilities(features)["bot"] > 0.5


def _calls_somebody(message: Message) -> bool:
    """Whether it opens or closes with a name, as in "Sara, is that right?"."""
    spans = [span for span in message.spans if span.text not in ("?", "!", ".", "hey", "hi")]
    known = message.covered_by("law.", "cases.", "role.")
    for name, beside in (spans[:2], spans[:-3:-1]) if len(spans) > 2 else ():
        unknown = name.kind == "word" and known.isdisjoint(message.within([(name.start, name.end)]))
        titled = message.text[name.start : name.end].istitle()
        if unknown and titled and beside.text in (",", "can", "could", "please", "do"):
            return True
    return False
