"""Scores the reading of labelled messages and threads."""

import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bot.evaluation.labels import share
from core.assistant import Assistant
from core.context import Context
from core.errors import InputError
from core.query import Memory, Query, Reading, UnknownQuery
from core.text.json_lines import read_json_lines
from core.text.prose import aligned

Row = dict[str, Any]

MEASURES = {
    "route": "Route right",
    "whole": "Whole reading right",
    "follow_up": "Follow-ups wholly right",
    "named": "Missing condition named",
    "fair": "Fair loan question taken",
    "silence": "Silent to chatter",
}
_COMPARED = ("group_by", "filters", "ranges", "metric", "features", "intent", "roles", "case_id")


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
    conversations = []
    for number, row in read_json_lines(path).items():
        turns = row.get("turns", [row]) if isinstance(row, dict) else None
        if not (isinstance(turns, list) and turns and all(map(_is_labelled, turns))):
            raise InputError(f'{path}, line {number}: expected JSON with "q" and "route".')
        conversations.append(turns)
    if not conversations:
        raise InputError(f"{path} holds no questions.")
    return conversations


def read(assistant: Assistant, turns: list[Row]) -> Iterator[Reading | None]:
    """The thread remembers what was read, so an early miss also costs later turns."""
    thread = Context(thread=f"eval:{secrets.token_hex(8)}" if len(turns) > 1 else None)
    for row in turns:
        reading = assistant.read(row["q"], thread.but(addressed=row.get("addressed", True)))
        if thread.thread and reading and reading.query.area:
            assistant.conversations.remember(thread, Memory(query=reading.query))
        yield reading


def is_understood(assistant: Assistant, text: str) -> bool:
    reading = assistant.read(text, Context())
    return bool(
        reading and reading.query.area and not (reading.query.unsupported or reading.rivals)
    )


def score(
    conversations: list[list[Row]], reader: Callable[[list[Row]], Iterable[Reading | None]]
) -> RoutingScores:
    scores = RoutingScores()
    for turns in conversations:
        for turn, (row, reading) in enumerate(zip(turns, reader(turns), strict=True)):
            if not _tally(scores, row, reading, later=turn > 0, alone=len(turns) == 1):
                earlier = "".join(f"{each['q']} → " for each in turns[:turn])
                scores.misses.append(f"{earlier}{row['q']}\n    {_difference(row, reading)}")
    return scores


def report(scores: RoutingScores) -> str:
    rows = [
        [label, share(scores.right[measure], scores.asked[measure])]
        for measure, label in MEASURES.items()
        if scores.asked[measure]
    ]
    return "\n".join([f"Misses: {len(scores.misses):,}", *scores.misses, "", aligned(rows)])


def _is_labelled(turn: object) -> bool:
    if not isinstance(turn, dict) or "route" not in turn:
        return False
    return isinstance(turn.get("q"), str) and isinstance(turn.get("names", ""), str)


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
