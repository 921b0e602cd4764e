"""BUILD's JSON: judgments whose sentences people have labelled with thirteen roles."""

import re
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from core.documents.plain import text_rows
from core.errors import InputError
from core.law.cases.judgment import Judgment, Sentence
from core.law.cases.reading.assembly import assemble, from_rows
from core.law.cases.reading.heading import heading_length
from core.law.cases.reading.labelled import labelled_by_person, role_named
from core.text.sentences import tidy

_OPENING = 20_000


class _Span(BaseModel):
    text: str
    start: int = 0
    labels: list[str] = []


class _Result(BaseModel):
    value: _Span


class _Annotation(BaseModel):
    result: list[_Result] = []


class _Data(BaseModel):
    text: str = ""


class _Entry(BaseModel):
    id: int | str
    annotations: list[_Annotation] = []
    data: _Data = Field(default_factory=_Data)
    meta: dict[str, Any] | None = None


@dataclass(frozen=True)
class BuildDocument:
    case_id: str
    sentences: tuple[Sentence, ...]
    labels: tuple[str, ...]
    """Each sentence's label among BUILD's own thirteen."""
    text: str
    category: str | None

    def judgment(self) -> Judgment:
        if not self.sentences:
            return from_rows(self.case_id, text_rows(self.text))
        lines = list(filter(None, map(tidy, self.text[:_OPENING].splitlines())))
        cut = heading_length(lines)
        heading = "\n".join([*lines[:cut], *(line for line in lines[cut:][:2] if len(line) < 40)])
        judgment = assemble(self.case_id, self.sentences, heading, self.text)
        return judgment.but(category=self.category or judgment.category)


def build_documents(content: str | bytes, name: str) -> list[BuildDocument]:
    """Every entry, empty and repeated ones included."""
    listed = content.lstrip()[:1] in ("[", b"[")
    try:
        entries = (
            TypeAdapter(list[_Entry]).validate_json(content)
            if listed
            else [_Entry.model_validate_json(content)]
        )
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        where = f" at {'.'.join(map(str, fault['loc']))}" if fault["loc"] else ""
        raise InputError(f"{name} is not in BUILD's JSON format: {fault['msg']}{where}.") from None
    return [_document(entry, name) for entry in entries]


def distinct(documents: list[BuildDocument]) -> list[BuildDocument]:
    """The first of each id and of each text."""
    seen: set[str] = {""}
    kept = []
    for document in documents:
        text = "".join((document.text or " ".join(s.text for s in document.sentences)).split())
        if seen.isdisjoint((document.case_id, text)):
            seen.update((document.case_id, text))
            kept.append(document)
    return kept


def _document(entry: _Entry, name: str) -> BuildDocument:
    results = entry.annotations[0].result if entry.annotations else []
    spans = [item.value for item in results if tidy(item.value.text)]
    spans.sort(key=lambda span: span.start)
    labels = tuple(span.labels[0] if span.labels else "" for span in spans)
    case_id = "build_" + re.sub(r"[^\w.-]+", "_", str(entry.id))[:80]
    sentences = []
    for span, label in zip(spans, labels, strict=True):
        role = role_named(label)
        if label and role is None:
            raise InputError(
                f"{name}, {case_id}: “{tidy(label)[:40]}” is not one of BUILD's roles."
            )
        text = tidy(span.text)
        sentences.append(labelled_by_person(text, role) if role else Sentence(text=text))
    group = (entry.meta or {}).get("group")
    return BuildDocument(
        case_id,
        tuple(sentences),
        labels,
        text=entry.data.text or "\n".join(span.text for span in spans),
        category=tidy(group)[:40] or None if isinstance(group, str) else None,
    )
