"""The evidence that each provision answers a question. `search` weighs it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.law.statutes.search.glossary import Expanded
from core.law.statutes.search.index import Index
from core.law.statutes.search.passages import PassageKind
from core.law.statutes.wording.cues import ASKS_PUNISHMENT
from core.query import Intent
from core.retrieval.bm25 import Bm25Texts
from core.retrieval.store import Hit

Scores = NDArray[np.float32]
_UNKNOWN_WORD = 3.0  # about what a rare word scores where it does occur
_LONGEST_TERM = 5


@dataclass(frozen=True)
class Nearness:
    """What the vectors say of a question."""

    hits: Sequence[Hit]
    """The nearest passages."""
    affinity: Scores
    crowding: Scores


@dataclass(frozen=True)
class Signals:
    by_name: dict[str, Scores]
    """Each has a value for every row of the index."""
    passages: Scores
    """How well each passage matches, for choosing what to quote."""
    unknown_share: float
    """Of the asker's words, those that occur nowhere in the Acts or their descriptions."""


def gather(
    index: Index,
    question: Expanded,
    intent: Intent,
    nearness: Nearness | None,
    *,
    old_code: bool,
) -> Signals:
    """Twins pool their evidence on the one in force, unless the `old_code` was asked for."""

    def pooled(values: Scores, *, plain: bool = False) -> Scores:
        if old_code:
            return np.maximum(values, values[index.successors]) if plain else values
        best = values.copy()
        np.maximum.at(best, index.successors, values)
        return best

    def best_of(values: Scores, kind: PassageKind) -> Scores:
        chosen = index.kinds == kind
        best = np.full(index.rows, values.min(), dtype=np.float32)
        np.maximum.at(best, index.owners[chosen], values[chosen])
        return pooled(best, plain=kind == PassageKind.PLAIN)

    def by_kind(prefix: str, values: Scores) -> dict[str, Scores]:
        title, law, plain = (best_of(values, kind) for kind in PassageKind)
        # Its own words stand in for a description that a provision lacks, and the reverse.
        plain = np.where(index.described, plain, np.maximum(title, law))
        law = np.where(index.acts == "", plain, law)
        found = {"title": title, "law": law, "plain": plain}
        found["best"] = np.maximum.reduce([title, law, plain])
        return {f"{prefix}_{name}": scores for name, scores in found.items()}

    passages = _coverage(index.by_passage, question)
    signals = by_kind("words", passages)
    text = pooled(_coverage(index.by_text, question))
    gist = pooled(_coverage(index.by_gist, question), plain=True)
    signals["words_text"] = np.where(index.acts == "", gist, text)
    signals["words_gist"] = np.where(index.described, gist, np.maximum(gist, signals["words_law"]))
    if nearness is not None:
        cosines = _cosines(index, nearness.hits)
        signals |= {"affinity": nearness.affinity, "crowding": nearness.crowding}
        signals |= by_kind("meaning", cosines)
        passages = passages + 2 * cosines
    named = pooled(_named(index, question.typed))
    asks_punishment = bool(ASKS_PUNISHMENT.search(question.text))
    traits = {
        "named": named,
        "defines": named * (intent in ("definitional", "comparative")),
        "punishes": index.punishes & asks_punishment,
        "sets_period": index.sets_period & (intent == "temporal"),
        "asked": index.asked,
        "passed_over": index.passed_over,
        "replaced": index.replaced & (not old_code),
    }
    signals |= {name: np.asarray(trait, dtype=np.float32) for name, trait in traits.items()}
    unknown = [not index.by_passage.knows(stem) for stem in question.typed]
    return Signals(signals, passages, sum(unknown) / len(unknown) if unknown else 1.0)


def _coverage(keywords: Bm25Texts, question: Expanded) -> Scores:
    """BM25 as a share of the most that the asker's words could score, so questions compare."""
    total = keywords.scores([])
    ceiling = 1.0
    for term, weight in question.terms.items():
        scores = keywords.scores([term])
        total += weight * scores
        if weight == 1:
            ceiling += float(scores.max()) or _UNKNOWN_WORD
    return total / np.float32(ceiling)


def _cosines(index: Index, hits: Sequence[Hit]) -> Scores:
    """A passage that the store did not return is no nearer than the last one that it did."""
    cosines = np.full(len(index.owners), hits[-1].score if hits else 0.0, dtype=np.float32)
    for hit in hits:
        if (number := index.passage_of.get(hit.id)) is not None:
            cosines[number] = hit.score
    return cosines


def _named(index: Index, typed: Sequence[str]) -> Scores:
    """How much of the question is exactly a provision's title, or a term that it defines."""
    named = np.zeros(index.rows, dtype=np.float32)
    for size in range(1, _LONGEST_TERM + 1):
        for start in range(len(typed) - size + 1):
            named[index.definers.get(" ".join(typed[start : start + size]), [])] = size / len(typed)
    return named**2
