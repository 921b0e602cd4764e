"""`munshi eval` and `munshi bench`, on the loaded data and the user's own questions."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from bot.cli.shell import ProgressLine, opened
from bot.evaluation.labels import area_of, read_labels, share
from core.context import Context
from core.datasets.loadable import PACKS, Pack
from core.errors import InputError
from core.value import Value

if TYPE_CHECKING:
    from core.assistant import Assistant

_PACK_OF: dict[str, Pack] = {
    "loans": "loans",
    "credit": "loans",
    "statutes": "statutes",
    "cases": "cases",
}
Labels = Annotated[list[Path] | None, typer.Argument(help="Labelled rows, as JSON Lines.")]
Questions = Annotated[
    Path | None, typer.Argument(help='JSON Lines of {"q"}. Default: the examples in help.')
]
Misses = Annotated[bool, typer.Option(help="List each question that went wrong.")]


class _AllByDefault(TyperGroup):
    """`munshi eval FILE` is short for `munshi eval all FILE`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        named = args and (args[0] in self.commands or args[0] == "--help")
        return super().parse_args(ctx, args if named else ["all", *args])


class _TimedQuestion(Value, extra="ignore"):
    q: str


evaluate = typer.Typer(cls=_AllByDefault, help="Measure quality on your data and questions.")
bench = typer.Typer(cls=_AllByDefault, help="Time answers on your data.")


@evaluate.command("all")
def evaluate_all(files: Labels = None, misses: Misses = False) -> None:
    """The default. Score each file by the kind of its rows; without files, check every area."""
    evaluations: dict[str, Callable[[list[Path]], None]] = {
        "routing": evaluate_routing,
        "loans": lambda paths: evaluate_loans(paths, misses) if paths else None,
        "credit": lambda _: evaluate_credit(),
        "statutes": lambda paths: evaluate_statutes(paths, misses),
        "cases": evaluate_cases,
    }
    areas = {path: area_of(path) for path in files or ()}
    for area, run in evaluations.items():
        paths = [path for path in areas if areas[path] == area]
        if paths or not (files or area == "loans"):
            print(f"\n== {area}", flush=True)
            run(paths)


@evaluate.command("routing")
def evaluate_routing(files: Labels = None) -> None:
    """How often messages are read as labelled. Without files: whether help's examples are read."""
    from bot.evaluation import routing

    conversations = [turns for path in files or () for turns in routing.read_rows(path)]
    with _loaded(["loans"] if files else PACKS) as assistant:
        if files:
            scores = routing.score(conversations, lambda turns: routing.read(assistant, turns))
            print(routing.report(scores))
            return
        texts = [text for area in _PACK_OF for text in _examples(assistant, area)]
        unread = [text for text in texts if not routing.is_understood(assistant, text)]
    print("".join(f"Not understood: {text}\n" for text in unread), end="")
    print(f"Examples in help that are understood: {share(len(texts) - len(unread), len(texts))}")
    print("For a real score, give a file of your own labelled messages.")


@evaluate.command("loans")
def evaluate_loans(
    files: Annotated[list[Path], typer.Argument(help="Questions with worked answers.")],
    misses: Misses = False,
) -> None:
    """The shares of answers about the loaded book that are right, refused and wrong."""
    from bot.evaluation import answers

    rows = [row for path in files for row in read_labels(path, answers.WorkedQuestion)]
    with _loaded(["loans"]) as assistant:
        print(answers.report(list(answers.graded(assistant, rows)), misses=misses))


@evaluate.command("reader")
def evaluate_reader(
    files: Annotated[list[Path], typer.Argument(help="Questions with worked answers.")],
    misses: Annotated[bool, typer.Option(help="List each question, with its reading.")] = False,
) -> None:
    """What the reader model makes of the questions about the book that the grammar declines."""
    from bot.evaluation import answers, reader_model

    rows = [row for path in files for row in read_labels(path, answers.WorkedQuestion)]
    with _loaded(["loans"]) as assistant:
        if not assistant.reader_model.settings.reader_url:
            raise InputError("There is no reader model to measure. Set MUNSHI_READER_URL.")
        print(reader_model.report(list(reader_model.results(assistant, rows)), misses=misses))


