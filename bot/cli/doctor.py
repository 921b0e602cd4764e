"""`munshi doctor`."""

import typer

from bot.cli.shell import opened
from bot.doctor.libraries import check_libraries
from bot.doctor.results import Findings


def doctor() -> None:
    """Check libraries, tokens, access, stores, models and data. Exits 1 if there is a fault."""
    # First and alone, because the other checks cannot run without the libraries.
    if _report(check_libraries()):
        raise typer.Exit(1)
    from bot.doctor.checks import examine

    with opened() as assistant:
        raise typer.Exit(1 if _report(examine(assistant)) else 0)


def _report(findings: Findings) -> int:
    """Print each as it is found, and count the faults."""
    faults = 0
    for finding in findings:
        print(f"{finding.level:8}{finding.subject}: {finding.said}", flush=True)
        if finding.fix:
            print(f"{'':8}Fix: {finding.fix}")
        faults += finding.level == "fault"
    return faults
