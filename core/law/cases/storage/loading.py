"""Taking judgments into the workspace's library. Roles and vectors follow later, in `index`."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path

from core.datasets.loadable import LoadReport, Progress
from core.documents.reader import SUFFIXES
from core.errors import InputError
from core.law.cases.analysis.findings import with_findings
from core.law.cases.analysis.lender import is_about_lending
from core.law.cases.judgment import Judgment
from core.law.cases.reading import archives, read_judgments, scan_note
from core.law.cases.storage.catalogue import CaseCatalogue
from core.law.cases.storage.entry import CaseOrigin, CaseRecord, file_digest, least_trusted
from core.law.cases.storage.tables import judgments
from core.law.cases.storage.writer import JudgmentWriter

_BATCH = 100
"""Judgments in one transaction, and so in memory."""
_PROBLEMS_SHOWN = 20


class JudgmentLoader:
    """Loads files into the library, and reports what was added, replaced and skipped."""

    def __init__(
        self,
        catalogue: CaseCatalogue,
        writer: JudgmentWriter,
        origin: CaseOrigin,
        stored: Callable[[], None],
    ) -> None:
        """`stored` is called after each batch."""
        self._catalogue = catalogue
        self._writer = writer
        self._origin = origin
        self._stored = stored
        self._counts: Counter[str] = Counter()
        self._taken: dict[str, str] = {}
        """The file digest of each judgment of this load, by its id."""
        self._problems: list[str] = []
        self._notes: list[str] = []

    def files(self, paths: Sequence[Path], progress: Progress, *, lending: bool) -> LoadReport:
        batch: list[Judgment] = []
        for judgment in self._read(list(dict.fromkeys(self._walk(paths))), progress):
            if lending and not is_about_lending(judgment):
                self._counts["other"] += 1
                continue
            batch.append(judgment)
            if len(batch) >= _BATCH:
                self.take(batch)
                batch = []
        self.take(batch)
        if not self._counts:
            kinds = ", ".join(sorted(SUFFIXES | archives.SUFFIXES))
            raise InputError(" ".join(self._problems[:3]) or f"I found no judgments ({kinds}).")
        return self.report()

    def take(self, batch: Sequence[Judgment]) -> None:
        fresh = []
        for read in batch:
            judgment, held = self._placed(
                read if least_trusted(read) == "nobody" else with_findings(read)
            )
            digest = file_digest(judgment)
            if digest in (self._taken.get(judgment.case_id), held and held.file_digest):
                self._counts["unchanged"] += 1
            else:
                self._counts["replaced" if held else "added"] += 1
                self._counts["sentences"] += len(judgment.sentences)
                fresh.append(judgment)
                if judgment.case_id != read.case_id and not held:
                    self._notes.append(
                        f"Another judgment is called {read.case_id}, so {judgment.title} is "
                        f"{judgment.case_id}."
                    )
            self._taken[judgment.case_id] = digest
        if fresh:
            self._writer.store(fresh, self._origin)
            self._stored()

    def _placed(self, read: Judgment) -> tuple[Judgment, CaseRecord | None]:
        """Under its own id, or `id-2` and so on if that is another's, and what it replaces."""
        for number in count(1):
            case_id = read.case_id if number == 1 else f"{read.case_id}-{number}"
            judgment = read.but(case_id=case_id)
            if case_id in self._taken:
                if self._taken[case_id] == file_digest(judgment):
                    break
                continue
            held = self._catalogue.entries(
                judgments.c.case_id == case_id, judgments.c.origin != "sample"
            )
            if not held:
                break
            if held[0].origin != "upload" and self._is_revision(read, held[0]):
                return judgment, held[0]
        return judgment, None

    def _is_revision(self, read: Judgment, held: CaseRecord) -> bool:
        """The same case on the same day, or else mostly the same text."""
        facts = ((read.petitioner, held.petitioner), (read.date, held.date))
        ours, theirs = {s.text for s in read.sentences}, set(self._catalogue.texts(held))
        if ours == theirs:
            return True
        if any(one and other and one != other for one, other in facts):
            return False
        if read.citation and read.citation == held.citation:
            return True
        if read.title != held.title and read.petitioner and held.petitioner:
            return False
        return 2 * len(ours & theirs) > min(len(ours), len(theirs))

    def _read(self, files: Sequence[Path], progress: Progress) -> Iterator[Judgment]:
        tables = [path for path in files if archives.is_metadata(path)]
        for done, path in enumerate(files, start=1):
            try:
                if path.suffix.lower() in archives.SUFFIXES:
                    yield from archives.read_archive(path, tables, self._problems.append, progress)
                elif path not in tables:
                    read = read_judgments(path, name=_name(path))
                    self._notes += filter(None, (scan_note(one, _name(path)) for one in read))
                    yield from read
            except InputError as error:
                self._problems.append(str(error))
            progress("Reading judgments", done, len(files))

    def report(self) -> LoadReport:
        counts = self._counts
        lines = [
            f"Judgments: {counts['added']:,} added, {counts['replaced']:,} replaced, "
            f"{counts['unchanged']:,} unchanged; {counts['sentences']:,} sentences stored.",
            *([f"Left out as not about lending: {counts['other']:,}."] if counts["other"] else []),
            *self._notes,
            *(f"Skipped: {problem}" for problem in self._problems[:_PROBLEMS_SHOWN]),
        ]
        if (unlisted := len(self._problems) - _PROBLEMS_SHOWN) > 0:
            lines.append(f"Skipped {unlisted:,} more.")
        return LoadReport(lines=tuple(lines))

    def _walk(self, paths: Sequence[Path]) -> Iterator[Path]:
        for path in paths:
            if not path.is_dir():
                yield path
                continue
            for found in sorted(path.rglob("*")):
                hidden = any(part.startswith((".", "~$")) for part in found.relative_to(path).parts)
                if hidden or not found.is_file() or archives.is_side_file(found):
                    continue
                if found.suffix.lower() in SUFFIXES | archives.SUFFIXES or archives.is_metadata(
                    found
                ):
                    yield found
                else:
                    self._problems.append(f"{_name(found)}: I do not read this kind of file.")


def _name(path: Path) -> str:
    """A name that is not UTF-8 could be neither stored nor printed."""
    return os.fsencode(path.name).decode(errors="replace")
