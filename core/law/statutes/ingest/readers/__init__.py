"""One file in, the Acts that it holds out."""

from pathlib import Path

from core.errors import InputError
from core.law.statutes.ingest.readers.akoma import read_akoma_ntoso
from core.law.statutes.ingest.readers.draft import (
    MAX_FILE_BYTES,
    MAX_LINES,
    MAX_TEXT_BYTES,
    ActDraft,
)
from core.law.statutes.ingest.readers.markdown import read_markdown
from core.law.statutes.ingest.readers.printed import read_pdf, read_plain
from core.law.statutes.ingest.readers.records import read_csv, read_json
from core.text.decoding import decode_text, split_lines

SUFFIXES = (".pdf", ".md", ".markdown", ".txt", ".json", ".jsonl", ".csv", ".tsv", ".xml", ".akn")


def read_acts(path: Path) -> list[ActDraft]:
    """Raises InputError, naming the file and the cause, unless it yields some provision."""
    try:
        drafts = [d for d in _read(path) if d.pages or any(each.text for each in d.sections)]
        if not drafts:
            raise InputError("no numbered sections were found in it")
    except InputError as error:
        raise InputError(f"Cannot read {path.name} as an Act: {error}.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path.name}: {error.strerror}.") from None
    return drafts


def _read(path: Path) -> list[ActDraft]:
    if not path.is_file():
        raise InputError("it is not a file")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"it is over {MAX_FILE_BYTES // 10**6} MB, the limit")
    content, suffix = path.read_bytes(), path.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError("the formats are PDF, Markdown, text, JSON, CSV and Akoma Ntoso XML")
    if suffix == ".pdf":
        return read_pdf(path)
    if len(content) > MAX_TEXT_BYTES:
        raise InputError(f"it is over {MAX_TEXT_BYTES // 10**6} MB, the limit for text")
    if suffix in (".xml", ".akn"):
        return read_akoma_ntoso(content)
    text = _decoded(content)
    if text.count("\n") + text.count("\\n") > MAX_LINES:
        raise InputError(f"it has more than {MAX_LINES:,} lines, the limit")
    if suffix in (".json", ".jsonl"):
        return read_json(text)
    if suffix in (".csv", ".tsv"):
        return read_csv(text)
    drafts = read_markdown(text)
    return drafts if drafts[0].sections or drafts[0].pages else read_plain(text)


def _decoded(content: bytes) -> str:
    if (text := decode_text(content)) is None:
        raise InputError("it is not a text file")
    return "\n".join(split_lines(text)).replace("\xa0", " ")
