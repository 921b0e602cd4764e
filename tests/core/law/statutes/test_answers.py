"""Questions put to the built-in sample, with the real encoder and Chroma."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blocks.render import render
from core.law.statutes.backend import Statutes
from core.law.statutes.settings import StatuteSettings
from core.query import ProvisionQuery, StatuteQuery
from core.settings import HomeSettings
from core.storage.home import Home
from tests.support.block_rules import faults


@pytest.fixture(scope="module")
def sample_home(tmp_path_factory):
    with closing(Home(HomeSettings(home=tmp_path_factory.mktemp("sample")))) as home:
        statutes = Statutes(home)
        statutes.load_sample()
        statutes.index()
        yield home


@pytest.fixture(scope="module")
def statutes(sample_home):
    return Statutes(sample_home)


@pytest.fixture(scope="module")
def ask(statutes):
    return lambda text, **more: statutes.answer(StatuteQuery(text=text, **more))


def labels(answer):
    return [source.label for source in answer.data.sources]


def test_the_law_in_force_leads_and_its_twin_shares_the_place(ask):
    answer = ask("What is the punishment for murder?")
    first = answer.data.sources[0]
    assert (answer.status, answer.data.method, first.label) == ("answered", "hybrid", "BNS s. 103")
    assert [(twin.act, twin.section) for twin in first.equivalents] == [("IPC", "302")]
    assert "IPC s. 302" not in labels(answer)
    assert "IPC s. 302" in answer.summary
    assert "still governs earlier offences" in answer.text


def test_the_old_code_leads_when_it_is_named(ask):
    for answer in (ask("punishment for murder under the IPC"), ask("murder penalty", acts=["IPC"])):
        assert labels(answer)[0] == "IPC s. 302"
        assert not answer.data.sources[0].in_force
        assert "the law in force is BNS s. 103" in answer.summary


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("a customer's check came back for lack of money, is that a crime", "NIA s. 138"),
        ("I co-signed for my cousin, can the bank make me pay it all", "ICA s. 128"),
        ("punishmnet for chaeting", "BNS s. 318"),
    ],
)
def test_lay_and_mistyped_wording_finds_the_provision(ask, text, label):
    assert label in labels(ask(text))[:3]


def test_the_sample_says_so_and_is_never_quoted_as_law(ask):
    answer = ask("What is the punishment for murder?")
    assert "built-in sample" in answer.text
    assert answer.detail.splitlines()[1].startswith("Summary: ")


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("s.138 NI Act", "NIA s. 138"),
        ("u/s 420 IPC", "IPC s. 420"),
        ("section 13(2) SARFAESI", "SARFAESI s. 13"),
        ("Art. 21", "COI Art. 21"),
    ],
)
def test_a_citation_bypasses_search(ask, text, label):
    answer = ask(text)
    assert (labels(answer), answer.data.method) == ([label], "citation")
    assert answer.data.confidence == 1


def test_a_bare_number_asks_which_act_unless_the_wording_settles_it(ask, statutes):
    answer = ask("section 14")
    assert answer.status == "needs_input"
    assert {"IBC", "SARFAESI"} <= {item.act for item in answer.items}
    assert labels(statutes.answer(answer.steps[0].query)) == [answer.steps[0].label]
    assert labels(ask("section 14 moratorium in insolvency"))[0] == "IBC s. 14"
    assert labels(ask("punishment for murder under section 302"))[0] == "IPC s. 302"
    assert labels(ask("section 14", acts=["SARFAESI"])) == ["SARFAESI s. 14"]


def test_a_selection_does_not_deny_what_it_lacks(ask):
    answer = ask("section 77 NI Act")
    assert (answer.status, labels(answer)) == ("not_found", [])
    assert "not in the loaded copy" in answer.summary


def test_an_act_that_is_not_loaded_is_named(ask):
    answer = ask("section 34 of the Arbitration Act")
    assert answer.status == "not_found"
    assert "Arbitration and Conciliation Act, 1996" in answer.summary
    assert "not loaded" in answer.summary


def test_a_comparison_shows_both_sides(ask):
    sources = ask("difference between a pledge and a mortgage").data.sources
    assert [(s.act, s.side) for s in sources[:2]] == [("ICA", "a pledge"), ("TPA", "a mortgage")]
    sources = ask("pledge under the Contract Act vs mortgage").data.sources
    assert [source.act for source in sources[:2]] == ["ICA", "TPA"]
    assert [source.act for source in ask("SARFAESI vs IBC").data.sources[:2]] == ["SARFAESI", "IBC"]
    assert labels(ask("IPC 420 vs BNS 318")) == ["IPC s. 420", "BNS s. 318"]
    assert labels(ask("how has IPC 302 changed")) == ["IPC s. 302", "BNS s. 103"]


@pytest.mark.parametrize("text", ["what GST is due on a processing fee", "how do I repot a cactus"])
def test_a_refusal_keeps_the_nearest_match_marked_and_names_the_acts(ask, text):
    answer = ask(text)
    assert answer.status == "not_found"
    assert [source.below_threshold for source in answer.data.sources] == [True]
    assert "Loaded Acts: IPC, BNS" in answer.text


def test_a_condition_that_is_not_covered_is_named(ask):
    assert "the law of another country" in ask("What is the punishment for murder in Texas?").text


def test_counts_thresholds_and_more(ask, statutes):
    answer = ask("tell me about cheque bounce cases, top 2")
    strategy, more = answer.data.retrieval_strategy, answer.data.more_provisions
    assert (strategy.num_documents_requested, strategy.num_documents_returned) == (2, 2)
    assert f"{more} more provisions match." in answer.notes
    following = statutes.answer(next(s.query for s in answer.steps if s.label == "More"))
    assert [source.rank for source in following.data.sources] == [3, 4]
    assert following.data.more_provisions == more - 2
    assert not set(labels(answer)) & set(labels(following))
    assert following.data.sources[-1].relevance_score >= strategy.min_relevance_threshold


def test_the_best_match_is_kept_under_any_threshold(sample_home):
    strict = Statutes(sample_home, StatuteSettings(statute_thresholds={"factual": 1.0}))
    answer = strict.answer(StatuteQuery(text="What is the punishment for murder?"))
    assert (answer.status, labels(answer)) == ("not_found", ["BNS s. 103"])
    assert answer.data.sources[0].below_threshold


def test_a_follow_ups_intent_is_honoured(ask):
    assert ask("what is cheating", intent="exploratory").data.intent == "exploratory"


def test_the_json_has_its_keys_whatever_the_status(ask):
    keys = {"intent", "intent_confidence", "keywords_matched", "confidence", "sources"}
    for text in ("define cheating", "section 14", "section 77 NI Act"):
        assert keys | {"retrieval_strategy"} <= ask(text).to_json()["data"].keys()


def test_the_examples_work(ask, statutes):
    assert [ask(text).status for text in statutes.examples()] == ["answered"] * 3


def test_a_button_for_a_provision_that_has_gone_says_so(statutes):
    assert statutes.answer(ProvisionQuery(act="XYZ", section="1")).status == "not_found"


def test_threads_get_the_same_answers(ask):
    texts = ["define cheating", "time limit for a money suit", "pledge vs mortgage"] * 4
    with ThreadPoolExecutor(6) as pool:
        assert [a.text for a in pool.map(ask, texts)] == [ask(text).text for text in texts]


words = st.sampled_from(
    ["section", "14", "138", "(2)", "IPC", "BNS", "vs", "and", "top 3", "cheque", "<!here>", "?"]
)


@given(st.lists(words | st.text(max_size=8), max_size=8).map(" ".join), st.integers(0, 3))
def test_any_question_gets_an_answer_that_slack_accepts(ask, text, page):
    assert faults(render(ask(text, page=page)).blocks) == []
