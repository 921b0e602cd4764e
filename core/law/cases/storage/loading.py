"""Taking judgments into the workspace's library. Roles and vectors follow later, in `index`."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from core.datasets.loadable import LoadReport, Progress
from core.documents.reader import SUFFIXES
from core.errors import InputError
from core.law.cases.analysis.disposition import with_disposition
from core.law.cases.judgment import Judgment
from core.law.cases.reading import read_judgments, scan_note
from core.law.cases.storage.catalogue import Catalogue
from core.law.cases.storage.entry import CaseOrigin, file_digest, least_trusted
from core.law.cases.storage.tables import judgments
from core.law.cases.storage.writer import JudgmentWriter

_BATCH = 1000
"""Judgments in one transaction, and so in memory."""
_PROBLEMS_SHOWN = 20


class JudgmentLoader:
    """Loads files into the library, and reports what was added, replaced and skipped."""

    def __init__(self, catalogue: Catalogue, writer: JudgmentWriter, origin: CaseOrigin) -> None:
        self._writer = writer
        self._origin = origin
        self._held = {e.case_id: e for e in catalogue.entries(judgments.c.origin != "sample")}
        self._counts: Counter[str] = Counter()
        self._seen: set[str] = set()
        self._problems: list[str] = []
        self._unread: list[str] = []

    def files(self, paths: Sequence[Path], progress: Progress) -> LoadReport:
        files = list(dict.fromkeys(self._walk(paths)))
        batch: list[Judgment] = []
        for done, path in enumerate(files, start=1):
            try:
                read = read_judgments(path, name=_name(path))
                self._unread += filter(None, (scan_note(one, _name(path)) for one in read))
                batch += read
            except InputError as error:
                self._problems.append(str(error))
            if len(batch) >= _BATCH:
                self.take(batch)
                batch = []
            progress("Reading judgments", done, len(files))
        self.take(batch)
        if not self._counts:
            kinds = ", ".join(sorted(SUFFIXES))
            raise InputError(" ".join(self._problems[:3]) or f"I found no judgments ({kinds}).")
        return self.report()

    def take(self, batch: Sequence[Judgment]) -> None:
        fresh = []
        for read in batch:
            judgment = read if least_trusted(read) == "nobody" else with_disposition(read)
            held = self._held.get(judgment.case_id)
            if judgment.case_id in self._seen or (held and held.origin == "upload"):
                self._problems.append(f"{judgment.case_id}: another judgment has this id.")
                continue
            self._seen.add(judgment.case_id)
            if held and held.file_digest == file_digest(judgment):
                self._counts["unchanged"] += 1
            else:
                self._counts["replaced" if held else "added"] += 1
                self._counts["sentences"] += len(judgment.sentences)
                fresh.append(judgment)
        if fresh:
            self._writer.store(fresh, self._origin)

    def report(self) -> LoadReport:
        counts = self._counts
        lines = [
            f"Judgments: {counts['added']:,} added, {counts['replaced']:,} replaced, "
            f"{counts['unchanged']:,} unchanged; {counts['sentences']:,} sentences stored.",
            *self._unread,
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
                if hidden or not found.is_file():
                    continue
                if found.suffix.lower() in SUFFIXES:
                    yield found
                else:
                    self._problems.append(f"{_name(found)}: I do not read this kind of file.")


def _name(path: Path) -> str:
    """A name that is not UTF-8 could be neither stored nor printed."""
    return os.fsencode(path.name).decode(errors="replace")
