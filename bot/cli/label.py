"""`munshi label`: one judgment as JSON, with a role for each sentence. Nothing is stored."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.shell import ProgressLine, print_json
from core.errors import InputError


def label(
    file: Annotated[Path, typer.Argument(help="A PDF, Word, text or BUILD JSON file.")],
    lines: Annotated[
        bool, typer.Option("--lines", help="The file is one sentence a line.")
    ] = False,
) -> None:
    """Print one judgment as JSON, with each sentence's role. It is not stored."""
    from core.law.cases.reading import read_judgments, scan_note
    from core.law.cases.roles import RoleLabeller
    from core.storage.home import Home

    judgments = read_judgments(file, lines=lines)
    if len(judgments) > 1:
        raise InputError(
            f"{file.name} holds {len(judgments):,} judgments, and `munshi label` takes one. "
            "Use `munshi load cases` for several."
        )
    with closing(Home()) as home:
        judgment = RoleLabeller(home).label(judgments[0], ProgressLine())
    if any(sentence.labelled_by == "weak_model" for sentence in judgment.sentences):
        print(
            "These roles are weak: BUILD could not be had, so the model learned from the "
            "built-in sample alone.",
            file=sys.stderr,
        )
    if note := scan_note(judgment, file.name):
        print(note, file=sys.stderr)
    print_json(judgment.to_json())
