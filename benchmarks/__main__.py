"""`python -m benchmarks eval|bench|fit [AREA]`. Without an area, it runs every one."""

import subprocess
import sys

import typer

from bot import logs
from bot.cli.commands import lazy_group
from bot.tuning import tune_process
from core.errors import MunshiError

EVALUATIONS = {
    area: f"benchmarks.{area}.report:evaluate"
    for area in ("routing", "credit", "statutes", "deadlines", "cases", "documents")
} | {
    "loans": "benchmarks.loans.questions:evaluate",
    "recovery": "benchmarks.statutes.recovery:evaluate",
    "database": "benchmarks.loans.database:evaluate",
}
BENCHMARKS = {
    area: f"benchmarks.{area}.report:bench"
    for area in ("routing", "loans", "credit", "statutes", "cases", "load")
} | {
    "library": "benchmarks.statutes.loading:bench",
    "loading": "benchmarks.loans.loading:bench",
    "growth": "benchmarks.cases.growth:bench",
}
FITS = {
    "routing": "benchmarks.routing.weights.fitting:main",
    "statutes": "benchmarks.statutes.weights:main",
}


def _suite(name: str, areas: dict[str, str], about: str) -> typer.Typer:
    suite = typer.Typer(name=name, cls=lazy_group(areas), help=about)

    @suite.callback(invoke_without_command=True)
    def run_all(context: typer.Context) -> None:
        if context.invoked_subcommand:
            return
        worst = 0
        for area in areas:
            print(f"\n== {name} {area}", flush=True)
            # A process each, so that one area's memory and threads do not affect the next.
            worst = subprocess.call([sys.executable, "-m", "benchmarks", name, area]) or worst
        raise typer.Exit(worst)

    return suite


def main() -> None:
    tune_process()
    logs.configure()
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.add_typer(_suite("eval", EVALUATIONS, "Measure quality, beside the baselines."))
    app.add_typer(_suite("bench", BENCHMARKS, "Measure speed, as ratios to baselines."))
    app.add_typer(_suite("fit", FITS, "Fit the weights that ship with Munshi."))
    try:
        app(prog_name="python -m benchmarks")
    except MunshiError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
