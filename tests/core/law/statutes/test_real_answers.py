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
        ("time limit for a consumer complaint", "two years"),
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
        ("time limit to apply to set aside an arbitral award", "ACA s. 34(3)", "3 months"),
    ],
)
def test_a_period_is_stated_from_the_clause_for_the_step_asked(statutes, text, clause, period):
    found = statutes.answer(StatuteQuery(text=text)).data
    assert (found.claim, found.sources[0].clause_label) == ("answer", clause)
    assert str(found.period) == period


@pytest.mark.parametrize(
    ("text", "label", "words"),
    [
        ("limitation for section 7 IBC application", "LA Art. 137", "three years"),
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
