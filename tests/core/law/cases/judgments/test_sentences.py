import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.law.cases.reading import judgment_from_text
from core.text.sentences import MAX_SENTENCE, split_sentences, tidy


@pytest.mark.parametrize(
    "sentences",
    [
        ["He was charged under s. 138 of the Act.", "He paid Rs. 5,000/- into court."],
        ["In Mock Motors v. The State the Hon'ble Mr. Justice A.B. Example agreed.", "We do not."],
        ["See ss. 3 and 4, Art. 226 and O. 37 R. 2 C.P.C. for this.", "Ex. P-4 is the memo."],
        ["It sued M/s. Dummy Textiles Pvt. Ltd. And Others.", "The suit failed."],
        ["It sued Dummy Textiles Pvt. Ltd.", "The suit failed."],
        ["He was convicted u/s. 420 I.P.C.", "Thereafter he appealed."],
        ["P.W. 1 saw it at 9.30 a.m. on 4.5.2019.", "P.W. 2 did not."],
        ["Crl. A. No. 5 of 2020 was filed.", "Was it in time?", "We think so."],
        ["He said “I will pay.”", "He did not."],
        ["The money was the lender's.", "Interest ran on it."],
        ["(a) The notice was late.", "(b) It named no sum."],
        ["There is no order as to costs.", "12. The record shall be returned."],
        ["the cheque bounced under s. 138.", "notice was sent."],
    ],
)
def test_splits_only_between_sentences(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_splits_where_the_space_was_lost():
    assert split_sentences("It was returned.The bank sued.") == [
        "It was returned.",
        "The bank sued.",
    ]


def test_unpunctuated_text_is_cut_to_a_bounded_length():
    pieces = split_sentences("word " * 2000)
    assert max(map(len, pieces)) <= MAX_SENTENCE
    assert sum(piece.count("word") for piece in pieces) == 2000


@given(st.text(alphabet=st.sampled_from([*'sRv.. ?"”()1A\n\x00é']), max_size=200))
def test_no_character_is_lost_or_repeated(text):
    assert "".join(split_sentences(text)).replace(" ", "") == tidy(text).replace(" ", "")


def test_quoted_paragraphs_keep_their_numbers_and_take_the_courts():
    text = """1. The loan was not repaid.
2. An earlier bench has said this:
17. A guarantor is liable at once.
18. The creditor need not wait.
3. We agree with that view.
3.1 It binds us.
4. The appeal is dismissed."""
    assert [(s.paragraph, s.text) for s in judgment_from_text(text, "x").sentences] == [
        ("1", "The loan was not repaid."),
        ("2", "An earlier bench has said this:"),
        ("2", "17. A guarantor is liable at once."),
        ("2", "18. The creditor need not wait."),
        ("3", "We agree with that view."),
        ("3.1", "It binds us."),
        ("4", "The appeal is dismissed."),
    ]


def test_a_number_that_wraps_to_a_new_line_is_not_a_paragraph():
    text = (
        "1. The bank filed its claim before the tribunal against respondent No.\n"
        "2. The tribunal allowed that claim and then issued a recovery certi-\n"
        "ficate for the whole of the sum that was due, with interest and the\n"
        "costs. That certificate is final."
    )
    first, second = judgment_from_text(text, "x").sentences[:2]
    assert first.text.endswith("against respondent No. 2.")
    assert "a recovery certificate for" in second.text
    assert second.paragraph == "1"