@evaluate.command("credit")
def evaluate_credit() -> None:
    """The serving model's validation on loans that it was not fitted to, beside its baselines."""
    from core.query import ModelQuery

    with _loaded(["loans"]) as assistant:
        print(assistant.run(ModelQuery(view="card"), Context()).text)


@evaluate.command("statutes")
def evaluate_statutes(files: Labels = None, misses: Misses = False) -> None:
    """Search, intents and refusals. Without files: whether provisions are found by heading."""
    from bot.evaluation import statutes

    rows = [row for path in files or () for row in read_labels(path, statutes.LabelledQuestion)]
    with _loaded(["statutes"]) as assistant:
        if not files:
            rows = statutes.heading_questions(assistant)
            print("Provisions searched for by their own headings, which only checks the index.")
        print(statutes.report(assistant, rows, misses=misses))


@evaluate.command("cases")
def evaluate_cases(files: Labels = None) -> None:
    """Dispositions against your labels. Without files: how the loaded orders were read."""
    from bot.evaluation import cases

    labels = [row for path in files or () for row in read_labels(path, cases.LabelledCase)]
    with _loaded(["cases"]) as assistant:
        print(cases.report(assistant, labels) if files else cases.summary(assistant))


@bench.command("all")
def bench_all(file: Questions = None) -> None:
    """The default. Time whole answers, from text to blocks."""
    _bench_answers(file, list(_PACK_OF))


@bench.command("routing")
def bench_routing(file: Questions = None) -> None:
    """Time the reading of questions, without answering them."""
    from bot.evaluation.timing import reading_times

    with _questions(file, list(_PACK_OF)) as (assistant, groups):
        print(reading_times(assistant, groups))


@bench.command("loans")
def bench_loans(file: Questions = None) -> None:
    """Time answers about the loan book."""
    _bench_answers(file, ["loans"])


@bench.command("credit")
def bench_credit(file: Questions = None) -> None:
    """Time the scoring of applications, and the model card. No decision is recorded."""
    _bench_answers(file, ["credit"])


@bench.command("statutes")
def bench_statutes(file: Questions = None) -> None:
    """Time answers about statutes."""
    _bench_answers(file, ["statutes"])


@bench.command("cases")
def bench_cases(file: Questions = None) -> None:
    """Time answers about judgments."""
    _bench_answers(file, ["cases"])


@bench.command("load")
def bench_load(
    file: Questions = None,
    questions: Annotated[int, typer.Option(min=2, max=1_000_000, help="How many to ask.")] = 200,
    threads: Annotated[int, typer.Option(min=1, max=64, help="How many ask at once.")] = 8,
) -> None:
    """Time a mix of questions asked one by one, and then at once. Slack takes no part."""
    from bot.evaluation.timing import times_under_load

    with _questions(file, list(_PACK_OF)) as (assistant, groups):
        texts = [text for group in groups.values() for text in group]
        print(times_under_load(assistant, texts, questions, threads))


def _bench_answers(file: Path | None, areas: Sequence[str]) -> None:
    from bot.evaluation.timing import answer_times

    with _questions(file, areas) as (assistant, groups):
        print(answer_times(assistant, groups))


@contextmanager
def _questions(
    file: Path | None, areas: Sequence[str]
) -> Iterator[tuple["Assistant", dict[str, Sequence[str]]]]:
    """The questions to time, under the name of their file or their area."""
    groups: dict[str, Sequence[str]] = {}
    if file:
        groups[file.name] = [row.q for row in read_labels(file, _TimedQuestion)]
    with _loaded(["loans"] if file else [_PACK_OF[area] for area in areas]) as assistant:
        if not file:
            groups = {area: texts for area in areas if (texts := _examples(assistant, area))}
        if not groups:
            raise InputError("The loaded data has no example questions. Give a file of your own.")
        yield assistant, groups


@contextmanager
def _loaded(packs: Sequence[Pack]) -> Iterator["Assistant"]:
    with opened() as assistant:
        for pack in packs:
            assistant.library.ensure(pack, ProgressLine())
        yield assistant


def _examples(assistant: "Assistant", area: str) -> Sequence[str]:
    backends = assistant.backends
    if area == "cases":
        return backends.cases.examples(Context())
    if area == "credit":
        backends.credit.ensure_model(ProgressLine())  # its examples come from the model
        return backends.credit.examples()
    return backends.loans.examples() if area == "loans" else backends.statutes.examples()
