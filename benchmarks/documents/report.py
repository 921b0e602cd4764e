"""Scores the answers about invented documents against their labels."""

import tempfile
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from core.assistant import Assistant
from core.law.review.results import DocumentExcerpt, DocumentResult
from core.settings import HomeSettings
from core.storage.home import Home

SETS = ("practice", "varied")
_LETTERS = {"m": "met", "n": "not_met", "?": "not_found"}


@dataclass(frozen=True)
class DocumentMark:
    measure: str
    verdict: Literal["right", "wrong", "not found"]
    about: str


def labelled(name: str) -> dict[str, dict[str, Any]]:
    return tomllib.loads((Path(__file__).parent / f"{name}.toml").read_text(encoding="utf-8"))


def marks(assistant: Assistant, path: Path, labels: dict[str, Any]) -> Iterator[DocumentMark]:
    kind = assistant.documents.read(path).kind
    yield DocumentMark("kinds", "right" if kind == labels["kind"] else "wrong", kind)
    if kind == "table":
        return
    questions = labels.get("questions", {})
    whole, *answers = (
        _data(each.data) for each in map(assistant.about_file(path), ["", *questions])
    )
    if "checks" in labels:
        yield from _check_marks(whole, labels["checks"])
    found = {term.term: term.excerpts for term in whole.terms}
    for term, words in labels.get("terms", {}).items():
        yield _quote_mark("terms", term, found.get(term, ()), words)
    for (question, words), answer in zip(questions.items(), answers, strict=True):
        yield _quote_mark("questions", question, answer.excerpts[:1], words)


def evaluate() -> None:
    """Kinds, key terms, clauses and notice checks, on invented documents."""
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Home(HomeSettings(home=Path(folder)))) as home,
    ):
        for name in SETS:
            print(*report(Assistant(home), name), sep="\n")


def report(assistant: Assistant, name: str) -> Iterator[str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as folder:
        for title, labels in labelled(name).items():
            path = Path(folder, "document.txt")
            path.write_text(labels["text"], encoding="utf-8")
            for mark in marks(assistant, path, labels):
                counts[mark.measure][mark.verdict] += 1
                if mark.verdict != "right":
                    yield f"  {mark.verdict}: {title}, {mark.measure}: {mark.about}"
    for measure, count in counts.items():
        verdicts = ", ".join(f"{count[each]} {each}" for each in ("right", "wrong", "not found"))
        yield f"{name}, {measure}: {verdicts}"


def _data(data: object) -> DocumentResult:
    assert isinstance(data, DocumentResult)
    return data


def _check_marks(result: DocumentResult, letters: str) -> Iterator[DocumentMark]:
    if len(result.checks) != len(letters):
        verdict: Literal["wrong", "not found"] = "wrong" if result.checks else "not found"
        yield from [DocumentMark("checks", verdict, "the sort of notice")] * max(len(letters), 1)
        return
    for check, letter in zip(result.checks, letters, strict=True):
        about = f"{check.requirement}: {check.result}. {check.why}"
        if check.result == _LETTERS[letter]:
            yield DocumentMark("checks", "right", about)
        else:
            yield DocumentMark(
                "checks", "not found" if check.result == "not_found" else "wrong", about
            )


def _quote_mark(
    measure: str, asked: str, excerpts: tuple[DocumentExcerpt, ...], words: str
) -> DocumentMark:
    quoted = " ".join(each.text for each in excerpts)
    right = words in quoted if words else not excerpts
    verdict: Literal["wrong", "not found"] = "wrong" if excerpts else "not found"
    return DocumentMark(measure, "right" if right else verdict, f"{asked}: {quoted[:120]}")
