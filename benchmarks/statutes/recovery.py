"""Questions of a recovery desk, labelled with the clause that answers, and their scoring.

An answer is *right* when a gold provision is among its first three sources, with the deciding words
in what is shown of the excerpt. It is *wrongly claimed* when `claim` is `answer` and its first
source, or the period that it states, is wrong.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Annotated
from uuid import uuid4

import typer
from rapidfuzz import fuzz, process

from benchmarks.statutes.labelled import FOLDER, public_acts
from bot.evaluation.labels import read_labels
from core.answer import Answer
from core.assistant import Assistant
from core.context import Context
from core.law.statutes.clauses import parse_clauses
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.periods import StatutoryPeriod
from core.law.statutes.provision import Key, Provision
from core.law.statutes.results import Source, StatuteResult
from core.law.statutes.search.descriptions import descriptions
from core.law.statutes.search.passages import Passage
from core.value import Value

PRACTICE = FOLDER / "recovery_practice.jsonl"
_SAME_TITLE = 93


class GoldClause(Value, extra="ignore"):
    act_title: str
    section: str
    clause: str | None = None
    words: str | tuple[str, ...] | None = None
    """The deciding words. Without them, the clause's own words decide."""

    @property
    def part(self) -> str:
        return (self.clause or "").removeprefix(self.section)

    def is_of(self, library: StatuteLibrary, key: Key) -> bool:
        """Of that provision, or of the one that it replaced or was replaced by."""
        keys = (key, *(each.key for each in library.equivalents(*key)))
        act = act_titled(library, self.act_title)
        return any(key.act == act and _same_number(key.section, self.section) for key in keys)

    def lies_in(self, passage: Passage) -> bool:
        """Whether the passage is the clause, or a part of it. Without a clause, any is."""
        clause = passage.clause.root.find(self.part)
        if isinstance(self.words, str) and _letters(self.words) in _letters(passage.clause.source):
            return _letters(self.words) in _letters(passage.text) or (
                clause is not None and passage.clause is clause
            )
        if clause is None:
            return True
        inside = clause.span[0] < passage.span[1] and passage.span[0] < clause.span[1]
        above = takewhile(
            lambda each: each is not clause, (passage.clause, *passage.clause.ancestors())
        )
        aside = clause not in passage.clause.walk() and any(
            c.kind not in ("clause", "words") for c in above
        )
        return inside and not aside

    def deciding_words(self, provision: Provision) -> list[str]:
        if self.words:
            return [self.words] if isinstance(self.words, str) else list(self.words)
        clause = parse_clauses(provision.text).find(self.part)
        return [clause.own_text[-200:]] if clause else []


class RecoveryQuestion(Value, extra="ignore"):
    q: str
    thread: str | int | None = None
    """Rows that share one follow up on each other."""
    gold: tuple[GoldClause, ...]
    """Empty when the texts cannot answer."""
    period: StatutoryPeriod | None = None


@dataclass(frozen=True)
class Marked:
    row: RecoveryQuestion
    answer: Answer
    found: bool
    """A gold provision is among the first three sources, whatever is quoted of it."""
    right: bool
    claimed: bool
    wrongly_claimed: bool
    period_stated: bool
    described: bool
    """A gold provision is of an Act that has plain-language descriptions."""


def asked(assistant: Assistant, rows: Sequence[RecoveryQuestion]) -> Iterator[Marked]:
    """Through the whole assistant, so that a misrouted question is a miss."""
    run, library = uuid4().hex, assistant.backends.statutes.corpus.snapshot()
    for number, row in enumerate(rows):
        answer = assistant.ask(row.q, Context(thread=f"{run}-{row.thread or number}"))
        assert answer is not None
        yield marked(library, row, answer)


def evaluate(
    questions: Annotated[
        Path, typer.Argument(help="JSON Lines of q, thread, gold and period.")
    ] = PRACTICE,
    misses: Annotated[bool, typer.Option(help="List each question that went wrong.")] = False,
) -> None:
    """A recovery desk's questions: the right clause, false claims, and periods stated."""
    rows = read_recovery_questions(questions)
    with public_acts() as assistant:
        print_marks(list(asked(assistant, rows)), misses=misses)


