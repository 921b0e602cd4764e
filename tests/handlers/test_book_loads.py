"""An administrator sends a month's file in a direct message."""

import pytest

from core.assistant import Assistant
from tests.core.loans.ingest.exports import ENDS, LONG, csv, month

JUNE = {"Dump 30-Jun-2026.csv": csv(month(ENDS[2])).encode()}


@pytest.fixture
def assistant(home, tmp_path):
    """With April and May loaded."""
    (tmp_path / "earlier.csv").write_text(csv(LONG[LONG["As On Date"] < ENDS[2]]))
    assistant = Assistant(home)
    assistant.backends.loans.load([tmp_path / "earlier.csv"])
    return assistant


@pytest.fixture
def admin(slack):
    return slack.member(is_admin=True)


def months_served(assistant):
    return tuple(map(str, assistant.backends.loans.book().model.snapshots))


def test_a_month_serves_only_after_the_switch_and_can_be_put_back(assistant, admin):
    offer = admin.say("", files=JUNE).reply
    assert "added to the book" in offer.text and "15,200" in offer.words
    assert "“POS”" in offer.words and "2026-06-30" in offer.words
    assert months_served(assistant) == ENDS[:2]

    serving = admin.click(offer, "Switch to it").reply
    assert months_served(assistant) == ENDS
    assert "15,200" in admin.say("total outstanding").reply.words
    assert not list((assistant.home.path / "offers").iterdir())

    assert "put back" in admin.click(serving, "Put the last book back").reply.text
    assert months_served(assistant) == ENDS[:2]
    assert "15,300" in admin.say("total outstanding").reply.words


def test_what_is_open_is_asked_with_menus(assistant, admin):
    june = month(ENDS[2]).rename(columns={"POS": "Closing POS"}).assign(**{"Current POS": 1.0})
    asked = admin.say("", files={"dump.csv": csv(june).encode()}).reply
    assert "please settle" in asked.text and "Switch to it" not in asked.labels
    asked = admin.click(asked, "Closing POS").reply
    assert "no reporting date" in asked.words
    offer = admin.click(asked, "30 June 2026").reply
    assert "15,200" in offer.words
    admin.click(offer, "Switch to it")
    assert months_served(assistant) == ENDS


def test_an_unknown_status_can_be_explained_before_the_switch(assistant, admin):
    june = month(ENDS[2]).assign(Status=["Active", "Active", "Sold", "Active", "Active"])
    offer = admin.say("", files={"Jun-2026.csv": csv(june).encode()}).reply
    assert "“Sold”" in offer.words and "15,200" in offer.words
    offer = admin.click(offer, "Charged Off").reply
    assert "12,200" in offer.words
    admin.click(offer, "Switch to it")
    assert "12,200" in admin.say("total outstanding").reply.words


@pytest.mark.parametrize(
    ("name", "rows", "cause"),
    [
        ("Jun-2026.csv", csv(month(ENDS[2]).iloc[[0, 0, 1]]), "repeats 1 loan id: L1"),
        ("Aug-2026.csv", csv(month(ENDS[2])), "no snapshot for June 2026 and July 2026"),
        ("Jun-2026.csv", csv(month(ENDS[2]).eval("POS = POS / 1e5")), "unit"),
        ("Jun-2026.csv", csv(month(ENDS[2])) + "Total,19000,,,,,\n", "add up to 15,200"),
    ],
)
def test_bad_input_is_named_and_the_old_book_serves(assistant, admin, name, rows, cause):
    refusal = admin.say("", files={name: rows.encode()}).reply
    assert cause in refusal.words and "Switch to it" not in refusal.labels
    assert months_served(assistant) == ENDS[:2]


def test_it_can_replace_the_book_or_be_cancelled(assistant, admin):
    offer = admin.say("", files=JUNE).reply
    offer = admin.click(offer, "Replace the whole book instead").reply
    admin.click(offer, "Switch to it")
    assert months_served(assistant) == ENDS[2:]
    admin.click(admin.say("", files=JUNE).reply, "Cancel")
    assert not list((assistant.home.path / "offers").iterdir())


def test_an_offer_is_read_again_if_the_book_has_changed(assistant, admin):
    first, second = (admin.say("", files=JUNE).reply for _ in range(2))
    admin.click(first, "Switch to it")
    assert "read the files again" in admin.click(second, "Switch to it").reply.words
    assert months_served(assistant) == ENDS


def test_only_an_administrator_loads_or_switches(slack, assistant, admin):
    analyst = slack.member()
    assert "access to administration" in analyst.say("load this", files=JUNE).reply.text
    analyst.click(admin.say("", files=JUNE).reply, "Switch to it")
    assert months_served(assistant) == ENDS[:2]
