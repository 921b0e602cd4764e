"""The judgments in a file. A file that holds something else is refused."""

from dataclasses import replace
from pathlib import Path

from core.documents.kinds import wrong_kind
from core.documents.layout import read_layout
from core.documents.pages import scan_notes
from core.documents.plain import text_rows
from core.documents.reader import Document, check_limit, check_size, read_document
from core.errors import InputError
from core.law.cases.judgment import Judgment
from core.law.cases.reading.assembly import from_rows, from_sentences
from core.law.cases.reading.build import build_documents, distinct
from core.law.cases.reading.labelled import has_roles, line_sentences
from core.law.cases.reading.precedents import NOTE_MARK, cited_cases, with_footnotes

MAX_SENTENCES = 20_000


def read_judgments(path: Path, *, name: str | None = None, lines: bool = False) -> list[Judgment]:
    """One judgment, or several from BUILD's JSON. Roles are given only where the file has them.

    `name` is the file's name as its user knows it. `lines` takes each line as one sentence.
    """
    return judgments_in(open_document(path, name=name, lines=lines), lines=lines)


def open_document(path: Path, *, name: str | None = None, lines: bool = False) -> Document:
    """Any file with its kind. Labelled sentences look like a table or JSON, and are judgments."""
    document = read_document(path, name=name)
    text = document.plain_text
    if text is None:
        if lines:
            raise InputError(
                f"{document.name} is not a text file, so it cannot be read as a sentence a line."
            )
        return document
    excerpt = lines and document.kind == "other"
    if excerpt or (not lines and document.is_json) or has_roles(text):
        return replace(document, kind="judgment")
    return document


def judgments_in(document: Document, *, lines: bool = False) -> list[Judgment]:
    name = document.name
    if document.kind != "judgment":
        raise wrong_kind(name, document.kind, wanted="judgment")
    judgments = [judgment for judgment in _read(document, lines) if _has_words(judgment)]
    if not judgments:
        raise InputError(f"{name} has no text to read.")
    for judgment in judgments:
        check_limit(len(judgment.sentences), MAX_SENTENCES, "sentences", name)
    return judgments


def judgment_from_text(text: str, case_id: str) -> Judgment:
    check_size(text, case_id)
    return from_rows(case_id, text_rows(text))


def scan_note(judgment: Judgment, name: str) -> str | None:
    """What to tell whoever gave the file, if some of its pages were scans."""
    unread = judgment.unread_pages
    notes = scan_notes(name, by_ocr=judgment.ocr_pages, unread=unread)
    if unread and unread[-1] > (judgment.sentences[-1].page or 0):
        notes.append(
            "The end of the file is missing, so check the disposition against the original."
        )
    return " ".join(notes) or None


def _read(document: Document, lines: bool) -> list[Judgment]:
    name, text = document.name, document.plain_text or ""
    case_id = Path(name).stem
    if not lines and document.is_json:
        documents = distinct(build_documents(text, name))
        for each in documents:
            check_size(each.text, name)
            check_size("\n".join(sentence.text for sentence in each.sentences), name)
        return [each.judgment() for each in documents]
    if lines or has_roles(text):
        check_size(text, name)
        return [from_sentences(case_id, line_sentences(text, name))]
    judgment = from_rows(case_id, document.rows, document.heads)
    if document.footnoted_pages:
        annotated = with_footnotes(read_layout(document.footnoted_pages, mark=NOTE_MARK))
        judgment = judgment.but(precedents=cited_cases(annotated, judgment.title))
    return [judgment.but(unread_pages=document.unread_pages, ocr_pages=document.ocr_pages)]


def _has_words(judgment: Judgment) -> bool:
    return any(any(map(str.isalpha, sentence.text)) for sentence in judgment.sentences)
