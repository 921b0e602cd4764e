"""Acts as JSON, JSON Lines or CSV: one record a provision, under whatever names its fields have."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from core.errors import InputError
from core.law.statutes.ingest.readers.cleaning import (
    clean_heading,
    clean_section,
    clean_text,
    without_glued_marks,
)
from core.law.statutes.ingest.readers.draft import MAX_ACTS, MAX_DEPTH, MAX_TEXT_BYTES, ActDraft

FIELDS = {
    "number": "section sectionno sectionnumber sectionnum article articleno articlenumber artno "
    "sec secno number num no sectionid provision id",
    "title": "sectiontitle articletitle sectionheading sectionname title heading marginalnote name",
    "text": "sectiondesc sectiontext sectioncontent articletext artdesc text description content "
    "body desc provisiontext paragraphs",
    "act": "actname acttitle act shorttitle statute law actcode",
    "chapter": "chapter chapterno chapternumber part",
    "chapter_title": "chaptertitle chaptername chapterheading parttitle",
    "as_of": "asof asofdate ason lastupdated updated",
    "url": "sourceurl url source",
}
HEADER_WITHIN = 20
_DIVISIONS = ("chapters", "parts")
_LABEL = re.compile(r"(?i)^(?:section|sec|s|article|art|§|[a-z]{2,8}_)[\s._-]{0,3}(?=\d)")
_NUMBERED = re.compile(
    r"(?i)\d{1,4}(?:[\s-]?[a-z]){0,3}\.?|order\s.{1,20}|.{0,20}schedule|preamble"
)

Record = dict[str, Any]


def read_json(text: str) -> list[ActDraft]:
    try:
        try:
            document = json.loads(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            document = [json.loads(line) for line in text.split("\n") if line.strip()]
    except RecursionError:
        raise InputError(f"it is nested more than {MAX_DEPTH} deep, the limit") from None
    except ValueError as error:
        raise InputError(f"it is not valid JSON ({error})") from None
    return _drafts(_records(document, {}, 0))


def read_csv(text: str) -> list[ActDraft]:
    lines = text.split("\n", HEADER_WITHIN)
    for skipped, line in enumerate(lines[:HEADER_WITHIN]):
        delimiter = max(",;\t|", key=line.count)
        if {"number", "text"} <= _fields(dict.fromkeys(line.split(delimiter))).keys():
            return _drafts(_rows("\n".join(lines[skipped:]), delimiter, skipped))
    raise InputError("it needs a column named `section` and one named `text`")


def _rows(text: str, delimiter: str, skipped: int) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_BYTES))
    source = io.StringIO(text, newline="")
    rows = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        header = next(rows)
        for row in rows:
            if any(cell.strip() for cell in row[len(header) :]):
                raise csv.Error("more cells than the header has")
            if any(map(str.strip, row)) and row != header:
                yield _fields(dict(zip(header, row, strict=False)))
    except csv.Error as error:
        line = rows.line_num + skipped
        raise InputError(
            f"a quote is missing or stray at or before line {line} ({error})"
        ) from None


def _fields(raw: Mapping[str, Any]) -> Record:
    plain = {re.sub(r"[^a-z]", "", key.lower()): value for key, value in raw.items()}
    return {
        field: plain[name]
        for field, names in FIELDS.items()
        for name in reversed(names.split())
        if name in plain
    }


def _records(node: Any, inherited: Record, depth: int, within: str = "") -> Iterator[Record]:
    """Provisions at any depth, each with what the objects around it say of Act and chapter."""
    if depth > MAX_DEPTH:
        raise InputError(f"it is nested more than {MAX_DEPTH} deep, the limit")
    if isinstance(node, list):
        for item in node:
            yield from _records(item, inherited, depth + 1, within)
    if not isinstance(node, dict):
        return
    fields = _fields(node)
    holds_more = any(key.lower() in ("sections", "articles", *_DIVISIONS) for key in node)
    if {"number", "text"} <= fields.keys() and not holds_more:
        yield inherited | fields
        return
    if isinstance(fields.get("act"), dict):
        about = _fields(fields.pop("act"))
        fields = about | fields
    context = inherited | {k: v for k, v in fields.items() if k not in ("number", "title", "text")}
    if within in _DIVISIONS:
        context["chapter"] = fields.get("chapter", fields.get("number"))
        context["chapter_title"] = fields.get("chapter_title", fields.get("title"))
    elif "title" in fields:
        context.setdefault("act", fields["title"])
    for key, value in node.items():
        if within not in _DIVISIONS and _number(key) and isinstance(value, str | dict):
            entry = _fields(value) if isinstance(value, dict) else {"text": value}
            yield context | entry | {"number": key}
        else:
            yield from _records(value, context, depth + 1, key.lower())


def _drafts(records: Iterable[Record]) -> list[ActDraft]:
    drafts: dict[str, ActDraft] = {}
    continued: dict[tuple[str, int], list[str]] = defaultdict(list)
    for record in records:
        name = _plain(record.get("act"))
        if name not in drafts:
            if len(drafts) == MAX_ACTS:
                raise InputError(f"it names more than {MAX_ACTS} Acts, the limit for one file")
            url = _plain(record.get("url"))
            drafts[name] = ActDraft(
                name, as_of=_plain(record.get("as_of")), url=url if url[:4] == "http" else None
            )
        written, title = _plain(record.get("number")), _plain(record.get("title"))
        text = without_glued_marks(_plain(record.get("text")))
        if number := _number(written):
            number = "Preamble" if number == "0" else number
            drafts[name].add(clean_section(number, title, text, _chapter(record), wrapped=False))
        elif not written and drafts[name].sections:
            # A spreadsheet continues a long provision on rows that have no number.
            continued[name, len(drafts[name].sections) - 1].append(text)
        else:
            drafts[name].unread += 1
    for (name, index), rest in continued.items():
        section = drafts[name].sections[index]
        section.text = clean_text("\n".join([section.text, *rest]), wrapped=False)
    return list(drafts.values())


def _number(written: str) -> str | None:
    number = re.sub(r"\.0$", "", _LABEL.sub("", written.strip()))
    return number if _NUMBERED.fullmatch(number) else None


def _chapter(record: Record) -> str | None:
    number, title = _plain(record.get("chapter")), _plain(record.get("chapter_title"))
    if re.fullmatch(r"[\dIVXL]+[A-Z]?", number):
        number = f"Chapter {number}"
    return ": ".join(filter(None, (number, clean_heading(title)))) or None


def _plain(value: Any, depth: int = 0) -> str:
    """Text, also from paragraphs that are given as a list or an object."""
    if depth > MAX_DEPTH:
        raise InputError(f"it is nested more than {MAX_DEPTH} deep, the limit")
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return "\n".join(_plain(part, depth + 1) for part in parts)
    return "" if value is None else str(value).strip()
