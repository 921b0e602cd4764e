"""A table pasted into a message, which Slack sends as a block apart from the text."""

import html
import re
from typing import Any

_NUMBER = re.compile(r"\W*\d")


def pasted_tables(message: dict[str, Any]) -> str:
    """The message's tables as a line for each row, escaped as its text is."""
    holders = (message, *(message.get("attachments") or ()))
    blocks = (block for holder in holders for block in holder.get("blocks") or ())
    lines = []
    for table in (block for block in blocks if block.get("type") == "table"):
        rows = [[" ".join(_text(cell).split()) for cell in row] for row in table.get("rows") or ()]
        lines += _lines(rows)
    return html.escape("\n".join(lines), quote=False)


def _lines(rows: list[list[str]]) -> list[str]:
    """Each value goes beside its heading, or it would be taken for another column's."""
    if not _has_headings(rows):
        return ["\t".join(row) for row in rows]
    pairs = (zip(rows[0], row, strict=True) for row in rows[1:])
    return ["; ".join(f"{name}: {value}" for name, value in row if value) for row in pairs]


def _has_headings(rows: list[list[str]]) -> bool:
    if len(rows) < 2 or len(set(map(len, rows))) > 1 or any(map(_NUMBER.match, rows[0])):
        return False
    # Two columns are names beside their values, unless the first holds a number.
    return len(rows[0]) > 2 or any(_NUMBER.match(cell) for row in rows for cell in row[:1])


def _text(node: dict[str, Any] | None) -> str:
    if not node:
        return ""
    if "elements" in node:
        joint = "" if node.get("type") == "rich_text_section" else " "
        return joint.join(map(_text, node["elements"]))
    return str(node.get("text") or node.get("value", node.get("url", "")))
