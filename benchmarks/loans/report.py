"""`bench loans`: whole answers about large books, beside bare rdflib and bare pandas."""

import tempfile
import time
from collections.abc import Callable, Iterator, Sized
from contextlib import closing
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import Annotated, Any, NamedTuple

import pandas as pd
import rdflib
import typer

from benchmarks.loans import loading
from blocks.render import render
from core.assistant import Assistant
from core.context import Context
from core.errors import MunshiError
from core.loans.engine.ontology import PREFIX
from core.loans.engine.results import CohortData
from core.loans.model.book import Book
from core.loans.model.limitation import counted_from
from core.settings import HomeSettings
from core.storage.home import Home
from core.text.prose import aligned

_METRICS = ("default rate", "average income", "average interest rate", "loss rate", "average dti")
_PURPOSES = ("car", "medical", "wedding", "vacation", "credit card", "small business", "moving")
_WARM_UP = 2
_ROUNDS = 15
_BARE_SPARQL = f"""{PREFIX}SELECT ?grade ?count ?rate ?interest ?amount ?dti ?income WHERE {{
    ?cohort a ex:Cohort ; ex:cohortType "grade" ; ex:grade ?grade ; ex:loanCount ?count ;
        ex:defaultRate ?rate ; ex:avgInterestRate ?interest ; ex:avgLoanAmount ?amount ;
        ex:avgDTI ?dti ; ex:avgIncome ?income }} ORDER BY ?grade"""
_CATEGORIES = ["grade", "term", "purpose", "home_ownership", "addr_state"]
_AVERAGED = ["int_rate", "loan_amnt", "dti", "annual_inc"]

Mask = Callable[[pd.DataFrame], pd.Series]
_SLICES: dict[str, tuple[list[str], Mask]] = {
    "default rate by grade for loans over 10k": (["grade"], lambda f: f["loan_amnt"] > 10_000),
    "default rate by purpose for renters in Texas": (
        ["purpose"],
        lambda f: (f["addr_state"] == "TX") & (f["home_ownership"] == "RENT"),
    ),
    "default rate by grade for income over 200k": (["grade"], lambda f: f["annual_inc"] > 200_000),
    "default rate by term for income between 60k and 61k": (
        ["term"],
        lambda f: f["annual_inc"].between(60_000, 61_000),
    ),
    "default rate by grade, term and purpose with dti under 30": (
        ["grade", "term", "purpose"],
        lambda f: f["dti"] < 30,
    ),
    "top 5 states by average income for grade A or B loans with dti over 20": (
        ["addr_state"],
        lambda f: f["grade"].isin(["A", "B"]) & (f["dti"] > 20),
    ),
}


class Race(NamedTuple):
    name: str
    questions: list[str]
    engine: str
    baseline: Callable[[], Sized]
    target: int
    again: bool = False
    """Whether Munshi may use the reading and the answer that it has kept."""


def bench(
    rows: Annotated[int, typer.Option(min=0, help="Loans of the wide book.")] = 2_260_000,
    loans: Annotated[int, typer.Option(min=0, help="Loans of the monthly book.")] = 1_000_000,
    homes: Annotated[Path | None, typer.Option(help="Those of `bench loading --keep`.")] = None,
) -> None:
    """Time answers from text to blocks. CPU time counts every thread."""
    lines = [("Question", "Munshi", "Baseline", "As fast", "By CPU time", "Target")]
    with tempfile.TemporaryDirectory() as scratch:
        if homes is None:
            loading.bench(rows, loans, keep=(homes := Path(scratch)))
        for name, races, wanted in (("wide", _wide, rows), ("monthly", _monthly, loans)):
            if wanted:
                with closing(Home(HomeSettings(home=homes / name, database_url=None))) as home:
                    assistant = Assistant(home)
                    lines += [_run(assistant, race) for race in races(assistant)]
    print(aligned(lines))


def _wide(assistant: Assistant) -> Iterator[Race]:
    graph = rdflib.Graph()
    for document in assistant.backends.loans.turtle():
        if b'ex:cohortType "grade";' in document:  # the least that the query needs
            graph.parse(data=document, format="turtle")
    sparql = partial(graph.query, _BARE_SPARQL)
    new = [f"{metric} by grade for {purpose} loans" for metric in _METRICS for purpose in _PURPOSES]
    yield Race("From the graph, a new question", new, "SPARQL", sparql, 5)
    yield Race(
        "From the graph, asked before", ["default rate by grade"], "SPARQL", sparql, 5, again=True
    )

    book = assistant.backends.loans.book()
    assert book is not None
    frame = book.frame([*_CATEGORIES, *_AVERAGED, "finished", "defaulted"])
    frame = frame.astype(dict.fromkeys(_CATEGORIES, "category"))
    figures = dict.fromkeys(_AVERAGED, "mean") | {"finished": "sum", "defaulted": "sum"}

    def bare(keys: list[str], mask: Mask) -> pd.DataFrame:
        return frame[mask(frame)].groupby(keys, observed=True).agg(figures)

    for question, (keys, mask) in _SLICES.items():
        yield Race(question, [question], "SQL", partial(bare, keys, mask), 3)
    question, (keys, mask) = [*_SLICES.items()][2]
    yield Race(
        "Income over 200k, asked before", [question], "SQL", partial(bare, keys, mask), 3, True
    )


