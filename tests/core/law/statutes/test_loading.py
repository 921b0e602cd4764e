"""Adding, refusing and removing instruments, and what is said of those that are not loaded."""

import pytest
import sqlalchemy as sa

from core.errors import InputError
from core.law.statutes.backend import Statutes
from core.law.statutes.corpus import Corpus
from core.law.statutes.library.lookup import look_up
from core.query import StatuteQuery
from tests.core.law.statutes.act_files import NAME, written
from tests.core.law.statutes.test_corpus import act_file

WRAPPED_YEAR = """THE SEED LENDERS ACT, 2011

1. Short title.—This Act may be called the Seed Lenders Act, 2011.

2. Suspension of claims.—No claim shall be filed for a default on or after the 25th March,
2020.
3. Weights.—Seed shall be weighed in the grower's presence.
"""


@pytest.fixture
def corpus(home):
    return Corpus(home)


def numbered(numbers):
    return {number: f"Rule number {number}." for number in numbers}


def test_a_year_that_wraps_onto_its_own_line_is_no_section(corpus, tmp_path):
    corpus.load([written(tmp_path, "act.txt", WRAPPED_YEAR)])
    assert corpus.snapshot().sections_of("SLA") == ["1", "2", "3"]
    assert corpus.snapshot().get("SLA", "2").text.endswith("March, 2020.")


@pytest.mark.parametrize(
    ("numbers", "cause"),
    [
        (range(1, 6), "only 5 provisions, where the loaded copy has 40"),
        ([*range(1, 41), 2020], "jumps to 2020"),
        ([*range(1, 11), *range(26, 41)], "skips 15 numbers"),
    ],
)
def test_a_bad_replacement_is_refused_and_the_old_text_serves(corpus, tmp_path, numbers, cause):
    corpus.load([act_file(tmp_path, NAME, numbered(range(1, 41)))])
    before = corpus.version()
    with pytest.raises(InputError, match=cause):
        corpus.load([act_file(tmp_path, NAME, numbered(numbers))])
    assert (corpus.version(), corpus.snapshot().size) == (before, 40)


def test_a_shorter_copy_loads_once_the_old_one_is_removed(corpus, tmp_path):
    corpus.load([act_file(tmp_path, NAME, numbered(range(1, 41)))])
    corpus.remove(["seed lenders act"])
    corpus.load([act_file(tmp_path, NAME, numbered([1]))])
    assert corpus.snapshot().size == 1


def test_adding_an_act_reads_and_writes_no_other(corpus, tmp_path):
    corpus.load([act_file(tmp_path, "NI Act", numbered(range(1, 41)))])
    statements = []

    @sa.event.listens_for(sa.Engine, "before_cursor_execute")
    def note(connection, cursor, statement, parameters, *_):
        statements.append((statement, str(parameters)))

    try:
        corpus.load([written(tmp_path, "act.md")])
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", note)
    touched = [values for statement, values in statements if "statute_provisions" in statement]
    assert touched
    assert all("'SLA'" in values and "'NIA'" not in values for values in touched)


def test_a_removed_act_leaves_search_and_references(home, tmp_path):
    statutes = Statutes(home)
    citing = {1: "Section 6 of the Negotiable Instruments Act, 1881 applies to seed."}
    cheques = act_file(tmp_path, "NIA", {6: "A cheque is drawn on a banker."}, "nia.json")
    statutes.load([act_file(tmp_path, NAME, citing), cheques])
    with pytest.raises(InputError, match="Nothing was removed"):
        statutes.remove(["NIA", "XYZ"])
    assert statutes.corpus.snapshot().references("SLA", "1") == (("NIA", "6"),)

    assert "Removed the Negotiable" in statutes.remove(["nia"]).lines[0]
    assert statutes.corpus.snapshot().references("SLA", "1") == ()
    answer = statutes.answer(StatuteQuery(text="on whom is a cheque drawn"))
    assert "NIA" not in {source.act for source in answer.data.sources}


def test_an_act_takes_its_schedule_with_it(corpus, tmp_path):
    corpus.load([act_file(tmp_path, "Limitation Act, 1963", {1: "One."})])
    assert set(corpus.snapshot().instruments) == {"LA", "LA-Schedule"}
    corpus.remove(["LA"])
    assert corpus.holding().origin == "empty"


def test_the_summaries_return_when_a_real_schedule_is_removed(corpus, tmp_path):
    text = "# Limitation Act, 1963\n\n## 1. Title\n\nOne.\n\n## THE SCHEDULE\n\nThe periods.\n"
    corpus.load([written(tmp_path, "act.md", text)])
    assert corpus.snapshot().get("LA", "Article 62") is None
    corpus.remove(["LA-Schedule"])
    assert corpus.snapshot().get("LA", "Article 62").summary
    assert "pull orders" in look_up(corpus.snapshot(), ["LA"], "Article 2").problem


def test_rules_are_cited_as_rules(corpus, tmp_path):
    title = "Security Interest (Enforcement) Rules, 2002"
    question = "how is the reserve price fixed"
    corpus.load([written(tmp_path, "act.md")])
    assert [law.name for law in corpus.snapshot().missing(question)] == [f"the {title}"]

    corpus.load([act_file(tmp_path, title, {8: "Text."})])
    library = corpus.snapshot()
    assert library.instruments["SIER"].kind == "rules"
    assert library.get("SIER", "8").label == "Security Interest Rules r. 8"
    assert library.missing(question) == []


@pytest.mark.parametrize(
    ("question", "name", "remedy"),
    [
        ("what does the Chit Funds Act say on foremen", "Chit Funds Act", "munshi pull acts"),
        ("when is leave to defend granted", "Orders of the Code", "munshi pull orders"),
        ("how often is re-KYC due", "directions on KYC", "munshi load statutes"),
        ("how much stamp duty on a mortgage", "State's stamp law", "munshi load statutes"),
        ("how does foreclosure work in California", "another country", "Indian law only"),
    ],
)
def test_law_that_is_not_loaded_is_named_with_the_way_to_load_it(corpus, question, name, remedy):
    (law,) = corpus.snapshot().missing(question)
    assert name in law.name
    assert remedy in law.how_to_load


def test_one_years_act_never_answers_for_anothers(corpus, tmp_path):
    corpus.load([act_file(tmp_path, "Companies Act, 1956", {2: "Definitions."})])
    library = corpus.snapshot()
    (citation,) = library.citations("section 2 of the Companies Act, 2013")
    found = look_up(library, [citation.act], citation.section)
    assert not found.found
    assert found.problem.startswith("The Companies Act, 2013 is not loaded. `munshi pull")


def test_a_missing_order_offers_the_pack(corpus, tmp_path):
    corpus.load([act_file(tmp_path, "CPC", {1: "One."})])
    assert "pull orders" in look_up(corpus.snapshot(), ["CPC"], "Order 37 Rule 2").problem


def test_notes_say_what_is_in_force_and_whether_they_were_checked(corpus, tmp_path):
    code = act_file(tmp_path, "IBC", numbered([7, 80, 95]), "ibc.json")
    corpus.load([code, act_file(tmp_path, "BNS", numbered([106]))])
    company, fresh_start, guarantor = corpus.snapshot().provisions_of("IBC")
    assert (company.cautions, fresh_start.in_force, guarantor.in_force) == ((), False, True)
    assert "only for personal guarantors" in guarantor.note
    assert "not checked" in guarantor.note
    assert "not checked" not in corpus.snapshot().get("BNS", "106").note
