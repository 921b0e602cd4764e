"""What kind of thing a text is, from the cues in kinds.toml."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal, get_args

from core.errors import InputError
from core.text.data_files import data_file

Kind = Literal["judgment", "agreement", "notice", "circular", "statute", "table", "other"]

_HEAD_LINES = 30
_HEAD = 1200
_ENDS = 12_000
"""Characters read from each end of a long text."""
_LEAST_SCORE = 2
_LEAST_ROWS = 3
_FIGURE = re.compile(r"\W{0,3}[A-Z]{0,4}\d[\d.,:/%-]*\)?")
_PROSE = re.compile(r"\b(?:the|is|was|shall|that|has|have|you|we|be|to|by)\b")


@dataclass(frozen=True)
class _KindCue:
    kind: Kind
    place: str
    pattern: re.Pattern[str]
    weight: int


def kind_of_text(text: str) -> Kind:
    """Judgments quote agreements and notices, so a document's opening weighs the most."""
    text = text if len(text) <= 2 * _ENDS else f"{text[:_ENDS]}\n{text[-_ENDS:]}"
    lines = [" ".join(line.lower().split()).strip("#*_ ") for line in text.splitlines()]
    lines = [line for line in lines if line]
    places = {
        "lines": "\n".join(line[:300] for line in lines[:_HEAD_LINES]),
        "head": " ".join(lines[: 3 * _HEAD_LINES])[:_HEAD],
        "body": " ".join(lines),
    }
    scores: dict[Kind, int] = dict.fromkeys(get_args(Kind), 0)
    for cue in _cues():
        if cue.pattern.search(places[cue.place]):
            scores[cue.kind] += cue.weight
    best = max(scores, key=scores.__getitem__)
    if _is_printed_table(lines) and scores[best] < 4 * _LEAST_SCORE:
        return "table"
    return best if scores[best] >= _LEAST_SCORE else "other"


def described(kind: Kind) -> str:
    """ "an agreement"."""
    return str(data_file(__file__, "kinds")[kind]["called"])


def advice(kind: Kind) -> str:
    """Names the command that takes this kind."""
    return str(data_file(__file__, "kinds")[kind]["advice"])


def wrong_kind(name: str, kind: Kind, *, wanted: Kind) -> InputError:
    """The refusal of a file by a command that takes another kind, naming the one that takes it."""
    found = "does not read as" if kind == "other" else f"is {described(kind)}, not"
    return InputError(f"{name} {found} {described(wanted)}. {advice(kind)}")


@cache
def _cues() -> list[_KindCue]:
    written = data_file(__file__, "kinds")
    return [
        _KindCue(kind, place, re.compile(pattern, re.MULTILINE), weight)
        for kind in get_args(Kind)
        for place in ("lines", "head", "body")
        for pattern, weight in written[kind].get(place, {}).items()
    ]


def _is_printed_table(lines: list[str]) -> bool:
    """A list whose columns are apart by spaces alone, as in a PDF or a screenshot."""
    rows = [
        line
        for line in lines
        if any(map(_FIGURE.fullmatch, line.upper().split()[1:])) and not _PROSE.search(line)
    ]
    return len(rows) >= _LEAST_ROWS and sum(map(len, rows)) >= 0.6 * sum(map(len, lines))
