"""What every format is reduced to: lines of text, with hints of where paragraphs break."""

import os
import re
from collections import Counter
from dataclasses import dataclass, replace

_PAGE_OF = re.compile(r"\bPage\s*(?:No\.?\s*)?\d{1,4}\s*(?:of|/)\s*\d{1,4}\b", re.IGNORECASE)
_STAMP = re.compile(
    r":{3} ?(?:Uploaded|Downloaded) on ?-? ?[\d/]{8,10}(?: [\d:]{5,8})? ?(?::{3})?"
    r"|\(Downloaded on [\d/]{8,10} at [\d:]{5,8} [AP]M\)"
    r"|Indian Kanoon - https?://\S+(?: \d{1,4}$)?"
    r"|https?://(?:www\.)?(?:judis\.nic\.in|mhc\.tn\.gov\.in)\S*(?: SUPREME COURT OF INDIA)?"
    r"|Signature Not Verified"
    r"|(?:Signing )?Date: ?(?:\d{4}\.\d\d\.\d\d|\d\d\.\d\d\.\d{4}) \d\d:\d\d:\d\d"
    r"(?: IST| ?\+05'?30'?)?(?: Reason:)?",
    re.IGNORECASE,
)
_NOT_TEXT = re.compile(
    r"(?:Digitally signed|Signed By ?:).{0,50}|Reason:|[\d:]{8} IST|Date: ?\d{4}\.\d\d\.\d\d"
    r"|Page (?:No\.? ?)?\d{1,4}|[-–] ?\d{1,3} ?[-–]|\d{1,3} ?\| ?P ?a ?g ?e"
    r"|.{0,150}[.…]{8} ?\d{1,3}",  # a line of the table of contents
    re.IGNORECASE,
)
_COURT_RECORD = re.compile(r"ITEM NO\.? ?\d.{0,20}COURT NO", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Row:
    text: str
    page: int | None = None
    apart: bool = False
    """There is extra space above it."""
    short: bool = False
    """It stops well before the margin."""


def without_stamps(rows: list[Row]) -> list[Row]:
    """Drop what printers and registries add, even where a reprint ran it into the text."""
    footer = _running_footer(rows)
    kept: list[Row] = []
    interrupted = False
    for at, row in enumerate(rows):
        if at > len(rows) / 2 and _COURT_RECORD.match(row.text):
            break  # the registry's record of proceedings, bound in after the signatures
        text = _STAMP.sub(" ", row.text)
        text = " ".join((footer.sub(" ", text) if footer else text).split())
        if len(text) < 90 and (mark := _PAGE_OF.search(text)) and len(text) - mark.end() < 3:
            text = ""
        if text and not _NOT_TEXT.fullmatch(text):
            kept.append(replace(row, text=text, apart=row.apart and not interrupted))
            interrupted = False
        else:
            interrupted = True
    return kept


def _running_footer(rows: list[Row]) -> re.Pattern[str] | None:
    """`Page 3 of 14`, with the case number that stands before it each time."""
    leads = [
        row.text[max(mark.start() - 90, 0) : mark.start()].strip()
        for row in rows
        for mark in _PAGE_OF.finditer(row.text)
    ]
    if len(leads) < 2:
        return None
    ending, count = Counter(lead[-10:] for lead in leads).most_common(1)[0]
    alike = [lead[::-1] for lead in leads if lead[-10:] == ending]
    shared = os.path.commonprefix(alike)[::-1].lstrip(".,; ") if count > 1 else ""  # noqa: RUF071
    return re.compile(f"(?:{re.escape(shared)} ?)?{_PAGE_OF.pattern}", re.IGNORECASE)
