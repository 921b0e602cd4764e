"""Draws in a terminal the same blocks that Slack gets."""

import html
import re
from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from blocks.kit import Block
from blocks.steps import RUN

_BAR_WIDTH = 30
_BAR_AT_LEFT = box.Box("    \n▌   \n    \n▌   \n    \n    \n▌   \n    \n")


class Drawing:
    """`choices` are the stored queries behind the buttons, in the order they are numbered."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.choices: list[str] = []
        self.picture = Group(*(part for block in blocks for part in self._draw(block)))

    def _draw(self, block: Block) -> Iterator[RenderableType]:
        match block["type"]:
            case "header":
                yield Text(block["text"]["text"], style="bold")
            case "context":
                yield Text(" ".join(_text(e).plain for e in block["elements"]), style="dim")
            case "rich_text":
                yield from (part for element in block["elements"] for part in _rich(element))
            case "section":
                if "text" in block:
                    yield _text(block["text"])
                if "fields" in block:
                    yield _fields(block["fields"])
                if "accessory" in block:
                    yield from self._controls([block["accessory"]])
            case "table":
                yield _table(block)
            case "data_visualization":
                yield from _bars(block)
            case "actions":
                yield from self._controls(block["elements"])
            case "divider":
                yield Text("")

    def _controls(self, elements: Sequence[Block]) -> Iterator[Text]:
        runnable = [e for e in elements if e["action_id"].startswith(f"{RUN}:")]
        if buttons := [element for element in runnable if element["type"] == "button"]:
            yield Text("  ".join(map(self._numbered, buttons)), style="cyan")
        for menu in (element for element in runnable if "options" in element):
            options = "  ".join(map(self._numbered, menu["options"]))
            yield Text(f"{menu['placeholder']['text']}: {options}", style="cyan")

    def _numbered(self, choice: Block) -> str:
        self.choices.append(choice["value"])
        return f"[#{len(self.choices)}] {choice['text']['text']}"


def _text(element: Block) -> Text:
    if element["type"] != "mrkdwn":
        return Text(element.get("text", ""))
    pieces = re.split(r"^\*(.+)\*$", element["text"], maxsplit=1, flags=re.MULTILINE)
    return Text.assemble(*((html.unescape(p), "bold" * (i % 2)) for i, p in enumerate(pieces)))


def _spans(element: Block) -> Text:
    return Text.assemble(
        *(
            (span["text"], " ".join(s for s in span.get("style", ()) if s in ("bold", "italic")))
            for span in element["elements"]
        )
    )


def _rich(element: Block) -> Iterator[RenderableType]:
    match element["type"]:
        case "rich_text_list":
            for number, item in enumerate(element["elements"], start=1):
                yield Text(f"{number}. " if element["style"] == "ordered" else "• ") + _spans(item)
        case "rich_text_quote":
            quoted = Table(box=_BAR_AT_LEFT, show_header=False)
            quoted.add_row(_spans(element))
            yield quoted
        case "rich_text_preformatted":
            yield Padding(_spans(element), (0, 2))
        case _:
            yield _spans(element)


def _fields(fields: Sequence[Block]) -> Table:
    grid = Table.grid(padding=(0, 2))
    for field in fields:
        label, *value = _text(field).split("\n")
        grid.add_row(label, Text("\n").join(value))
    return grid


def _table(block: Block) -> Table:
    head, *rows = block["rows"]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for cell, column in zip(head, block["column_settings"], strict=True):
        table.add_column(Text(cell["text"]), justify=column.get("align", "left"), overflow="fold")
    for row in rows:
        table.add_row(*(Text(cell["text"]) for cell in row))
    return table


def _bars(block: Block) -> Iterator[RenderableType]:
    """Only a single series of positive values reads well as bars; the table has the rest."""
    series, *others = block["chart"]["series"]
    values = [point["value"] for point in series["data"]]
    if others or min(values) < 0 or max(values) == 0:
        return
    grid = Table.grid(padding=(0, 1))
    for point in series["data"]:
        grid.add_row(Text(point["label"]), "█" * round(_BAR_WIDTH * point["value"] / max(values)))
    yield Text(block["title"], style="bold")
    yield grid
