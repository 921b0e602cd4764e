"""`munshi sparql` and `munshi turtle`: query the graph, or export it."""

import sys
from typing import Annotated

import typer

from bot.cli.shell import ProgressLine, opened, print_json
from core.context import Context
from core.errors import InputError
from core.query import SparqlQuery


def sparql(
    query: Annotated[str, typer.Argument(help="The query, or - to read standard input.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")] = False,
) -> None:
    """Query the graph of cohorts, provisions and cases. It is read-only."""
    text = sys.stdin.read() if query == "-" else query
    with opened() as assistant:
        answer = assistant.run(SparqlQuery(sparql=text), Context(), question=text)
    if answer.status in ("unsupported", "needs_input"):
        raise InputError(answer.summary)
    if as_json:
        print_json(answer.to_json())
        return
    if answer.detail:
        print(answer.detail, flush=True)
    print(answer.summary, answer.source, sep="\n", file=sys.stderr)


def turtle() -> None:
    """Write the whole graph to standard output, as Turtle."""
    with opened() as assistant:
        assistant.library.ensure("loans", ProgressLine())
        assistant.backends.graph.write_turtle(sys.stdout.buffer)
