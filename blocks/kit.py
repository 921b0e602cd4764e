"""Block Kit's pieces. All text is made safe here, and each piece is kept inside Slack's limits.

Text goes into rich_text, plain_text and raw_text wherever Slack allows, because those are
literal. mrkdwn has no escape for `*`, `_` or `~`.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

Block = dict[str, Any]
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
ROW_LENGTH = 5
"""Slack takes 25 controls in a row, but its clients fold away all after the fifth."""
_ONE_LINE = 16  # characters of a table's label that need no wrapping


@dataclass(frozen=True)
class Styled:
    text: str
    style: Literal["bold", "italic", "code"]


Span = str | Styled


def bold(text: str) -> Styled:
    return Styled(text, "bold")


def italic(text: str) -> Styled:
    return Styled(text, "italic")


def marked(text: str, marks: Iterable[tuple[int, int]]) -> list[Span]:
    """`text` with the given character ranges in bold."""
    spans: list[Span] = []
    done = 0
    for start, end in sorted(marks):
        if start >= done:
            spans += [text[done:start], bold(text[start:end])]
            done = end
    return [*spans, text[done:]]


def clip(text: str, limit: int) -> str:
    if not text.isprintable():
        text = _UNPRINTABLE.sub(" ", text)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def escape(text: str, limit: int = 3000) -> str:
    """For mrkdwn, where `<!channel>` would ping and `<url|label>` would link."""
    escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"&[a-z]{0,3}…$", "…", clip(escaped, limit))


def plain(text: str, limit: int) -> Block:
    return {"type": "plain_text", "text": clip(text, limit).strip() or "–", "emoji": False}


def header(text: str) -> Block:
    return {"type": "header", "text": plain(text, 150)}


def divider() -> Block:
    return {"type": "divider"}


def note(text: str) -> Block:
    """Small grey text."""
    return {"type": "context", "elements": [plain(text, 3000)]}


def paragraph(*spans: Span) -> Block:
    return {"type": "rich_text", "elements": [_rich("rich_text_section", spans)]}


def quotation(*spans: Span, heading: Sequence[Span] = ()) -> Block:
    above = [_rich("rich_text_section", heading)] if heading else []
    return {"type": "rich_text", "elements": [*above, _rich("rich_text_quote", spans)]}


def code(text: str) -> Block:
    return {"type": "rich_text", "elements": [_rich("rich_text_preformatted", [text])]}


def bullets(items: Iterable[Sequence[Span]], *, numbered: bool = False) -> Block:
    """There must be at least one item."""
    listed = {
        "type": "rich_text_list",
        "style": "ordered" if numbered else "bullet",
        "elements": [_rich("rich_text_section", item) for item in items],
    }
    return {"type": "rich_text", "elements": [listed]}


def fields(pairs: Sequence[tuple[str, str]]) -> list[Block]:
    """Labelled values in two columns, ten to a block."""
    cells = [
        {"type": "mrkdwn", "text": f"*{escape(k, 200)}*\n{escape(v, 1700)}", "verbatim": True}
        for k, v in pairs
    ]
    return [{"type": "section", "fields": cells[i : i + 10]} for i in range(0, len(cells), 10)]


def beside(text: str, element: Block) -> Block:
    """A line of text with a button or menu at its right."""
    return {"type": "section", "text": plain(text, 3000), "accessory": element}


def table(head: Sequence[str], rows: Sequence[Sequence[str]], *, labels: int = 1) -> Block:
    """One to a message; the caller pages. The first `labels` columns are text, the rest figures."""
    return {
        "type": "table",
        "column_settings": [
            {"is_wrapped": any(len(row[column]) > _ONE_LINE for row in rows)}
            if column < labels
            else {"align": "right"}
            for column in range(len(head))
        ],
        "rows": [
            [{"type": "raw_text", "text": clip(cell, 300).strip() or "–"} for cell in row]
            for row in (head, *rows)
        ],
    }


def chart(
    kind: Literal["bar", "line"],
    *,
    title: str,
    categories: Sequence[str],
    series: dict[str, Sequence[float]],
    x_label: str,
    y_label: str,
) -> list[Block]:
    """One block, or none when Slack could not draw the data whole."""
    labels = [clip(category, 20) for category in categories]
    named = {clip(name, 20): values for name, values in series.items()}
    distinct = len(set(labels)) == len(labels) and len(named) == len(series)
    if not (distinct and 1 <= len(labels) <= 20 and 1 <= len(named) <= 6):
        return []
    drawn = {
        "type": kind,
        "series": [
            {"name": n, "data": [{"label": x, "value": y} for x, y in zip(labels, ys, strict=True)]}
            for n, ys in named.items()
        ],
        "axis_config": {
            "categories": labels,
            "x_label": clip(x_label, 50),
            "y_label": clip(y_label, 50),
        },
    }
    return [{"type": "data_visualization", "title": clip(title, 50), "chart": drawn}]


def button(
    label: str, action_id: str, value: str, *, style: Literal["primary", "danger"] | None = None
) -> Block:
    styled = {"style": style} if style else {}
    element = {"type": "button", "text": plain(label, 75), "action_id": action_id, "value": value}
    return element | styled


def confirmation(verb: str, thing: str, question: str) -> Block:
    """Merged into a button, it has Slack ask first."""
    return {
        "confirm": {
            "title": plain(f"{verb} this {thing}?", 100),
            "text": plain(question, 300),
            "confirm": plain(verb, 30),
            "deny": plain("Cancel", 30),
        }
    }


def option(label: str, value: str) -> Block:
    return {"text": plain(label, 75), "value": value}


def menu(placeholder: str, action_id: str, options: Sequence[Block]) -> Block:
    return {
        "type": "static_select",
        "placeholder": plain(placeholder, 150),
        "action_id": action_id,
        "options": list(options[:100]),
    }


def actions(elements: Sequence[Block]) -> list[Block]:
    """As many rows as the elements need: none for none."""
    rows = range(0, len(elements), ROW_LENGTH)
    return [{"type": "actions", "elements": list(elements[i : i + ROW_LENGTH])} for i in rows]


def _rich(kind: str, spans: Iterable[Span]) -> Block:
    elements = []
    for span in spans:
        text = clip(span if isinstance(span, str) else span.text, 6000)
        style = {} if isinstance(span, str) else {"style": {span.style: True}}
        if text:
            elements.append({"type": "text", "text": text} | style)
    return {"type": kind, "elements": elements or [{"type": "text", "text": "–"}]}
