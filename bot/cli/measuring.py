"""`munshi eval` and `munshi bench`. Without a name, each runs all of its parts."""

import subprocess
import sys

import typer

from bot.cli.commands import lazy_group

EVALUATIONS = {
    "routing": "benchmarks.routing:evaluate",
    "credit": "benchmarks.credit:evaluate",
    "statutes": "benchmarks.statutes:evaluate",
    "cases": "benchmarks.cases:evaluate",
}
BENCHMARKS = {
    "routing": "benchmarks.routing:bench",
    "loans": "benchmarks.loans:bench",
    "credit": "benchmarks.credit:bench",
    "statutes": "benchmarks.statutes:bench",
    "cases": "benchmarks.cases:bench",
    "load": "benchmarks.load:bench",
}


def _suite(name: str, parts: dict[str, str], about: str) -> typer.Typer:
    suite = typer.Typer(cls=lazy_group(parts), help=about)

    @suite.callback(invoke_without_command=True)
    def run_all(context: typer.Context) -> None:
        if context.invoked_subcommand:
            return
        worst = 0
        for part in parts:
            print(f"\n== munshi {name} {part}", flush=True)
            # A process each, so that one part's memory and threads do not colour the next.
            worst = subprocess.call([sys.executable, "-m", "bot", name, part]) or worst
        raise typer.Exit(worst)

    return suite


evaluate = _suite("eval", EVALUATIONS, "Measure quality, beside the baselines.")
bench = _suite("bench", BENCHMARKS, "Measure speed, as ratios to baselines in the same run.")
