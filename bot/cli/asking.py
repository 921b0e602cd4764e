"""`munshi ask`: one question, or a file of them."""

import logging
import secrets
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.cli.shell import explained, opened, print_json
from core.answer import Answer
from core.context import Context
from core.errors import InputError, MunshiError
from core.query import UnknownQuery
from core.text.json_lines import read_json_lines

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
    run = secrets.token_hex(8)  # so that a thread does not continue that of an earlier batch
    failures = []
    with opened() as assistant:
        about_file = assistant.about_file(file) if file else None
        for asked, thread in rows:
            context = Context(thread=None if thread is None else f"{run}:{thread}")
            try:
                answer = about_file(asked) if about_file else assistant.ask(asked, context)
                assert answer is not None  # an addressed question is always answered
                result = answer.to_json()
            except Exception as error:
                if not batch:
                    raise
                failures.append(error)
                result = _failure(asked, error)
            if as_json:
                print_json(result)
            else:
                print(result["text"])
    if failures:
        kind = InputError if all(isinstance(e, InputError) for e in failures) else MunshiError
        raise kind(
            f"{len(failures):,} of {len(rows):,} failed. The first: {explained(failures[0])}"
        )


def _failure(question: str, error: Exception) -> dict[str, Any]:
    """A line in an answer's shape, so that the output still has one for each question."""
    if not isinstance(error, MunshiError):
        log.error("A question failed.", exc_info=error)
    answer = Answer(query=UnknownQuery(), summary=explained(error), question=question)
    return answer.to_json() | {"status": "failed"}


def _read_batch(path: Path) -> list[tuple[str, object]]:
    rows = []
    for number, row in read_json_lines(path).items():
        if not isinstance(row, dict) or not isinstance(row.get("q"), str):
            raise InputError(f'{path}, line {number}: expected an object with a text "q".')
        rows.append((row["q"], row.get("thread")))
    return rows
