"""The library of judgments. Its heavier parts are imported on first use."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, cast

import sqlalchemy as sa

from core.answer import Answer
from core.context import WORKSPACE, Context
from core.datasets.loadable import CasePack, DataStatus, LoadReport, Origin, Progress, no_progress
from core.errors import InputError
from core.law.cases.judgment import FINDINGS_VERSION, Judgment
from core.law.cases.leading import LeadingCase, leading_cases, leading_on
from core.law.cases.provisions import Counterparts, no_counterparts, with_counterparts
from core.law.cases.search.names import find_cases
from core.law.cases.storage.catalogue import CaseCatalogue, ChangedError, retrying
from core.law.cases.storage.entry import CaseOrigin, CaseRecord, contents
from core.law.cases.storage.tables import judgments, stale_vectors
from core.query import CaseQuery, Role
from core.storage.home import Home

if TYPE_CHECKING:
    from core.law.cases.graph import Triple
    from core.law.cases.index.views import Views
    from core.law.cases.indexer import CaseIndexer
    from core.law.cases.storage.loading import JudgmentLoader
    from core.law.cases.uploads import Uploads


class Cases:
    def __init__(self, home: Home, *, counterparts: Counterparts = no_counterparts) -> None:
        self._home = home
        self._counterparts = counterparts
        self._catalogue = CaseCatalogue(home.db)

    @cached_property
    def views(self) -> "Views":
        from core.law.cases.index.views import Views

        return Views(self._home, self._catalogue, self.indexer.read_again)

    @cached_property
    def indexer(self) -> "CaseIndexer":
        from core.law.cases.indexer import CaseIndexer

        return CaseIndexer(self._home, self._catalogue)

    @cached_property
    def uploads(self) -> "Uploads":
        from core.law.cases.uploads import Uploads

        return Uploads(self._catalogue, self.indexer, self.views)

    def holding(self) -> DataStatus:
        """From SQL alone, so a change of vector store shows only once `index` has run."""
        entries = self._catalogue.visible([WORKSPACE])
        origins: tuple[Origin, ...] = ("own", "public", "sample")
        origin = next((o for o in origins if any(e.origin == o for e in entries)), None)
        if origin is None:
            return DataStatus()
        return DataStatus(
            origin=origin,
            summary=contents(entries),
            loaded_at=max(entry.added_at for entry in entries).isoformat(timespec="seconds"),
            indexed=not self._behind(),
        )

    def load_sample(self) -> None:
        from core.law.cases.sample import sample_judgments

        if self.holding().origin == "empty":
            self.indexer.writer.store(sample_judgments(), "sample")

    def load_pack(self, progress: Progress = no_progress, pack: CasePack = "cases") -> LoadReport:
        from core.law.cases.reading.pack import (
            CREDIT,
            LEADING_CREDIT,
            leading_judgments,
            pack_judgments,
        )

        read = leading_judgments if pack == "leading" else pack_judgments
        judgments = read(self._home.packs, progress)
        with self._loader("public") as loader:
            loader.take(judgments)
        credit = LEADING_CREDIT if pack == "leading" else CREDIT
        return LoadReport(lines=(*loader.report().lines, f"Credit: {credit}."))

    def load(
        self, paths: Sequence[Path], progress: Progress = no_progress, *, lending: bool = False
    ) -> LoadReport:
        """With `lending`, judgments on other subjects are left out."""
        with self._loader("own") as loader:
            return loader.files(paths, progress, lending=lending)

    def remove(self, case_ids: Sequence[str]) -> LoadReport:
        """Take judgments out of the workspace. An id that is not there stops it all."""
        found = [self._catalogue.require(each, [WORKSPACE]) for each in dict.fromkeys(case_ids)]
        for entry in found:
            self.indexer.writer.delete(entry)
        swept = [self.indexer.refresh_vectors(entry.case_id) for entry in found]
        self.views.update()
        lines = [f"Removed {entry.title} ({entry.case_id})." for entry in found]
        if not all(swept):
            lines.append("The vector store is away. Run `munshi index` to clear it too.")
        return LoadReport(lines=tuple(lines))

    def index(self, progress: Progress = no_progress) -> None:
        self.views.update()
        self.indexer.catch_up(progress)

    def answer(self, query: CaseQuery, context: Context) -> Answer:
        from core.law.cases.answers import dispatch
        from core.law.cases.answers.common import CaseLibrary

        def attempt() -> Answer:
            view = self.views.open(context.scopes)
            name = query.case_id or query.case_name
            found = find_cases(name, view.entries, parties=not query.case_id) if name else []
            if len(found) == 1 and found[0] in view.places:
                self._finish_reading(view.entries[view.places[found[0]]])
            library = CaseLibrary(self._home, self._catalogue, view, self._counterparts, context)
            return dispatch.answer(library, cast("dispatch.AnyCaseQuery", query), found)

        return retrying(attempt)

    def find(self, name: str, context: Context) -> list[str]:
        """The ids that a name could mean. A leading case has one even when it is not loaded."""
        return find_cases(name, self._catalogue.visible(context.scopes))

    def judgment(self, case_id: str, context: Context) -> Judgment:
        if not self._catalogue.entries(judgments.c.case_id == case_id):
            for known in leading_cases():
                if known.case_id == case_id:
                    raise InputError(f"{known.name} is not loaded.")

        def read() -> Judgment:
            entry = self._catalogue.require(case_id, context.scopes)
            self._finish_reading(entry)
            return self._catalogue.judgment(entry)

        return retrying(read)

    def correct_role(self, case_id: str, position: int, role: Role, context: Context) -> Judgment:
        """Anybody who can see a judgment may correct it. Returns it as it now stands."""
        self.judgment(case_id, context)
        retrying(
            lambda: self.indexer.correct(
                self._catalogue.require(case_id, context.scopes), position, role
            )
        )
        return self.judgment(case_id, context)

    def leading_on(self, act: str, section: str) -> list[LeadingCase]:
        return leading_on(with_counterparts((act, section), self._counterparts))

    def count_citing(self, act: str | None, section: str, context: Context) -> int:
        return len(
            self._catalogue.citing(
                with_counterparts((act, section), self._counterparts), context.scopes
            )
        )

    def examples(self, context: Context) -> tuple[str, ...]:
        entries = self._catalogue.visible(context.scopes)
        # An id with spaces or punctuation is hard to type, and to read in a question.
        fit = [e for e in entries if e.has("Facts") and re.fullmatch(r"[\w-]*\d[\w-]*", e.case_id)]
        if not fit:
            return ("Find judgments on limitation",) if entries else ()
        case_id = max(fit, key=lambda entry: entry.date or "").case_id
        return (
            f"Brief me on {case_id}",
            f"Cases similar to {case_id}",
            f"What is the likely outcome of {case_id}?",
        )

    def uploader(self, case_id: str) -> str | None:
        found = self._catalogue.entries(judgments.c.case_id == case_id)
        return found[0].uploader if found else None

    def recent_uploads(self, user: str, limit: int) -> list[str]:
        theirs = self._catalogue.entries(judgments.c.uploader == user)
        return [
            f"{entry.title} · {entry.case_id} · {entry.added_at:%d %b %Y} · "
            f"{'only where it was shared' if entry.private else 'published'}"
            for entry in sorted(theirs, key=lambda entry: entry.added_at, reverse=True)[:limit]
        ]

    def erase_user(self, user: str) -> int:
        """Delete everything they uploaded, published or not."""
        theirs = self._catalogue.entries(judgments.c.uploader == user)
        for entry in theirs:
            self.uploads.delete(entry.case_id, Context(user=user, conversation=entry.scope))
        return len(theirs)

    def triples(self) -> Iterator["Triple"]:
        from core.law.cases.graph import triples

        return triples(retrying(self.views.open))

    def graph_version(self) -> str:
        return self._catalogue.versions([WORKSPACE]).get(WORKSPACE, "")

    def _finish_reading(self, entry: CaseRecord) -> None:
        """Raises ChangedError if it had to, since `entry` is then out of date."""
        if entry.findings < FINDINGS_VERSION:
            self.indexer.read_again([entry])
        elif entry.labelled_by == "nobody":
            self.indexer.label(entry)
        else:
            return
        raise ChangedError

    @contextmanager
    def _loader(self, origin: CaseOrigin) -> Iterator["JudgmentLoader"]:
        """While it is held, readers leave the keyword index to it."""
        from core.law.cases.index.keywords import LOCK
        from core.law.cases.storage.loading import JudgmentLoader

        with self._home.generations.lock(LOCK):
            yield JudgmentLoader(self._catalogue, self.indexer.writer, origin, self.views.update)

    def _behind(self) -> bool:
        encoder = self._home.search.encoder
        behind = (judgments.c.labelled_by == "nobody") | (judgments.c.findings < FINDINGS_VERSION)
        if encoder.model.name != "none":
            behind |= judgments.c.store.is_(None) | (judgments.c.encoder != encoder.fingerprint)
        waiting = sa.exists().where(behind) | sa.select(stale_vectors).exists()
        with self._home.db.read() as connection:
            return bool(connection.scalar(sa.select(waiting)))
