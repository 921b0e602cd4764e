"""Getting data in: a public pack, the user's own files, or the sample when there is neither."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from core.datasets.loadable import LawPack, LoadReport, Pack, Progress, no_progress
from core.errors import InputError, UnavailableError
from core.services.backends import Backends

log = logging.getLogger(__name__)


class DataLoader:
    def __init__(self, backends: Backends) -> None:
        self._backends = backends
        self._stocked: set[Pack] = set()

    def pull(self, pack: Pack, progress: Progress = no_progress) -> LoadReport:
        """Store a public pack. `derive` then builds what is slow."""
        with self._backends.home.generations.lock(f"stock-{pack}"):
            return self._backends.holder(pack).load_pack(progress)

    def pull_law(
        self, pack: LawPack, progress: Progress = no_progress, only: Sequence[str] = ()
    ) -> LoadReport:
        """Store a pack of law, or `only` some of its Acts, to be cited and searched by keyword."""
        with self._backends.home.generations.lock("stock-statutes"):
            return self._backends.statutes.load_pack(progress, pack, only)

    def pull_leading(self, progress: Progress = no_progress) -> LoadReport:
        with self._backends.home.generations.lock("stock-cases"):
            return self._backends.cases.load_pack(progress, "leading")

    def remove_statutes(self, names: Sequence[str]) -> LoadReport:
        with self._backends.home.generations.lock("stock-statutes"):
            report = self._backends.statutes.remove(names)
        return LoadReport(lines=report.lines + self.derive("statutes"))

    def remove_cases(self, case_ids: Sequence[str]) -> LoadReport:
        with self._backends.home.generations.lock("stock-cases"):
            return self._backends.cases.remove(case_ids)

    def index_remaining(self, progress: Progress = no_progress) -> tuple[str, ...]:
        """The vectors of the Acts that are not on the shelf. No load waits for these."""
        try:
            self._backends.statutes.index_remaining(progress)
        except UnavailableError as error:
            return (f"The other Acts are searched by keyword only. {error}",)
        return ()

    def load(
        self,
        pack: Pack,
        paths: Sequence[Path],
        progress: Progress = no_progress,
        *,
        add: bool = False,
        lending: bool = False,
    ) -> LoadReport:
        """With `add`, loan files are further snapshots of the book. The other packs always add.

        `lending` is for judgments, and keeps only those about lending.
        """
        _require_present(paths)
        if pack == "loans":
            from core.documents.reader import require_table  # no question needs its readers

            for path in filter(Path.is_file, paths):
                require_table(path)
        with self._backends.home.generations.lock(f"stock-{pack}"):
            if add and pack == "loans":
                report = self._backends.loans.load(paths, progress, add=True)
            elif lending:
                report = self._backends.cases.load(paths, progress, lending=True)
            else:
                report = self._backends.holder(pack).load(paths, progress)
        return LoadReport(lines=report.lines + self.derive(pack, progress))

    def pull_sample(self) -> LoadReport:
        """Make the invented lender the book. It stays until another is loaded or pulled."""
        loans = self._backends.loans
        with self._backends.home.generations.lock("stock-loans"):
            loans.load_sample(chosen=True)
        return LoadReport(lines=(f"The book is now: {loans.holding().summary}",))

    def load_table(
        self, url: str, table: str, paths: Sequence[Path] = (), progress: Progress = no_progress
    ) -> LoadReport:
        """A book that stays in its database. `paths` may hold a mapping file."""
        _require_present(paths)
        with self._backends.home.generations.lock("stock-loans"):
            report = self._backends.loans.load_table(url, table, paths, progress)
        return LoadReport(lines=report.lines + self.derive("loans", progress))

    def refresh_table(self, progress: Progress = no_progress) -> None:
        """Read a book in a database again."""
        self._backends.loans.refresh(progress)

    def derive(self, pack: Pack, progress: Progress = no_progress) -> tuple[str, ...]:
        """Build what follows from a pack's data, and say what there is to say about it."""
        try:
            with self._backends.home.generations.lock(f"derive-{pack}"):
                self._backends.holder(pack).index(progress)
        except UnavailableError as error:
            return (f"Stored, but not fully indexed. {error} Run `munshi index` to finish.",)
        return self._backends.credit.ensure_model(progress).lines if pack == "loans" else ()

    def ensure(self, pack: Pack, progress: Progress = no_progress) -> None:
        """Give an empty part something to answer from."""
        if pack in self._stocked:
            return
        if self._backends.holder(pack).holding().origin == "empty":
            self.stock(pack, progress)
        self._stocked.add(pack)

    def ensure_unless_loading(self, pack: Pack, progress: Progress = no_progress) -> None:
        """For callers that must not wait for somebody else's load."""
        if pack not in self._stocked:
            lock = self._backends.home.generations.lock(f"stock-{pack}", wait=False)
            with suppress(TimeoutError), lock:
                self.ensure(pack, progress)

    def stock(self, pack: Pack, progress: Progress = no_progress) -> None:
        """Unless real data is loaded: the public pack if it can be had, else the sample."""
        holder = self._backends.holder(pack)
        with self._backends.home.generations.lock(f"stock-{pack}"):
            origin = holder.holding().origin
            book = self._backends.loans.book() if pack == "loans" else None
            if origin not in ("empty", "sample") or (book and book.facts.chosen):
                return
            try:
                holder.load_pack(progress)
                if pack == "statutes":
                    self._stock_regulations(progress)
            except UnavailableError as error:
                log.warning("The built-in %s sample serves. %s", pack, error)
                if origin == "empty":
                    holder.load_sample()
                    self.derive(pack, progress)

    def _stock_regulations(self, progress: Progress) -> None:
        try:
            self._backends.statutes.load_pack(progress, "regulations")
        except UnavailableError as error:
            log.warning("The regulations are not loaded. %s", error)


def _require_present(paths: Sequence[Path]) -> None:
    if missing := [str(path) for path in paths if not path.exists()]:
        raise InputError(f"There is no such file or folder: {', '.join(missing)}")
