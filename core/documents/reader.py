"""Any file that a user gives, as rows of text with its kind. Its content decides the kind."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from core.documents import ocr, pdf
from core.documents.kinds import Kind, kind_of_text, wrong_kind
from core.documents.layout import Row, read_layout
from core.documents.pages import Page
from core.documents.plain import text_rows
from core.documents.tables.shape import is_delimited, is_table_format
from core.documents.word import word_text
from core.errors import InputError
from core.text.decoding import decode_text
from core.text.sentences import tidy

SUFFIXES = frozenset(
    {".pdf", ".docx", ".txt", ".text", ".md", ".tsv", ".json"}
    | {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp"}
)
"""The files of a folder that are looked into."""
MAX_BYTES = pdf.MAX_BYTES
MAX_PAGES = 600
MAX_CHARACTERS = 2_000_000
MAX_LINES = 60_000

_OPENING_BYTES = 200_000
_OPENING_PAGES = 3
_MARKUP = re.compile(r"\s*(?:<!doctype html|<html|<\?xml|\{\\rtf)", re.IGNORECASE)
_JSON = re.compile(r'\s*(?:\[\s*[\[{\]]|\{\s*["}])')
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Document:
    name: str
    """The file's name as its user knows it."""
    kind: Kind
    rows: list[Row] = field(default_factory=list)
    """A table or JSON has none."""
    heads: Sequence[str] = ()
    """The first page's header and footer."""
    plain_text: str | None = None
    """The whole of a text file, as it was saved."""
    is_json: bool = False
    printed: bool = False
    """It is a PDF, a picture or a Word file."""
    ocr_pages: tuple[int, ...] = ()
    unread_pages: tuple[int, ...] = ()
    """Scanned pages that gave no text."""
    footnoted_pages: Sequence[Page] = ()
    """Every page of a print that has footnotes, which `rows` leaves out."""


def read_document(path: Path, *, name: str | None = None) -> Document:
    """Raises InputError, naming the file, if it cannot be read or is past a limit."""
    name = name or path.name
    content = _content(path, name, MAX_BYTES + 1)
    if is_table_format(path, content):
        return Document(name, "table")
    if len(content) > MAX_BYTES:
        if is_delimited(decode_text(content[:_OPENING_BYTES]) or ""):
            return Document(name, "table")
        raise InputError(
            f"{name} is larger than {MAX_BYTES // 2**20} MB, the limit for a document."
        )
    return _read(path, content, name, first=None)


def glance(path: Path) -> Kind | None:
    """A file's kind from its opening alone, for a command that has a reader of its own.

    None if it cannot be read here: that reader may know the format, or will name the fault.
    """
    try:
        content = _content(path, path.name, _OPENING_BYTES)
        if is_table_format(path, content):
            return "table"
        if content.startswith(b"PK") or ocr.is_picture(content):
            content = _content(path, path.name, MAX_BYTES)
        return _read(path, content, path.name, first=_OPENING_PAGES).kind
    except InputError:
        return None


def require_table(path: Path) -> None:
    """Refuses a text of a known kind, which could be taken for a table of one column."""
    if (kind := glance(path)) and kind not in ("table", "other"):
        raise wrong_kind(path.name, kind, wanted="table")


def check_size(text: str, name: str) -> None:
    check_limit(len(text), MAX_CHARACTERS, "characters", name)
    check_limit(max(map(text.count, "\n\r\f")), MAX_LINES, "lines", name)


def check_limit(count: int, limit: int, things: str, name: str) -> None:
    if count > limit:
        raise InputError(f"{name} has {count:,} {things}. The limit for a document is {limit:,}.")


def _content(path: Path, name: str, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(most)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    if not content:
        raise InputError(f"{name} is empty.")
    return content


def _read(path: Path, content: bytes, name: str, first: int | None) -> Document:
    if b"%PDF-" in content[:1024]:
        return _from_pages(pdf.read_pages(path, name=name, max_pages=MAX_PAGES, first=first), name)
    if ocr.is_picture(content):
        return _from_pages(ocr.picture_pages(content, name), name)
    if content.startswith(b"PK\x03\x04"):
        return _from_word(content, name)
    if content.startswith(_OLD_OFFICE):
        raise InputError(
            f"{name} is encrypted, or is an old Word (.doc) or Excel (.xls) file. "
            "Save it as .docx, .xlsx or PDF, without a password."
        )
    text = decode_text(content)
    if text is not None and (_JSON.match(text) or name.lower().endswith(".json")):
        return Document(name, "other", plain_text=text, is_json=True)
    if text is not None and is_delimited(text):
        return Document(name, "table", plain_text=text)
    if (suffix := Path(name).suffix.lower()) in (".pdf", ".docx"):
        raise InputError(f"{name} is damaged, or is not a {suffix[1:].upper()} file.")
    if text is None:
        raise InputError(
            f"{name} is not a PDF, a Word (.docx) file, text, a table or a picture "
            "(JPEG, PNG, TIFF or WebP)."
        )
    return _from_text(text, name)


def _from_pages(pages: list[Page], name: str) -> Document:
    layout = read_layout(pages)
    text = "\n".join(row.text for row in layout.rows)
    check_size(text, name)
    return Document(
        name,
        kind_of_text("\n".join([*layout.heads, text])),
        layout.rows,
        layout.heads,
        printed=True,
        ocr_pages=tuple(page.number for page in pages if page.by_ocr),
        unread_pages=tuple(page.number for page in pages if page.scanned),
        footnoted_pages=pages if layout.footnotes else (),
    )


def _from_word(content: bytes, name: str) -> Document:
    text, headers = word_text(content, name)
    check_size(text, name)
    _require_words(text, name)
    kind = "table" if is_delimited(text) else kind_of_text(text)
    rows = text_rows(text.replace("\f", ""))
    if "\f" in text:
        _number_pages(rows, text)
    return Document(name, kind, rows, headers, printed=True)


def _number_pages(rows: list[Row], text: str) -> None:
    """Each paragraph of a Word file is on the page where it starts."""
    page, waiting = 1, iter(rows)
    row = next(waiting, None)
    for line in text.split("\n"):
        if row and tidy(line.replace("\f", "")) == row.text:
            row.page = page + line.startswith("\f")
            row = next(waiting, None)
        page += line.count("\f")


def _from_text(text: str, name: str) -> Document:
    if _MARKUP.match(text):
        raise InputError(f"{name} is HTML, XML or RTF. Save it as PDF, .docx or plain text.")
    check_size(text, name)
    _require_words(text, name)
    kind = kind_of_text(text)
    # A table of one column, or with ragged rows, has no shape to know it by.
    if kind == "other" and name.lower().endswith((".csv", ".tsv")):
        return Document(name, "table", plain_text=text)
    return Document(name, kind, text_rows(text), plain_text=text)


def _require_words(text: str, name: str) -> None:
    if not any(map(str.isalpha, text)):
        raise InputError(f"{name} has no text to read.")
