"""Prints new tables for `core/law/statutes/wording/weights.toml`.

Most of the training questions are the descriptions' own. Each is asked of an index that was built
without it, and a few provisions lose their whole description, so that the weights do not rely
on there being one.
"""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression

from benchmarks.statutes.labelled import FOLDER, public_acts, read_questions
from core.errors import UnavailableError
from core.law.statutes import wording
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Key
from core.law.statutes.questions.intent import detect_intent
from core.law.statutes.questions.question import parse
from core.law.statutes.search.adapter import Adapter
from core.law.statutes.search.index import Index, write_index
from core.law.statutes.search.passages import Passage, PassageKind, passages_of
from core.law.statutes.search.ranking import Ranking, Searcher
from core.law.statutes.search.signals import Nearness
from core.law.statutes.search.subjects import uncovered_subjects
from core.query import StatuteQuery
from core.retrieval.encoder import Encoder
from core.retrieval.store import Hit
from core.storage.generations import Generation

TUNING_SETS = ("statutes.jsonl", "statutes_dev.jsonl", "statutes_uncovered.jsonl")
_FOLDS = 5
_UNDESCRIBED_ONE_IN = 60
_PER_FOLD = 300
_CANDIDATES = 40
_LABELLED_WEIGHT = 3.0
_PENALTIES = ("crowding", "passed_over", "replaced")
# Holding a phrase back makes its provision look less asked about, which hides this signal's worth.
_FLOORS = {"asked": 0.5}
_SHRINKAGE = 2e-4
_COST_OF_REFUSING = 2.5  # a question that can be answered, against answering one that cannot


@dataclass(frozen=True)
class WeightExample:
    text: str
    gold: set[Key]
    weight: float


class ExactNeighbours:
    def __init__(self, encoder: Encoder, index: Index, passages: Sequence[Passage]) -> None:
        self._encoder = encoder
        self._ids = [passage.id for passage in passages]
        self._acts = np.array([passage.act for passage in passages])
        self._vectors = encoder.embed_documents([passage.text for passage in passages])
        self._adapter = Adapter.fit(index, self._vectors)

    def near(self, stamp: str, text: str, *, limit: int, acts: Sequence[str] = ()) -> Nearness:
        vector = self._encoder.embed_documents([text])[0]
        cosines = self._vectors @ vector
        if acts:
            cosines[~np.isin(self._acts, acts)] = -1
        hits = [Hit(self._ids[n], float(cosines[n]), {}) for n in np.argsort(-cosines)[:limit]]
        return Nearness(hits, self._adapter.affinity(vector), self._adapter.crowding)


class NoNeighbours:
    def near(self, stamp: str, text: str, *, limit: int, acts: Sequence[str] = ()) -> Nearness:
        raise UnavailableError("Keywords alone are being fitted.")


def rounds(snapshot: StatuteLibrary) -> Iterator[tuple[list[Passage], list[WeightExample]]]:
    """Passages to index, and the questions to ask of them. The last has the labelled questions."""
    passages = passages_of(snapshot, uncovered_subjects(snapshot))
    plain = [passage for passage in passages if passage.kind == PassageKind.PLAIN and passage.act]
    described = {(passage.owner, passage.part): passage for passage in reversed(plain)}
    for fold in range(_FOLDS):
        held = {
            passage: None
            for passage in plain
            if zlib.crc32(f"{passage.act} {passage.name}".encode()) % _UNDESCRIBED_ONE_IN == fold
            or (
                zlib.crc32(passage.text.encode()) % _FOLDS == fold
                and passage is not described[passage.owner, passage.part]
            )
        }
        asked = sorted(held, key=lambda passage: passage.id)[:_PER_FOLD]
        yield (
            [passage for passage in passages if passage not in held],
            [WeightExample(p.text, {Key(p.act, p.name)}, 1.0) for p in asked],
        )
    labelled = [row for name in TUNING_SETS for row in read_questions(FOLDER / name)]
    yield passages, [WeightExample(row.q, row.keys, _LABELLED_WEIGHT) for row in labelled]


def index_of(snapshot: StatuteLibrary, passages: Sequence[Passage]) -> Index:
    with TemporaryDirectory() as folder:
        write_index(snapshot, uncovered_subjects(snapshot), passages, Path(folder))
        return Index(Generation("", Path(folder), "", {"stamp": ""}))


