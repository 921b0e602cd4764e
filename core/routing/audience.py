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
    has_a_reply = bool(query.area or (isinstance(query, UnknownQuery) and query.reason))
    return has_a_reply and classifier("audience").probabilities(features)["bot"] > 0.5
