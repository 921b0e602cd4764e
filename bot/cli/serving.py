"""`munshi serve`."""

from contextlib import closing
from typing import Annotated

import typer

from bot import logs


def serve(
    http: Annotated[
        bool, typer.Option("--http", help="Take Slack's requests at /slack/events.")
    ] = False,
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help="3000 with --http. In Socket Mode, none unless given."),
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
) -> None:
    """Run the Slack bot, in Socket Mode or over HTTP."""
    from bot import serving
    from core.assistant import Assistant
    from core.storage.home import Home

    logs.configure(structured=True)
    with closing(Home()) as home:
        serving.serve(Assistant(home), http=http, host=host, port=port)
