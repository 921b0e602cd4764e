"""Keywords serve at once, vectors follow, and neither mixes what different builds made."""

import shutil
from contextlib import closing

import pytest

from core.errors import UnavailableError
from core.law.statutes.backend import Statutes
from core.law.statutes.search.vectors import PassageVectors
from core.query import ProvisionQuery, StatuteQuery
from core.storage.home import Home
from tests.core.law.statutes import act_files

RECEIPT = StatuteQuery(text="how soon must a lender give a receipt for seed")
GRATUITY = """# The Payment of Gratuity Act, 1972

## Section 1 - Payment of gratuity.

An employee who leaves after five years of service shall be paid gratuity for each such year.

## Section 2 - Nomination.

An employee may name the person who is to receive the money if he dies.
"""


@pytest.fixture
def statutes(home, tmp_path):
    loaded = Statutes(home)
    loaded.load([act_files.written(tmp_path, "seed.md", act_files.markdown())])
    return loaded


def stored(home):
    return home.search.statute_store.ids(PassageVectors(home).space)


def test_keywords_answer_and_say_so_until_the_vectors_are_built(statutes):
    before = statutes.answer(RECEIPT)
    assert (before.data.method, statutes.holding().indexed) == ("keywords", False)
    assert "Searched by keywords alone" in before.text
    statutes.index()
    after = statutes.answer(RECEIPT)
    assert (after.data.method, statutes.holding().indexed) == ("hybrid", True)
    for answer in (before, after):
        assert "(Receipt to be given) is “seven days”, subject to a proviso" in answer.summary
        assert answer.to_json()["data"]["period"] == {"count": 7, "unit": "day"}


def test_without_an_encoder_keywords_serve(statutes, home, monkeypatch):
    monkeypatch.setenv("MUNSHI_ENCODER", "none")
    with closing(Home()) as other:
        with pytest.raises(UnavailableError, match="No encoder"):
            Statutes(other).index()
        answer = Statutes(other).answer(RECEIPT)
    assert answer.status == "answered"
    assert "Searched by keywords alone. No encoder is set." in answer.notes


def test_an_interrupted_index_serves_what_is_whole_and_resumes(statutes, home, tmp_path):
    def interrupt(task, done, total):
        raise KeyboardInterrupt

    statutes.load([act_files.written(tmp_path, "gratuity.md", GRATUITY)])
    with pytest.raises(KeyboardInterrupt):
        statutes.index(interrupt)
    partial = stored(home)
    assert not statutes.holding().indexed
    assert statutes.answer(RECEIPT).data.sources[0].title == "Receipt to be given"
    statutes.index()
    assert partial and partial < stored(home)
    statutes.index(interrupt)  # with nothing to do, it reports no progress


def test_another_encoder_rebuilds_and_drops_the_old_space(statutes, home, monkeypatch):
    statutes.index()
    old = PassageVectors(home).space
    home.close()
    monkeypatch.setenv("MUNSHI_ENCODER_DIMENSIONS", "128")
    with closing(Home()) as other:
        changed = Statutes(other)
        assert changed.answer(RECEIPT).data.method == "keywords"
        changed.index()
        assert changed.answer(RECEIPT).data.method == "hybrid"
        assert other.search.statute_store.ids(old) == set()


def test_lost_derived_data_is_noticed_and_rebuilt(statutes, home):
    statutes.index()
    home.close()
    for lost in ("chroma", "generations"):
        shutil.rmtree(home.path / lost)
        with closing(Home()) as other:
            reopened = Statutes(other)
            assert reopened.answer(RECEIPT).data.method == "keywords"
            assert not reopened.holding().indexed
            reopened.index()
            assert reopened.answer(RECEIPT).data.method == "hybrid"


def test_adding_and_removing_an_act_leaves_the_other_vectors_serving(statutes, home, tmp_path):
    question = StatuteQuery(text="when is gratuity paid to an employee")
    statutes.index()
    before = stored(home)
    assert statutes.answer(question).status == "not_found"
    loader = Statutes(home)  # as another process would
    loader.load([act_files.written(tmp_path, "gratuity.md", GRATUITY)])
    found = statutes.answer(question).data
    assert (found.method, found.sources[0].title) == ("hybrid", "Payment of gratuity")
    loader.index()
    assert before < stored(home)
    loader.remove([found.sources[0].act])
    loader.index()
    assert stored(home) == before
    assert statutes.answer(question).status == "not_found"


def test_a_public_act_that_is_not_loaded_is_pointed_to(statutes):
    answer = statutes.answer(StatuteQuery(text="can we appoint the arbitrator ourselves?"))
    assert answer.status == "not_found"
    assert "Arbitration and Conciliation Act" in answer.summary
    assert "`munshi pull statutes`" in answer.summary


def test_a_section_that_does_not_exist_is_said_not_to(statutes):
    answer = statutes.answer(StatuteQuery(text="section 40 of the Seed Lenders Act"))
    assert answer.status == "not_found"
    assert "does not exist" in answer.summary
    assert "ends at section 4" in answer.summary
    part = statutes.answer(StatuteQuery(text="section 3(7) of the Seed Lenders Act"))
    assert "I find no (7)" in part.text


def test_a_button_gives_the_provisions_referred_to(statutes):
    answer = statutes.answer(StatuteQuery(text="section 4 of the Seed Lenders Act"))
    referred = statutes.answer(answer.steps[-1].query)
    assert [source.section for source in referred.data.sources] == ["3"]


def test_a_long_provision_is_paged_whole(home, tmp_path):
    lines = [f"({n}) The keeper of barn {n} shall sweep it every morning." for n in range(1, 250)]
    text = "\n\n".join(["# The Barns Act, 2001", "## Section 1 - Sweeping.", *lines])
    statutes = Statutes(home)
    statutes.load([act_files.written(tmp_path, "barns.md", text)])
    queries, shown = [ProvisionQuery(act="Barns Act", section="1")], []
    for query in queries:
        answer = statutes.answer(query)
        shown += answer.data.sources[0].excerpt.splitlines()
        queries += [step.query for step in answer.steps if step.label == "More"]
    assert len(queries) > 1
    assert shown == lines


def test_an_empty_home_says_so(home):
    assert Statutes(home).answer(RECEIPT).summary == "No Acts are loaded."
