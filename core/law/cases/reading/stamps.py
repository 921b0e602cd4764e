"""Removes what printers and court registries add to a judgment: stamps, footers, contents."""

import re
from collections import Counter
from dataclasses import replace
from itertools import takewhile

from core.documents.layout import Row

_PAGE_OF = re.compile(r"\bPage\s*(?:No\.?\s*)?\d{1,4}\s*(?:of|/)\s*\d{1,4}\b", re.IGNORECASE)
_STAMP = re.compile(
    r":{3}\s?(?:Uploaded|Downloaded)\son\s?-?\s?[\d/]{8,10}(?:\s[\d:]{5,8})?(?:\s?:{3})?"
    r"|\(Downloaded on [\d/]{8,10} at [\d:]{5,8} [AP]M\)"
    r"|Indian Kanoon - https?://\S+(?: \d{1,4}$)?"
    r"|https?://(?:www\.)?(?:judis\.nic\.in|mhc\.tn\.gov\.in)\S*(?: SUPREME COURT OF INDIA)?"
    r"|Signature Not Verified"
    r"|(?:Signing )?Date: ?(?:\d{4}\.\d\d\.\d\d|\d\d\.\d\d\.\d{4}) \d\d:\d\d:\d\d"
    r"(?: IST| ?\+05'?30'?)?(?: Reason:)?",
    re.IGNORECASE | re.MULTILINE,
)
_NOT_TEXT = re.compile(
    r"(?:Digitally signed|Signed By ?:).{0,50}|Reason:|[\d:]{8} IST|Date: ?\d{4}\.\d\d\.\d\d"
    r"|Page (?:No\.? ?)?\d{1,4}|[-–] ?\d{1,3} ?[-–]|\d{1,3} ?\| ?P ?a ?g ?e"
    r"|.{0,150}[.…]{8} ?\d{1,3}",  # a line of the table of contents
    re.IGNORECASE,
)
_PROSE_WORD = re.compile(r"\b(?!(?:of|and|etc|nos?|with)\b)[a-z]{2,}\b")
_COURT_RECORD = re.compile(r"ITEM NO\.? ?\d.{0,20}COURT NO", re.IGNORECASE)


def without_stamps(rows: list[Row]) -> list[Row]:
    """Drop what printers and registries add, even where a reprint ran it into the text."""
    whole = "\n".join("" if _is_footer(row.text) else row.text for row in rows)
    footer = _running_footer("\n".join(row.text for row in rows))
    for pattern in filter(None, (_STAMP, footer)):
        whole = pattern.sub(lambda found: " " + "\n" * found[0].count("\n"), whole)
    kept: list[Row] = []
    interrupted = False
    for at, (row, line) in enumerate(zip(rows, whole.split("\n"), strict=False)):
        text = " ".join(line.split())
        if at > len(rows) / 2 and _COURT_RECORD.match(text):
            break  # the registry's record of proceedings, bound in after the signatures
        if text and not _NOT_TEXT.fullmatch(text):
            kept.append(replace(row, text=text, apart=row.apart and not interrupted))
            interrupted = False
        else:
            interrupted = True
    return kept


def _is_footer(line: str) -> bool:
    """A line that is only a case number and `Page 3 of 14`."""
    mark = _PAGE_OF.search(line) if len(line) < 90 else None
    return bool(
        mark and len(line) - mark.end() < 3 and not _PROSE_WORD.search(line[: mark.start()])
    )


def _running_footer(text: str) -> re.Pattern[str] | None:
    """`Page 3 of 14`, with the words that stand before it each time."""
    leads = [
        text[max(mark.start() - 90, 0) : mark.start()].split()[::-1]
        for mark in _PAGE_OF.finditer(text)
    ]
    if len(leads) < 2:
        return None
    ending, count = Counter(tuple(lead[:2]) for lead in leads).most_common(1)[0]
    alike = [lead for lead in leads if tuple(lead[:2]) == ending and count > 1]
    shared = [
        words[0]
        for words in takewhile(lambda words: len(set(words)) == 1, zip(*alike, strict=False))
    ]
    # A footer starts with a capital or a number: a shared "the" before it is a coincidence.
    while shared and shared[-1].islower():
        shared.pop()
    lead = "".join(rf"{re.escape(word)}\s+" for word in reversed(shared))
    return re.compile(f"(?:{lead})?{_PAGE_OF.pattern}", re.IGNORECASE)
