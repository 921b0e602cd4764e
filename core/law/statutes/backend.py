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
from core.law.statutes.search.index import PassageIndex
from core.law.statutes.search.known_limits import KnownLimits, no_known_limits
from core.law.statutes.search.searcher import Searcher
from core.law.statutes.search.vectors import PassageVectors
from core.law.statutes.settings import StatuteSettings
from core.query import ProvisionQuery, StatuteQuery
from core.storage.home import Home

if TYPE_CHECKING:
    from core.law.statutes.library.graph import Triple


class Statutes:
    def __init__(
        self,
        home: Home,
        settings: StatuteSettings | None = None,
        known_limits: KnownLimits = no_known_limits,
    ) -> None:
        self._known_limits = known_limits
        self.corpus = Corpus(home)
        self._settings = settings or StatuteSettings()
        self._intents = IntentDetector(self._settings)
        self._home = home
        self._index = PassageIndex(home, self.corpus.snapshot)
        self._vectors = PassageVectors(home)

    def answer(self, query: StatuteQuery | ProvisionQuery) -> Answer:
        library = self.corpus.snapshot()
        if isinstance(query, ProvisionQuery):
            return open_provision(library, query)
        question = parse(query, library)
        detection = self._intents.detect(query.text, given=query.intent)
        if library.size:
            selection = Selector(self.searcher(library)).select(question, detection.intent)
        else:
            selection = SelectedProvisions(problems=["No Acts are loaded."])
        return Composer(library, query, question, detection, selection, self._settings).answer()

    def searcher(self, library: StatuteLibrary) -> Searcher:
        reranker = self._home.search.reranker
        return Searcher(library, self._index, self._vectors, reranker, self._known_limits)

    def equivalents(self, act: str, section: str) -> tuple[tuple[str, str], ...]:
        return tuple(each.key for each in self.corpus.snapshot().equivalents(act, section))

    def examples(self) -> tuple[str, ...]:
        snapshot = self.corpus.snapshot()
        listed = wording.table("questions")["examples"]
        working = [text for text, key in listed.items() if snapshot.get(*key) or not snapshot.acts]
        first = (p for code in list(snapshot.acts)[:1] for p in snapshot.provisions_of(code)[2:3])
        own = [f"What does {provision.label} say?" for provision in first]
        return (*working, *own)[:3]

    def triples(self) -> Iterator["Triple"]:
        return self.corpus.triples()

    def graph_version(self) -> str:
        return self.corpus.version()

    def holding(self) -> DataStatus:
        library = self.corpus.snapshot()
        shelf = {code for code, each in library.instruments.items() if each.on_shelf}
        indexed = not shelf or shelf <= self._vectors.embedded(library)
        return self.corpus.holding().but(indexed=indexed)

    def load_sample(self) -> None:
        self.corpus.load_sample()
        self._index_keywords()

    def load_pack(
        self, progress: Progress = no_progress, pack: LawPack = "statutes", only: Sequence[str] = ()
    ) -> LoadReport:
        report = self.corpus.load_pack(progress, pack, only)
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
        """Keywords for every instrument, and vectors for those on the lender's shelf."""
        self._index_keywords()
        if (library := self.corpus.snapshot()).size:
            self._vectors.build(library, progress, on_shelf=True)
            self._home.search.reranker.prepare()

    def index_remaining(self, progress: Progress = no_progress) -> None:
        """Vectors for the other instruments."""
        if (library := self.corpus.snapshot()).size:
            self._vectors.build(library, progress, on_shelf=False)

    def _index_keywords(self) -> None:
        self._index.update()
