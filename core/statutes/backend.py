"""The statutes of one home: loading them, indexing them, and answering from them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from core.answer import Answer
from core.backend import Holding, LoadReport, Progress, no_progress
from core.home import Home
from core.query import ProvisionQuery, StatuteQuery
from core.statutes import wording
from core.statutes.answers import Composer
from core.statutes.corpus import Corpus
from core.statutes.fulltext import open_provision
from core.statutes.index import Indexes, stamp_of
from core.statutes.intent import IntentDetector
from core.statutes.passages import passages_of, searchable
from core.statutes.question import parse
from core.statutes.search import Searcher
from core.statutes.selection import Selection, Selector
from core.statutes.settings import StatuteSettings
from core.statutes.snapshot import Snapshot
from core.statutes.strategy import choose_strategy
from core.statutes.subjects import uncovered_subjects
from core.statutes.vectors import PassageVectors

if TYPE_CHECKING:
    from core.statutes.graph import Triple


class Statutes:
    def __init__(self, home: Home, settings: StatuteSettings | None = None) -> None:
        self.corpus = Corpus(home)
        self._settings = settings or StatuteSettings()
        self._intents = IntentDetector(self._settings)
        self._indexes = Indexes(home.generations)
        self._vectors = PassageVectors(home)

    def answer(self, query: StatuteQuery | ProvisionQuery) -> Answer:
        snapshot = self.corpus.snapshot()
        if isinstance(query, ProvisionQuery):
            return open_provision(snapshot, query)
        question = parse(query, snapshot)
        detection = self._intents.detect(query.text, given=query.intent)
        strategy = choose_strategy(detection, self._settings, count=question.count)
        if snapshot.provisions:
            selector = Selector(snapshot, self.searcher(snapshot))
            selection = selector.select(question, detection.intent)
        else:
            selection = Selection(problems=["No Acts are loaded."])
        return Composer(snapshot, query, question, detection, strategy).answer(selection)

    def searcher(self, snapshot: Snapshot) -> Searcher:
        return Searcher(self._indexes.of(snapshot), self._vectors)

    def twins(self, act: str, section: str) -> tuple[tuple[str, str], ...]:
        return tuple(twin.key for twin in self.corpus.twins(act, section))

    def examples(self) -> tuple[str, ...]:
        snapshot = self.corpus.snapshot()
        listed = wording.table("questions")["examples"]
        working = [text for text, key in listed.items() if snapshot.get(*key) or not snapshot.acts]
        own = [f"What does {p.label} say?" for p in searchable(snapshot)[2:3]]
        return (*working, *own)[:3]

    def triples(self) -> Iterator["Triple"]:
        return self.corpus.triples()

    def graph_version(self) -> str:
        return self.corpus.version()

    def holding(self) -> Holding:
        version = self.corpus.version()
        indexed = not version or self._vectors.built(stamp_of(version))
        return self.corpus.holding().but(indexed=indexed)

    def load_sample(self) -> None:
        self.corpus.load_sample()
        self._index_keywords()

    def load_pack(self, progress: Progress = no_progress) -> LoadReport:
        report = self.corpus.load_pack(progress)
        self._index_keywords()
        return report

    def load(self, paths: Sequence[Path], progress: Progress = no_progress) -> LoadReport:
        report = self.corpus.load(paths, progress)
        self._index_keywords()
        return report

    def index(self, progress: Progress = no_progress) -> None:
        snapshot = self.corpus.snapshot()
        if snapshot.provisions:
            index = self._indexes.of(snapshot)
            self._vectors.build(
                index, lambda: passages_of(snapshot, uncovered_subjects(snapshot)), progress
            )

    def _index_keywords(self) -> None:
        if (snapshot := self.corpus.snapshot()).provisions:
            self._indexes.of(snapshot)
