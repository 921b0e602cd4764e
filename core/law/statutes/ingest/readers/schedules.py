"""Schedules: Orders with their Rules, tables of limitation periods, and all others kept whole."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from core.documents.layout import Row
from core.law.citations import normal_section
from core.law.statutes.ingest.readers.cleaning import (
    STATE_AMENDMENT,
    clean_heading,
    clean_section,
    clean_title,
    unmark,
)
from core.law.statutes.ingest.readers.draft import Section
from core.law.statutes.ingest.readers.sequence import joined, sections_in

SCHEDULE = re.compile(
    r"(?i)(?:the\s)?((?:[a-z]{3,9}(?:st|nd|rd|th)\s)?schedule(?:[\s-][IVX\d]{1,4}\b)?)\b"
)
ORDER = re.compile(
    r"(?i)order\s?([IVXL]{1,7}|\d{1,2})[\s-]?((?-i:[A-B])\b)?(?![a-z])[\s.:—–-]*(.*)"
)
_FORM = re.compile(r"\bFORM [A-Z]{1,2}\b")
_PERIODS = re.compile(r"(?i)periods? of\s+limitation")
_ENTRY = re.compile(r"(\d{1,3}[A-Z]?)(?:\.\s?|$)")
_TABLE_HEAD = re.compile(r"(?i)description of (?:suit|appeal|application)|^period of|^time from wh")
_TABLE_PART = re.compile(r"[A-Z]+ DIVISION|PART [IVX]+\b")


def schedule_name(written: str) -> str:
    words = re.split(r"[\s-]", written)
    return " ".join(w.upper() if re.fullmatch(r"(?i)[ivx]+", w) else w.title() for w in words)


def order_named(heading: re.Match[str], title: str = "") -> tuple[str, str]:
    """The Order's number, and its whole heading to serve as the chapter of its Rules."""
    order = normal_section(f"Order {heading[1]}{heading[2] or ''}")
    return order, ": ".join(filter(None, (order, clean_heading(heading[3] or title))))


def schedule_starts(rows: Sequence[Row]) -> list[int]:
    return [
        index
        for index, row in enumerate(rows)
        if "SCHEDULE" in row.text
        and (match := SCHEDULE.match(text := unmark(row.text).strip(" [")))
        and not re.match(r"\s*[a-z]", text[match.end() :])
    ]


def printed_schedules(rows: Sequence[Row]) -> Iterator[Section]:
    for start, end in pairwise([*schedule_starts(rows), len(rows)]):
        heading = unmark(rows[start].text).strip(" [")
        match, body = SCHEDULE.match(heading), rows[start + 1 : end]
        assert match
        if any(_FORM.search(row.text) for row in rows[start : start + 2]):
            continue  # blank forms make no sense as running text
        if orders := list(_printed_orders(body)):
            yield from orders
        elif _PERIODS.search(joined(rows[start : start + 12])):
            yield from periods([_cells(row) for row in body], wrapped=True)
        else:
            rest = heading[match.end() :]
            repealed = re.search(r"\bRep\b|[Oo]mitted", rest)
            text = rest + "\n" * 2 + joined(body) if repealed else joined(body)
            yield whole_schedule(schedule_name(match[1]), "" if repealed else rest, text)


def whole_schedule(name: str, title: str, text: str) -> Section:
    return clean_section(name, clean_heading(title) or name, text, wrapped=True)


def is_table_of_periods(rows: Sequence[Sequence[str]]) -> bool:
    return any(_PERIODS.search(cell) for row in rows[:6] for cell in row)


def periods(rows: Sequence[Sequence[str]], *, wrapped: bool = False) -> Iterator[Section]:
    """Each numbered entry is an Article. Its cells are joined by dashes, in the table's order."""
    entries: list[tuple[str, list[str], str | None]] = []
    part, lines = None, list[str]()
    for row in rows:
        if not (cells := [cell.strip() for cell in row if cell.strip()]):
            continue
        entry = _ENTRY.match(cells[0])
        last = int(re.sub(r"\D", "", entries[-1][0])) if entries else 0
        if entry and 0 <= int(re.sub(r"\D", "", entry[1])) - last <= 200:
            lines = [_entry_line([cells[0][entry.end() :], *cells[1:]])]
            entries.append((entry[1], lines, part))
        elif _TABLE_PART.match(cells[0]):
            part, lines = clean_heading(re.split(r"[—–-]+", cells[0], maxsplit=1)[-1]), []
        elif not _TABLE_HEAD.search(cells[0]):
            lines.append(_entry_line(cells))
    for number, lines, part in entries:
        text = "\n".join(lines)
        subject = STATE_AMENDMENT.split(text)[0].partition(" – ")[0] if not wrapped else text
        title = clean_title(re.split(r"(?<=[a-z)])\.|[—]|--|\n(?=\()", subject)[0])[:160]
        chapter = f"Schedule: {part}" if part else "Schedule"
        yield clean_section(f"Article {number}", title, text, chapter, wrapped=wrapped)


def _entry_line(cells: Sequence[str]) -> str:
    return " – ".join(cell for cell in cells if cell)


def _cells(row: Row) -> list[str]:
    return [re.sub(r"^\^\d+\s?\[(?=\d)", "", row.text)]


def _printed_orders(rows: Sequence[Row]) -> Iterator[Section]:
    plain = [unmark(row.text).strip(" [") for row in rows]
    forms = next((i for i, text in enumerate(plain) if re.match(r"APPENDIX\b", text)), len(rows))
    starts = [i for i in range(forms) if plain[i].isupper() and ORDER.fullmatch(plain[i])]
    for start, end in pairwise([*starts, forms]):
        heading = ORDER.fullmatch(plain[start])
        assert heading
        below = plain[start + 1 : min(end, start + 4)]
        count = next((i for i, text in enumerate(below) if re.match(r"\d", text)), len(below))
        order, chapter = order_named(heading, " ".join(below[: min(count, 2)]))
        yield from sections_in(rows[start + 1 : end], prefix=f"{order} Rule ", chapter=chapter)