def read_recovery_questions(path: Path) -> list[RecoveryQuestion]:
    return read_labels(path, RecoveryQuestion)


def marked(library: StatuteLibrary, row: RecoveryQuestion, answer: Answer) -> Marked:
    acts = {act_titled(library, gold.act_title) for gold in row.gold}
    described = any(key.act in acts for key in descriptions())
    if not isinstance(result := answer.data, StatuteResult):
        return Marked(row, answer, False, False, False, False, False, described)
    golds = [
        [gold for gold in row.gold if gold.is_of(library, Key(source.act, source.section))]
        for source in result.sources[:3]
    ]
    pairs = zip(result.sources, golds, strict=False)
    claimed = result.claim == "answer"
    wrong_period = result.period is not None and result.period != row.period
    return Marked(
        row,
        answer,
        found=any(golds),
        right=any(_shows(library, source, gold) for source, its in pairs for gold in its),
        claimed=claimed,
        wrongly_claimed=claimed and (not any(golds[:1]) or wrong_period),
        period_stated=result.period is not None and not wrong_period,
        described=described,
    )


def print_marks(marks: Sequence[Marked], *, misses: bool) -> None:
    answerable = [mark for mark in marks if mark.row.gold]
    lines = {
        "right, of the answerable": ([mark.right for mark in answerable], "≥ 0.70"),
        "  the provision alone": ([mark.found for mark in answerable], ""),
        "  without descriptions": ([m.found for m in answerable if not m.described], ""),
        "claimed, of all": ([mark.claimed for mark in marks], ""),
        "wrongly claimed, of all": ([mark.wrongly_claimed for mark in marks], "≤ 0.05"),
        "  of the unanswerable": ([m.wrongly_claimed for m in marks if not m.row.gold], ""),
        "period stated": ([mark.period_stated for mark in marks if mark.row.period], "≥ 0.60"),
        "routed to the statutes": ([m.answer.query.route == "statute" for m in answerable], ""),
    }
    for name, (outcomes, target) in lines.items():
        if outcomes:
            share = sum(outcomes) / len(outcomes)
            print(f"{name:28}{sum(outcomes):5} of {len(outcomes):<5}{share:6.2f}{target:>10}")
    for mark in marks if misses else ():
        faults = {
            "wrongly claimed": mark.wrongly_claimed,
            "missed": mark.row.gold and not mark.found,
            "wrong clause": mark.found and not mark.right,
            "no period": mark.row.period and not mark.period_stated,
        }
        if named := [fault for fault, found in faults.items() if found]:
            print(f"[{', '.join(named)}] {_described(mark)}")


def _described(mark: Marked) -> str:
    result, route = mark.answer.data, mark.answer.query.route
    wanted = [f"{gold.act_title[:24]} {gold.section}{gold.part}" for gold in mark.row.gold]
    shown = (
        [s.clause_label for s in result.sources[:3]] if isinstance(result, StatuteResult) else []
    )
    return f"{mark.row.q} | wanted {', '.join(wanted) or 'none'} | {', '.join(shown) or route}"


def _shows(library: StatuteLibrary, source: Source, gold: GoldClause) -> bool:
    provision = library.get(source.act, source.section)
    assert provision is not None
    shown = _letters(source.shown_text)
    return all(_letters(words) in shown for words in gold.deciding_words(provision))


@cache
def act_titled(library: StatuteLibrary, title: str) -> str | None:
    """A label may shorten the title of a direction, or leave out its year."""
    titles = {code: act.name for code, act in library.acts.items()}
    near = process.extract(
        title, titles, scorer=fuzz.token_set_ratio, processor=_words, score_cutoff=_SAME_TITLE
    )
    return max(near, key=lambda each: (each[1], fuzz.ratio(title, each[0])))[2] if near else None


def _same_number(loaded: str, labelled: str) -> bool:
    """A label may number an annex's paragraph alone, or a sub-paragraph of what is loaded."""
    same = _letters(loaded) == _letters(labelled) or loaded.endswith(f" para {labelled}")
    return same or labelled.startswith(f"{loaded}.")


def _words(title: str) -> str:
    return re.sub(r"\W+|\b(?:the|master|directions? on)\b", " ", title.lower())


@cache
def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())
