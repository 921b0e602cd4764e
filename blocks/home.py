"""The Home tab."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from blocks import kit
from blocks.kit import Block
from blocks.steps import run_button
from core.answer import Step
from core.datasets.loadable import DataStatus

MAX_BLOCKS = 100
_ORIGINS = {"sample": "Built-in sample", "public": "Public data", "own": "Your data"}


def view(about: str, sections: Sequence[Sequence[Block]]) -> Block:
    how = (
        "Message me, mention me in a channel, or type /munshi and a question for a private "
        "answer. /predict opens the application form."
    )
    blocks = [kit.paragraph(about), kit.note(how)]
    for section in filter(None, sections):
        blocks += [kit.divider(), *section]
    foot = [kit.divider(), kit.note("Munshi gives neither legal advice nor a lending decision.")]
    return {"type": "home", "blocks": [*blocks[: MAX_BLOCKS - len(foot)], *foot]}


def refusal(reason: str) -> Block:
    return {"type": "home", "blocks": [kit.paragraph(reason)]}


def examples(by_heading: Mapping[str, Sequence[Step]]) -> list[Block]:
    blocks: list[Block] = []
    for heading, steps in by_heading.items():
        # Beside its button rather than on it, because Slack cuts a long label short.
        rows = [kit.beside(step.label, run_button("Ask", step.query)) for step in steps]
        blocks += [kit.paragraph(kit.bold(heading)), *rows] if rows else []
    hint = kit.note("The answer arrives in the Messages tab.")
    return [kit.header("Try a question"), hint, *blocks] if blocks else []


def holdings(held: Mapping[str, DataStatus | str], tz: str) -> list[Block]:
    """A value is what a part holds, or else a sentence about it."""
    blocks: list[Block] = []
    for name, holding in held.items():
        summary = holding if isinstance(holding, str) else holding.summary
        blocks.append(kit.paragraph(kit.bold(f"{name}\n"), summary))
        if isinstance(holding, DataStatus) and holding.origin != "empty":
            blocks.append(kit.note(_freshness(holding, tz)))
    return [kit.header("What is loaded"), *blocks] if blocks else []


def recent(heading: str, lines: Sequence[str], *, when_empty: str) -> list[Block]:
    listed = kit.bullets([kit.clip(line, 300)] for line in lines) if lines else kit.note(when_empty)
    return [kit.header(heading), listed]


def _freshness(holding: DataStatus, tz: str) -> str:
    parts = [_ORIGINS[holding.origin]]
    if holding.loaded_at:
        try:
            zone = ZoneInfo(tz)
        except (ZoneInfoNotFoundError, ValueError):
            zone = ZoneInfo("UTC")
        at = datetime.fromisoformat(holding.loaded_at).astimezone(zone)
        parts.append(f"loaded {at.day} {at:%b %Y, %H:%M %Z}")
    if not holding.indexed:
        parts.append("still being indexed")
    return " · ".join(parts)
