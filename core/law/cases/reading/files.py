"""Read a file of any supported kind. Its content decides the kind, not its name."""

import re
from pathlib import Path

from core.documents import pdf
from core.documents.layout import read_layout
from core.errors import InputError
from core.law.cases.judgment import Judgment
from core.law.cases.reading.assembly import from_rows, from_sentences
from core.law.cases.reading.build import build_documents, distinct
from core.law.cases.reading.labelled import has_roles, line_sentences
from core.law.cases.reading.plain import text_rows
from core.law.cases.reading.precedents import NOTE_MARK, cited_cases, with_footnotes
from core.law.cases.reading.word import word_text
from core.text.decoding import decode_text

SUFFIXES = frozenset({".pdf", ".docx", ".txt", ".text", ".md", ".tsv", ".json"})
MAX_BYTES = pdf.MAX_BYTES
MAX_PAGES = 600
MAX_CHARACTERS = 2_000_000
MAX_LINES = 60_000
MAX_SENTENCES = 20_000

_JSON = re.compile(r'\s*(?:\[\s*[\[{\]]|\{\s*["}])')
_MARKUP = re.compile(r"\s*(?:<!doctype html|<html|<\?xml|\{\\rtf)", re.IGNORECASE)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read_judgments(path: Path, *, name: str | None = None, lines: bool = False) -> list[Judgment]:
    """One judgment, or several from BUILD's JSON. Roles are given only where the file has them.

    `name` is the file's name as its user knows it. `lines` takes each line as one sentence.
    """
    name = name or path.name
    case_id = Path(name).stem
    content = _content(path, name)
    is_pdf = b"%PDF-" in content[:1024]
    is_zip = content.startswith(b"PK\x03\x04")
    if lines and (is_pdf or is_zip):
        raise InputError(f"{name} is not a text file, so it cannot be read as a sentence a line.")
    if is_pdf:
        judgments = [_from_pdf(path, case_id, name)]
    elif is_zip:
        judgments = [_from_word(content, case_id, name)]
    elif content.startswith(_OLD_OFFICE):
        raise InputError(
            f"{name} is encrypted, or is an old Word (.doc) file. "
            "Save it as .docx or PDF, without a password."
        )
    elif Path(name).suffix.lower() in (".pdf", ".docx"):
        raise InputError(f"{name} is damaged, or is not a {Path(name).suffix[1:].upper()} file.")
    else:
        judgments = _from_text(_text(content, name), case_id, name, lines)
    judgments = [judgment for judgment in judgments if _has_words(judgment)]
    if not judgments:
        raise InputError(f"{name} has no text to read.")
    for judgment in judgments:
        _check(len(judgment.sentences), MAX_SENTENCES, "sentences", name)
    return judgments


def judgment_from_text(text: str, case_id: str) -> Judgment:
    _check_size(text, case_id)
    return from_rows(case_id, text_rows(text))


def unread_note(judgment: Judgment, name: str) -> str | None:
    """What to tell whoever gave the file, if some of its pages could not be read."""
    if not judgment.unread_pages:
        return None
    note = pdf.scanned_note(name, judgment.unread_pages)
    if judgment.unread_pages[-1] > (judgment.sentences[-1].page or 0):
        note += " The end of the file is missing, so check the disposition against the original."
    return note


def _content(path: Path, name: str) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    if len(content) > MAX_BYTES:
        raise InputError(
            f"{name} is larger than {MAX_BYTES // 2**20} MB, the limit for a judgment."
        )
    if not content:
        raise InputError(f"{name} is empty.")
    return content


def _from_pdf(path: Path, case_id: str, name: str) -> Judgment:
    pages = pdf.read_pages(path, name=name, max_pages=MAX_PAGES)
    layout = read_layout(pages)
    _check_size("\n".join(row.text for row in layout.rows), name)
    unread = tuple(page.number for page in pages if page.scanned)
    judgment = from_rows(case_id, layout.rows, layout.heads).but(unread_pages=unread)
    if not layout.footnotes:
        return judgment
    annotated = with_footnotes(read_layout(pages, mark=NOTE_MARK))
    return judgment.but(precedents=cited_cases(annotated, judgment.title))


def _from_word(content: bytes, case_id: str, name: str) -> Judgment:
    text, headers = word_text(content, name)
    _check_size(text, name)
    return from_rows(case_id, text_rows(text), headers)


def _from_text(text: str, case_id: str, name: str, lines: bool) -> list[Judgment]:
    if not lines and (_JSON.match(text) or name.lower().endswith(".json")):
        documents = distinct(build_documents(text, name))
        for document in documents:
            _check_size(document.text, name)
            _check_size("\n".join(sentence.text for sentence in document.sentences), name)
        return [document.judgment() for document in documents]
    if _MARKUP.match(text):
        raise InputError(f"{name} is HTML, XML or RTF. Save it as PDF, .docx or plain text.")
    _check_size(text, name)
    if lines or has_roles(text):
        return [from_sentences(case_id, line_sentences(text, name))]
    return [from_rows(case_id, text_rows(text))]


def _has_words(judgment: Judgment) -> bool:
    return any(any(map(str.isalpha, sentence.text)) for sentence in judgment.sentences)


def _check_size(text: str, name: str) -> None:
    _check(len(text), MAX_CHARACTERS, "characters", name)
    _check(max(map(text.count, "\n\r\f")), MAX_LINES, "lines", name)


def _check(count: int, limit: int, things: str, name: str) -> None:
    if count > limit:
        raise InputError(f"{name} has {count:,} {things}. The limit for a judgment is {limit:,}.")


def _text(content: bytes, name: str) -> str:
    if (text := decode_text(content)) is None:
        raise InputError(f"{name} is not a PDF, a Word (.docx) file, text or BUILD's JSON.")
    return text
