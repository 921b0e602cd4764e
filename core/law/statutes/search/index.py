"""The keyword index of passages, which follows the library one instrument at a time."""

import logging
import shutil
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress

from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.search.records import FORMAT, RecordHit, records_of, stamp_of
from core.retrieval.keyword_index import KeywordDocument, KeywordIndex, KeywordRecord
from core.storage.home import Home

log = logging.getLogger(__name__)
_LOCK = "statute-keywords"
_FIELDS = ("heading", "text")
_HEADING_WEIGHT = 0.7
_UNITS_OF_TIME = ("hour", "day", "week", "month", "year")


class PassageIndex:
    def __init__(self, home: Home, library: Callable[[], StatuteLibrary]) -> None:
        self._home = home
        self._library = library
        self._folder = home.path / "keywords" / f"statutes-v{FORMAT}"
        self._opened: KeywordIndex | None = None
        self._followed = ""

    def update(self, *, wait: bool = True) -> None:
        """Without `wait`, raises TimeoutError if another thread or process is at it."""
        with self._home.generations.lock(_LOCK, wait=wait):
            library, index = self._library(), self._index()
            stamps = index.stamps()
            changed = [
                KeywordDocument(code, stamp, self._records(library, code))
                for code, instrument in library.instruments.items()
                if stamps.get(code) != (stamp := stamp_of(instrument))
            ]
            gone = stamps.keys() - library.instruments.keys()
            if changed or gone:
                index.write(changed, remove=gone)
            self._followed = library.version

    def catch_up(self, library: StatuteLibrary) -> None:
        """Before a search, so that a load cut short still answers. One under way is left to it."""
        has_any = bool(self._index().stamps())
        if self._followed != library.version:
            with suppress(TimeoutError):
                self.update(wait=not has_any)

    def __len__(self) -> int:
        return len(self._index())

    def frequencies(self, terms: Sequence[str]) -> dict[str, int]:
        index = self._index()
        in_text, in_heading = (index.frequencies(field, terms) for field in ("text", "heading"))
        return {t: a or b for t, a, b in zip(terms, in_text, in_heading, strict=True)}

    def search(
        self, terms: Mapping[str, float], *, limit: int, among: Collection[str], timed: bool = False
    ) -> list[RecordHit]:
        """With `timed`, only the passages that speak of days, months or years."""
        in_heading = {term: weight * _HEADING_WEIGHT for term, weight in terms.items()}
        weights = {"text": terms, "heading": in_heading}
        having = ("text", _UNITS_OF_TIME) if timed else None
        hits = self._index().search(weights, limit=limit, documents=among, having=having)
        return [RecordHit(*hit) for hit in hits]

    def _records(self, library: StatuteLibrary, code: str) -> Iterator[KeywordRecord]:
        for record in records_of(library, code):
            yield KeywordRecord(record.id, {"heading": record.heading, "text": record.text})

    def _index(self) -> KeywordIndex:
        if self._opened is None or not (self._folder / "meta.json").exists():
            self._followed = ""
            try:
                self._opened = self._open()
            except (OSError, ValueError):
                log.warning("The statutes' keyword index is damaged, and is being built again")
                with self._home.generations.lock(_LOCK):
                    shutil.rmtree(self._folder)
                    self._opened = self._open()
        return self._opened

    def _open(self) -> KeywordIndex:
        index = KeywordIndex(self._folder, _FIELDS)
        index.stamps()  # reads it, so that damage shows here
        return index
