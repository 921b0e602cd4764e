"""The speed of the library of judgments, on AILA's sentences."""

import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from statistics import median

import numpy as np
import psutil
import pypdfium2

from benchmarks.cases.aila import Aila
from bot.cli.shell import ProgressLine
from core.context import Context
from core.law.cases.index.vectors import space, vector_id
from core.law.cases.judgment import ROLES
from core.law.cases.reading import open_document
from core.law.cases.storage.entry import digest
from core.query import CaseOutcomeQuery, CaseQuery, CaseSearchQuery, SimilarCasesQuery
from core.retrieval.chroma import ChromaStore, embedded_client
from core.retrieval.runtimes import Vectors
from core.retrieval.store import Space, VectorStore
from core.text.sentences import split_sentences

_QUERIES = 120
_TOP = 10
_BATCH = 5000
_UPLOAD_PAGES = 30
_SEARCHED_ROLES = [role for role in ROLES if role != "None"]


def print_speeds(aila: Aila) -> None:
    # Answers first, so that the baseline's collection does not count in their memory.
    sentences = [text for s in aila.situations for text in split_sentences(s.facts)]
    questions = sentences[:: max(1, len(sentences) // _QUERIES)][:_QUERIES]
    _print_answers(aila, questions)
    _print_upload(aila)
    print(f"{'Memory of this process':44}{psutil.Process().memory_info().rss / 2**20:8,.0f} MB")
    _print_filtered_search(aila, questions)


def _print_answers(aila: Aila, questions: list[str]) -> None:
    ids = list(aila.texts)[:: len(aila.texts) // len(aila.situations)]
    kinds: dict[str, list[CaseQuery]] = {
        "Search in one role": [CaseSearchQuery(text=q, roles=("Reasoning",)) for q in questions],
        "Brief": [CaseSearchQuery(case_id=case_id) for case_id in ids],
        "Similar cases, from pasted facts": [
            SimilarCasesQuery(text=situation.facts) for situation in aila.situations
        ],
        "Similar cases, from a stored case": [SimilarCasesQuery(case_id=i) for i in ids],
        "Outcome, from a stored case": [CaseOutcomeQuery(case_id=case_id) for case_id in ids],
    }
    print(f"\n{f'Whole answers on {len(aila.texts)} judgments':44}{'median':>8}{'p90':>11}")
    for name, queries in kinds.items():
        times = _times(partial(aila.cases.answer, query, Context()) for query in queries)
        print(f"{name:44}{median(times):8,.0f} ms{np.percentile(times, 90):8,.0f} ms")


def _print_upload(aila: Aila) -> None:
    pages = {}
    for path in aila.home.packs.fetch("cases", suffix=".pdf"):
        with closing(pypdfium2.PdfDocument(path)) as document:
            pages[path] = len(document)
    path = min(pages, key=lambda path: abs(pages[path] - _UPLOAD_PAGES))
    context = Context(user="bench", conversation="bench")
    aila.cases.erase_user(context.user)
    aila.cases.indexer.labeller.prepare(ProgressLine())
    started = time.perf_counter()
    entry = aila.cases.uploads.add(open_document(path), context).entry
    aila.cases.answer(CaseSearchQuery(case_id=entry.case_id, text="limitation"), context)
    seconds = time.perf_counter() - started
    aila.cases.erase_user(context.user)
    print(f"{f'An upload of {pages[path]} pages, until searched':44}{seconds:8.1f} s")


def _print_filtered_search(aila: Aila, questions: list[str]) -> None:
    encoder, entries = aila.home.search.encoder, aila.cases.views.open().entries
    ids = np.array([vector_id(e.case_id, n) for e in entries for n in range(e.size)])
    roles = np.array([ROLES[int(digit)] for entry in entries for digit in entry.roles])
    texts = [
        sentence.text
        for entry in entries
        for sentence in aila.cases.judgment(entry.case_id, Context()).sentences
    ]
    vectors = encoder.embed_documents(texts)
    asked = [
        (vector, _SEARCHED_ROLES[number % len(_SEARCHED_ROLES)])
        for number, vector in enumerate(encoder.embed_queries(questions))
    ]
    rows = {name: row for row, name in enumerate(ids.tolist())}

    def measure(store: VectorStore, where: Space) -> tuple[float, float]:
        searches = [
            partial(store.query, where, vector, limit=_TOP, where={"role": [role]})
            for vector, role in asked
        ]
        recalls = []
        for search, (vector, role) in zip(searches, asked, strict=True):
            cosines = vectors @ vector
            # By score, because judgments repeat sentences and any copy is as good as another.
            tenth = np.sort(cosines[roles == role])[-_TOP]
            recalls.append(sum(cosines[rows[hit.id]] >= tenth - 1e-6 for hit in search()) / _TOP)
        return median(_times(searches)), float(np.mean(recalls))

    ours = measure(aila.home.search.case_store, space("own", encoder.fingerprint))
    folder = aila.home.path / f"baseline-{digest(e.text_digest + e.roles for e in entries)}"
    for outdated in set(aila.home.path.glob("baseline-*")) - {folder}:
        shutil.rmtree(outdated)
    with closing(ChromaStore(partial(embedded_client, folder))) as single:
        whole = Space("all", encoder.fingerprint)
        baseline = measure(single, _filled(single, whole, ids, vectors, roles))
    print(f"\n{f'Search in one role of {len(ids):,} sentences':44}{'median':>8}{'recall@10':>14}")
    for name, (ms, recall) in (("One collection with `where`", baseline), ("Munshi", ours)):
        print(f"{name:44}{ms:8.1f} ms{recall:11.3f}")
    print(f"{'Times faster (target 10, at recall 0.95)':44}{baseline[0] / ours[0]:8.1f}")


def _filled(
    store: VectorStore, where: Space, ids: np.ndarray, vectors: Vectors, roles: np.ndarray
) -> Space:
    progress = ProgressLine()
    missing = np.flatnonzero(~np.isin(ids, list(store.ids(where))))
    for start in range(0, len(missing), _BATCH):
        rows = missing[start : start + _BATCH]
        metadata = [{"role": role} for role in roles[rows].tolist()]
        store.upsert(where, ids[rows].tolist(), vectors[rows], metadata)
        progress("Building the baseline", start + len(rows), len(missing))
    return where


def _times(calls: Iterable[Callable[[], object]]) -> list[float]:
    """In milliseconds, without the first, which opens what the rest use."""
    times = []
    for call in calls:
        started = time.perf_counter()
        call()
        times.append((time.perf_counter() - started) * 1000)
    return times[1:]
