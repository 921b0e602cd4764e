import pytest

from benchmarks.documents.report import SETS, labelled, marks
from core.errors import InputError
from tests.support.documents import AGREEMENT, FILES, printed

DOCUMENTS = {title: labels for name in SETS for title, labels in labelled(name).items()}
FACILITY = DOCUMENTS["lma_style_facility"]["text"]


@pytest.mark.parametrize("title", DOCUMENTS)
def test_labelled_documents(assistant, tmp_path, title):
    (path := tmp_path / "document.txt").write_text(DOCUMENTS[title]["text"], encoding="utf-8")
    found = list(marks(assistant, path, DOCUMENTS[title]))
    assert found and [mark for mark in found if mark.verdict != "right"] == []


def test_the_card_quotes_each_term_with_its_clause_and_page(about):
    answer = about(printed(AGREEMENT))
    terms = {term.term: term for term in answer.data.terms}
    assert terms["amount"].value.startswith("Rs. 1,50,00,000")
    assert "Pink City Gems" in terms["parties"].value
    first, last = terms["amount"].excerpts[0], terms["jurisdiction"].excerpts[0]
    assert first.page == 1 < last.page and first.clause != last.clause
    assert f"page {last.page}" in answer.detail


def test_a_term_that_it_lacks_is_named_and_not_filled_in(about):
    assert about(FACILITY).summary.endswith("Not found: arbitration.")


def test_a_quotation_is_the_documents_own_words(about):
    whole = " ".join(AGREEMENT.split())
    for question in ("what if he pays late", "can we increase the rate?", "clause 6.2"):
        excerpts = about(printed(AGREEMENT), question).data.excerpts
        assert excerpts and all(each.text in whole for each in excerpts)


def test_silence_is_said_and_nothing_is_quoted(about):
    answer = about(AGREEMENT, "is there a force majeure clause?")
    assert answer.status == "not_found" and answer.data.excerpts == ()


def test_a_clause_named_by_number_has_each_sub_clause_once(about):
    clauses = [each.clause for each in about(FACILITY, "clause 6").data.excerpts]
    assert clauses == ["6", "6.1", "6.2", "6.3", "6.4"]


def test_a_word_file_as_json(about):
    shown = about((FILES / "loan_agreement.docx").read_bytes(), "what is the rate?").to_json()
    assert (shown["route"], shown["data"]["kind"]) == ("document", "agreement")
    assert {"text", "page", "clause"} <= shown["data"]["excerpts"][0].keys()
    assert "%" in shown["data"]["excerpts"][0]["text"]


def test_a_table_is_never_quoted(about):
    with pytest.raises(InputError, match="is a table"):
        about((FILES / "book.csv").read_bytes(), "what is Ravi's phone?")
