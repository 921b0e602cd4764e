"""Rows to paragraphs, and paragraphs to sentences that know their page and number."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from core.documents.layout import Row
from core.law.cases.judgment import Sentence
from core.text.sentences import ends_in_title, sentence_spans

_NUMBER = re.compile(
    r"""(?:(?P<major>\d{1,3})(?P<minor>(?:\.\d{1,2}){0,3})(?:[.)] ?| )|\[(?P<boxed>\d{1,3})\] ?)"""
    r"""(?=["“‘'(]?[A-Z]|\([a-z]{1,3}\) )"""
)
_ITEM = re.compile(r"""["“‘]?(?:\(?(?:[a-z]|[ivx]{1,4})[.)]|\(\d{1,2}\)|\d{1,3}\.) """)
_FINISHED = re.compile(r"""(?:[.?!:;]["”’')\]]*|: ?[-–—]+|[”—])$""")
_UNFINISHED = re.compile(r"(?:,|\b(?:the|of|an?|to|in|by|under|for|on|at|with|from|Section))$")
_HEADING_PIECE = 400


@dataclass
class _Paragraph:
    parts: list[str] = field(default_factory=list)
    offsets: list[int] = field(default_factory=lambda: [0])
    pages: list[int | None] = field(default_factory=list)

    def add(self, text: str, page: int | None) -> None:
        self.parts.append(text)
        self.offsets.append(self.offsets[-1] + len(text))
        self.pages.append(page)


@dataclass(frozen=True)
class _Piece:
    text: str
    page: int | None
    opens: bool
    """It is the first sentence of a paragraph."""


def heading_sentences(rows: Sequence[Row]) -> Iterator[Sentence]:
    """A cause title has no sentences, so its lines are gathered into pieces of a readable size."""
    gathered: list[Row] = []
    for at, row in enumerate(rows, start=1):
        gathered.append(row)
        text = " ".join(line.text for line in gathered)
        if len(text) > _HEADING_PIECE or at == len(rows):
            yield Sentence(text=text, page=gathered[0].page)
            gathered = []


def body_sentences(rows: Sequence[Row]) -> Iterator[Sentence]:
    pieces = []
    for paragraph in _paragraphs(rows):
        text = "".join(paragraph.parts).rstrip()
        for start, end in sentence_spans(text):
            page = paragraph.pages[bisect_right(paragraph.offsets, start) - 1]
            pieces.append(_Piece(text[start:end], page, opens=start == 0))
    numbers = _own_numbers(pieces)
    number = None
    for at, piece in enumerate(pieces):
        text = piece.text
        if found := numbers.get(at):
            number = found["boxed"] or str(int(found["major"])) + found["minor"]
            text = text[found.end() :]
        if any(map(str.isalnum, text)):
            yield Sentence(text=text, page=piece.page, paragraph=number)


def _paragraphs(rows: Sequence[Row]) -> Iterator[_Paragraph]:
    words = set(re.findall(r"[a-z]+", " ".join(row.text for row in rows).lower()))
    paragraph = _Paragraph()
    for row, following in zip(rows, [*rows[1:], None], strict=False):
        if following is None or _breaks(row, following):
            paragraph.add(row.text, row.page)
            yield paragraph
            paragraph = _Paragraph()
        else:
            paragraph.add(_run_on(row.text, following.text, words), row.page)


def _breaks(row: Row, following: Row) -> bool:
    text, tail = following.text, row.text[-30:]
    if re.fullmatch(r"\d{1,3}(?:\.\d{1,2})*\.", row.text) or ends_in_title(tail):
        return False
    spaced = row.short or following.apart
    finished = bool(_FINISHED.search(tail))
    if _NUMBER.match(text) or _ITEM.match(text):
        return finished or tail.endswith(")") or (spaced and not _UNFINISHED.search(tail))
    if text[0].islower():
        return False
    # Line spacing varies within a print, so space alone does not end a full, unfinished line.
    return (row.short or (spaced and finished)) and not _UNFINISHED.search(tail)


def _run_on(text: str, following: str, words: set[str]) -> str:
    """The row as it joins the next. A word broken by a hyphen is mended if it occurs whole."""
    if not (text.endswith("-") and text[-2:-1].isalnum()):
        return text + " "
    before, after = re.search(r"[A-Za-z]*$", text[-30:-1]), re.match(r"[a-z]+", following)
    broken = before and before[0] and after and (before[0] + after[0]).lower() in words
    return text[:-1] if broken else text


def _own_numbers(pieces: Sequence[_Piece]) -> dict[int, re.Match[str]]:
    """The court's paragraph numbers: the best run that counts upwards.

    Quoted judgments and lists have numbers too, but they do not fit the run.
    """
    best: dict[int, tuple[float, int]] = {}  # by number: the best run's score, and its last piece
    links: dict[int, tuple[re.Match[str], int | None]] = {}
    for at, piece in enumerate(pieces):
        found = _NUMBER.match(piece.text)
        if not found:
            continue
        dotted = found["minor"] or found[0].strip()[-1] in ".)]"
        if not (dotted or piece.opens):
            continue
        number = int(found["boxed"] or found["major"])
        worth = 1.0 if dotted and piece.opens else 0.7
        options: list[tuple[float, int | None]] = [(worth - 0.1 * number, None)]
        for step in range(0 if found["minor"] else 1, 5):
            if number - step in best:
                score, last = best[number - step]
                options.append((score + worth - 0.4 * max(step - 1, 0), last))
        score, previous = max(options, key=lambda option: option[0])
        if number not in best or score > best[number][0]:
            best[number] = (score, at)
            links[at] = (found, previous)
    numbers = {}
    score, end = max(best.values(), default=(0.0, 0))
    link = end if score > 0.5 else None
    while link is not None:
        numbers[link] = links[link][0]
        link = links[link][1]
    return numbers
