"""`munshi case`: a stored judgment as JSON, and corrections to its roles."""

from typing import Annotated

import typer

from bot.cli.shell import opened, print_json
from core.context import Context
from core.errors import InputError
from core.law.cases.judgment import ROLES
from core.query import Role


def case(
    name: Annotated[str, typer.Argument(metavar="ID", help="Its id, citation or parties.")],
    correct: Annotated[
        str | None,
        typer.Option(metavar="N=ROLE", help="First give sentence N (from 0) this role, for good."),
    ] = None,
) -> None:
    """Print a stored judgment as JSON."""
    correction = _correction(correct) if correct else None
    with opened() as assistant:
        assistant.library.ensure("cases")
        cases, context = assistant.backends.cases, Context()
        found = cases.find(name, context)
        if not found:
            raise InputError(f"There is no stored judgment called {name}.")
        if len(found) > 1:
            raise InputError(f"{name} fits {len(found)} judgments: {', '.join(found[:10])}.")
        if correction:
            cases.correct_role(found[0], *correction, context)
        print_json(cases.judgment(found[0], context).to_json())


def _correction(written: str) -> tuple[int, Role]:
    number, _, name = written.partition("=")
    role = next((role for role in ROLES if role.lower() == name.strip().lower()), None)
    if role is None or not number.strip().isdecimal() or len(number) > 9:
        raise InputError(f"Write --correct as 12=Facts. The roles are: {', '.join(ROLES)}.")
    return int(number), role
