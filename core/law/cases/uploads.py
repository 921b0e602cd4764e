"""Judgments shared in a conversation. They are seen there alone, until their uploader publishes."""

import secrets
from dataclasses import dataclass, replace

from core.context import Context
from core.documents.reader import Document
from core.errors import InputError
from core.law.cases.index.views import Views
from core.law.cases.indexer import CaseIndexer
from core.law.cases.reading import judgments_in, scan_note
from core.law.cases.storage.catalogue import CaseCatalogue, ChangedError, retrying
from core.law.cases.storage.entry import CaseRecord, text_digest
from core.law.cases.storage.tables import judgments
from core.law.cases.storage.writer import upload_key


@dataclass(frozen=True)
class UploadedJudgment:
    entry: CaseRecord
    new: bool
    """False when the conversation had shared this text before."""
    note: str | None = None
    """Names the pages that could not be read."""


class Uploads:
    def __init__(self, catalogue: CaseCatalogue, indexer: CaseIndexer, views: Views) -> None:
        self._catalogue = catalogue
        self._indexer = indexer
        self._views = views

    def add(self, document: Document, context: Context) -> UploadedJudgment:
        name, read = document.name, judgments_in(document)
        if len(read) != 1:
            raise InputError(
                f"{name} holds {len(read):,} judgments. Share one at a time, or add them all to "
                "the library with `munshi load cases`."
            )
        judgment = read[0]

        def store() -> UploadedJudgment:
            if known := self._held(text_digest(judgment), context):
                return UploadedJudgment(known, new=False)
            labelled = self._indexer.labeller.label(judgment)
            case_id = f"upload_{secrets.token_hex(4)}"
            self._indexer.writer.add_upload(labelled.but(case_id=case_id), context)
            if stored := self._held(text_digest(judgment), context):
                return UploadedJudgment(stored, new=stored.case_id == case_id)
            raise ChangedError

        upload = retrying(store)
        self._indexer.refresh_vectors(upload.entry.case_id)
        return replace(upload, note=scan_note(judgment, name))

    def publish(self, case_id: str, context: Context) -> str:
        """The id under which the workspace has it: another, if it held this text already."""
        public = retrying(lambda: self._indexer.writer.publish(self._own(case_id, context)))
        self._indexer.refresh_vectors(case_id)
        return public

    def delete(self, case_id: str, context: Context) -> bool:
        """False if the vector store is away: what it holds is then removed when it is back."""
        retrying(lambda: self._indexer.writer.delete(self._own(case_id, context)))
        self._views.forget_uploads()
        return self._indexer.refresh_vectors(case_id)

    def _held(self, digest: str, context: Context) -> CaseRecord | None:
        """Shared in this conversation before, whether or not it has since been published."""
        found = self._catalogue.entries(judgments.c.upload_key == upload_key(context, digest))
        return found[0] if found else None

    def _own(self, case_id: str, context: Context) -> CaseRecord:
        entry = self._catalogue.require(case_id, context.scopes)
        if entry.uploader != context.user:
            raise InputError("Only the person who uploaded a judgment can publish or delete it.")
        return entry
