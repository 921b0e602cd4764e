"""What Slack refuses in blocks: the SDK's own checks on each, then those on the whole."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from slack_sdk.errors import SlackObjectFormationError
from slack_sdk.models.blocks import Block

Json = dict[str, Any]

ANYWHERE = {"section", "header", "context", "actions", "divider", "image", "input", "rich_text"}
MESSAGES_ONLY = {"table", "data_visualization", "context_actions", "markdown"}


def walk(node: object) -> Iterator[Json]:
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from walk(child)


def text_of(blocks: object) -> str:
    """All the words in some blocks, for assertions."""
    lines = []
    for node in walk(blocks):
        if node.get("type", "").startswith("rich_text_") and node["type"] != "rich_text_list":
            lines.append("".join(element.get("text", "") for element in node["elements"]))
        elif isinstance(node.get("text"), str) and node.get("type") != "text":
            lines.append(node["text"])
    return "\n".join(lines)


def faults(blocks: Sequence[Json], surface: str = "message") -> list[str]:
    found = []
    allowed = ANYWHERE | MESSAGES_ONLY if surface == "message" else ANYWHERE
    kinds = [block.get("type") for block in blocks]
    if len(blocks) > (50 if surface == "message" else 100):
        found.append("too many blocks")
    if kinds.count("table") > 1 or kinds.count("data_visualization") > 2:
        found.append("too many tables or charts")
    if surface == "message" and len(text_of(blocks)) > 11_000:
        found.append("msg_blocks_too_long")
    if _repeats([block["block_id"] for block in blocks if "block_id" in block]):
        found.append("a block_id is repeated")
    for number, block in enumerate(blocks):
        if block.get("type") not in allowed:
            found.append(f"/blocks/{number}: {block.get('type')} is not allowed in a {surface}")
        else:
            found += [f"/blocks/{number}: {fault}" for fault in _block_faults(block)]
    return found


def view_faults(view: Json) -> list[str]:
    found = faults(view.get("blocks", []), view.get("type", "view"))
    if len(view.get("private_metadata", "")) > 3000:
        found.append("private_metadata is too long")
    if view.get("type") == "modal":
        labels = [view[part]["text"] for part in ("title", "submit", "close") if part in view]
        if "title" not in view or not all(0 < len(label) <= 24 for label in labels):
            found.append("the title or a button's label is missing or too long")
        if "submit" not in view and any(block["type"] == "input" for block in view["blocks"]):
            found.append("a modal with inputs needs a submit button")
    return found


def _block_faults(block: Json) -> Iterator[str]:
    try:
        json.dumps(block, allow_nan=False, ensure_ascii=False).encode()
        if parsed := Block.parse(block):
            parsed.to_dict()
    except (SlackObjectFormationError, ValueError, TypeError) as error:
        yield str(error)
    if _repeats([node["action_id"] for node in walk(block) if "action_id" in node]):
        yield "an action_id is repeated"
    for node in walk(block):
        if node.get("text") == "" or [] in (node.get(k) for k in ("elements", "options", "fields")):
            yield "something is empty"
        if "options" in node and _repeats([option["value"] for option in node["options"]]):
            yield "an option's value is repeated"
        if "initial_option" in node and node["initial_option"] not in node.get("options", ()):
            yield "the initial option is not among the options"
    if block["type"] == "actions" and len(block["elements"]) > 5:
        yield "Slack would take the row, but fold all after its fifth control out of sight"
    if block["type"] == "table":
        if len({len(row) for row in block["rows"]}) != 1:
            yield "the rows differ in length"
        if len(text_of(block)) > 10_000:
            yield "the table has too many characters"


def _repeats(values: list[str]) -> bool:
    return len(values) != len(set(values))
