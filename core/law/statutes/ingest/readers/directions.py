"""A regulator's directions or master circular: numbered paragraphs, and then annexes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from core.documents.layout import Row
from core.law.statutes.ingest.readers.cleaning import clean_heading, clean_text, unmark
from core.law.statutes.ingest.readers.dates import first_date
from core.law.statutes.ingest.readers.draft import ActDraft, Section
from core.law.statutes.ingest.readers.paragraphs import ParagraphStart, paragraph_starts

_FRONT_ROWS = 40
_LEAST_PARAGRAPHS = 3
_REFERENCE_NUMBER = re.compile(r"RBI/[\w/.-]*\d{4}-\d{2,4}/\d+")
_TITLE = re.compile(
    r"Master (?:Circular|Directions?)\b(?! [A-Z]+\.)|Reserve Bank of India ?\((?!.* Act)"
)
_FORMAL_TITLE = re.compile(r"Reserve Bank of India ?\(.*?\) ?Directions,? \d{4}")
_CONTENTS_LINE = re.compile(r"\.{6}|…{3}")
_ANNEX = re.compile(
    r"(Annex(?:ure)?|Appendix)[\s–-]*((?:[IVXL]+|\d+)(?:[ -]?[A-Z]| ?\([a-z]\))?)?", re.I
)
_CHAPTER = re.compile(r"(?i:(chapter|part|section))[\s–-]*([IVXL]+|[A-Z]\d?)(?:$|\s*[–:-]\s*(.*))")
_LETTERED_HEADING = re.compile(r"[A-Z]\.(?:\d+(?:\.\d+)*\.?)? +(?=[A-Z‘])")
_LIST_ITEM = re.compile(
    r"\(?(?:[a-z]{1,2}|[ivxl]{1,6}|\d{1,2}|[A-Z])\) |(?:[a-z]|[ivx]+)\. |•|\d+\.\d"
)
_ENDS_SENTENCE = re.compile(r"(?:[.;:–—-]|[;,] (?:or|and))[”’\")\]]?(?:\^1)?$")
_LEADS_IN = re.compile(r"(?:[:–—-]|namely)$")


def is_direction(rows: Sequence[Row]) -> bool:
    front = [row.text for row in rows[:_FRONT_ROWS]]
    return any(_REFERENCE_NUMBER.match(text) or _TITLE.match(text) for text in front)


def read_direction(rows: Sequence[Row]) -> ActDraft:
    front = [unmark(row.text).strip() for row in rows[:_FRONT_ROWS]]
    updated = [text for text in front if re.fullmatch(r"(?i)\(updated [^()]*\)", text)]
    draft = ActDraft(as_of=first_date(" ".join([*updated, *front])))
    draft.name = _title(front, draft.as_of)
    for annex, body in _divided([row for row in rows if not _CONTENTS_LINE.search(row.text)]):
        starts, with_text = paragraph_starts(body)
        if draft.sections:
            sections = list(_annex(annex, body, starts if with_text >= _LEAST_PARAGRAPHS else []))
        else:
            numbered = with_text >= min(_LEAST_PARAGRAPHS, len(rows) / 20)
            sections = _paragraphs(body, starts) if numbered else []
        for section in sections:
            draft.add(section)
    return draft


def _title(front: Sequence[str], date: str) -> str:
    formal = _FORMAL_TITLE.search(" ".join(front))
    if formal and not any(text.startswith("Master Circular") for text in front):
        return formal[0]
    for text, below in pairwise([*front, ""]):
        if _TITLE.match(text):
            runs_on = len(text) > 60 and len(below) < 70 and not below.startswith("(")
            title = f"{text} {below}" if runs_on else text
            return f"{title}, {date[-4:]}" if date and not title[-4:].isdigit() else title
    return ""


def _divided(rows: Sequence[Row]) -> Iterator[tuple[str, Sequence[Row]]]:
    """The main text, under no name, and then each annex under its own."""
    name, start = "", 0
    for index, row in enumerate(rows):
        heads_page = row.page != rows[max(0, index - 2)].page
        heading = _ANNEX.fullmatch(unmark(row.text).strip()) if row.text[:1] in "Aa^" else None
        if heading and (heads_page or row.centred or row.page is None):
            number = re.sub(r"[\s()-]", "", heading[2] or "").upper()
            following = f"{heading[1].title().removesuffix('ure')} {number}".strip()
            if following != name:  # else it is a running head
                yield name, rows[start:index]
                name, start = following, index + 1
    yield name, rows[start:]


def _annex(name: str, rows: Sequence[Row], starts: list[ParagraphStart]) -> Iterator[Section]:
    """Forms, tables and lists of circulars make no sense as running text, and are left out."""
    opening = " ".join(row.text for row in rows[:4])
    prose = sum(len(row.text) for row in rows if len(row.text) > 70)
    if prose * 3 < 2 * sum(len(row.text) for row in rows) or re.search(
        r"(?i)list of|circulars", opening
    ):
        return
    title = clean_heading(rows[0].text) if rows else ""
    if not starts:
        yield from [Section(name, title, _text(rows[1:]))] if rows[1:] else []
        return
    if len(preamble := _text(rows[1 : starts[0].row])) > 200:
        yield Section(name, title, preamble)
    for section in _paragraphs(rows, starts):
        number = f"{name} para {section.number}"
        yield replace(
            section, number=number, title=section.title or title, chapter=f"{name}: {title}"
        )


def _paragraphs(rows: Sequence[Row], starts: Sequence[ParagraphStart]) -> list[Section]:
    """A paragraph that is only a heading lends it to those below. One that leads in keeps them."""
    sections: list[Section] = []
    headings: dict[str, str] = {}
    leading_in = ""
    _, chapter, topic = _without_headings(rows[: starts[0].row] if starts else [], None, "")
    for start, end in zip(starts, [*(start.row for start in starts[1:]), len(rows)], strict=False):
        first = replace(rows[start.row], text=rows[start.row].text[start.text_from :])
        own, next_chapter, next_topic = _without_headings(rows[start.row + 1 : end], chapter, topic)
        own = [first, *own] if first.text else own
        if leading_in and start.number.startswith(leading_in):
            sections[-1].text += f"\n{start.number} {_text(own)}"
        else:
            headings = {n: h for n, h in headings.items() if start.number.startswith(f"{n}.")}
            if count := _heading_rows(own):
                headings[start.number] = clean_heading(" ".join(row.text for row in own[:count]))
            text = _text(own[count:])
            title = ": ".join(list(headings.values())[-2:]) or topic
            leading_in = f"{start.number}." if _LEADS_IN.search(text) else ""
            if text:
                sections.append(Section(start.number, title, text, chapter))
        chapter, topic = next_chapter, next_topic
    return sections


def _heading_rows(rows: Sequence[Row]) -> int:
    """How many of a paragraph's first rows are its heading."""
    for count in (1, 2):
        words = unmark(" ".join(row.text for row in rows[:count])).strip()
        below = rows[count] if count < len(rows) else None
        if re.search(r"\b(?:shall|should|may|must|will|is|are|means)\b|[.;,]$", words):
            return 0
        starts_afresh = below and (below.text[:1].isupper() or _LIST_ITEM.match(below.text))
        if not below or (starts_afresh and (below.opens or len(rows[count - 1].text) < 70)):
            return min(count, len(rows))
    return 0


