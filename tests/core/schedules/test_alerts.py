import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.answer import Answer
from core.loans.engine.results import CohortData, MeasureInfo
from core.query import CohortQuery
from core.schedules.alerts import read_alert, threshold_plan


@pytest.mark.parametrize(
    ("text", "trigger", "question"),
    [
        ("Tell me when grade C default rate goes above 18%.", "above", "grade C default rate"),
        ("alert me if avg rate exceeds 14 for renters", "above", "avg rate for renters"),
        ("please let me know once loan count drops below 1,000", "below", "loan count"),
        (
            "notify us when bad rate on loans over 10k is over 9%",
            "above",
            "bad rate on loans over 10k",
        ),
        ("tell me when there are new cases on auctions", "new_cases", "cases on auctions"),
        ("alert me about new judgments citing s.138", "new_cases", "cases citing s.138"),
        ("ping me when a new case on guarantors is added", "new_cases", "cases on guarantors"),
        ("alert me on model drift", "drift", "model drift"),
    ],
)
def test_reads_alerts(text, trigger, question):
    wish = read_alert(text)
    assert (wish.trigger, wish.question) == (trigger, question)


@pytest.mark.parametrize(
    "text",
    [
        "tell me when a debt is time barred",
        "tell me about new cases on bail",
        "tell me if the default rate is above 18%",
        "tell me if the model has drifted",
        "let me know the default rate for loans above 10k",
        "tell me when a cheque for more than 5 lakh must be presented",
        "tell me when the tribunal hears a debt above 20 lakh",
        "let me know if we should approve a grade B loan above 15000",
    ],
)
def test_leaves_ordinary_questions_to_the_router(text):
    assert read_alert(text) is None


@pytest.mark.parametrize(
    ("amount", "unit", "threshold"),
    [
        ("18%", "fraction", 0.18),
        ("18", "fraction", 0.18),
        ("0.18", "fraction", 0.18),
        ("0.5%", "fraction", 0.005),
        ("13.5%", "percent", 13.5),
        ("$12k", "money", 12_000),
    ],
)
def test_a_threshold_is_in_its_metrics_unit(amount, unit, threshold):
    wish = read_alert(f"tell me when it goes above {amount}")
    data = CohortData(measures=(MeasureInfo(name="it", label="it", unit=unit),))
    answer = Answer(query=CohortQuery(metric="it"), summary="", data=data)
    assert threshold_plan(wish, answer).threshold == pytest.approx(threshold)


WORDS = ["it", "is", "above", "1,", ".", "-", "%", "k", "new", "cases"]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=5)))
def test_any_text_is_an_alert_with_a_question_or_is_none(words):
    wish = read_alert(" ".join(["alert me when", *words]))
    assert wish is None or wish.question
