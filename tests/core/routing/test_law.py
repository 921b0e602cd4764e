import pytest

from core.query import (
    CaseOutcomeQuery,
    CaseSearchQuery,
    Memory,
    ProvisionQuery,
    SimilarCasesQuery,
    StatuteQuery,
)

TITLES = {
    "my-case": "Ostrava Mills v. Dhruv Traders",
    "C123": "Ilango Perumal v. State of Goa",
    "C124": "Ilango Perumal v. Union of India",
}


def find_cases(name):
    asked = set(name.lower().replace(".", "").split())
    exact = [case_id for case_id in TITLES if case_id.lower() == name.lower()]
    titles = {each: set(title.lower().replace(".", "").split()) for each, title in TITLES.items()}
    return exact or [case_id for case_id, words in titles.items() if asked <= words]


@pytest.mark.parametrize(
    "text",
    [
        "conditions for default bail",
        "term of imprisonment for theft",
        "is state of mind relevant",
        "interest under section 34",
        "a guy sold me a car that wasn't his",
    ],
)
def test_words_of_lending_do_not_make_a_loan_question(read, text):
    assert isinstance(read(text), StatuteQuery)


def test_a_count_and_an_act(read):
    query = read("top 3 sections on cheating under the IPC")
    assert (query.count, query.acts) == (3, ("IPC",))


@pytest.mark.parametrize(
    ("messages", "text", "intent"),
    [
        (
            ("what is default bail", "how to apply for it"),
            "how to apply for default bail",
            "procedural",
        ),
        (("define forgery", "and the punishment?"), "the punishment for forgery", "factual"),
        (
            ("time limit for a money suit", "and for an injunction?"),
            "time limit for an injunction",
            "temporal",
        ),
        (("define theft", "vs extortion"), "theft vs extortion", "comparative"),
        (
            ("define theft under the IPC", "under BNS?"),
            "define theft under the BNS",
            "definitional",
        ),
        (("define theft", "what is a pledge"), "what is a pledge", "definitional"),
    ],
)
def test_a_follow_up_is_made_to_stand_alone(read, messages, text, intent):
    query = read(*messages)
    assert (query.text, query.intent) == (text, intent)


def test_the_reply_to_which_act(read):
    memory = Memory(query=read("section 138"), awaiting_reply=True)
    query = read("the NI Act", memory=memory, addressed=False)
    assert (query.text, query.acts) == ("section 138 of the NIA", ("NIA",))


@pytest.mark.parametrize(
    ("text", "case_id"),
    [
        ("facts in File 42", "file_42"),
        ("facts in 2024 INSC 205", "2024-INSC-205"),
        ("facts in c123", "C123"),
        ("facts in my-case.pdf", "my-case"),
        ("What were the facts in Ostrava Mills v. Dhruv Traders?", "my-case"),
        ("give me the facts of the ostrava case", "my-case"),
    ],
)
def test_a_case_by_id_or_party(read, text, case_id):
    assert read(text, find_cases=find_cases) == CaseSearchQuery(case_id=case_id, roles=("Facts",))


def test_parties_that_fit_several_cases_are_passed_on(read):
    query = read("Brief me on Ilango Perumal", find_cases=find_cases)
    assert query == CaseSearchQuery(case_name="Ilango Perumal")


def test_a_second_case_is_not_dropped_in_silence(read):
    query = read("issues in file_1 and file_2")
    assert query.case_id == "file_1"
    assert "file_2" in query.remarks[0]


@pytest.mark.parametrize("text", ["rent vs mortgage", "approve 10k?", "brief me on the IBC"])
def test_the_library_is_not_opened_for_other_questions(read, text):
    assert read(text, find_cases=lambda name: pytest.fail(f"looked for {name}")).area


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("what issues did the court decide in file_1", ("Issue",)),
        ("why was the appeal dismissed in file_1", ("Reasoning",)),
        ("did the petitioner win in file_1", ("Decision",)),
        ("arguments in file_1", ("Arguments of Petitioner", "Arguments of Respondent")),
        ("judgments on the issue of limitation", ()),
    ],
)
def test_roles(read, text, roles):
    assert read(text).roles == roles


def test_a_topic_with_its_court_years_and_provision(read):
    query = read(
        "Hi, any Delhi High Court cases on security cheques under s.138 NI Act in 2019-2020?"
    )
    assert query == CaseSearchQuery(
        text="security cheques",
        court="Delhi High Court",
        years=(2019, 2020),
        provision=("NIA", "138"),
    )


def test_a_topic_within_one_case(read):
    assert read("what did the court say about interest in file_48").text == "interest"


def test_pasted_facts_are_passed_on_whole_whatever_they_say(read):
    facts = ("The default rate in file_3 was 12%. Will we win? " * 300)[:12_000].strip()
    assert read(f"cases similar to: {facts}") == SimilarCasesQuery(text=facts)
    assert read(f"likely outcome of: {facts}") == CaseOutcomeQuery(text=facts)


def test_from_a_statute_to_the_cases_on_it(read):
    query = read("what is section 138 NI Act", "any cases on it?")
    assert query == CaseSearchQuery(provision=("NIA", "138"))


@pytest.mark.parametrize(
    "text",
    [
        "when does a term loan become NPA",
        "within how many days must a charge be filed with the ROC",
        "The award went in our favour. He has not paid. How do we recover the money?",
        "what is SMA-1",
    ],
)
def test_a_question_about_a_rule_goes_to_the_law(read, text):
    assert read(text).route == "statute"


def test_a_long_subject_is_background_and_the_last_provision_is_passed_on(read):
    first = read("how long does a borrower have to challenge an arbitral award")
    memory = Memory(query=first, items=(ProvisionQuery(act="ACA", section="34"),))
    query = read("and can it be extended?", memory=memory)
    assert (query.follow_up, query.follows) == ("can it be extended?", ("ACA", "34"))
    assert query.text.endswith("arbitral award: can it be extended?")


@pytest.mark.parametrize(
    "text",
    [
        "do we get any compensation if the bank is late?",
        "iske baad jawab dene ke liye kitne din milte hain",
        "what about the director who stood surety for the company, is he covered as well",
    ],
)
def test_a_follow_up_in_the_books_words_or_in_hinglish_stays_with_the_law(read, text):
    query = read("what does the moratorium under the IBC stop", text)
    assert query.route == "statute" and "moratorium" in query.text


def test_a_question_about_the_book_leaves_a_legal_thread(read):
    assert read("what is section 138 NI Act", "default rate by grade").route == "cohort"


def test_a_period_is_given_after_a_deadline_though_it_cannot_be_counted(read):
    first = "cheque return memo received on 3 Nov 2026. last date for the notice?"
    assert isinstance(read(first, "how long does the drawer get to pay"), StatuteQuery)