def _without_headings(
    rows: Sequence[Row], chapter: str | None, topic: str
) -> tuple[list[Row], str | None, str]:
    """Headings printed after a paragraph belong to the next. Gives the rest, and those headings."""
    end = len(rows)
    for index in range(max(0, len(rows) - 7), len(rows)):
        if any(_ENDS_SENTENCE.search(row.text) and not _is_heading(row) for row in rows[index:]):
            continue
        text = unmark(rows[index].text).strip()
        if division := _CHAPTER.fullmatch(text):
            below = (
                rows[index + 1].text
                if rows[index + 1 :] and not _is_heading(rows[index + 1])
                else ""
            )
            name = clean_heading(division[3] or below)
            label = f"{division[1].title()} {division[2]}"
            end, chapter, topic = min(end, index), f"{label}: {name}" if name else label, name
        elif lettered := _LETTERED_HEADING.match(text):
            end, topic = min(end, index), clean_heading(text[lettered.end() :])
    return list(rows[:end]), chapter, topic


def _is_heading(row: Row) -> bool:
    lettered = _LETTERED_HEADING.match(row.text) and not row.text.endswith(".")
    return bool(lettered or _CHAPTER.fullmatch(row.text))


def _text(rows: Sequence[Row]) -> str:
    """Line spacing varies too much to mark a new paragraph, unless a sentence has ended too."""
    lines = [row.text for row in rows[:1]]
    for above, row in pairwise(rows):
        ended, listed = _ENDS_SENTENCE.search(above.text), _LIST_ITEM.match(row.text)
        apart = (ended and (row.opens or listed)) or (
            listed and (above.short or above.text.endswith(","))
        )
        lines.append(f"\n{row.text}" if apart else f" {row.text}")
    return clean_text("".join(lines), wrapped=False)
