"""The readers, twins and summaries against the public pack and the test files beside it."""

import re
import shutil
from contextlib import closing
from difflib import SequenceMatcher

import pytest

from core.errors import InputError
from core.law.citations import act_codes, core_codes, pack_of
from core.law.statutes.corpus import Corpus
from core.law.statutes.ingest.equivalents import infer
from core.law.statutes.ingest.summaries import built_in_equivalents, sample_acts
from core.law.statutes.ingest.text_overlap import text_overlap
from core.storage.home import Home
from tests.core.law.statutes.test_readers import read

XML = "nyaayaIN/laws-of-india/consolidated"
IBBI = "techlord95/Claim-Verification-Resolution-Professional/Documents"
QUANTITY = re.compile(
    r"\b((?:(?:one|three) hundred and )?[a-z]+(?:-[a-z]+)?) (day|month|year|per cent|lakh|crore)"
)
NUMBER = re.compile(r"one|two|three|four|five|six|seven|ten|twelve|teen|ty$")


@pytest.fixture
def corpus(public_law_home, tmp_path):
    copy = shutil.copytree(public_law_home.home, tmp_path / "home")
    with closing(Home(public_law_home.model_copy(update={"home": copy}))) as home:
        yield Corpus(home)


@pytest.fixture(scope="module")
def pack(public_law):
    return public_law.corpus.snapshot()


@pytest.fixture(scope="module")
def limitation_xml(shared_data):
    return read(shared_data / XML / "The Limitation Act, 1963.xml")[1]


def of(pack, act):
    return pack.provisions_of(act)


def of_core_acts(pack):
    return [provision for code in core_codes() for provision in of(pack, code)]


def quantities(text):
    found = QUANTITY.findall(text.lower())
    return {(number.replace("-", ""), unit) for number, unit in found if NUMBER.search(number)}


def test_every_act_is_there_whole(pack):
    assert set(pack.acts) == {c for c in act_codes() if pack_of(c) in ("statutes", "regulations")}
    counts = {"IPC": 575, "BNS": 358, "BNSS": 531, "BSA": 170, "NIA": 155, "IBC": 282}
    assert {code: pack.acts[code].provisions for code in counts} == counts
    assert {code for code in core_codes() if pack.acts[code].gaps} == {"CrPC", "IEA", "COI"}
    assert all(pack.get(*key) for key in [("IBC", "54I"), ("COI", "239AA"), ("COI", "Preamble")])


def test_no_text_holds_marks_footnotes_or_state_amendments(pack):
    apparatus = re.compile(r"[\^*]|\d ?\[|(?:Subs|Ins)\. by|STATE AMEND|\[Vide|Footnotes|\nCHAPTER")
    live = [provision for provision in of_core_acts(pack) if not provision.repealed]
    assert [p.label for p in live if apparatus.search(f"{p.title}\n{p.text}")] == []
    assert all(provision.title and provision.text for provision in live)


def test_known_defects_are_marked(pack):
    assert "text of BNSS s. 59" in pack.get("BNSS", "58").damage
    assert not pack.get("BNSS", "59").damaged
    assert "84" not in pack.get("CPA", "83").title
    assert {p.act for p in pack.all_provisions() if p.abridged} == {"CrPC", "IEA", "COI"}


def test_the_gazette_agrees_with_the_markdown(pack, shared_data):
    def letters(text):
        return re.sub(r"\(\d+ of \d{4}\)|[^a-z0-9]", "", text.lower())

    act, gazette = read(shared_data / "Jatin-Sharma-11/nayay-sahinta/250883_english_01042024.pdf")
    assert (act.code, list(gazette)) == ("BNS", [str(number) for number in range(1, 359)])
    for provision in of(pack, "BNS"):
        printed = gazette[provision.section]
        assert letters(printed.title) == letters(provision.title)
        if letters(printed.text) != letters(provision.text) and not provision.damaged:
            words = (re.findall(r"\w+", each.text.lower()) for each in (printed, provision))
            assert SequenceMatcher(None, *words, autojunk=False).ratio() > 0.95, provision.label


def test_the_civil_code_has_its_orders(shared_data):
    act, provisions = read(shared_data / XML / "The Code Of Civil Procedure, 1908.xml")
    assert act.code == "CPC"
    assert len({number.split()[1] for number in provisions if "Order" in number}) >= 51
    assert "summary suits" in provisions["Order 37 Rule 2"].title
    assert provisions["Order 6 Rule 1"].title == "Pleading"
    assert provisions["Order 6 Rule 1"].text.count("\n") == 0
    assert not provisions["21"].damaged
    assert {"17", "139"} <= set(act.gaps)


def test_each_summarised_period_is_that_of_the_schedule(pack, limitation_xml):
    assert sum(number.startswith("Article") for number in limitation_xml) == 137
    summaries = [provision for provision in pack.all_provisions() if provision.summary]
    assert len(summaries) >= 40
    for summary in summaries:
        real = limitation_xml[summary.section].text
        assert quantities(summary.text) == quantities(real) != set(), summary.label


