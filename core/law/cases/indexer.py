"""Labels stored judgments with roles, applies corrections, and writes their vectors."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from core.datasets.loadable import Progress
from core.errors import InputError, UnavailableError
from core.law.cases.analysis.findings import with_findings
from core.law.cases.index.vectors import VectorIndex
from core.law.cases.reading.precedents import precedents_in
from core.law.cases.storage.catalogue import CaseCatalogue, ChangedError
from core.law.cases.storage.corrections import sentence_keys
from core.law.cases.storage.entry import CaseRecord
from core.law.cases.storage.tables import judgments
from core.law.cases.storage.writer import JudgmentWriter
from core.query import Role
from core.storage.home import Home

if TYPE_CHECKING:
    from core.law.cases.roles import RoleLabeller

_BATCH = 50
log = logging.getLogger(__name__)


class CaseIndexer:
    def __init__(self, home: Home, catalogue: CaseCatalogue) -> None:
        self._home = home
        self._catalogue = catalogue
        self._vectors = VectorIndex(home, catalogue)
        self.writer = JudgmentWriter(home.db)

    @cached_property
    def labeller(self) -> "RoleLabeller":
        from core.law.cases.roles import RoleLabeller

        return RoleLabeller(self._home)

    def catch_up(self, progress: Progress) -> None:
        with self._home.generations.lock("case-index"):
            self._label_waiting(progress)
            if self._has_encoder():
                self._vectors.drop_other_encoders()
                self._vectors.update(progress=progress)
            else:
                self._vectors.sweep()

    def label(self, entry: CaseRecord) -> None:
        judgment = self._catalogue.judgment(entry)
        self.writer.set_roles(entry, self.labeller.label(judgment))

    def read_again(self, entries: Sequence[CaseRecord]) -> None:
        """Give judgments that an earlier version stored today's findings. Roles stay."""
        for start in range(0, len(entries), _BATCH):
            batch = []
            for entry in entries[start : start + _BATCH]:
                judgment = self._catalogue.judgment(entry)
                if not entry.findings:
                    cited = precedents_in(judgment.sentences, judgment.title)
                    judgment = judgment.but(precedents=cited)
                labelled = entry.labelled_by != "nobody"
                batch.append((entry, with_findings(judgment) if labelled else judgment))
            self.writer.set_findings(batch)

    def correct(self, entry: CaseRecord, position: int, role: Role) -> None:
        if not 0 <= position < entry.size:
            raise InputError(
                f"{entry.case_id} has sentences 0 to {entry.size - 1}, not {position}."
            )
        judgment = self._catalogue.judgment(entry)
        self.writer.set_roles(entry, judgment, {sentence_keys(judgment)[position]: role})
        self.refresh_vectors(entry.case_id)

    def refresh_vectors(self, case_id: str) -> bool:
        """Bring one judgment's vectors into line, or remove them. False if that must wait."""
        try:
            if self._has_encoder():
                self._vectors.update(judgments.c.case_id == case_id)
            else:
                self._vectors.sweep()
        except UnavailableError as error:
            log.warning("The vectors of a judgment wait for the next index run. %s", error)
            return False
        return True

    def _label_waiting(self, progress: Progress) -> None:
        waiting = self._catalogue.entries(judgments.c.labelled_by == "nobody")
        weak = self._catalogue.entries(judgments.c.labelled_by == "weak_model")
        if waiting or weak:
            self.labeller.prepare(progress)
            waiting += [] if self.labeller.weak() else weak
        for done, entry in enumerate(waiting, start=1):
            with suppress(ChangedError):  # whoever changed it will label it
                self.label(entry)
            progress("Reading judgments' roles", done, len(waiting))

    def _has_encoder(self) -> bool:
        return self._home.search.encoder.model.name != "none"
