import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.context import Context
from core.query import CaseOutcomeQuery, CaseSearchQuery, SimilarCasesQuery
from tests.support.judgments import CHEQUE_FACTS, LIBRARY, labelled, library

ANYONE = Context()


def search(cases, **query):
    return cases.answer(CaseSearchQuery(**query), ANYONE)


def listed(answer):
    return [item.case_id for item in answer.items]


def test_one_role_of_one_case_comes_whole_and_in_order(cases):
    excerpts = search(cases, case_id="file_1", roles=("Facts",)).data.excerpts
    assert [excerpt.text for excerpt in excerpts] == CHEQUE_FACTS
    assert {(excerpt.case_id, excerpt.role) for excerpt in excerpts} == {("file_1", "Facts")}


def test_a_search_in_several_roles_quotes_no_other(cases):
    roles = ("Issue", "Reasoning")
    excerpts = search(cases, text="presumption of a debt on a cheque", roles=roles).data.excerpts
    assert {excerpt.role for excerpt in excerpts} == set(roles)
    assert not {text for e in excerpts for text in (e.before, e.after)} & set(CHEQUE_FACTS)


def test_excerpts_are_grouped_by_case_with_their_neighbours(cases):
    answer = search(cases, text="judgments on insufficient funds")
    best = answer.data.excerpts[0]
    assert (best.text, best.weak) == (CHEQUE_FACTS[1], False)
    assert CHEQUE_FACTS[0] in answer.data.model_dump_json()
    assert listed(answer) == list(dict.fromkeys(e.case_id for e in answer.data.excerpts))


def test_meaning_finds_what_shares_no_word(cases):
    assert listed(search(cases, text="fatal dagger attack by a man next door"))[0] == "file_3"


def test_a_decision_is_found_by_the_subject_of_its_case(cases):
    answer = search(cases, text="removed from service without inquiry", roles=("Decision",))
    assert listed(answer)[0] == "file_5"


def test_weak_matches_are_called_weak_and_none_is_not_found(cases):
    assert "only weak matches" in search(cases, text="tractor accident").summary
    assert search(cases, text="photosynthesis in algae").status == "not_found"


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ({"court": "delhi hc"}, ["file_2"]),
        ({"years": (2018,)}, ["file_2", "file_5"]),
        ({"years": (2018,), "court": "the Supreme Court"}, ["file_5"]),
        ({"provision": ("NIA", "138")}, ["file_2", "file_1"]),
        ({"provision": (None, "302")}, ["file_3"]),
        ({"provision": ("IPC", "138")}, []),
        ({"text": "cheque", "years": (2015,), "provision": ("NIA", "138")}, ["file_1"]),
        ({"court": "Privy Council"}, []),
    ],
)
def test_filters(cases, conditions, expected):
    answer = search(cases, **conditions)
    assert listed(answer) == expected
    assert answer.status == ("answered" if expected else "not_found")


def test_cases_on_a_provision_quote_the_citation_and_include_its_twin(tmp_path, keywords_only):
    def counterparts(act, section):
        return {("BNS", "103"): [("IPC", "302")]}.get((act, section), [])

    with library(tmp_path, counterparts=counterparts) as (_, cases):
        answer = search(cases, provision=("BNS", "103"))
        assert cases.count_citing("BNS", "103", ANYONE) == answer.data.total_cases == 1
    assert "Section 302" in answer.data.excerpts[0].text
    assert "IPC s. 302" in answer.notes[0]


def test_a_brief_has_every_role_and_names_the_missing_ones(cases):
    answer = search(cases, case_id="file_1")
    roles = list(dict.fromkeys(excerpt.role for excerpt in answer.data.excerpts))
    assert roles == ["Reasoning", "Decision", "Facts", "Issue"]
    assert all(excerpt.text in LIBRARY["file_1"] for excerpt in answer.data.excerpts)
    assert "Harvest Credit" in answer.summary
    assert "Arguments of Petitioner" in answer.notes[1]


def test_within_one_case(cases):
    assert search(cases, case_id="file_2", roles=("Issue",)).status == "not_found"
    assert search(cases, case_id="file_3", provision=(None, "138")).status == "not_found"
    cited = search(cases, case_id="file_1", provision=(None, "138")).data.excerpts
    assert [excerpt.text for excerpt in cited] == CHEQUE_FACTS[2:]
    assert "tractor" in search(cases, case_id="file_1", text="tractor").data.excerpts[0].text


def test_pages_cover_a_long_role_once(tmp_path, keywords_only):
    facts = [f"On day {day} the borrower wrote again to ask for more time." for day in range(70)]
    with library(tmp_path, {"long": labelled("Asha v. Bank", facts)}) as (_, cases):
        query, seen = CaseSearchQuery(case_id="long", roles=("Facts",)), []
        while query:
            answer = cases.answer(query, ANYONE)
            seen += [excerpt.text for excerpt in answer.data.excerpts]
            query = next((s.query for s in answer.steps if s.label.startswith("More")), None)
    assert seen == facts
    assert answer.query.page > 0


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("FILE_3", ["file_3"]),
        ("harvest credit vs mohan talwar", ["file_1"]),
        ("Ravi Chaudhary", ["file_3"]),
        ("Mohan", ["file_1", "file_2"]),
        ("file_33", []),
        ("and others", []),
    ],
)
def test_finding_a_case_by_name(cases, name, expected):
    assert cases.find(name, ANYONE) == expected


def test_a_name_that_fits_two_cases_asks_which(cases):
    answer = cases.answer(SimilarCasesQuery(case_name="Mohan"), ANYONE)
    assert answer.status == "needs_input"
    assert set(answer.items) == {SimilarCasesQuery(case_id=f"file_{n}") for n in (1, 2)}


@pytest.mark.parametrize(
    ("kind", "key"),
    [(CaseSearchQuery, "excerpts"), (SimilarCasesQuery, "cases"), (CaseOutcomeQuery, "cases")],
)
def test_a_case_that_is_not_loaded_is_not_found(cases, kind, key):
    answer = cases.answer(kind(case_id="file_99"), ANYONE).to_json()
    assert (answer["status"], answer["data"][key]) == ("not_found", [])


@given(
    kind=st.sampled_from([CaseSearchQuery, SimilarCasesQuery, CaseOutcomeQuery]),
    text=st.text(max_size=40) | st.sampled_from(["cheque", "the", "138", "' OR 1=1 --"]),
    case_id=st.none() | st.sampled_from(["file_1", "%"]),
    page=st.integers(0, 3),
    limit=st.none() | st.integers(1, 100),
)
def test_any_query_gets_an_answer(shelf, kind, text, case_id, page, limit):
    answer = shelf[1].answer(kind(text=text, case_id=case_id, page=page, limit=limit), ANYONE)
    assert (answer.status == "answered") <= bool(answer.items)
    assert answer.summary
