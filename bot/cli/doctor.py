"""`munshi doctor`."""

import typer

from bot.cli.shell import opened


def doctor() -> None:
    """Check tokens, scopes, stores, models and data. Exits 1 if there is a fault."""
    from bot.doctor import examine

    faults = 0
    with opened() as assistant:
        for finding in examine(assistant):
            print(f"{finding.level:8}{finding.subject}: {finding.said}", flush=True)
            if finding.fix:
                print(f"{'':8}Fix: {finding.fix}")
            faults += finding.level == "fault"
    raise typer.Exit(1 if faults else 0)
