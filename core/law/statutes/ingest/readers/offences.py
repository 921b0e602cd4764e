"""The BNSS's First Schedule: which offences are cognizable and bailable, and where tried.

Its cells wrap, so it is read by the place of each word, from India Code's PDF.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from core.documents.pdf import PDFIUM_LOCK
from core.law.citations import act_name
from core.law.statutes.ingest.readers.draft import ActDraft, Section

_FIRST_PAGE = "CLASSIFICATION OF OFFENCES"
_LAST_PAGE = "OFFENCES AGAINST OTHER LAWS"
_CHAPTER = "First Schedule: Classification of offences"
_COLUMN_NUMBERS = re.compile(r"(?m)^1\s+2\s+3\s+4(?:\s+5\s+6)? *\r?$")
_WORD = re.compile(r"\S+?(?:(?<=\.)(?=[A-Z][a-z])|(?!\S))")
_SECTION_COLUMN_ENDS = 100
"""In points from the page's left edge."""

TableRow = list[str]


class _Word(NamedTuple):
    text: str
    left: float
    may_open_cell: bool


def read_offence_table(path: Path) -> ActDraft:
    """A provision for each section of the BNS, with a line for each of its rows."""
    *offence_pages, other_laws = _table_pages(path)
    grouped: dict[str, list[TableRow]] = {}
    number = ""
    for row in _rows(offence_pages, columns=6):
        number = row[0].replace(" ", "") or number
        grouped.setdefault(re.sub(r"\D.*", "", number), []).append([number, *row[1:]])
    sections = [
        Section(
            f"First Schedule BNS {section}",
            f"Cognizable or bailable, and by what court triable: {rows[0][1][:100].rstrip('.')}",
            "\n".join(f"BNS section {' – '.join(filter(None, row))}" for row in rows),
            _CHAPTER,
        )
        for section, rows in grouped.items()
    ]
    text = "\n".join(" – ".join(row).rstrip("]") for row in _rows([other_laws], columns=4))
    title = "Cognizable or bailable, and by what court triable: offences against other laws"
    sections.append(Section("First Schedule Part II", title, text, _CHAPTER))
    return ActDraft(name=act_name("BNSS"), sections=sections)


def _table_pages(path: Path) -> list[list[_Word]]:
    import pypdfium2 as pdfium

    pages: list[list[_Word]] = []
    with PDFIUM_LOCK, closing(pdfium.PdfDocument(path.read_bytes())) as document:
        for index in range(len(document) // 2, len(document)):
            with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
                text = text_page.get_text_range()
                if pages or _FIRST_PAGE in text:
                    pages.append(list(_words(text_page, text)))
                if pages and _LAST_PAGE in text:
                    break
    return pages


def _words(text_page: Any, text: str) -> Iterator[_Word]:
    """Those below the row of column numbers."""
    heading = _COLUMN_NUMBERS.search(text)
    start = heading.end() if heading else text.index("\n")
    for word in _WORD.finditer(text, start):
        before = text[word.start() - 2 : word.start()]
        left = text_page.get_charbox(word.start(), loose=True)[0]
        # PDFium gives U+FFFE for a hyphen that ends a line, as in "Non-cognizable".
        yield _Word(word[0].replace("\ufffe", "-"), left, before in ("\r\n", ". "))


def _rows(pages: Sequence[Sequence[_Word]], columns: int) -> list[TableRow]:
    """Cells are drawn from left to right, so a step back to an earlier column starts a row."""
    rows: list[TableRow] = []
    for words in pages:
        edges = _column_edges(words, columns - 1)
        last = columns
        for place, word in enumerate(words):
            column = bisect_right(edges, word.left)
            runs_on = not place and column and rows and not all(map(_is_whole, rows[-1][1:]))
            if column < last and not runs_on:
                rows.append([""] * columns)
            cell = rows[-1][column]
            rows[-1][column] = cell + " " * bool(cell and cell[-1] != "-") + word.text
            last = column
    return rows


def _column_edges(words: Sequence[_Word], count: int) -> list[float]:
    """Where each column but the first begins. It differs from page to page."""
    starts = Counter(round(word.left) for word in words if word.may_open_cell)
    edges: list[float] = []
    for left, _ in starts.most_common():
        if left > _SECTION_COLUMN_ENDS and all(abs(left - edge) > 30 for edge in edges):
            edges.append(left - 3)
    return sorted(edges[:count])


def _is_whole(cell: str) -> bool:
    return cell.endswith(".")
