"""`munshi chat`: one thread, in a terminal."""

import logging
import re
import secrets
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from rich.console import Console
from rich.text import Text

from blocks.render import render
from bot.cli.shell import ProgressLine, explained, opened
from bot.startup import Startup
from bot.terminal import Drawing
from core.answer import Answer, Download
from core.assistant import Assistant
from core.context import Context
from core.errors import InputError, MunshiError
from core.query import Query

log = logging.getLogger(__name__)

_WELCOME = "Ask in plain words, or type help. #2 presses button 2. quit or Ctrl-D leaves."
_PIPED_WIDTH = 160


def chat() -> None:
    """The same conversation as in Slack, in a terminal. Also reads piped lines."""
    console = Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH)
    with opened() as assistant:
        startup = Startup(assistant)
        try:
            assistant.library.stock("loans", ProgressLine())
            startup.begin()
            if sys.stdin.isatty():
                console.print(Text(_WELCOME))
            _converse(assistant, console)
        finally:
            startup.stop()


def _converse(assistant: Assistant, console: Console) -> None:
    context = Context(thread=secrets.token_hex(8))
    buttons: list[Query] = []
    for line in _lines(console):
        try:
            answer = _answer(line, assistant, context, buttons)
        except Exception as error:
            if not isinstance(error, MunshiError):
                log.exception("A question failed.")
            console.print(Text(explained(error)))
            continue
        drawing = Drawing(render(answer).blocks)
        offered = {query.id: query for query in answer.offered}
        buttons = [offered[choice] for choice in drawing.choices]
        console.print(drawing.picture)
        if answer.download:
            console.print(Text(f"Saved as {_save(answer.download)}"))


def _answer(line: str, assistant: Assistant, context: Context, buttons: list[Query]) -> Answer:
    if pressed := re.fullmatch(r"#(\d{1,3})", line):
        if not 1 <= int(pressed[1]) <= len(buttons):
            raise InputError(f"The last answer has no button {line}.")
        return assistant.run(buttons[int(pressed[1]) - 1], context)
    answer = assistant.ask(line, context)
    assert answer is not None  # an addressed question is always answered
    return answer


def _lines(console: Console) -> Iterator[str]:
    interactive = sys.stdin.isatty()
    if interactive:
        with suppress(ImportError):
            import readline  # noqa: F401  gives `input` history and editing
    while True:
        try:
            line = input("\n> " if interactive else "").strip()
        except (EOFError, KeyboardInterrupt):
            return
        except UnicodeDecodeError:
            raise InputError("The input is not UTF-8 text.") from None
        if line.lower() in ("quit", "exit"):
            return
        if line:
            if not interactive:
                console.print(Text(f"\n> {line}", style="bold"))
            yield line


def _save(download: Download) -> Path:
    """Into the working folder, and never over a file that is there."""
    name = Path(Path(download.filename).name)
    candidates = (name if n == 1 else name.with_stem(f"{name.stem}-{n}") for n in count(1))
    path = next(candidate for candidate in candidates if not candidate.exists())
    path.write_bytes(download.as_bytes)
    return path
