"""Holdings, citations, the lender's side and the leading cases, from the question to the blocks."""

import json
import re

import pytest

from blocks.cases import body
from core.context import Context
from core.errors import InputError
from core.law.cases.leading import leading_cases
from core.law.citations import act_codes
from core.query import CaseOutcomeQuery, CaseSearchQuery, Memory
from core.routing.router import Router
from tests.support.judgments import ALLOWED, CHEQUE_FACTS, LIBRARY, labelled, library

ANYONE = Context()
HOLDING = (
    "We hold that an entry in the balance sheet of the borrower extends limitation"
    + ", and that it does so whoever among its directors has signed it" * 12
)
FILES = LIBRARY | {
    "jalan": labelled(
        "State Bank of India v. Murari Jalan & Anr.",
        ["The loan was recalled, as in Mardia Chemicals Ltd. v. Union of India, (2004) 4 SCC 311."],
        reasoning=f"{HOLDING}.",
        decision=ALLOWED,
        date="[2015] 3 S.C.R. 77",
    ),
    "stale": labelled(
        "Tide Bank v. Lotus Looms",
        ["The suit on the loan was filed after the period of limitation."],
    ),
    "rathod": labelled(
        "Dashrath Rupsingh Rathod v. State of Maharashtra", CHEQUE_FACTS, date="1 August 2014"
    ),
}


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MUNSHI_ENCODER", "none")
        with library(tmp_path_factory.mktemp("holdings"), FILES) as (_, opened):
            yield opened


def read(cases, text, last=None):
    memory = last and Memory(query=last)
    return Router().read(text, memory=memory, find_cases=lambda n: cases.find(n, ANYONE)).query


def ask(cases, text, last=None):
    return cases.answer(read(cases, text, last), ANYONE)


@pytest.mark.parametrize("question", ["what was held in SBI v Jalan?", "brief me on SBI v Jalan"])
def test_the_holding_comes_first_and_then_the_order_both_whole(cases, question):
    answer = ask(cases, question)
    first, second, *_ = answer.data.excerpts
    assert (first.part, second.part, second.text) == ("holding", "order", ALLOWED)
    assert HOLDING in json.dumps(body(answer))
    assert "The lender (the petitioner's side) won" in answer.summary


@pytest.mark.parametrize(
    "name",
    [
        "SBI v Jalan",
        "S.B.I. vs. Murari Jalan",
        "jalan v sbi",
        "[2015] 3 SCR 77",
        "2015 (3) S.C.R. 77",
    ],
)
def test_a_case_by_short_parties_or_citation(cases, name):
    assert cases.find(name, ANYONE) == ["jalan"]
    assert read(cases, f"summarise {name}").case_id == "jalan"


def test_a_name_that_fits_only_one_side_finds_nothing(cases):
    assert cases.find("PNB v Jalan", ANYONE) == []


@pytest.mark.parametrize(
    ("question", "last", "case_id", "part"),
    [
        ("which precedents does it rely on?", "file_2", "file_2", "precedents"),
        ("what cases did the court cite", "file_2", "file_2", "precedents"),
        ("cases cited in Delta Finance v Bakshi", None, "file_2", "precedents"),
        ("which precedents does file_2 rely on", None, "file_2", "precedents"),
        ("who cites it?", "file_4", "file_4", "citing"),
        ("has it been followed?", "file_4", "file_4", "citing"),
        ("who cites Orchard Weavers", None, "file_4", "citing"),
        ("which cases cite Orchard Weavers v Lantern Dyers?", None, "file_4", "citing"),
        ("is Dashrath Rupsingh Rathod still good law?", None, "rathod", "citing"),
        ("has it been overruled?", "file_4", "file_4", "citing"),
        ("what did the court hold?", "jalan", "jalan", "holding"),
        ("what is the ratio", "jalan", "jalan", "holding"),
        ("what were the facts", "jalan", "jalan", None),
        ("cases citing section 138 of the NI Act", None, None, None),
    ],
)
def test_what_is_asked_of_a_case(cases, question, last, case_id, part):
    query = read(cases, question, last and CaseSearchQuery(case_id=last))
    assert (query.case_id, query.part) == (case_id, part)


def test_precedents_are_linked_where_loaded_and_the_other_way_round(cases):
    [cited] = ask(cases, "cases cited in file_2").data.listed
    assert (cited.citation, cited.case_id) == ("(2001) 2 SCC 10", "file_4")
    assert [case.case_id for case in ask(cases, "who cites file_4").data.listed] == ["file_2"]
    assert "not loaded" in json.dumps(body(ask(cases, "which precedents does SBI v Jalan cite")))
    assert [c.case_id for c in ask(cases, "who cites Mardia Chemicals").data.listed] == ["jalan"]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("cases where the bank lost on limitation", ["stale"]),
        ("judgments in which the borrower won on limitation", ["stale"]),
        ("cases on limitation decided in favour of the lender", ["jalan"]),
    ],
)
def test_the_lenders_result_is_a_filter(cases, question, expected):
    answer = ask(cases, question)
    assert answer.query.text == "limitation"
    assert [case.case_id for case in answer.data.cases] == expected


def test_outcomes_are_told_from_the_lenders_side_with_their_backtest(cases):
    answer = cases.answer(CaseOutcomeQuery(text="The loan was recalled after limitation."), ANYONE)
    assert sum(answer.data.lender_distribution.values()) == pytest.approx(1)
    assert answer.data.lender_backtest.describe() in answer.text
    other = cases.answer(CaseOutcomeQuery(text="He stabbed a neighbour with a knife."), ANYONE)
    assert other.data.lender_distribution == {}


@pytest.mark.parametrize("question", ["what was held in Mardia Chemicals", "(2004) 4 SCC 311"])
def test_a_leading_case_that_is_not_loaded_is_named_with_its_citation(cases, question):
    answer = ask(cases, question)
    assert answer.status == "not_found"
    assert "[2004] 3 S.C.R. 982, 2004 INSC 244 is not loaded" in answer.summary
    with pytest.raises(InputError, match=r"Mardia.*not loaded"):
        cases.judgment(answer.query.case_id, ANYONE)


def test_a_provision_shows_its_leading_cases_and_what_undid_them(cases):
    by_title = {c.title: c for c in ask(cases, "cases on section 138 NI Act").data.leading}
    assert by_title["Rangappa v. Sri Mohan"].case_id is None
    assert by_title["Dashrath Rupsingh Rathod v. State of Maharashtra"].case_id == "rathod"
    assert "(Amendment) Act, 2015" in ask(cases, "brief me on (2014) 9 SCC 129").notes[0]
    assert ask(cases, "leading cases on SARFAESI").data.listed[0].title.startswith("Mardia")


def test_the_list_agrees_with_the_reports_index(shared_data):
    index = "".join(path.read_text() for path in shared_data.glob("*/*/V2/**/sc_*.md")).upper()
    for case in leading_cases():
        at = index.index(f"CASE ID: {case.neutral or ''} | CITATION: {case.citation.upper()}\n")
        entry = index[index.rindex("###", 0, at) : at]
        assert "-".join(reversed(case.date.split("-"))) in entry
        words = re.findall(r"[A-Z]{4,}", case.title.upper())
        assert sum(word in entry for word in words) >= 0.6 * len(words), case.title
        assert {act for act, _ in case.provisions} <= set(act_codes())
