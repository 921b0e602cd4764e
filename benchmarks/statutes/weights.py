"""Fits `core/law/statutes/wording/weights.toml` to the practice questions, and writes it.

Run it in a home that holds every Act. Each way of searching gets four tables:
`ranking` by a softmax over passages, then `trust`, `claim` and `period` by logistic regression on
rankings that were made without the question that they are judged on.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from benchmarks.statutes.labelled import FOLDER, public_acts, read_questions
from benchmarks.statutes.recovery import RecoveryQuestion, act_titled, read_recovery_questions
from core.assistant import Assistant
from core.law.statutes import wording
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Key
from core.law.statutes.questions.intent import detect_intent
from core.law.statutes.questions.question import parse
from core.law.statutes.search.features import Evidence
from core.law.statutes.search.ranking import Ranking
from core.law.statutes.search.searcher import COSINES
from core.query import Memory, ProvisionQuery, StatuteQuery

Weights = dict[str, float]
_BY_PROVISION = ("statutes.jsonl", "statutes_dev.jsonl", "statutes_uncovered.jsonl")
_BY_CLAUSE = ("recovery_practice.jsonl", "recovery_desks.jsonl")
_FOLDS = 5
_SHRINKAGE = 4e-4
_COST_OF_REFUSING = 2.5  # a question that can be answered, against answering one that cannot
_GROUNDS = {
    "trust": "score unknown_words words_described cosine_described reranker any_pointer",
    "claim": "score lead passage_share words_described words_telling word_missed "
    "cosine_described reranker unknown_words has_descriptions",
    "period": "score lead passage_share period_lead limit_known limit_chosen thread_period "
    "timed_step step_asked words_described step_not_asked word_missed reranker",
}
_HEAD = """# Each feature's worth in log-odds. `python -m benchmarks fit statutes` writes this.
#
# ranking: orders the passages. The features are made in search/features.py.
# trust:   whether the library answers at all.
# claim:   whether the best passage is the one that answers.
# period:  the same, when a period is asked for and that passage sets one.
format = 2
"""


@dataclass(frozen=True)
class PracticeQuestion:
    query: StatuteQuery
    answerable: bool
    is_right: Callable[[Evidence], bool]


def fit_ranking(
    features: Sequence[NDArray[np.float64]], right: Sequence[NDArray[np.bool_]]
) -> NDArray[np.float64]:
    """For each question, a row for each passage. Where none is right, "none of these" is."""
    table = np.concatenate([np.pad(rows, ((1, 0), (0, 0))) for rows in features])
    wanted = np.concatenate([[not marks.any(), *marks] for marks in right])
    sizes = np.array([len(marks) + 1 for marks in right])
    starts = np.cumsum(sizes) - sizes

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = np.exp(table @ weights)
        every, good = (np.add.reduceat(each, starts) for each in (odds, odds * wanted))
        excess = odds * (np.repeat(1 / every, sizes) - wanted * np.repeat(1 / good, sizes))
        slope = excess @ table / len(sizes) + 2 * _SHRINKAGE * weights
        return float(np.mean(np.log(every / good)) + _SHRINKAGE * weights @ weights), slope

    start = np.zeros(table.shape[1])
    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-6).x)


def fit(questions: Sequence[PracticeQuestion], rankings: Sequence[Ranking]) -> dict[str, Weights]:
    pairs = [(q, r) for q, r in zip(questions, rankings, strict=True) if r.evidence]
    names = list(pairs[0][1].evidence[0].features)
    features = [
        np.array([[e.features[n] for n in names] for e in r.evidence], float) for _, r in pairs
    ]
    right = [np.array([q.is_right(each) for each in r.evidence]) for q, r in pairs]
    # A question whose answer was never a candidate teaches nothing about the order.
    usable = [n for n, (q, _) in enumerate(pairs) if right[n].any() or not q.answerable]

    def ranking_from(chosen: Sequence[int]) -> Weights:
        weights = fit_ranking([features[n] for n in chosen], [right[n] for n in chosen])
        return dict(zip(names, weights, strict=True))

    folds = [ranking_from([n for n in usable if n % _FOLDS != fold]) for fold in range(_FOLDS)]
    unseen = [replace(r, weights={"ranking": folds[n % _FOLDS]}) for n, (_, r) in enumerate(pairs)]
    answerable = np.array([q.answerable for q, _ in pairs])
    places = np.array([_place(q, r) for (q, _), r in zip(pairs, unseen, strict=True)])
    first, top = (np.mean(places[answerable] < place) for place in (1, 3))
    print(f"  cross-validated: the right passage leads {first:.3f}, is in the top three {top:.3f}")
    timed = np.array([bool(ranking.grounds["has_period"]) for ranking in unseen])
    return {
        "ranking": ranking_from(usable),
        "trust": _logistic("trust", unseen, answerable, _COST_OF_REFUSING),
        "claim": _logistic("claim", list(compress(unseen, ~timed)), places[~timed] == 0, 1.0),
        "period": _logistic("period", list(compress(unseen, timed)), places[timed] == 0, 1.0),
    }


def main() -> None:
    """Fit the weights of statute search, and write them."""
    text = _HEAD
    with public_acts() as assistant:
        library = assistant.backends.statutes.corpus.snapshot()
        searcher = assistant.backends.statutes.searcher(library)
        parsed = [(q, parse(q.query, library)) for q in _practice(assistant, library)]
        searched = [(q, asked) for q, asked in parsed if asked.has_subject]
        questions = [question for question, _ in searched]
        rankings = [searcher.first_pass(asked, q.query.intent) for q, asked in searched]
        text += _as_toml("keywords", fit(questions, [_without_cosines(r) for r in rankings]))
        text += _as_toml("hybrid", tables := fit(questions, rankings))
        rankings = [searcher.reranked(replace(each, weights=tables)) for each in rankings]
        text += _as_toml("reranked", fit(questions, rankings))
    (wording.FOLDER / "weights.toml").write_text(text, encoding="utf-8")


def _without_cosines(ranking: Ranking) -> Ranking:
    """The same passages, as a search by keywords alone would know them."""
    unknown = dict.fromkeys(COSINES, 0.0)
    evidence = [replace(each, features=each.features | unknown) for each in ranking.evidence]
    return replace(ranking, evidence=evidence)


def _practice(assistant: Assistant, library: StatuteLibrary) -> Iterator[PracticeQuestion]:
    for file in _BY_PROVISION:
        for labelled in read_questions(FOLDER / file):
            keys = {
                e.key for key in labelled.keys for e in library.equivalents(*key)
            } | labelled.keys
            yield PracticeQuestion(_alone(labelled.q), bool(keys), _among(keys))
    for file in _BY_CLAUSE:
        memory, thread = None, None
        for row in read_recovery_questions(FOLDER / file):
            memory = memory if row.thread and row.thread == thread else None
            reading = assistant.router.read(row.q, memory=memory, job="law")
            query = reading.query if reading else None
            query = query if isinstance(query, StatuteQuery) else _alone(row.q)
            memory, thread = Memory(query=query, items=_first_gold(row, library)), row.thread
            yield PracticeQuestion(query, bool(row.gold), _in_gold(row, library))


def _first_gold(row: RecoveryQuestion, library: StatuteLibrary) -> tuple[ProvisionQuery, ...]:
    known = [(act, g.section) for g in row.gold if (act := act_titled(library, g.act_title))]
    return tuple(ProvisionQuery(act=act, section=section) for act, section in known[:1])


def _alone(text: str) -> StatuteQuery:
    return StatuteQuery(text=text, intent=detect_intent(text).intent)


def _among(keys: set[Key]) -> Callable[[Evidence], bool]:
    return lambda evidence: evidence.provision.key in keys


def _in_gold(row: RecoveryQuestion, library: StatuteLibrary) -> Callable[[Evidence], bool]:
    def is_right(evidence: Evidence) -> bool:
        provision, passage = evidence.provision, evidence.passage
        if row.period and row.period not in (mention.period for mention in passage.time_limits):
            return False
        golds = (gold for gold in row.gold if gold.is_of(library, provision.key))
        return any(gold.lies_in(passage) for gold in golds)

    return is_right


def _place(question: PracticeQuestion, ranking: Ranking) -> float:
    best = (match.passages[0][0] for match in ranking.matches)
    return next((place for place, each in enumerate(best) if question.is_right(each)), np.inf)


def _logistic(
    table: str, rankings: Sequence[Ranking], outcomes: NDArray[np.bool_], cost: float
) -> Weights:
    names = [name for name in _GROUNDS[table].split() if name in rankings[0].grounds]
    grounds = [[ranking.grounds[name] for name in names] for ranking in rankings]
    model = LogisticRegression(C=2, class_weight={True: cost, False: 1}).fit(grounds, outcomes)
    return {"bias": model.intercept_[0], **dict(zip(names, model.coef_[0], strict=True))}


def _as_toml(name: str, tables: dict[str, Weights]) -> str:
    lines = []
    for table, weights in tables.items():
        lines += ["", f"[{name}.{table}]"]
        lines += [f"{feature} = {weight:.2f}" for feature, weight in weights.items() if weight]
    return "\n".join([*lines, ""])
