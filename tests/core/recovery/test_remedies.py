"""An account's remedies and the book-wide lists, through the Assistant on a small rupee book."""

# ruff: noqa: E501

from contextlib import closing
from datetime import date

import pytest

from blocks.render import render
from core.assistant import Assistant
from core.context import Context
from core.law.deadlines.rules import rules
from core.loans.model.limitation import LIMITATION_YEARS
from core.query import RecoveryListQuery, RemediesQuery
from core.recovery.remedies import remedies
from core.settings import HomeSettings
from core.storage.home import Home
from tests.support.block_rules import faults

TODAY = date(2026, 12, 15)
BOOK = """\
Loan No,Branch,Product,Security Type,Constitution,Arbitration Clause,Disbursement Date,\
Disbursed Amount,POS,DPD,Loan Status,NPA Date,Write Off Amount,AOD Date,As On Date
LN101,Pune,LAP,Residential Property,Individual,Y,10-01-2022,6000000,5000000,200,Active,,0,,30-11-2026
LN102,Pune,LAP,Agricultural Land,Individual,N,10-01-2022,6000000,5000000,200,Active,,0,,30-11-2026
LN103,Patna,Gold Loan,Gold,Individual,N,10-01-2025,3000000,2500000,120,Active,,0,,30-11-2026
LN104,Patna,Business Loan,Unsecured,Private Limited,Y,10-01-2021,30000000,20000000,1000,Active,,0,,30-11-2026
LN105,Patna,LAP,Commercial Property,Individual,Y,10-01-2022,1800000,1500000,100,Active,,0,,30-11-2026
LN106,Pune,LAP,Residential Property,Individual,Y,10-01-2022,6000000,5000000,0,Active,,0,,30-11-2026
LN107,Pune,Personal Loan,Unsecured,Individual,N,10-01-2022,500000,0,0,Written Off,15-06-2024,300000,,30-11-2026
LN108,Pune,Business Loan,Unsecured,Individual,N,10-01-2021,900000,700000,1000,Active,,0,01-08-2025,30-11-2026
LN109,Pune,Business Loan,Unsecured,Individual,N,10-01-2021,900000,700000,1300,Active,,0,01-08-2026,30-11-2026
LN110,Patna,LAP,Residential Property,Individual,Y,10-01-2015,30000000,3000000,150,Active,,0,,30-11-2026
"""


def set_today(patch, day):
    for module in ("recovery.backend", "routing.recovery.windows", "routing.recovery.lists"):
        patch.setattr(f"core.{module}.today", lambda: day)


@pytest.fixture(autouse=True)
def fixed_day(monkeypatch):
    set_today(monkeypatch, TODAY)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recovery")
    (folder / "book.csv").write_text(BOOK)
    with closing(Home(HomeSettings(home=folder / "home"))) as home:
        Assistant(home).backends.loans.load([folder / "book.csv"])
    return folder


@pytest.fixture
def assistant(folder):
    with closing(Home(HomeSettings(home=folder / "home"))) as home:
        yield Assistant(home)


def standing(assistant, loan_id):
    data = assistant.ask(f"What can we do about {loan_id}?", Context()).to_json()["data"]
    return {each["remedy"]: each for each in data["remedies"]}


def ids(answer):
    return [row.key["loan_id"] for row in answer.data.rows] if answer.data else []


@pytest.mark.parametrize(
    ("loan_id", "remedy", "available", "reason"),
    [
        ("LN101", "sarfaesi", True, "secured NPA"),
        ("LN101", "arbitration", True, "arbitration clause"),
        ("LN101", "drt", False, "NBFC"),
        ("LN101", "cheque", None, "returned unpaid"),
        ("LN102", "sarfaesi", False, "agricultural"),
        ("LN102", "arbitration", False, "no arbitration clause"),
        ("LN103", "sarfaesi", False, "pledge"),
        ("LN103", "pledge_sale", True, "notice"),
        ("LN104", "sarfaesi", False, "unsecured"),
        ("LN104", "ibc", True, "1 crore"),
        ("LN105", "sarfaesi", False, "20 lakh"),
        ("LN105", "ibc", False, "not a company"),
        ("LN106", "sarfaesi", False, "not an NPA"),
        ("LN106", "civil_suit", False, "Nothing is overdue"),
        ("LN107", "civil_suit", True, "overdue"),
        ("LN109", "civil_suit", None, "Limitation ended"),
        ("LN110", "sarfaesi", False, "20%"),
    ],
)
def test_each_remedy_stands_on_the_accounts_facts(assistant, loan_id, remedy, available, reason):
    found = standing(assistant, loan_id)[remedy]
    assert found["available"] is available
    assert reason in found["why"]


