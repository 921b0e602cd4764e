"""A whole message, kept inside the limits that Slack sets on one."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic_core import to_json

from blocks.kit import Block, escape, note

MAX_BLOCKS = 50
MAX_JSON_CHARS = 12_000
"""Slack publishes no total, but refuses from about 11,300 characters of text. JSON is longer."""
MAX_TEXT_BYTES = 3_900
"""`chat.update` counts UTF-8 bytes, of which ₹ and each Devanagari letter take three."""
_SHORTENED = note("Shortened to fit Slack. Narrow the question to see the rest.")


@dataclass(frozen=True)
class Message:
    text: str
    """For notifications and screen readers."""
    blocks: list[Block]
    fallback: str
    """The whole message as text, sent without blocks if Slack refuses them."""


def compose(
    *, text: str, body: Sequence[Block], foot: Sequence[Block] = (), fallback: str | None = None
) -> Message:
    """When it is too long, charts go first, then the end of the body, and a note says so."""
    kept = list(body)
    if not _fits([*kept, *foot]):
        kept = [block for block in kept if block["type"] != "data_visualization"]
        foot = foot if _fits([*kept, *foot]) else [_SHORTENED, *foot]
        while kept and not _fits([*kept, *foot]):
            kept.pop()
    return Message(
        text=_as_text(text),
        blocks=[*kept, *foot],
        fallback=_as_text(fallback or text),
    )


def _as_text(text: str) -> str:
    encoded = escape(text, MAX_TEXT_BYTES).encode()
    return escape(text, len(encoded[:MAX_TEXT_BYTES].decode(errors="ignore")))


def _fits(blocks: list[Block]) -> bool:
    return len(blocks) <= MAX_BLOCKS and len(to_json(blocks).decode()) <= MAX_JSON_CHARS
