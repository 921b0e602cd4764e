"""Scores the router on labelled messages. It needs no home: the book's vocabulary is given."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.loans.model.vocabulary import BookVocabulary
from core.query import Memory, Query, Reading, UnknownQuery
from core.routing.lexicon import Lexicon
from core.routing.router import Router

QUESTIONS = Path(__file__).parent / "questions"
MAX_FILE_BYTES = 20_000_000
Row = dict[str, Any]

_USUAL = Lexicon(None).values_of
BOOK = BookVocabulary(
    book="labelled messages",
    dimensions={
        name: _USUAL(name)
        for name in (
            "grade",
            "sub_grade",
            "term",
            "purpose",
            "home_ownership",
            "state",
            "verification",
        )
    }
    | {"status": ("Charged Off", "Fully Paid"), "year": tuple(range(2007, 2012))},
    numbers=("loan_amnt", "annual_inc", "int_rate", "dti", "emp_length", "revol_util"),
    currency="USD",
)
"""The book that the labels assume, shaped like the public one."""

_COMPARED = ("group_by", "filters", "ranges", "metric", "features", "intent", "roles", "case_id")
_KEYWORDS = (
    ("similar_cases", ("similar",)),
    ("case_outcome", ("outcome", "chance")),
    ("case_search", ("file_", "judgment", "cases")),
    ("predict", ("approve", "predict", "score")),
    ("cohort", ("default", "rate", "loans", "average", "grade")),
    ("statute", ("section", "act", "law", "punishment", "what is")),
    ("help", ("help", "hello")),
)


@dataclass
class RoutingScores:
    right: Counter[str] = field(default_factory=Counter)
    asked: Counter[str] = field(default_factory=Counter)
    misses: list[str] = field(default_factory=list)

    def count(self, measure: str, right: bool) -> None:
        self.asked[measure] += 1
        self.right[measure] += right

    def share(self, measure: str) -> float:
        return self.right[measure] / self.asked[measure]


def read_rows(path: Path) -> list[list[Row]]:
    """Each line as a conversation, of one turn unless it has `turns`."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than {MAX_FILE_BYTES:,} bytes.")
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {path} as UTF-8 text: {error}.") from None
    conversations = []
    for number, line in enumerate(lines, start=1):
        try:
            if line.strip():
                row = json.loads(line)
                turns = row.get("turns", [row])
                if not all(isinstance(turn["q"], str) and "route" in turn for turn in turns):
                    raise TypeError
                conversations.append(turns)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise InputError(
                f'{path}, line {number}: expected JSON with "q" and "route".'
            ) from None
    return conversations


def score(conversations: list[list[Row]], router: Router) -> RoutingScores:
    scores = RoutingScores()
    for turns in conversations:
        for turn, (row, reading) in enumerate(_played(turns, router)):
            if not _tally(scores, row, reading, later=turn > 0, alone=len(turns) == 1):
                earlier = "".join(f"{each['q']} → " for each in turns[:turn])
                scores.misses.append(f"{earlier}{row['q']}\n    {_difference(row, reading)}")
    return scores


def _played(turns: list[Row], router: Router) -> Iterator[tuple[Row, Reading | None]]:
    """The thread remembers what the router read, so an early miss is paid for in later turns."""
    memory = None
    for row in turns:
        reading = router.read(
            row["q"], book=BOOK, memory=memory, addressed=row.get("addressed", True)
        )
        if reading and reading.query.area:
            memory = Memory(query=reading.query)
        yield row, reading


def _tally(
    scores: RoutingScores, row: Row, reading: Reading | None, *, later: bool, alone: bool
) -> bool:
    if row["route"] is None:
        scores.count("silence", reading is None)
        return reading is None
    if "names" in row:
        named = bool(reading) and _names(reading.query, row["names"]) if reading else False
        scores.count("named", named)
        return named
    routed = bool(reading and not reading.rivals and reading.query.route == row["route"])
    refused = bool(reading and (reading.query.unsupported or reading.query.route == "unknown"))
    whole = routed and not _wrong_keys(row, reading) and (not refused or row["route"] == "unknown")
    if row["route"] in ("cohort", "predict"):
        scores.count("fair", not refused)
    if later:
        scores.count("follow_up", whole)
    elif alone:
        scores.count("route", routed)
        scores.count("whole", whole)
        scores.count("keywords", _by_keywords(row["q"]) == row["route"])
    return whole


def _names(query: Query, words: str) -> bool:
    said = query.reason if isinstance(query, UnknownQuery) else " ".join(query.unsupported)
    return words.lower() in said.lower()


def _wrong_keys(row: Row, reading: Reading | None) -> list[str]:
    read = reading.query.reading() if reading else {}
    keys = [key for key in _COMPARED if key in row or key == "case_id"]
    return [
        key for key in keys if _comparable(key, row.get(key)) != _comparable(key, read.get(key))
    ]


def _comparable(key: str, value: Any) -> Any:
    if key == "filters" and isinstance(value, dict):
        return {name: _comparable("", values) for name, values in value.items()}
    return set(map(str, value)) if isinstance(value, list) else value


def _difference(row: Row, reading: Reading | None) -> str:
    if reading is None:
        return "got silence"
    query = reading.query
    if reading.rivals:
        return f"asked back: {query.route} or {reading.rivals[0].route}"
    if "names" in row:
        return f"did not name “{row['names']}”: {query.route} {query.unsupported}"
    if query.route != row["route"]:
        return f"expected {row['route'] or 'silence'}, got {query.route}"
    wrong = [
        f"{key}: expected {row.get(key)}, got {query.reading().get(key)}"
        for key in _wrong_keys(row, reading)
    ]
    return "; ".join(wrong + [f"turned away for “{words}”" for words in query.unsupported])


def _by_keywords(text: str) -> str:
    found = (route for route, words in _KEYWORDS if any(word in text.lower() for word in words))
    return next(found, "unknown")