def _monthly(assistant: Assistant) -> Iterator[Race]:
    """The baseline has the month ends in one frame in memory, with ids as integers."""
    book = assistant.backends.loans.book()
    assert book is not None
    columns = ["loan_key", "as_of", "branch", "live", "outstanding", "dpd"]
    types: dict[str, Any] = {
        "branch": pd.CategoricalDtype(list(book.dimensions["branch"])),
        "as_of": "M8[s]",
    }
    files = book.snapshot_files.values()
    frame = pd.concat([pd.read_parquet(it, columns=columns).astype(types) for it in files])

    def live_on(place: int) -> pd.DataFrame:
        day = pd.Timestamp(book.model.snapshots[place])
        return frame[(frame["as_of"] == day) & (frame["live"] == 1)]

    def par(place: int) -> pd.Series:
        month = live_on(place)
        late = month["outstanding"].where(month["dpd"] > 30, 0)
        sums = (
            month.assign(late=late).groupby("branch", observed=True)[["late", "outstanding"]].sum()
        )
        return sums["late"] / sums["outstanding"]

    def rolls() -> pd.Series:
        months = (live_on(place)[["loan_key", "dpd"]] for place in (-2, -1))
        both = next(months).merge(next(months), on="loan_key", how="left")
        edges = [-1, 0, 30, 60, 90, 180, 365, 10_000]
        start, end = (pd.cut(both[name], edges) for name in ("dpd_x", "dpd_y"))
        return end.groupby(start, observed=True).value_counts(normalize=True, dropna=False)

    past = f"PAR30 by branch as on {book.model.snapshots[-6]:%d %B %Y}"
    yield Race("PAR30 by branch", ["PAR30 by branch"], "SQL", partial(par, -1), 5)
    yield Race("The same, five months back", [past], "SQL", partial(par, -6), 5)
    yield Race("roll rates", ["roll rates"], "SQL", rolls, 5)
    yield _time_bars(book)


def _time_bars(book: Book) -> Race:
    frame = pd.read_parquet(book.loans_file).astype({"as_of": "M8[s]", "issue_d": "M8[s]"})
    today = pd.Timestamp.today().normalize()
    opens = pd.Timestamp(counted_from(book.model, today.date()))

    def bare() -> pd.DataFrame:
        late = frame[((frame["live"] == 1) & (frame["dpd"] > 0)) | (frame["written_off"] == 1)]
        oldest_due = late["as_of"] - pd.to_timedelta(late["dpd"], unit="D")
        unpaid_since = oldest_due.where(late["dpd"] > 0, late["issue_d"])
        barred = late.assign(time_bar=unpaid_since + pd.DateOffset(years=3))
        soon = barred["time_bar"].between(opens, today + pd.DateOffset(months=6))
        return barred[soon].sort_values("time_bar")

    question = "Which accounts become time-barred in the next six months?"
    return Race("The time-bar list", [question], "SQL", bare, 1)


def _run(assistant: Assistant, race: Race) -> tuple[str, str, str, str, str, str]:
    """The medians of the two taken in turn, so that both meet the same load on the machine."""
    questions = cycle(race.questions)
    sides = (lambda: _answer(assistant, next(questions), race), race.baseline)
    rounds = range(max(_WARM_UP + _ROUNDS, len(race.questions)))
    ours, theirs = zip(*[[_timed(side) for side in sides] for _ in rounds][_WARM_UP:], strict=True)
    (wall, cpu), (bare_wall, bare_cpu) = (
        map(median, zip(*it, strict=True)) for it in (ours, theirs)
    )
    ratios = f"{bare_wall / wall:.1f}x", f"{bare_cpu / cpu:.1f}x"
    return race.name, f"{wall:.1f} ms", f"{bare_wall:.1f} ms", *ratios, f"{race.target}x"


def _answer(assistant: Assistant, question: str, race: Race) -> Sized:
    engine = race.engine
    if not race.again:
        assistant.router.kept.clear()
        assistant.backends.loans.answerer().kept.clear()
    answer = assistant.ask(question, Context())
    if not (answer and isinstance(answer.data, CohortData) and answer.data.engine == engine):
        raise MunshiError(f"The benchmark's “{question}” was not answered through {engine}.")
    return render(answer).blocks


def _timed(run: Callable[[], Sized]) -> tuple[float, float]:
    """Milliseconds on the clock, and of CPU."""
    wall, cpu = time.perf_counter(), time.process_time()
    len(run())
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)
