"""The statutes of one home: loading them, indexing them, and answering from them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from core.answer import Answer
from core.datasets.loadable import DataStatus, LawPack, LoadReport, Progress, no_progress
from core.law.statutes import wording
from core.law.statutes.answers.composer import Composer
from core.law.statutes.answers.fulltext import open_provision
from core.law.statutes.answers.selection import SelectedProvisions, Selector
from core.law.statutes.corpus import Corpus
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.questions.intent import IntentDetector
from core.law.statutes.questions.question import parse
from core.law.statutes.questions.strategy import choose_strategy
from core.law.statutes.search.index import Indexes, stamp_of
from core.law.statutes.search.passages import passages_of, searchable
from core.law.statutes.search.ranking import Searcher
from core.law.statutes.search.subjects import uncovered_subjects
from core.law.statutes.search.vectors import PassageVectors
from core.law.statutes.settings import StatuteSettings
from core.query import ProvisionQuery, StatuteQuery
from core.storage.home import Home

if TYPE_CHECKING:
    from core.law.statutes.library.graph import Triple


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
        if snapshot.size:
            selector = Selector(snapshot, self.searcher(snapshot))
            selection = selector.select(question, detection.intent)
        else:
            selection = SelectedProvisions(problems=["No Acts are loaded."])
        return Composer(snapshot, query, question, detection, strategy).answer(selection)

    def searcher(self, snapshot: StatuteLibrary) -> Searcher:
        return Searcher(self._indexes.of(snapshot), self._vectors)

    def twins(self, act: str, section: str) -> tuple[tuple[str, str], ...]:
        return tuple(twin.key for twin in self.corpus.snapshot().equivalents(act, section))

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

    def holding(self) -> DataStatus:
        version = self.corpus.version()
        indexed = not version or self._vectors.built(stamp_of(version))
        return self.corpus.holding().but(indexed=indexed)

    def load_sample(self) -> None:
        self.corpus.load_sample()
        self._index_keywords()

    def load_pack(self, progress: Progress = no_progress, pack: LawPack = "statutes") -> LoadReport:
        report = self.corpus.load_pack(progress, pack)
        self._index_keywords()
        return report

    def load(self, paths: Sequence[Path], progress: Progress = no_progress) -> LoadReport:
        report = self.corpus.load(paths, progress)
        self._index_keywords()
        return report

    def remove(self, names: Sequence[str]) -> LoadReport:
        report = self.corpus.remove(names)
        self._index_keywords()
        return report

    def index(self, progress: Progress = no_progress) -> None:
        snapshot = self.corpus.snapshot()
        if snapshot.size:
            index = self._indexes.of(snapshot)
            self._vectors.build(
                index, lambda: passages_of(snapshot, uncovered_subjects(snapshot)), progress
            )

    def _index_keywords(self) -> None:
        if (snapshot := self.corpus.snapshot()).size:
            self._indexes.of(snapshot)