def test_a_bank_has_the_tribunal_and_no_nbfc_floor(monkeypatch, assistant):
    monkeypatch.setenv("MUNSHI_LENDER", "bank")
    large, small = standing(assistant, "LN101"), standing(assistant, "LN105")
    assert (large["drt"]["available"], large["civil_suit"]["available"]) == (True, False)
    assert (small["drt"]["available"], small["sarfaesi"]["available"]) == (False, True)


@pytest.mark.parametrize("name", ["sarfaesi", "ibc", "arbitration", "pledge_sale"])
def test_a_list_holds_the_accounts_whose_own_answer_is_open(assistant, name):
    every = [line.split(",")[0] for line in BOOK.splitlines()[1:]]
    singly = {it for it in every if standing(assistant, it)[name]["available"]}
    listed = assistant.ask(f"which loans are eligible for {name.replace('_', ' ')}", Context())
    assert singly
    assert set(ids(listed)) == singly


def test_the_time_bar_list_agrees_with_each_accounts_own_count(assistant):
    answer = assistant.ask("accounts that become time-barred by 31 December 2035", Context())
    listed = {row.key["loan_id"]: row.values["time_bar_date"] for row in answer.data.rows}
    assert "LN106" not in listed
    assert listed["LN108"] == "2028-08-01"  # acknowledged in time
    for loan_id, day in listed.items():
        own = assistant.run(RemediesQuery(loan_id=loan_id), Context()).data.deadlines[0]
        assert own.date.isoformat() == day
    assert rules()["money_suit"].period.count == LIMITATION_YEARS


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Which accounts become time-barred in the next six months?", ["LN104", "LN107"]),
        ("loans nearing limitation", ["LN104", "LN107"]),
        ("which accounts become time-barred by 10 March 2027?", ["LN104"]),
        ("accounts whose limitation expires in FY27 in Pune", ["LN109", "LN107"]),
        ("time barred accounts", ["LN109"]),  # its acknowledgement came too late
    ],
)
def test_the_period_is_the_time_bars(assistant, question, expected):
    assert ids(assistant.ask(question, Context())) == expected


def test_a_stored_list_moves_on_with_the_calendar(assistant, monkeypatch):
    query = assistant.read("accounts time-barred in the next 30 days", Context()).query
    assert ids(assistant.run(query, Context())) == []
    set_today(monkeypatch, date(2027, 2, 10))
    assert ids(assistant.run(query, Context())) == ["LN104"]


def test_follow_ups_keep_the_legal_test(assistant):
    thread = Context(thread="follow")
    grouped = assistant.ask("NPAs eligible for SARFAESI, by branch", thread)
    assert [(row.key, row.values["loan_count"]) for row in grouped.data.rows] == [
        ({"branch": "Pune"}, 1)
    ]
    assert ids(assistant.ask("list them", thread)) == ["LN101"]
    assert assistant.ask("the first one", thread).query == RemediesQuery(loan_id="LN101")
    assert assistant.ask("and LN103?", thread).query == RemediesQuery(loan_id="LN103")


@pytest.mark.parametrize(
    "question",
    [
        "what is the limitation period for loans",
        "can a time barred debt be recovered",
        "are agricultural loans covered under SARFAESI?",
        "cheque no 123456789 bounced, what can we do",
        "what are our options in CS/1234/2023 after the decree",
        "what can we do about LN101 and LN102",
    ],
)
def test_other_questions_are_not_taken_for_these(assistant, question):
    query = assistant.read(question, Context()).query
    assert not isinstance(query, RemediesQuery | RecoveryListQuery)


def test_an_unknown_word_or_loan_gets_no_answer(assistant):
    assert assistant.ask("which loans are not eligible for DRT", Context()).status == "unsupported"
    assert assistant.ask("what can we do about LN999", Context()).status == "not_found"


@pytest.mark.parametrize("question", ["remedies for LN101", "time barred accounts by branch"])
def test_an_answer_takes_both_permissions_and_is_no_advice(assistant, question):
    answer = assistant.ask(question, Context())
    assert set(answer.query.areas) == {"accounts", "law"}
    assert answer.to_json()["route"] == "recovery"
    assert "not advice" in answer.text
    assert not faults(render(answer).blocks)


def test_the_remedies_have_the_published_names():
    published = {"sarfaesi", "drt", "civil_suit", "arbitration", "ibc", "cheque", "pledge_sale"}
    assert remedies().keys() == published
