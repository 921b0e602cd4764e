"""Documents outside the libraries: telling a file's kind, and questions about one."""

from collections.abc import Callable, Sequence
from pathlib import Path

from core.answer import Answer
from core.context import Context
from core.documents.kinds import Kind, described, wrong_kind
from core.documents.reader import MAX_BYTES, Document
from core.errors import InputError
from core.law.cases.reading import judgments_in, open_document
from core.law.review.answers import answer_about
from core.law.review.outline import outline
from core.law.review.ruling import asks_for_the_ruling, ruling
from core.law.review.storage import SharedDocuments
from core.law.review.text import DocumentText
from core.query import DocumentQuery
from core.routing.followups.documents import asks
from core.routing.law.parts import part_asked
from core.routing.normalise import plain
from core.services.backends import Backends

__all__ = ["MAX_BYTES", "Document", "Documents", "Kind", "described"]

_WHOSE_WORDS = "A passage may be counsel's or another court's. “What was held?” gives its own."


class Documents:
    def __init__(self, backends: Backends) -> None:
        self._backends = backends
        self._shared = SharedDocuments(backends.home.db)

    def read(self, path: Path, name: str | None = None) -> Document:
        """Any file with its kind. Nothing is stored. `name` is its sender's name for it."""
        return open_document(path, name=name)

    def share(self, document: Document, caption: str, context: Context) -> DocumentQuery:
        """Keep it for one conversation. Returns the caption's question, if it has one."""
        document_id = self._shared.add(_text_of(document).model_dump_json(), context)
        question = plain(caption) if asks(caption) else ""
        return DocumentQuery(document_id=document_id, name=document.name, text=question)

    def answer(self, query: DocumentQuery, context: Context) -> Answer:
        """About the shared document that the query names."""
        if stored := self._shared.get(query.document_id, context):
            return answer_about(DocumentText.model_validate_json(stored), query, self._rerank)
        summary = "I do not have that document in this conversation. Please share it again."
        return Answer(query=query, status="not_found", summary=summary)

    def answering(self, document: Document) -> Callable[[DocumentQuery], Answer]:
        """Answers questions about a document that is not stored."""
        text = _text_of(document)

        def answer(query: DocumentQuery) -> Answer:
            if document.kind != "judgment":
                return answer_about(text, query, self._rerank)
            if asks_for_the_ruling(query.text) or part_asked(query.text)[0] == "holding":
                judgment = self._backends.cases.indexer.labeller.label(judgments_in(document)[0])
                return ruling(text, query, judgment)
            found = answer_about(text, query, self._rerank)
            return found.but(notes=(*found.notes, _WHOSE_WORDS))

        return answer

    def uploader(self, document_id: str) -> str | None:
        return self._shared.uploader(document_id)

    def delete(self, document_id: str, context: Context) -> None:
        self._shared.delete(document_id, context.user)

    def _rerank(self, question: str, passages: Sequence[str]) -> list[float]:
        return self._backends.home.search.reranker.scores(question, passages)


def _text_of(document: Document) -> DocumentText:
    if document.kind == "table":
        raise wrong_kind(document.name, "table", wanted="other")
    if document.is_json:
        judgments_in(document)
        raise InputError(f"{document.name} is JSON. Add it with `munshi load cases`.")
    return outline(document)
