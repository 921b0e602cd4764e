import pytest

from core.query import CaseSearchQuery, CohortQuery, HelpQuery, Memory, SparqlQuery, UnknownQuery
from tests.support.readings import flat

FIRST = "default rate by grade in Texas in 2011"
FLAT = {
    "metric": "default_rate",
    "group_by": ("grade",),
    "filters": {"state": ("TX",), "year": (2011,)},
}
ASKED = CohortQuery(**FLAT)


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("now by purpose", {"group_by": ("purpose",)}),
        ("by term too", {"group_by": ("grade", "term")}),
        ("overall", {"group_by": ()}),
        ("drop the year", {"filters": {"state": ("TX",)}}),
        ("all states", {"filters": {"year": (2011,)}}),
        ("remove the filters", {"filters": {}}),
        ("add Ohio", {"filters": {"year": (2011,), "state": ("TX", "OH")}}),
        ("the year before?", {"filters": {"state": ("TX",), "year": (2010,)}}),
        ("Hmm, and the average income?", {"metric": "avg_income"}),
        ("bottom 3", {"order": "lowest", "limit": 3}),
        ("and among women?", {"unsupported": ("women",)}),
        ("more", {"page": 1}),
        ("show query", {"view": "query"}),
        ("can I have that as csv", {"view": "csv"}),
    ],
)
def test_a_follow_up_changes_only_what_it_names(read, text, changes):
    assert read(FIRST, text) == CohortQuery(**FLAT | changes)


def test_a_whole_question_starts_afresh(read):
    assert read(FIRST, "ok, loan count by term") == read("loan count by term")
    assert read(FIRST, "what is default bail").route == "statute"


def test_a_refused_word_is_left_out_only_by_consent(read):
    assert read(FIRST, "among women", "yes, without it") == ASKED
    assert read(FIRST, "among women", "by term").unsupported == ("women",)
    assert "“women”" in read(FIRST, "among women", "never mind, by term").remarks[0]


def test_an_adverb_points_at_no_listed_provision(read):
    shown = read("section 17 of SARFAESI")
    memory = Memory(query=shown, items=(shown,))
    assert read("can the bank go after the guarantor first?", memory=memory).kind == "statute"
    assert read("the first", memory=memory) == shown


def test_the_second_one(read):
    items = (CaseSearchQuery(case_id="a_1"), CaseSearchQuery(case_id="a_2"))
    memory = Memory(query=CaseSearchQuery(text="bail"), items=items)
    assert read("open the second one please", memory=memory) == items[1]
    assert read("2", memory=memory) == items[1]
    assert read("facts of the last one", memory=memory) == items[1].but(roles=("Facts",))
    assert read("the fifth one", memory=memory).reason == "My last answer listed only 2."


@pytest.mark.parametrize(
    "text",
    [
        "wow, grade G is terrible",
        "I'll add Ohio to the slides tonight",
        "<@U123> by purpose?",
        "Farida, can you split that by term?",
        "thanks!",
        ":tada:",
    ],
)
def test_people_talking_to_each_other_get_no_reply(read, text):
    assert read(text, memory=Memory(query=ASKED), addressed=False) is None


@pytest.mark.parametrize("text", ["and in Ohio?", "by term", "more", "what is default bail"])
def test_a_follow_up_needs_no_mention(read, text):
    memory = Memory(query=ASKED)
    assert read(text, memory=memory, addressed=False) == read(text, memory=memory)


def test_a_job_picks_the_route_and_ignores_another_routes_thread(read):
    memory = Memory(query=ASKED)
    assert read("mortgage", job="law", memory=memory).route == "statute"
    assert read("mortgage", job="case", memory=memory) == CaseSearchQuery(text="mortgage")
    assert flat(read("mortgage", job="cohort")).filters == {"home_ownership": ("MORTGAGE",)}


def test_sparql_is_passed_on_without_slacks_escapes(read):
    pasted = "```SELECT ?c WHERE { ?c <http://example.org/loan#loanCount> ?n FILTER(?n &gt; 9) }```"
    query = read(pasted.replace("<http", "&lt;http").replace("Count>", "Count&gt;"))
    assert query == SparqlQuery(sparql=pasted.strip("`").replace("&gt;", ">"))


def test_help_and_refusals(read):
    assert read("") == read("what can you do?") == HelpQuery()
    refusal = read("What is the current employer of a borrower?")
    assert isinstance(refusal, UnknownQuery)
    assert "employer" in refusal.reason
    assert [read(text).route for text in refusal.suggestions] == ["cohort", "predict", "statute"]
