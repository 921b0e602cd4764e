"""A document's text as it is kept: paragraphs that know their page, clause and heading."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from typing import Literal

from core.documents.kinds import Kind
from core.law.review.results import DocumentExcerpt
from core.text.sentences import sentence_spans
from core.value import Value


class DocumentParagraph(Value):
    text: str
    pages: tuple[tuple[int, int], ...] = ()
    """The offset at which each of its pages starts, with the page's number."""
    clause: str | None = None
    heading: str = ""
    """The headings that it stands under."""
    is_heading: bool = False
    continues: bool = False
    """It is an item of a list, or otherwise completes the paragraph above."""

    def page_at(self, offset: int) -> int | None:
        at = bisect_right(self.pages, offset, key=lambda turn: turn[0])
        return self.pages[at - 1][1] if at else None


@dataclass(frozen=True, eq=False)
class DocumentSentence:
    paragraph: DocumentParagraph
    start: int
    text: str

    def excerpt(self) -> DocumentExcerpt:
        paragraph = self.paragraph
        return DocumentExcerpt(
            text=self.text,
            page=paragraph.page_at(self.start),
            clause=paragraph.clause,
            heading=paragraph.heading,
        )


@dataclass(frozen=True, eq=False)
class DocumentClause:
    """A paragraph with the items that complete it."""

    sentences: tuple[DocumentSentence, ...]
    subclauses: tuple[DocumentSentence, ...] = ()
    """The numbered clauses that it leads into. They are quoted with it, and searched apart."""

    @cached_property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    @property
    def opening(self) -> DocumentParagraph:
        return self.sentences[0].paragraph

    def excerpt(self, around: DocumentSentence | None = None, *, limit: int) -> DocumentExcerpt:
        """All of it if it fits. Otherwise a run of sentences, with the words that lead up to it."""
        whole = (*self.sentences, *self.subclauses)
        start = whole.index(around) if around and len(self.text) > limit else 0
        end, size = start + 1, len(whole[start].text)
        while end < len(whole) and size + len(whole[end].text) < limit:
            size += len(whole[end].text) + 1
            end += 1
        shown = whole[start:end]
        leading = [each.text for each in self.sentences if each.paragraph is self.opening]
        excerpt = shown[0].excerpt()
        return excerpt.but(
            text=" ".join(sentence.text for sentence in shown),
            lead_in="" if shown[0].paragraph is self.opening else leading[-1],
            cut=len(shown) < len(whole),
        )


class DocumentText(Value):
    format: Literal[1] = 1
    name: str
    kind: Kind
    paragraphs: tuple[DocumentParagraph, ...]
    ocr_pages: tuple[int, ...] = ()
    unread_pages: tuple[int, ...] = ()

    def clauses(self) -> list[DocumentClause]:
        groups: list[list[DocumentSentence]] = []
        for paragraph in self.paragraphs:
            if not (paragraph.continues and groups):
                groups.append([])
            groups[-1] += _sentences(paragraph)
        groups = [group for group in groups if group]
        return [DocumentClause(tuple(own), _led_into(groups, at)) for at, own in enumerate(groups)]


def _led_into(groups: list[list[DocumentSentence]], at: int) -> tuple[DocumentSentence, ...]:
    last = groups[at][-1]
    if not (last.paragraph.clause and last.text.rstrip(" -–—").endswith(":")):
        return ()
    following = (sentence for group in islice(groups, at + 1, None) for sentence in group)
    prefix = f"{last.paragraph.clause}."
    return tuple(
        takewhile(lambda each: (each.paragraph.clause or "").startswith(prefix), following)
    )


def _sentences(paragraph: DocumentParagraph) -> Iterator[DocumentSentence]:
    for start, end in sentence_spans(paragraph.text):
        yield DocumentSentence(paragraph, start, paragraph.text[start:end])
