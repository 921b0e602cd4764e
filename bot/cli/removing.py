"""`munshi remove`: taking loaded texts out, with all that was derived from them."""

from typing import Annotated

import typer

from bot.cli.shell import opened

remove = typer.Typer(help="Take loaded texts out, with all that was derived from them.")


@remove.command()
def statutes(
    ids: Annotated[list[str], typer.Argument(help="Codes or titles: ACA, CPC-Orders.")],
) -> None:
    """Remove Acts, rules, regulations or directions. An Act takes its Schedules with it."""
    with opened() as assistant:
        print(*assistant.library.remove_statutes(ids).lines, sep="\n")


@remove.command()
def cases(
    ids: Annotated[list[str], typer.Argument(help="Their ids, as answers show them.")],
) -> None:
    """Remove judgments from the workspace, with their corrections and vectors."""
    with opened() as assistant:
        print(*assistant.library.remove_cases(ids).lines, sep="\n")
