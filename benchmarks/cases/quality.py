"""How well similar cases finds real precedents, and how well the vote foretells real outcomes."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.cases.aila import Aila, Situation
from bot.cli.shell import ProgressLine
from core.context import Context
from core.law.cases.analysis.disposition import VOTES, reporter_line
from core.law.cases.index.semantic import SemanticSearch, with_meaning
from core.law.cases.index.view import View
from core.law.cases.provisions import no_counterparts
from core.law.cases.search.backtest import Backtest, recorded_backtest
from core.law.cases.search.dispute import Dispute
from core.law.cases.search.outcome import Vote, vote
from core.law.cases.search.similarity import Comparison
from core.law.cases.storage.entry import CaseRecord
from core.query import SimilarCasesQuery

_TOP = 10
_TARGET_GAIN = 1.15
_BACKTESTED = 400
"""The latest cases with a reporter's line. The earlier ones are there to vote."""


def average_precision(ranked: Sequence[str], relevant: frozenset[str]) -> float:
    ranks = [rank for rank, found in enumerate(ranked[:_TOP], start=1) if found in relevant]
    return sum(hits / rank for hits, rank in enumerate(ranks, start=1)) / min(len(relevant), _TOP)


def print_precedents(aila: Aila) -> None:
    view, ids = aila.cases.views.open(), list(aila.texts)
    tfidf = TfidfVectorizer(sublinear_tf=True, stop_words="english")
    documents = tfidf.fit_transform(aila.texts.values())

    def baseline(situation: Situation) -> list[str]:
        scores = (documents @ tfidf.transform([situation.facts]).T).toarray().ravel()
        return [ids[place] for place in np.argsort(-scores)[:_TOP]]

    def without_vectors(situation: Situation) -> list[str]:
        found = Comparison(view, Dispute.pasted(situation.facts), None, no_counterparts).best(_TOP)
        return [view.entries[neighbour.place].case_id for neighbour in found]

    def as_answered(situation: Situation) -> list[str]:
        answer = aila.cases.answer(SimilarCasesQuery(text=situation.facts), Context())
        return [case["case_id"] for case in answer.to_json()["data"]["cases"]]

    methods = {
        "Whole-document TF-IDF": baseline,
        "Munshi without vectors": without_vectors,
        "Munshi": as_answered,
    }
    scores = {
        name: np.array([average_precision(rank(s), s.relevant) for s in aila.situations])
        for name, rank in methods.items()
    }
    base = scores["Whole-document TF-IDF"]
    print(f"\nSimilar cases: {len(base)} AILA fact situations, {len(ids)} judgments")
    print(f"{'':26}{'MAP@10':>8}{'ratio':>8}{'gain, 95% interval':>22}")
    for name, found in scores.items():
        gain = f"{(found - base).mean():+.3f} ± {margin(found - base):.3f}"
        print(f"{name:26}{found.mean():8.3f}{found.mean() / base.mean():8.2f}{gain:>22}")
    print(f"{'Target':26}{base.mean() * _TARGET_GAIN:8.3f}{_TARGET_GAIN:8.2f}")


def print_backtest(aila: Aila) -> None:
    view, progress = aila.cases.views.open(), ProgressLine()
    reported = {case_id: reporter_line(text)[1] for case_id, text in aila.texts.items()}
    truth = {case_id: VOTES[found] for case_id, found in reported.items() if found in VOTES}
    dated = [entry for entry in view.entries if entry.date and entry.case_id in truth]
    tested = sorted(dated, key=lambda entry: entry.date or "")[-_BACKTESTED:]
    votes = []
    for entry in tested:
        votes.append(with_meaning(aila.home, view, partial(_from_earlier, aila, view, entry))[0])
        progress("Backtesting the vote", len(votes), len(tested))

    actual = np.array([truth[entry.case_id] for entry in tested])
    commonest = Counter(actual.tolist()).most_common(1)[0][0]
    majority = actual == commonest
    right = actual == np.array([result.winner or "" for result in votes])
    by_then = actual == np.array([max(v.base_rate, key=v.base_rate.__getitem__) for v in votes])
    measured = Backtest(
        corpus="Supreme Court judgments of AILA 2019",
        cases=len(tested),
        accuracy=round(right.mean(), 3),
        majority_accuracy=round(majority.mean(), 3),
        margin=round(margin(right.astype(float) - majority), 3),
    )
    print(f"\nOutcomes: the latest {len(tested)} reported AILA cases, each from earlier ones only")
    for name, hits in (
        ("The vote", right),
        (f"Always {commonest}, the commonest with hindsight", majority),
        ("The commonest outcome until then", by_then),
    ):
        print(f"{name:50}{hits.mean():8.1%}")
    print(f"{'95% margin of the vote against hindsight':50}{measured.margin:8.1%}")
    if measured != recorded_backtest():
        print(f"Answers quote backtest.json. This run: {measured.model_dump_json()}")


def _from_earlier(
    aila: Aila, view: View, entry: CaseRecord, meaning: SemanticSearch | None
) -> Vote:
    matter = Dispute.stored(entry, aila.cases.judgment(entry.case_id, Context())).as_if_pending()
    earlier = np.array([(other.date or "9") < (entry.date or "") for other in view.entries])
    return vote(view, Comparison(view, matter, meaning, no_counterparts, earlier))


def margin(differences: np.ndarray) -> float:
    return float(1.96 * differences.std(ddof=1) / np.sqrt(len(differences)))