def test_every_period_and_amount_in_the_sample_is_in_the_real_text(pack):
    borrowed = {("NIA", "142"): ("NIA", "138")}  # the fifteen days that it refers to
    for summary in (provision for each in sample_acts() for provision in each.provisions):
        keys = (summary.key, borrowed.get(summary.key, summary.key))
        real = " ".join(pack.get(*key).text for key in keys)
        assert quantities(summary.text) <= quantities(real), summary.label


def test_the_samples_twins_are_in_the_published_tables(pack):
    listed = {(link.source, link.target) for link in pack.links if link.kind == "listed"}
    assert {(x.source, x.target) for x in built_in_equivalents() if not x.inferred} <= listed


@pytest.mark.parametrize(
    ("old", "new", "inferred"),
    [
        (("IPC", "302"), ("BNS", "103"), False),
        (("IPC", "420"), ("BNS", "318"), False),
        (("IPC", "171I"), ("BNS", "177"), False),
        (("IPC", "143"), ("BNS", "189"), True),
        (("CrPC", "151"), ("BNSS", "170"), False),
        (("CrPC", "265I"), ("BNSS", "297"), False),
        (("CrPC", "41A"), ("BNSS", "35"), False),
        (("IEA", "32"), ("BSA", "26"), True),
        (("IEA", "114"), ("BSA", "119"), True),
    ],
)
def test_twins_run_both_ways(pack, old, new, inferred):
    assert [(twin.key, twin.inferred) for twin in pack.equivalents(*old)] == [(new, inferred)]
    assert old in [twin.key for twin in pack.equivalents(*new)]


def test_what_was_dropped_or_is_new_has_no_twin(pack):
    for key in (("IPC", "377"), ("IPC", "497"), ("BNS", "111"), ("IEA", "166"), ("CrPC", "412R")):
        assert pack.equivalents(*key) == ()


@pytest.mark.parametrize(("new", "old"), [("BNS", "IPC"), ("BNSS", "CrPC")])
def test_inference_finds_the_published_pairs(pack, new, old):
    scores = text_overlap([p for p in of(pack, old) if not p.repealed], of(pack, new))
    links = (x for x in pack.links if x.kind == "replaces" and not x.inferred)
    table = {(x.target.section, x.source.section) for x in links if x.source.act == new}
    found = set(infer(scores))
    assert len(found & table) > 0.97 * len(found)
    assert len(found & table) > 0.9 * len(table)


def test_references_cross_acts(pack):
    assert ("TPA", "69") in pack.references("SARFAESI", "13")
    assert ("BNS", "81") in pack.references("BNSS", "219")
    assert ("BNSS", "81") not in pack.references("BNSS", "219")


def test_the_table_of_offences_keeps_its_negations(pack):
    assert "Non-cognizable. – Bailable." in pack.get("BNSS", "First Schedule BNS 356").text
    assert "Cognizable. – Non-bailable." in pack.get("BNSS", "First Schedule BNS 103").text


def test_an_act_that_is_cut_by_page_is_read_by_section(pack):
    assert "certificate of registration" in pack.get("RBIA", "45IA").text
    assert "rigorous imprisonment" in pack.get("PMLA", "4").text


def test_one_act_is_pulled_alone_and_only_once(corpus):
    assert corpus.load_pack(pack="acts", only=["chit funds act"]).lines[0].startswith("Chit Funds")
    assert [a.code for a in corpus.snapshot().acts.values() if not a.on_shelf] == ["CFA1982"]
    assert corpus.load_pack(pack="acts", only=["CFA1982"]).lines[0] == "Already loaded: CFA1982."


def test_the_orders_join_the_code_and_keep_their_own_source(corpus):
    corpus.load_pack(pack="orders")
    library = corpus.snapshot()
    assert library.get("CPC", "Order 37 Rule 2").source == "Nyaaya (CC BY-NC-SA 4.0)"
    assert library.get("CPC", "60").source == "India Code"
    assert not library.get("LA", "Article 62").summary


def test_regulations_are_read_without_their_footnotes(pack):
    assert (pack.acts["CIRP"].kind, pack.acts["CIRP"].as_of) == ("regulations", "4 July 2025")
    assert pack.get("CIRP", "12").text.startswith("(1) A creditor shall submit claim")


def test_a_circular_is_read_by_its_numbered_paragraphs(pack):
    assert (pack.acts["IRAC"].kind, pack.acts["IRAC"].as_of) == ("directions", "1 April 2025")
    assert "more than 90 days" in pack.get("IRAC", "2.1.2").text


def test_the_boards_print_of_the_code_has_every_section(shared_data):
    act, provisions = read(next((shared_data / IBBI).glob("2022-04-28*")))
    assert act.code == "IBC"
    assert {str(number) for number in range(1, 256)} <= set(provisions)


def test_the_users_own_copy_outlives_a_pull_and_keeps_its_twins(corpus, tmp_path):
    own = tmp_path / "bns.csv"
    own.write_text("section,text\n49,Abetment is punished.")
    with pytest.raises(InputError, match="only 1 provision"):
        corpus.load([own])
    corpus.remove(["BNS"])
    corpus.load([own])
    assert [twin.key for twin in corpus.snapshot().equivalents("BNS", "49")] == [("IPC", "109")]
    assert "Kept your own copy of BNS." in corpus.load_pack().lines
    assert (corpus.snapshot().acts["BNS"].provisions, corpus.holding().origin) == (1, "public")
