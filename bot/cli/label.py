"""`munshi label`: one judgment as JSON, with a role for each sentence. Nothing is stored."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.shell import ProgressLine, print_json
from core.errors import InputError


def label(
    file: Annotated[Path, typer.Argument(help="A PDF, Word, text, picture or BUILD JSON file.")],
    lines: Annotated[
        bool, typer.Option("--lines", help="The file is one sentence a line.")
    ] = False,
) -> None:
    """Print a file's kind as JSON, and for a judgment each sentence's role. It is not stored."""
    from core.documents.kinds import wrong_kind
    from core.law.cases.reading import judgments_in, open_document, scan_note
    from core.law.cases.roles import RoleLabeller
    from core.storage.home import Home

    document = open_document(file, lines=lines)
    if document.kind != "judgment":
        print(wrong_kind(file.name, document.kind, wanted="judgment"), file=sys.stderr)
        print_json({"kind": document.kind})
        return
    judgments = judgments_in(document, lines=lines)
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