def ranked(snapshot: StatuteLibrary, searcher: Searcher, text: str) -> Ranking | None:
    """None for a question that a citation answers."""
    question = parse(StatuteQuery(text=text), snapshot)
    if question.cited:
        return None
    return searcher.rank(question.text, detect_intent(text).intent, acts=question.acts)


@dataclass(frozen=True)
class Case:
    """What fitting needs of one search."""

    example: WeightExample
    signals: dict[str, NDArray[np.float32]]
    right: NDArray[np.bool_]
    evidence: dict[str, float]


def case_of(example: WeightExample, ranking: Ranking) -> Case:
    index = ranking.index
    gold = [index.row_of[key] for key in example.gold if key in index.row_of]
    right = np.isin(index.successors, index.successors[gold]) & np.isfinite(ranking.scores)
    rows = np.argsort(-(ranking.scores + 1e3 * right))[:_CANDIDATES]
    signals = {name: values[rows] for name, values in ranking.signals.by_name.items()}
    return Case(example, signals, right[rows], ranking.doubt.evidence)


def fit_ranking(cases: Sequence[Case], names: Sequence[str]) -> dict[str, float]:
    """Makes a right provision likely under a softmax. No evidence may count the wrong way."""
    cases = [case for case in cases if case.right.any()]
    signals = np.array([[case.signals[name] for name in names] for case in cases], dtype=float)
    right = np.array([case.right for case in cases])
    share = np.array([case.example.weight for case in cases])
    share /= share.sum()

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = np.einsum("csr,s->cr", signals, weights)
        every = scores - logsumexp(scores, axis=1, keepdims=True)
        kept = logsumexp(np.where(right, every, -np.inf), axis=1, keepdims=True)
        pull = np.exp(every) - np.where(right, np.exp(np.minimum(every - kept, 0)), 0)
        gradient = np.einsum("csr,cr,c->s", signals, pull, share) + 2 * _SHRINKAGE * weights
        return float(-share @ kept[:, 0] + _SHRINKAGE * weights @ weights), gradient

    bounds = [(None, 0) if name in _PENALTIES else (_FLOORS.get(name, 0), None) for name in names]
    found = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds, method="L-BFGS-B")
    return {name: round(float(w), 2) for name, w in zip(names, found.x, strict=True) if w}


def fit_trust(cases: Sequence[Case], names: Sequence[str]) -> dict[str, float]:
    """From the labelled questions alone, as only they include some that cannot be answered."""
    cases = [case for case in cases if case.example.weight > 1 and case.evidence]
    names = [name for name in names if name != "bias"]
    evidence = [[case.evidence[name] for name in names] for case in cases]
    answerable = [bool(case.example.gold) for case in cases]
    model = LogisticRegression(C=3, max_iter=1000, class_weight={True: _COST_OF_REFUSING}).fit(
        evidence, answerable
    )
    weights = zip(["bias", *names], [*model.intercept_, *model.coef_[0]], strict=True)
    return {name: round(float(weight), 2) for name, weight in weights}


def collect(snapshot: StatuteLibrary, encoder: Encoder) -> dict[str, list[Case]]:
    cases: dict[str, list[Case]] = {"hybrid": [], "keywords": []}
    for passages, examples in rounds(snapshot):
        index = index_of(snapshot, passages)
        searchers = {
            "hybrid": Searcher(index, ExactNeighbours(encoder, index, passages)),
            "keywords": Searcher(index, NoNeighbours()),
        }
        for mode, searcher in searchers.items():
            for example in examples:
                if ranking := ranked(snapshot, searcher, example.text):
                    cases[mode].append(case_of(example, ranking))
    return cases


def main() -> None:
    """Trust is fitted on the scores of the present ranking, so run it twice after a change."""
    with public_acts() as assistant:
        snapshot = assistant.backends.statutes.corpus.snapshot()
        collected = collect(snapshot, assistant.home.search.encoder)
    present = wording.table("weights")
    for mode, cases in collected.items():
        tables = {
            "ranking": fit_ranking(cases, list(cases[0].signals)),
            "trust": fit_trust(cases, list(present[mode]["trust"])),
        }
        for name, weights in tables.items():
            print(f"\n[{mode}.{name}]", *(f"{k} = {v}" for k, v in weights.items()), sep="\n")
