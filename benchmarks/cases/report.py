"""`python -m benchmarks eval cases` and `python -m benchmarks bench cases`."""

from contextlib import closing

from benchmarks.cases.aila import aila_library
from benchmarks.cases.quality import print_backtest, print_precedents
from benchmarks.cases.speed import print_speeds
from core.storage.home import Home


def evaluate() -> None:
    """Roles, dispositions, similar cases and the outcome backtest, beside their baselines."""
    from benchmarks.cases.findings import print_findings
    from benchmarks.cases.judgments import aila_texts, print_dispositions, print_roles
    from benchmarks.cases.lender_backtest import print_lender_backtest

    with closing(Home()) as home:
        print_roles(home)
        print_dispositions(home)
        texts = aila_texts(home)
        print_findings(home, texts)
        print_lender_backtest(home, texts)
    with aila_library() as aila:
        print_precedents(aila)
        print_backtest(aila)


def bench() -> None:
    """Role-filtered search against one Chroma collection, whole answers, and an upload."""
    with aila_library() as aila:
        print_speeds(aila)
