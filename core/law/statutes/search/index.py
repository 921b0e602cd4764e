"""The passages and their keyword indexes: a generation that follows the loaded Acts."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from core.errors import UnavailableError
from core.law.statutes import wording
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Key
from core.law.statutes.search.passages import Passage, PassageKind, passages_of, searchable
from core.law.statutes.search.subjects import UncoveredSubject, uncovered_subjects
from core.law.statutes.wording.cues import (
    FORMAL_TITLE,
    PERIOD,
    PUNISHMENT,
    defined_terms,
    headwords,
)
from core.retrieval.bm25 import Bm25Texts
from core.storage import generations

log = logging.getLogger(__name__)
KIND = generations.GenerationKind("statute-index", format=2)
_TABLE = "index.json"
_USUAL = 2  # phrases, as credited to a provision of an Act that has no descriptions


def stamp_of(version: str) -> str:
    """Names everything that an index is built from."""
    return f"{KIND.format}-{version}-{wording.indexed_digest()}"


class Index:
    """Arrays have a row for each provision, and then one for each uncovered subject."""

    def __init__(self, generation: generations.Generation) -> None:
        table = json.loads((generation.path / _TABLE).read_text(encoding="utf-8"))
        self.stamp: str = generation.meta["stamp"]
        self.keys = [Key(*key) for key in table["keys"]]
        self.row_of = {key: row for row, key in enumerate(self.keys)}
        self.subjects = [UncoveredSubject(*fields) for fields in table["subjects"]]
        self.rows = len(self.keys) + len(table["subjects"])
        self.words: list[str] = table["words"]
        self.definers: dict[str, list[int]] = table["definers"]
        """For each defined term, title or headword, as stems, the rows that define it."""

        self.passage_of = {id_: number for number, id_ in enumerate(table["ids"])}
        self.owners = np.array(table["owners"])
        self.kinds = np.array(table["kinds"])
        self.spans: list[list[int]] = table["spans"]
        self.parts: list[str] = table["parts"]

        self.acts = np.array([key.act for key in self.keys] + [""] * len(table["subjects"]))
        self.successors = np.array(table["successors"])
        """The row of the loaded provision that replaced each one, or else its own."""
        self.replaced, self.punishes, self.sets_period, formal = (
            np.isin(np.arange(self.rows), table[name])
            for name in ("replaced", "punishes", "sets_period", "formal")
        )
        phrases = np.bincount(self.owners[self.kinds == PassageKind.PLAIN], minlength=self.rows)
        self.described = phrases[self.successors] > 0
        self.passed_over = ~self.described & (
            formal | np.isin(self.acts, self.acts[self.described])
        )
        """A formality, or not described though others of its Act are: people seldom ask of it."""
        usual = np.where(self.described & (self.acts != ""), phrases[self.successors], _USUAL)
        self.asked = np.log1p(np.where(self.passed_over, 0, usual), dtype=np.float32)
        """How much people ask about it, going by how many phrases describe it."""

        self.by_passage = Bm25Texts.open(generation.path / "passages")
        self.by_gist = Bm25Texts.open(generation.path / "gists", b=0.4)
        self.by_text = Bm25Texts.open(generation.path / "texts")

    def passages_in(self, row: int) -> range:
        first, last = np.searchsorted(self.owners, [row, row + 1])
        return range(first, last)


class Indexes:
    def __init__(self, store: generations.Generations) -> None:
        self._store = store
        self._open: Index | None = None

    def of(self, snapshot: StatuteLibrary) -> Index:
        """Built here if need be, so that a load cut short before its index still answers."""
        stamp = stamp_of(snapshot.version)
        index = self._open
        if index is None or index.stamp != stamp:
            with self._store.lock(KIND.name):
                index = self._open = self._stored(stamp) or self._built(snapshot, stamp)
        return index

    def _stored(self, stamp: str) -> Index | None:
        if self._open and self._open.stamp == stamp:
            return self._open  # another thread opened it while this one waited
        try:
            current = self._store.current(KIND)
            return Index(current) if current and current.meta["stamp"] == stamp else None
        except (UnavailableError, OSError, ValueError, EOFError):
            log.warning("The statute index is damaged, and is being built again")
            return None

    def _built(self, snapshot: StatuteLibrary, stamp: str) -> Index:
        subjects = uncovered_subjects(snapshot)
        with self._store.build(KIND) as draft:
            write_index(snapshot, subjects, passages_of(snapshot, subjects), draft.path)
            draft.meta["stamp"] = stamp
        return Index(draft)


def write_index(
    snapshot: StatuteLibrary,
    subjects: Sequence[UncoveredSubject],
    passages: Sequence[Passage],
    folder: Path,
) -> None:
    provisions = searchable(snapshot)
    gists = _gists(passages, len(provisions) + len(subjects))
    texts = [f"{p.title} {p.text}" for p in provisions] + [""] * len(subjects)
    Bm25Texts.build(passage.text for passage in passages).save(folder / "passages")
    Bm25Texts.build(gists).save(folder / "gists")
    Bm25Texts.build(texts).save(folder / "texts")

    row_of = {provision.key: row for row, provision in enumerate(provisions)}
    successors = list(range(len(gists)))
    definers = defaultdict(list)
    for row, provision in enumerate(provisions):
        if not provision.in_force:
            twins = (row_of.get(twin.key) for twin in snapshot.equivalents(*provision.key))
            successors[row] = next((twin for twin in twins if twin is not None), row)
        for term in defined_terms(provision.title, provision.text):
            definers[term].append(row)
    for passage in passages:
        if passage.kind == PassageKind.PLAIN and passage.act:
            for term in headwords(passage.text):
                definers[term].append(passage.owner)
    table = {
        "keys": list(row_of),
        "subjects": [(subject.name, subject.law, subject.cues) for subject in subjects],
        "words": sorted(set(re.findall(r"[a-z]{5,}", " ".join(gists).lower()))),
        "definers": definers,
        "ids": [passage.id for passage in passages],
        "owners": [passage.owner for passage in passages],
        "kinds": [passage.kind for passage in passages],
        "spans": [passage.span for passage in passages],
        "parts": [passage.part for passage in passages],
        "successors": successors,
        "replaced": [row for row, p in enumerate(provisions) if not p.in_force],
        "formal": [row for row, p in enumerate(provisions) if FORMAL_TITLE.match(p.title)],
        "punishes": [row for row, p in enumerate(provisions) if PUNISHMENT.search(p.text)],
        "sets_period": [row for row, p in enumerate(provisions) if PERIOD.search(p.text)],
    }
    (folder / _TABLE).write_text(json.dumps(table), encoding="utf-8")


def _gists(passages: Sequence[Passage], rows: int) -> list[str]:
    """Each row's title and plain-language phrases, as one text."""
    gists: list[list[str]] = [[] for _ in range(rows)]
    for passage in passages:
        if passage.kind != PassageKind.LAW:
            gists[passage.owner].append(passage.text)
    return [" ".join(gist) for gist in gists]
