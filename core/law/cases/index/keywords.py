"""The keyword indexes of judgments: one of whole cases, and one of sentences.

The library's are on disk, and take one judgment at a time. Uploads are indexed in memory only, so
that a private or deleted one leaves nothing in the files that everybody's answers come from.
"""

import logging
import math
import shutil
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from core.law.cases.index.terms import pairs_of
from core.law.cases.storage.catalogue import CaseCatalogue
from core.law.cases.storage.entry import CaseRecord
from core.law.cases.storage.tables import judgments
from core.retrieval.keyword_index import (
    KeywordDocument,
    KeywordHit,
    KeywordIndex,
    KeywordRecord,
    idf,
)
from core.retrieval.keywords import stems
from core.storage.generations import GenerationKind
from core.storage.home import Home

Unit = Literal["cases", "sentences"]
TermKind = Literal["words", "pairs"]
LOCK = "case-keywords"
_FORMAT = 2
_FORMAT_1 = GenerationKind("case-keywords", format=1)
_UNITS: tuple[Unit, ...] = ("sentences", "cases")
_KINDS = ("words", "pairs")
_BATCH = 200
_MOST_HITS = 20_000
log = logging.getLogger(__name__)


class CaseKeywords:
    """Some judgments, indexed in a folder or in memory."""

    def __init__(self, folder: Path | None) -> None:
        self.units = {unit: KeywordIndex(folder and folder / unit, _KINDS) for unit in _UNITS}
        self.padding = 0
        self.stamps()  # reads it, so that damage shows here

    def stamps(self) -> dict[str, str]:
        """The text digest of each judgment that both indexes hold."""
        sentences, cases = (self.units[unit].stamps() for unit in _UNITS)
        return dict(sentences.items() & cases.items())

    def write(
        self, texts: Sequence[tuple[CaseRecord, Sequence[str]]], remove: Collection[str] = ()
    ) -> None:
        stemmed = [(entry, [stems(text) for text in own]) for entry, own in texts]
        for unit, index in self.units.items():
            index.write(
                (KeywordDocument(e.case_id, e.text_digest, _records(unit, s)) for e, s in stemmed),
                remove,
            )

    @classmethod
    def of_uploads(
        cls, texts: Sequence[tuple[CaseRecord, Sequence[str]]], usual_sentences: float
    ) -> "CaseKeywords":
        """BM25 weighs a case's length against its index's average, and a lone upload is its own.

        So records that match nothing are added, until the average is the library's.
        """
        keywords = cls(None)
        keywords.write(texts)
        words = sum(len(stems(text)) for _, own in texts for text in own)
        usual = words * usual_sentences / sum(len(own) for _, own in texts)
        keywords.padding = math.ceil(words / (usual or 1)) + 1
        filler = ["-"] * round(usual - (words - usual * len(texts)) / keywords.padding)
        records = [KeywordRecord(n, dict.fromkeys(_KINDS, filler)) for n in range(keywords.padding)]
        keywords.units["cases"].write([KeywordDocument("", "", records)])
        return keywords

    def size(self, unit: Unit) -> int:
        return len(self.units[unit]) - self.padding * (unit == "cases")


class LibraryKeywords:
    """Keeps the indexes on disk in step with SQL."""

    def __init__(self, home: Home, catalogue: CaseCatalogue) -> None:
        self._home = home
        self._catalogue = catalogue
        self._folder = home.path / "keywords" / f"cases-v{_FORMAT}"
        self._opened: CaseKeywords | None = None

    def open(self) -> CaseKeywords:
        if self._opened is None or not (self._folder / "cases" / "meta.json").exists():
            try:
                self._opened = CaseKeywords(self._folder)
            except (OSError, ValueError):
                log.warning("The judgments' keyword index is damaged, and is being built again")
                with self._home.generations.lock(LOCK):
                    shutil.rmtree(self._folder)
                    self._opened = CaseKeywords(self._folder)
        return self._opened

    def update(self) -> None:
        """Index what is new or changed, and drop what is gone. The caller holds `LOCK`."""
        keywords = self.open()
        stamps, stored = keywords.stamps(), self._catalogue.digests(judgments.c.origin != "upload")
        held = {name for index in keywords.units.values() for name in index.stamps()}
        if gone := held - stored.keys():
            keywords.write([], gone)
        changed = [case_id for case_id, digest in stored.items() if stamps.get(case_id) != digest]
        for start in range(0, len(changed), _BATCH):
            entries = self._catalogue.entries(judgments.c.case_id.in_(changed[start:][:_BATCH]))
            keywords.write([(entry, self._catalogue.texts(entry)) for entry in entries])
        self._home.generations.discard(_FORMAT_1)


class KeywordSearch:
    """BM25 over several indexes taken together, as a share of what a full match would score."""

    def __init__(self, parts: Sequence[CaseKeywords]) -> None:
        self._parts = parts

    def rarities(self, kind: TermKind, terms: Sequence[str]) -> dict[str, float]:
        """The IDF of each term among whole cases."""
        return self._statistics("cases", kind, terms, 0)[0]

    def shares(
        self,
        unit: Unit,
        kind: TermKind,
        terms: Sequence[str],
        *,
        among: Collection[str] | None = None,
        copies: int = 0,
    ) -> Iterator[KeywordHit]:
        """1 is a record of average length that has each term once.

        `copies` of the text that the terms come from are indexed, and have no say in what is rare.
        """
        repeats = Counter(terms)
        rarity, each = self._statistics(unit, kind, list(repeats), copies)
        weights = {term: (1 + math.log(n)) * rarity[term] for term, n in repeats.items()}
        whole = sum(weights.values())
        for part, frequencies in zip(self._parts, each, strict=True):
            index = part.units[unit]
            records = len(index)
            # The index multiplies by its own IDF, which is put back here.
            own = {t: weights[t] / whole / idf(n, records) for t, n in frequencies.items() if n}
            limit = _MOST_HITS if unit == "sentences" else records
            yield from index.search({kind: own}, limit=limit, documents=among)

    def _statistics(
        self, unit: Unit, kind: TermKind, terms: Sequence[str], copies: int
    ) -> tuple[dict[str, float], list[Mapping[str, int]]]:
        each: list[Mapping[str, int]] = [
            dict(zip(terms, part.units[unit].frequencies(kind, terms), strict=True))
            for part in self._parts
        ]
        records = max(sum(part.size(unit) for part in self._parts) - copies, 0)
        held = {term: max(sum(found[term] for found in each) - copies, 0) for term in terms}
        return {term: idf(count, records) for term, count in held.items()}, each


def _records(unit: Unit, sentences: Sequence[Sequence[str]]) -> Iterator[KeywordRecord]:
    if unit == "sentences":
        for position, words in enumerate(sentences):
            yield KeywordRecord(position, {"words": words, "pairs": pairs_of(words)})
    else:
        every = [word for words in sentences for word in words]
        pairs = [pair for words in sentences for pair in pairs_of(words)]
        yield KeywordRecord(0, {"words": every, "pairs": pairs})
