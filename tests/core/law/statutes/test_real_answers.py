"""The public Acts, searched by keywords: embedding them all is left to the benchmark."""

import pytest

from benchmarks.statutes.labelled import FOLDER, read_questions
from blocks.render import render
from core.law.statutes.clauses import parse_clauses
from core.law.statutes.search.descriptions import descriptions
from core.query import ProvisionQuery, StatuteQuery
from tests.support.block_rules import faults, text_of


@pytest.fixture
def statutes(public_law):
    return public_law


def assert_fits_slack(answer):
    blocks = render(answer).blocks
    assert faults(blocks) == []
    assert "Shortened to fit" not in text_of(blocks), answer.query


def test_every_description_points_at_a_real_provision_and_part(statutes):
    snapshot = statutes.corpus.snapshot()
    for key, described in descriptions().items():
        provision = snapshot.get(*key)
        assert provision and not provision.repealed, key
        for part in {each.part for each in described if each.part.startswith("(")}:
            assert parse_clauses(provision.text).find(part), (key, part)


def test_every_excerpt_is_verbatim_and_every_answer_fits(statutes):
    snapshot = statutes.corpus.snapshot()
    for row in read_questions(FOLDER / "statutes_dev.jsonl")[::3]:
        for count in (None, 7, 20):
            answer = statutes.answer(StatuteQuery(text=row.q, count=count))
            assert_fits_slack(answer)
            for source in answer.data.sources:
                assert source.excerpt in snapshot.get(source.act, source.section).text


def test_the_longest_provisions_fit(statutes):
    for provision in sorted(
        statutes.corpus.snapshot().all_provisions(), key=lambda p: -len(p.text)
    )[:10]:
        for view in ("full", "references"):
            query = ProvisionQuery(act=provision.act, section=provision.section, view=view)
            assert_fits_slack(statutes.answer(query))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("section 13(2) SARFAESI", "sixty days"),
        ("define hypothecation", "hypothecation means"),
        ("punishment for cheating", "seven years"),
    ],
)
def test_the_excerpt_is_the_part_that_answers(statutes, text, words):
    assert words in statutes.answer(StatuteQuery(text=text)).data.sources[0].excerpt


def test_faulty_copies_and_inferred_twins_are_marked(statutes):
    assert "damaged" in statutes.answer(StatuteQuery(text="section 58 BNSS")).text
    answer = statutes.answer(StatuteQuery(text="section 65B Evidence Act"))
    assert "abridged" in answer.text
    assert "BSA s. 63 (inferred from the texts)" in answer.summary


@pytest.mark.parametrize(
    ("text", "clause", "period"),
    [
        ("section 17 SARFAESI time limit", "SARFAESI s. 17(1)", "45 days"),
        (
            "borrower objected to our 13(2) notice, by when must we reply",
            "SARFAESI s. 13(3A)",
            "15 days",
        ),
        ("cheque bounce ka notice kitne din me bhejna hai", "NIA s. 138 proviso (b)", "30 days"),
        (
            "time limit to apply to set aside an arbitral award",
            "Arbitration Act s. 34(3)",
            "3 months",
        ),
        ("how long may the DRT take to dispose of an SA", "SARFAESI s. 17(5)", "60 days"),
    ],
)
def test_a_period_is_stated_from_the_clause_for_the_step_asked(statutes, text, clause, period):
    found = statutes.answer(StatuteQuery(text=text)).data
    assert (found.claim, found.sources[0].clause_label) == ("answer", clause)
    assert str(found.period) == period


@pytest.mark.parametrize(
    ("text", "label", "words"),
    [
        ("limitation for section 7 IBC application", "LA Article 137", "three years"),
        (
            "can we attach the judgment debtor's salary, and how much?",
            "CPC s. 60",
            "shall not be liable",
        ),
        (
            "does the moratorium protect the personal guarantor?",
            "IBC s. 14",
            "a surety in a contract",
        ),
        (
            "NCLT admitted CIRP. can we continue the sarfaesi auction?",
            "IBC s. 14",
            "any action to foreclose",
        ),
        ("time limit for a consumer complaint", "CPA s. 69", "two years"),
        ("section 138 proviso (b) NI Act", "NIA s. 138", "within thirty days"),
        ("punishment under section ३०२ IPC", "IPC s. 302", "murder"),
    ],
)
def test_the_deciding_words_are_shown_among_the_first_three(statutes, text, label, words):
    shown = {
        s.label: s.shown_text for s in statutes.answer(StatuteQuery(text=text)).data.sources[:3]
    }
    assert words in shown[label]


@pytest.mark.parametrize(
    "text",
    [
        "how many days notice before the e-auction of a secured property",
        "time limit for filing a rejoinder before the DRT",
    ],
)
def test_a_near_miss_claims_nothing(statutes, text):
    found = statutes.answer(StatuteQuery(text=text)).data
    assert (found.claim, found.period) == ("closest", None)


def test_a_superseded_direction_is_called_so_in_the_headline(statutes):
    answer = statutes.answer(StatuteQuery(text="para 2.1.2 of the IRAC norms"))
    assert answer.summary.endswith("It is superseded.")
    assert not answer.data.sources[0].in_force


@pytest.mark.parametrize(
    ("text", "special"),
    [
        ("time limit to complete the insolvency resolution process", False),
        ("time limit to complete a pre-pack insolvency resolution process", True),
    ],
)
def test_a_special_procedure_leads_only_when_it_is_asked_for(statutes, text, special):
    first = statutes.answer(StatuteQuery(text=text)).data.sources[0]
    assert first.label == ("IBC s. 54D" if special else "IBC s. 12")


def test_a_follow_up_that_asks_nothing_new_asks_for_the_same_period(statutes):
    text = "how long do we have to appeal to the NCLAT: from there to the Supreme Court?"
    query = StatuteQuery(text=text, follow_up=text.partition(": ")[2], follows=("IBC", "61"))
    found = statutes.answer(query).data
    assert (found.sources[0].label, str(found.period)) == ("IBC s. 62", "45 days")


def test_the_thread_rules_out_a_law_that_is_not_loaded(statutes):
    asked = "how many days for the written statement?"
    assert "Orders of the Code" in statutes.answer(StatuteQuery(text=asked)).summary
    query = StatuteQuery(text=f"an OA in the DRT: {asked}", follow_up=asked, follows=("RDB", "19"))
    answer = statutes.answer(query)
    assert (answer.status, answer.data.sources[0].label) == ("answered", "RDB s. 19")


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Regulation 12 of the IBC CIRP Regulations", ["CIRP Regulations reg. 12"]),
        ("section 2 of the Companies Act, 1956", []),
    ],
)
def test_a_citation_is_not_answered_from_a_law_of_a_like_name(statutes, text, labels):
    assert [s.label for s in statutes.answer(StatuteQuery(text=text)).data.sources] == labels
