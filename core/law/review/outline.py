"""From a document's rows to paragraphs, with the clause numbers and headings that it gives them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from core.documents.layout import Row
from core.documents.reader import Document
from core.law.review.text import DocumentParagraph, DocumentText
from core.text.sentences import ends_in_title

_NUMBER = re.compile(
    r"(?:(?P<word>(?i:clause|article|section|para)) )?"
    r"(?P<number>\d{1,3}(?:\.\d{1,2}){0,3}|(?<=\w )[IVX]{1,5}\b|[IVX]{1,5}(?=\. ))"
    r"(?P<mark>[.):]| ?[-–—:|])?(?:$| (?=[\"“‘'(\[A-Z])|(?<=[.)])(?=[A-Z][a-z]))"
)
_ITEM = re.compile(r"\(?(?:[a-z]|[ivx]{1,5})[.)] |\((?:\d{1,2}|[A-Z])\) |[•▪●*–-] ")
_FIELD = re.compile(r"[A-Z][\w/&.() -]{1,35}? ?: ")
_OWN_LINE = re.compile(
    r"(?i)(?:ref|our ref|date|dated|place|sub|subject|re)\b(?: no)?\.? ?[:–-]"
    r"|(?:dear\b.{0,30}|sirs?|madam|yours \w+),?$|\d{6} \d{1,2}[./-]\w+[./-]\d"
)
"""The parts of a letter, and a row of a table of cheques, however long the line above is."""
_FINISHED = re.compile(r"(?:[.?!:;]|[;,] (?:and|or)|: ?[-–—])[\"”’')\]]*$")
_UNFINISHED = re.compile(r"\b(?:the|of|an?|to|in|by|under|for|on|at|with|from|dated|within)$")
_LEADS_IN = re.compile(r"(?:: ?[-–—]*|[—–]|\b(?:namely|viz|as under|as follows)\W*)$")
_SCHEDULE = re.compile(
    r"(?i)(?:the )?((?:first |second |third )?(?:schedule|annexure|annex|appendix)"
    r"(?:[ -]+[\"“'‘]?(?:[ivx]{1,4}|\d{1,2}|[a-e])\b)?)\b"
)
_CLOSING = re.compile(r"(?i)in witness|signed\b|yours (?:faithfully|truly|sincerely)|for and on b")
_MARKDOWN = re.compile(r"^#{1,6} |\*\*|^\| ?| ?\|$")
_CONTENTS = re.compile(r"(?i)(?:table of )?contents\W*|index")
_ENTRY = re.compile(r"(?i).{1,200}[ .…]\d{1,3}|.{0,40}\bpage(?: no\.?)?")
_HEADING_WORDS = 9


@dataclass
class _Block:
    text: str = ""
    pages: list[tuple[int, int]] = field(default_factory=list)

    def add(self, text: str, page: int | None) -> None:
        self.text += " " * bool(self.text and not re.search(r"\w-$", self.text[-2:]))
        if page and (not self.pages or self.pages[-1][1] != page):
            self.pages.append((len(self.text), page))
        self.text += text


def outline(document: Document) -> DocumentText:
    # A letter's date and reference often stand where a page's header does.
    dated = [Row(line, 1, short=True) for line in document.heads if re.match(r"(?i)date|ref", line)]
    return DocumentText(
        name=document.name,
        kind=document.kind,
        paragraphs=tuple(_paragraphs(list(_blocks([*dated, *_without_contents(document.rows)])))),
        ocr_pages=document.ocr_pages,
        unread_pages=document.unread_pages,
    )


def _without_contents(rows: Sequence[Row]) -> Iterator[Row]:
    """A table of contents repeats each heading with a page number, and provides for nothing."""
    listing = False
    for row in rows:
        listing = bool(_CONTENTS.fullmatch(row.text) or (listing and _ENTRY.fullmatch(row.text)))
        if not listing:
            yield row


def _blocks(rows: Sequence[Row]) -> Iterator[_Block]:
    block, above, number = _Block(), Row(""), ""
    stops_short = min(0.45 * max((len(row.text) for row in rows), default=0), 60)
    for row in rows:
        text = _MARKDOWN.sub("", row.text).strip()
        if not any(map(str.isalnum, text)):
            continue
        label = _label(text, number)
        if block.text and _breaks(block.text, above, row, text, label, number):
            yield block
            block = _Block()
        if label and not block.text:
            number = label["number"]
        block.add(text, row.page)
        above = replace(row, short=row.short or len(text) < stops_short)
    if block.text:
        yield block


def _breaks(
    so_far: str, above: Row, row: Row, text: str, label: re.Match[str] | None, number: str
) -> bool:
    tail = so_far[-30:]
    if re.fullmatch(r"[\d.]{1,8}|\(?[a-z]{1,3}\)", so_far) or ends_in_title(tail):
        return False
    finished, unfinished = bool(_FINISHED.search(tail)), bool(_UNFINISHED.search(tail))
    spaced = above.short or row.apart
    if label or _ITEM.match(text):
        in_turn = label is not None and _follows(label["number"], number)
        return finished or ((spaced or in_turn) and not unfinished)
    if text[0].islower() or (unfinished and not so_far.istitle()):
        return False
    if _OWN_LINE.match(text):
        return True
    is_field = _FIELD.match(text) and (finished or _FIELD.match(so_far))
    return bool(spaced or is_field or (finished and row.opens) or (text.isupper() and finished))


def _label(text: str, last: str) -> re.Match[str] | None:
    """A bare number may start an address or a term in months, so it must come in its turn."""
    found = _NUMBER.match(text)
    if found is None:
        return None
    marked = found["mark"] or ("." in found["number"] and not found["word"])
    is_title = found["word"] and (text.isupper() or found.end() == len(text))
    return found if marked or is_title or _follows(found["number"], last) else None


def _follows(number: str, last: str) -> bool:
    if not number[0].isdigit() or not (last or "0")[0].isdigit():
        return False
    now, before = ([int(part) for part in each.split(".")] for each in (number, last or "0"))
    steps = ([*before[:depth], before[depth] + 1] for depth in range(len(before)))
    return now == [*before, 1] or any(now in (step, [*step, 1]) for step in steps)


def _paragraphs(blocks: list[_Block]) -> Iterator[DocumentParagraph]:
    number, schedule, leads_in, listing, continues = "", "", False, False, False
    clause: str | None = None
    headings: dict[int, str] = {}  # by the depth of their numbers; 0 for one with none
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        label = _label(block.text, number)
        cut = label.end() if label else 0
        text = block.text[cut:]
        is_item = not label and bool(_ITEM.match(text))
        is_heading = not is_item and _is_heading(text, bool(label)) and _heads(following, label)
        named = _SCHEDULE.match(text) if len(text.split()) <= _HEADING_WORDS else None
        depth = 0
        if label:
            number, depth = label["number"], label["number"].count(".") + 1
            clause = f"{schedule}, item {number}" if schedule else number
            headings = {d: h for d, h in headings.items() if d < depth}
        elif named and not text.endswith("."):
            schedule = clause = _schedule_name(named[1])
            number, headings, is_heading, depth = "", {}, True, -1
        elif _CLOSING.match(text):
            schedule, clause, headings, is_heading = "", None, {}, False
        elif is_heading and not (leads_in and clause):
            clause = schedule or None
            headings = {d: h for d, h in headings.items() if d < 0}
        elif not (is_item or leads_in or any(d > 0 for d in headings)):
            clause = schedule or None
        is_heading = is_heading and not (leads_in and not label and not named)
        is_row = continues and text[:1].isdigit()  # of a table that the clause leads into
        follows = leads_in or is_row or (is_item and listing)
        continues = follows and not label and not is_heading
        if text:
            yield DocumentParagraph(
                text=text,
                pages=tuple((max(offset - cut, 0), page) for offset, page in block.pages),
                clause=clause,
                heading=" · ".join(heading for _, heading in sorted(headings.items())),
                is_heading=is_heading,
                continues=continues,
            )
        opens_letter = not number and not schedule and not _is_section_title(text)
        if is_heading and not opens_letter:
            headings[depth] = text.rstrip(":.- ")
        leads_in = not is_heading and bool(_LEADS_IN.search(text[-20:]))
        listing = not is_heading


def _is_heading(text: str, numbered: bool) -> bool:
    words = re.findall(r"[^\W\d_]+", text)
    if not 0 < len(words) <= _HEADING_WORDS or re.search(r"\d{2}|%|: \S|[,;]$", text):
        return False
    if text.isupper() or all(word[0].isupper() for word in words if len(word) > 4):
        return text[0].isupper() and (numbered or not text.endswith("."))
    return len(words) <= 5 and text[0].isupper() and not text.endswith((".", ":"))


def _heads(following: _Block | None, label: re.Match[str] | None) -> bool:
    """A short row of a numbered table is followed by the next row, and not by text of its own."""
    if following is None or label is None:
        return following is not None
    below = _label(following.text, label["number"])
    return (
        below is None
        or below["number"].count(".") > label["number"].count(".")
        or bool(label["word"])
    )


def _is_section_title(text: str) -> bool:
    """Above the first clause stand a title, names and addresses, which head nothing."""
    not_one = (
        r"(?i)\b(?:limited|ltd|bank|agreement|deed|letter|notice|and|between|to|m/s|mrs?|ms)\b"
    )
    return len(text.split()) <= 4 and not re.search(not_one, text)


def _schedule_name(written: str) -> str:
    words = re.findall(r"\w+", written)
    return " ".join(word.upper() if len(word) < 5 else word.title() for word in words)
