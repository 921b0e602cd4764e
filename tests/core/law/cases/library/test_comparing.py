from types import SimpleNamespace

import numpy as np
import pytest

from core.context import Context
from core.law.cases.index.precedents import PrecedentResolver
from core.law.cases.index.semantic import with_meaning
from core.law.cases.provisions import no_counterparts
from core.law.cases.reading.precedents import cited_cases
from core.law.cases.search import similarity
from core.law.cases.search.backtest import Backtest
from core.law.cases.search.dispute import WEIGHTS, Dispute
from core.query import CaseOutcomeQuery, SimilarCasesQuery
from tests.support.judgments import ALLOWED, CHEQUE_FACTS, DISMISSED, LIBRARY, labelled, library

ANYONE = Context()
FACTS = "The drawer gave a cheque to repay a personal loan. The bank dishonoured it."


def test_the_overall_score_weighs_the_roles_that_both_cases_have(cases):
    found = cases.answer(SimilarCasesQuery(case_id="file_1"), ANYONE).data.cases
    assert found[0].case_id == "file_2"
    assert set(found[0].role_scores) == {"Facts", "Reasoning"}
    assert "file_1" not in [case.case_id for case in found]
    for case in found:
        weights = [WEIGHTS[role] for role in case.role_scores]
        mean = np.average(list(case.role_scores.values()), weights=weights)
        assert case.overall_similarity == pytest.approx(mean, abs=1e-3)
    overall = [case.overall_similarity for case in found]
    assert overall == sorted(overall, reverse=True)


@pytest.mark.parametrize("nearest", [200, 1])
def test_meaning_is_each_cases_best_sentence_against_the_mean(shelf, monkeypatch, nearest):
    monkeypatch.setattr(similarity, "_NEAREST_SENTENCES", nearest)
    home, cases = shelf
    view = cases.views.open()
    matter = Dispute({"Facts": dict(enumerate(CHEQUE_FACTS))}, [])

    def cosines(meaning):
        comparison = similarity.Comparison(view, matter, meaning, no_counterparts)
        comparison.best(10)
        return comparison.roles["Facts"].cosines

    found, _ = with_meaning(home, view, cosines)
    mean = home.search.encoder.embed_documents(CHEQUE_FACTS).mean(axis=0)
    for place, entry in enumerate(view.entries):
        sentences = cases.judgment(entry.case_id, ANYONE).sentences
        theirs = home.search.encoder.embed_documents(
            [s.text for s in sentences if s.role == "Facts"]
        )
        best = (theirs @ mean).max() / np.linalg.norm(mean)
        assert found[place] == pytest.approx(best, abs=0.03)


def test_it_shows_the_best_pair_and_the_shared_provisions(cases):
    best = cases.answer(SimilarCasesQuery(case_id="file_1"), ANYONE).data.cases[0]
    assert best.shared_provisions == ("NIA s. 138",)
    assert f"{best.best_pair.ours}\t{best.best_pair.theirs.role}" in LIBRARY["file_1"]
    assert best.best_pair.theirs.text in LIBRARY["file_2"]


def test_a_precedent_rises_with_the_similar_case_that_cites_it(cases):
    found = cases.answer(SimilarCasesQuery(text=FACTS), ANYONE).data.cases
    assert {case.case_id for case in found[:3]} == {"file_1", "file_2", "file_4"}
    precedent = next(case for case in found if case.case_id == "file_4")
    assert precedent.cited_by.startswith("Delta Finance")
    assert set(precedent.role_scores) == {"Facts"}


@pytest.mark.parametrize(
    ("said", "linked"),
    [
        ("See Gopal Verma & Ors. vs. State of U.P., (1991) 2 SCC 1.", True),
        ("In Gopal Verma v. State of Uttar Pradesh the Court agreed.", True),
        ("See Gopal Verma v. State of Uttar Pradesh, AIR 1961 SC 1.", False),
        ("See Gopal Verma v. State of Punjab, (1990) 2 SCC 1.", False),
        ("See Gopal Verma Joshi v. State of Uttar Pradesh, (1990) 2 SCC 1.", False),
        ("See Anil Verma v. State of Uttar Pradesh, (1990) 2 SCC 1.", False),
    ],
)
def test_a_citation_links_only_the_case_it_means(said, linked):
    title = "Gopal Verma and Others v State of Uttar Pradesh"
    uncited = {"citation": None, "parallel_citations": ()}
    entries = [
        SimpleNamespace(title="Asha Rao v. Tide Bank", date="2005-01-01", year=2005, **uncited),
        SimpleNamespace(title=title, date="1990-06-01", year=1990, **uncited),
    ]
    [cited] = cited_cases(said, entries[0].title)
    assert PrecedentResolver(entries).places(cited, entries[0]) == ([1] if linked else [])


def test_the_vote_is_one_a_case_weighed_by_similarity(cases):
    answer = cases.answer(CaseOutcomeQuery(text=FACTS), ANYONE)
    data = answer.data
    assert len({voter.case_id for voter in data.cases}) == len(data.cases)
    total = sum(voter.overall_similarity for voter in data.cases)
    won = sum(v.overall_similarity for v in data.cases if v.case_id in ("file_1", "file_2"))
    assert (data.prediction, data.confidence) == ("Favorable", pytest.approx(won / total, abs=1e-3))
    assert data.base_rate == {"Favorable": 0.4, "Unfavorable": 0.4, "Neutral": 0.2}
    assert "not a forecast" in answer.summary
    assert "not on this library" in answer.text


def test_the_vote_is_blind_to_the_matters_own_reasoning_and_decision(tmp_path, keywords_only):
    def vote(name, **ending):
        own = labelled("Asha Rao v. Tide Bank", CHEQUE_FACTS[:2], **ending)
        with library(tmp_path / name, LIBRARY | {"own": own, "copy": own}) as (_, cases):
            return cases.answer(CaseOutcomeQuery(case_id="own"), ANYONE)

    won = vote("won", reasoning="The cheque was for a loan, so a debt.", decision=ALLOWED)
    lost = vote(
        "lost",
        reasoning="The eyewitness saw the knife: Section 302 of the Indian Penal Code applies.",
        decision=DISMISSED,
    )
    first, second = ({v.case_id: v.overall_similarity for v in a.data.cases} for a in (won, lost))
    # Its length still counts towards BM25's average, which matters in a library this small.
    assert first and first == pytest.approx(second, abs=0.005)
    assert list(first) == list(second)
    assert won.data.prediction == lost.data.prediction
    assert not {"own", "copy"} & {voter.case_id for voter in won.data.cases}
    assert "Asha Rao" in won.summary


def test_at_most_twenty_vote_and_only_from_a_decision(tmp_path, keywords_only):
    files = {f"c{n}": labelled(f"Party {n} v. Bank", CHEQUE_FACTS) for n in range(23)}
    files["pending"] = labelled("Asha v. Bank", [FACTS, ALLOWED], decision=None)
    with library(tmp_path, files) as (_, cases):
        data = cases.answer(CaseOutcomeQuery(text=FACTS), ANYONE).data
    assert len(data.cases) == 20
    assert data.distribution["Unfavorable"] == 1


def test_without_a_case_or_facts_it_asks(cases):
    assert cases.answer(CaseOutcomeQuery(), ANYONE).status == "needs_input"


def test_skill_is_proven_only_beyond_the_margin():
    result = Backtest(corpus="cases", cases=500, accuracy=0.6, majority_accuracy=0.57, margin=0.04)
    assert "no proven skill" in result.describe()
    assert result.but(margin=0.02).proven
