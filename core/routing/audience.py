"""Whether a thread reply that does not mention the bot is meant for it."""

import re

from core.query import Query
from core.routing.classifier import classifier
from core.routing.message import Message

_MENTION = re.compile(r"(?:^|[\s(])@[^\W\d]")


def names_somebody(message: Message) -> bool:
    return bool(_MENTION.search(message.text))


def is_for_the_bot(message: Message, features: set[str], query: Query) -> bool:
    """Interrupting people costs more than staying quiet, which a mention puts right."""
    if not query.area:
        asks_for_help = message.words == ["help"]
        return asks_for_help or (
            bool(getattr(query, "reason", "")) and _sounds_like_asking(features)
        )
    return _sounds_like_asking(features)


def _sounds_like_asking(features: set[str]) -> bool:
    return classifier("audience").probabilities(features)["bot"] > 0.5
