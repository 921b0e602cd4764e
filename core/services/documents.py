"""Documents outside the libraries: telling a file's kind, and questions about one."""

from pathlib import Path

from core.answer import Answer
from core.context import Context
from core.documents.kinds import Kind, described, wrong_kind
from core.documents.reader import MAX_BYTES, Document
from core.errors import InputError
from core.law.cases.reading import judgments_in, open_document
from core.law.review.answers import answer_about
from core.law.review.outline import outline
from core.law.review.storage import SharedDocuments
from core.law.review.text import DocumentText
from core.query import DocumentQuery
from core.routing.followups.documents import asks
from core.routing.normalise import plain
from core.services.backends import Backends

__all__ = ["MAX_BYTES", "Document", "Documents", "Kind", "described"]


class Documents:
    def __init__(self, backends: Backends) -> None:
        self._home = backends.home
        self._shared = SharedDocuments(backends.home.db)

    def read(self, path: Path, name: str | None = None) -> Document:
        """Any file with its kind. Nothing is stored. `name` is its sender's name for it."""
        return open_document(path, name=name)

    def text_of(self, document: Document) -> DocumentText:
        if document.kind == "table":
            raise wrong_kind(document.name, "table", wanted="other")
        if document.is_json:
            judgments_in(document)
            raise InputError(f"{document.name} is JSON. Add it with `munshi load cases`.")
        return outline(document)

    def share(self, document: Document, caption: str, context: Context) -> DocumentQuery:
        """Keep it for one conversation. Returns the caption's question, if it has one."""
        document_id = self._shared.add(self.text_of(document).model_dump_json(), context)
        question = plain(caption) if asks(caption) else ""
        return DocumentQuery(document_id=document_id, name=document.name, text=question)

    def answer(
        self, query: DocumentQuery, context: Context, text: DocumentText | None = None
    ) -> Answer:
        """About `text`, or else the shared document that the query names."""
        if text is None and (stored := self._shared.get(query.document_id, context)):
            text = DocumentText.model_validate_json(stored)
        if text is None:
            summary = "I do not have that document in this conversation. Please share it again."
            return Answer(query=query, status="not_found", summary=summary)
        return answer_about(text, query, lambda *asked: self._home.search.reranker.scores(*asked))

    def uploader(self, document_id: str) -> str | None:
        return self._shared.uploader(document_id)

    def delete(self, document_id: str, context: Context) -> None:
        self._shared.delete(document_id, context.user)
