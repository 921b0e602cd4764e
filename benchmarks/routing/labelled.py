"""The labelled messages, read by the router alone. It needs no home: the book is given."""

from collections.abc import Iterator
from pathlib import Path

from bot.evaluation import routing
from bot.evaluation.routing import RoutingScores, Row, read_rows
from core.loans.language.book import usual_book
from core.query import Memory, Reading
from core.routing.router import Router

QUESTIONS = Path(__file__).parent / "questions"
SETS = {
    "tuned on": ("routing", "threads", "routing_practice", "threads_practice"),
    "held out": ("routing_held_out", "threads_held_out"),
}

BOOK = usual_book()
"""The book that the labels assume, shaped like the public one."""

_KEYWORDS = (
    ("similar_cases", ("similar",)),
    ("case_outcome", ("outcome", "chance")),
    ("case_search", ("file_", "judgment", "cases")),
    ("predict", ("approve", "predict", "score")),
    ("cohort", ("default", "rate", "loans", "average", "grade")),
    ("statute", ("section", "act", "law", "punishment", "what is")),
    ("help", ("help", "hello")),
)


def labelled_set(name: str) -> list[list[Row]]:
    return [turns for stem in SETS[name] for turns in read_rows(QUESTIONS / f"{stem}.jsonl")]


def score(conversations: list[list[Row]], router: Router) -> RoutingScores:
    """With a keyword router's score beside it, under "keywords"."""
    scores = routing.score(conversations, lambda turns: _read(turns, router))
    for first, *later in conversations:
        if first["route"] and "names" not in first and not later:
            scores.count("keywords", _by_keywords(first["q"]) == first["route"])
    return scores


def _read(turns: list[Row], router: Router) -> Iterator[Reading | None]:
    """The thread remembers what the router read, so an early miss is paid for in later turns."""
    memory = None
    for row in turns:
        reading = router.read(
            row["q"], book=BOOK, memory=memory, addressed=row.get("addressed", True)
        )
        if reading and reading.query.area:
            memory = Memory(query=reading.query)
        yield reading


def _by_keywords(text: str) -> str:
    found = (route for route, words in _KEYWORDS if any(word in text.lower() for word in words))
    return next(found, "unknown")
