"""Orders of tribunals and magistrates, read from their files."""

import pytest

from core.law.cases.reading import read_judgments, scan_note
from core.law.cases.roles import RoleLabeller
from core.storage.home import Home
from tests.support.documents import FILES


@pytest.fixture(scope="module")
def labelled():
    home = Home()
    labeller = RoleLabeller(home)
    yield lambda name: labeller.label(read_judgments(FILES / name)[0])
    home.close()


@pytest.mark.parametrize(
    ("name", "disposition", "result"),
    [
        ("acquit_after_precedent.txt", "trial_verdict", "lost"),
        ("drt_oa.pdf", "allowed", "won"),
        ("nclt_admit.pdf", "allowed", "won"),
    ],
)
def test_how_it_ended_for_the_lender(labelled, name, disposition, result):
    judgment = labelled(name)
    assert (judgment.disposition, judgment.lender_result) == (disposition, result)


def test_a_case_number_that_runs_on_is_no_part_of_the_title(labelled):
    assert labelled("interim_title.txt").title.startswith("Teakwood Finance")


def test_the_article_of_a_treaty_or_a_contract_is_not_the_constitutions(labelled):
    assert not any(provision.act == "COI" for provision in labelled("treaty.txt").provisions)


def test_a_scanned_order_is_marked_as_such(labelled):
    judgment = labelled("scanned_order.pdf")
    assert "stayed on deposit of Rs 25 lakh" in judgment.sentences[1].text
    assert "page 1 was read by OCR" in scan_note(judgment, "order.pdf")
