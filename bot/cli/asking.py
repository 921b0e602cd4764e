"""`munshi ask`: one question, or a file of them."""

import secrets
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.shell import opened, print_json
from core.context import Context
from core.errors import InputError
from core.text.json_lines import read_json_lines


def ask(
    text: Annotated[list[str] | None, typer.Argument(help="The question.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")] = False,
    batch: Annotated[
        Path | None, typer.Option(help='JSON Lines of {"q", "thread"?}, answered in order.')
    ] = None,
) -> None:
    """Answer one question, or a file of them."""
    question = " ".join(text or ())
    if bool(question.strip()) == bool(batch):
        raise InputError("Give either a question or --batch FILE.")
    rows = _read_batch(batch) if batch else [(question, None)]
    run = secrets.token_hex(8)  # so that a thread does not continue that of an earlier batch
    with opened() as assistant:
        for asked, thread in rows:
            context = Context(thread=None if thread is None else f"{run}:{thread}")
            answer = assistant.ask(asked, context)
            assert answer is not None  # an addressed question is always answered
            if as_json:
                print_json(answer.to_json())
            else:
                print(answer.text)


def _read_batch(path: Path) -> list[tuple[str, object]]:
    rows = []
    for number, row in read_json_lines(path).items():
        if not isinstance(row, dict) or not isinstance(row.get("q"), str):
            raise InputError(f'{path}, line {number}: expected an object with a text "q".')
        rows.append((row["q"], row.get("thread")))
    return rows
