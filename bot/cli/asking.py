"""`munshi ask`: one question, or a file of them."""

import logging
import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.shell import opened, print_json
from core.answer import Answer
from core.context import Context
from core.errors import InputError
from core.text.json_lines import read_json_lines

if TYPE_CHECKING:
    from core.answer import Answer
    from core.assistant import Assistant

log = logging.getLogger(__name__)


def ask(
    text: Annotated[list[str] | None, typer.Argument(help="The question.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")] = False,
    batch: Annotated[
        Path | None, typer.Option(help='JSON Lines of {"q", "thread"?}, answered in order.')
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option(
            help="Ask about this document, which is not stored. The question is optional."
        ),
    ] = None,
) -> None:
    """Answer one question, or a file of them."""
    question = " ".join(text or ())
    if bool(question.strip()) == bool(batch) and (batch or not file):
        raise InputError("Give either a question or --batch FILE.")
    rows = _read_batch(batch) if batch else [(question, None)]
    with opened() as assistant:
        questions = (asked for asked, _ in rows)
        for answer in assistant.ask_about(file, questions) if file else _answers(assistant, rows):
            if as_json:
                print_json(answer.to_json())
            else:
                print(answer.text)


def _answers(assistant: "Assistant", rows: Sequence[tuple[str, object]]) -> Iterator["Answer"]:
    run = secrets.token_hex(8)  # so that a thread does not continue that of an earlier batch
    for asked, thread in rows:
        answer = assistant.ask(asked, Context(thread=None if thread is None else f"{run}:{thread}"))
        assert answer is not None  # an addressed question is always answered
        yield answer


def _read_batch(path: Path) -> list[tuple[str, object]]:
    rows = []
    for number, row in read_json_lines(path).items():
        if not isinstance(row, dict) or not isinstance(row.get("q"), str):
            raise InputError(f'{path}, line {number}: expected an object with a text "q".')
        rows.append((row["q"], row.get("thread")))
    return rows
