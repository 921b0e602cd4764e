"""Judgments outside a question: uploading, publishing, deleting and correcting them."""

from typing import TYPE_CHECKING

from core.context import Context
from core.documents.reader import Document
from core.law.cases.judgment import ROLES, Judgment
from core.services.backends import Backends
from core.services.data_loader import DataLoader

if TYPE_CHECKING:
    from core.law.cases.uploads import UploadedJudgment


class Judgments:
    def __init__(self, backends: Backends, loader: DataLoader) -> None:
        self._backends = backends
        self._loader = loader

    def upload(self, document: Document, context: Context) -> "UploadedJudgment":
        """Store a file's judgment for one conversation."""
        self._loader.ensure("cases")
        return self._backends.cases.uploads.add(document, context)

    def publish(self, case_id: str, context: Context) -> str:
        """Returns its id in the workspace, which differs if the workspace had the text already."""
        return self._backends.cases.uploads.publish(case_id, context)

    def delete(self, case_id: str, context: Context) -> bool:
        """False if its vectors remain until the vector store is available again."""
        return self._backends.cases.uploads.delete(case_id, context)

    def get(self, case_id: str, context: Context) -> Judgment:
        return self._backends.cases.judgment(case_id, context)

    def correct_role(self, case_id: str, position: int, role: str, context: Context) -> Judgment:
        known = next(each for each in ROLES if each == role)
        return self._backends.cases.correct_role(case_id, position, known, context)

    def uploader(self, case_id: str) -> str | None:
        return self._backends.cases.uploader(case_id)

    def recent_uploads(self, user: str, limit: int) -> list[str]:
        return self._backends.cases.recent_uploads(user, limit)
