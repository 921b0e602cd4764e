import pytest

from core.law.cases.analysis.disposition import describe, reporter_line, with_disposition
from core.law.cases.judgment import Judgment, Sentence
from core.text.sentences import split_sentences

ORDERS = {
    "allowed": [
        "We allow the appeal with costs.",
        "The impugned order is set aside.",
        "The appeal is allowed and the suit is dismissed.",
        "The appeal succeeds. The writ petition filed before the High Court stands dismissed.",
        "The appeal is allowed. Pending applications, if any, are dismissed.",
        "The petition is allowed. If the sum is not paid, the petition shall stand dismissed.",
        "Rule is made absolute.",
        "This Court sets aside the acquittal and convicts the respondents.",
        "The appeal is al- lowed.",
        "The suit is decreed with costs.",
        "The conviction cannot be maintained and is set aside.",
        "We would have remanded the case but for the delay. We allow the appeal.",
        "The High Court said: “The appeal is dismissed.” That was wrong. The appeal is allowed.",
        "The objection raised in this appeal is rejected. The appeal is allowed.",
    ],
    "dismissed": [
        "Leave granted; appeal dismissed.",
        "While rejecting this appeal, we acquit the respondent of the lesser charge.",
        "The conviction is upheld and the appeal is dismissed.",
        "The appeal fails and is dismissed.",
        "The High Court allowed the claim. We see no reason to interfere.",
        "The application for impleadment is allowed. The petition is, accordingly, rejected.",
        "There is no merit in the appeal. It is dismissed. He is allowed four weeks to pay.",
        "Counsel submitted that the appeal should be allowed. We dismiss it.",
        "The question is answered in favour of the Revenue.",
    ],
    "partly_allowed": [
        "The appeal is partly allowed.",
        "We allow the petition in part.",
        "The appeal is allowed to the aforesaid extent.",
        "The lender's appeal is allowed and that of the borrower is dismissed.",
        "Crl. A. No. 5 of 2030 is allowed and Crl. A. No. 6 of 2030 is dismissed.",
        "We set aside the conviction for cheating and instead convict him of breach of trust.",
        "The penalty is quashed. The rest of the order stands.",
        "The first appeal is allowed, while the second appeal is dismissed.",
        "The conviction is maintained but the sentence is reduced to the period already undergone.",
        "The interest is reduced to nine per cent. The appeal is allowed to that extent.",
    ],
    "remanded": [
        "We allow the appeal and remit the matter to the Tribunal.",
        "We set aside the decree and send it to the High Court for a fresh hearing.",
        "The order is set aside and the case is remanded for a fresh decision.",
        "The appeal is allowed. The application is restored to the file for fresh disposal.",
    ],
    "trial_verdict": ["I hold the accused not guilty and acquit him under Section 255(1) Cr.P.C."],
    "unclear": [
        "The petition is disposed of with these directions.",
        "The papers shall be placed before the Chief Justice, since we cannot uphold that view.",
    ],
}


def judged(order, petitioner="Mock Motors"):
    facts = Sentence(text="The suit was dismissed and the first appeal was allowed.", role="Facts")
    decision = [Sentence(text=text, role="Decision") for text in split_sentences(order)]
    sentences = (facts,) * 6 + tuple(decision)
    return with_disposition(
        Judgment(case_id="x", title="x", petitioner=petitioner, sentences=sentences)
    )


@pytest.mark.parametrize(
    ("expected", "order"), [(name, order) for name, orders in ORDERS.items() for order in orders]
)
def test_reads_the_operative_order(expected, order):
    assert judged(order).disposition == expected


@pytest.mark.parametrize(
    "opening",
    [
        "Mock, J. (dissenting)",
        "I respectfully dissent.",
        "I regret that I am unable to agree with my learned brother.",
        "I have read the opinion of the majority, but cannot concur with my colleagues.",
    ],
)
def test_a_dissent_printed_last_is_not_the_order(opening):
    texts = ["We allow the appeal.", opening, *["The notice was good."] * 20, "I would dismiss it."]
    judgment = judged("The matter was heard at length.")
    sentences = (*judgment.sentences, *(Sentence(text=t, role="Reasoning") for t in texts))
    judgment = with_disposition(judgment.but(sentences=sentences))
    assert judgment.disposition == "allowed"
    assert [sentences[at].text for at in judgment.operative] == ["We allow the appeal."]


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ("I would dismiss the appeal. By majority, the appeal is allowed.", "allowed"),
        (
            "I would allow the appeal. I am unable to agree with my brother. "
            "We dismiss the appeal.",
            "dismissed",
        ),
        (
            "I would allow the appeal. I am unable to agree with my brother. "
            "The papers shall be placed before the Chief Justice.",
            "unclear",
        ),
    ],
)
def test_a_divided_bench_is_read_by_its_common_order(order, expected):
    assert judged(order).disposition == expected


def test_a_tax_question_is_won_or_lost_by_who_asked_it():
    order = "We answer the question in favour of the assessee."
    assert judged(order).disposition == "allowed"
    assert judged(order, "Commissioner of Income Tax").disposition == "dismissed"


def test_points_at_the_order_and_names_the_party():
    judgment = judged("We have heard both sides. The appeal is dismissed. No costs.")
    assert [judgment.sentences[at].text for at in judgment.operative] == [
        "The appeal is dismissed."
    ]
    assert describe(judgment) == "Dismissed: against Mock Motors, who brought the matter"
    assert describe(judgment.but(petitioner=None)).endswith("the party that brought the matter")


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        ("Appeals partly allowed.", ("Text.", "partly_allowed")),
        ("Order accordingly", ("Text.", None)),
        ("The appeal is allowed.", ("Text.\nThe appeal is allowed.\n", None)),
    ],
)
def test_a_reporters_line_is_told_from_the_courts_own(last, expected):
    assert reporter_line(f"Text.\n{last}\n") == expected
