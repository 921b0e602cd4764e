import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from core.law.statutes.questions.intent import Detection, IntentDetector, detect_intent
from core.law.statutes.questions.strategy import choose_strategy
from core.law.statutes.settings import StatuteSettings


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("What is a bailment?", "definitional"),
        ("what is theft", "definitional"),
        ("what's the legal word for hiding a thief", "definitional"),
        ("What is the penalty for rioting?", "factual"),
        ("how many years in jail for arson", "factual"),
        ("Whether a surety can be sued first", "factual"),
        ("Hi, could you tell me how to lodge a caveat?", "procedural"),
        ("lease v. licence", "comparative"),
        ("How long do we have to appeal?", "temporal"),
        ("give me an overview of agency", "exploratory"),
        ("the proceedure for attachment", "procedural"),
        ("caveat", "unknown"),
    ],
)
def test_detects(text, intent):
    assert detect_intent(text).intent == intent


def test_cues_are_whole_words_and_are_reported():
    assert detect_intent("stepson canvs").intent == "unknown"
    assert detect_intent("Define abetment").matched == ("define",)


def test_the_name_of_an_act_is_not_a_cue():
    assert detect_intent("tell me about the Limitation Act").intent == "exploratory"
    assert detect_intent("is a caveat allowed in the Code of Civil Procedure").intent == "factual"


def test_rival_cues_lower_the_confidence():
    alone = detect_intent("procedure for an appeal")
    assert detect_intent("procedure and penalty for an appeal").confidence < alone.confidence


def test_a_setting_adds_and_removes_cues(monkeypatch):
    cues = '{"temporal": {"kab tak": 0.9}, "definitional": {"defin(e|es|ed|ition|itions)|meaning|meant by": 0}}'  # noqa: E501
    monkeypatch.setenv("MUNSHI_STATUTE_PATTERNS", cues)
    detector = IntentDetector(StatuteSettings())
    assert detector.detect("appeal kab tak").intent == "temporal"
    assert detector.detect("define abetment").intent == "unknown"


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"statute_patterns": {"factual": {"(": 0.5}}}, "not a regular expression"),
        ({"statute_counts": {"factual": (4, 2)}}, "fewest, most"),
        ({"statute_thresholds": {"factual": 1.5}}, "less than or equal to 1"),
    ],
)
def test_a_bad_setting_names_its_fault(bad, cause):
    with pytest.raises(ValidationError, match=cause):
        StatuteSettings(**bad)


@given(st.text(max_size=2000))
def test_any_text_gets_a_confidence(text):
    assert 0 <= detect_intent(text).confidence <= 1


@pytest.mark.parametrize(
    ("intent", "counts", "threshold"),
    [
        ("definitional", [2, 3, 3], 0.5),
        ("factual", [2, 3, 4], 0.5),
        ("procedural", [3, 4, 5], 0.4),
        ("comparative", [4, 6, 7], 0.4),
        ("temporal", [2, 3, 4], 0.5),
        ("exploratory", [6, 8, 10], 0.3),
        ("unknown", [3, 4, 5], 0.4),
    ],
)
def test_less_confidence_takes_more_provisions(intent, counts, threshold):
    chosen = [
        choose_strategy(Detection(intent=intent, confidence=confidence), StatuteSettings())
        for confidence in (0.8, 0.6, 0.59)
    ]
    assert [strategy.count for strategy in chosen] == counts
    assert {strategy.threshold for strategy in chosen} == {threshold}


def test_settings_and_the_asker_override_the_table():
    settings = StatuteSettings(
        statute_counts={"factual": (5, 9)}, statute_thresholds={"factual": 0.1}
    )
    sure = Detection(intent="factual", confidence=0.9)
    strategy = choose_strategy(sure, settings)
    assert (strategy.count, strategy.threshold) == (5, 0.1)
    assert [choose_strategy(sure, settings, count=n).count for n in (7, 0, 500)] == [7, 1, 20]
