from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from core.assistant import Assistant
from core.context import Context
from core.settings import HomeSettings
from core.storage.backup import back_up, restore
from core.storage.home import Home
from tests.handlers.asking import BY_GRADE, has_table
from tests.support.documents import AGREEMENT, CHEQUE_NOTICE, FILES, photographed, printed

FILE = {"loan.pdf": printed(AGREEMENT)}
LATE = "what if he pays late?"


def test_an_agreement_gets_its_card_and_its_thread_quotes_clauses(slack, assistant):
    asha = slack.member()
    held = assistant.backends.cases.holding().summary
    sent = asha.say("", files=FILE)
    card = sent.reply
    assert "as an agreement" in card.words and "12.25%" in card.words
    answer = asha.say(LATE, thread=sent.ts).reply.words
    assert "penal charges" in answer and "page 1" in answer
    assert assistant.backends.cases.holding().summary == held
    assert "sole arbitrator" in asha.click(card, "Arbitration").reply.words


def test_its_thread_can_turn_to_the_book_and_back(slack):
    asha = slack.member()
    thread = asha.say("", files=FILE).ts
    assert has_table(asha.say(BY_GRADE, thread=thread).reply)
    assert "Mahesh Soni" in asha.say("who guarantees this agreement?", thread=thread).reply.words


def test_a_question_sent_with_the_file_is_answered(slack):
    assert "penal charges" in slack.member().say(LATE, files=FILE).reply.words


def test_a_notice_is_checked_and_dated_from_its_service(slack):
    asha = slack.member()
    sent = asha.say("is this valid?", files={"notice.txt": CHEQUE_NOTICE.encode()})
    assert "7 met" in sent.reply.words
    assert "6 Apr 2026" in asha.say("it was served on 21.03.2026", thread=sent.ts).reply.words


def test_a_photograph_is_marked_as_read_by_ocr(slack):
    photo = photographed(["LEGAL NOTICE", "We call upon you to pay <!channel> within 7 days."])
    assert "read by OCR" in slack.member().say("", files={"IMG_1.jpg": photo}).reply.words


@pytest.mark.parametrize("name", ["applications.tsv", "judgment.txt"])
def test_a_table_in_a_channel_is_sent_to_direct_messages_whatever_its_name(slack, name):
    files = {name: (FILES / "applications.tsv").read_bytes()}
    reply = slack.member().say("", slack.channel(), mention=True, files=files).reply
    assert "direct message" in reply.words


def test_only_its_sender_deletes_it_and_then_it_is_gone(slack):
    asha, bela, channel = slack.member(), slack.member(), slack.channel()
    sent = asha.say("", channel, mention=True, files=FILE)
    card = sent.reply
    assert "penal" in bela.say(LATE, channel, thread=sent.ts, mention=True).reply.words
    assert "Only the person" in bela.click(card, "Delete document").reply.words
    assert "Pink City" not in asha.click(card, "Delete document").reply.words
    assert "do not have" in bela.say(LATE, channel, thread=sent.ts, mention=True).reply.words


@pytest.fixture
def shared(home):
    """An assistant, and a question about the notice that Asha shared in one channel."""
    assistant, context = Assistant(home), Context(user="asha", conversation="C1")
    document = assistant.documents.read(FILES / "notice_13_2.txt")
    return assistant, assistant.documents.share(document, "", context), context


def test_another_conversation_cannot_read_it_even_by_its_id(shared):
    assistant, query, context = shared
    assert assistant.run(query, context).status == "answered"
    assert assistant.run(query, context.but(conversation="C2")).status == "not_found"


def test_it_is_backed_up(shared, home, tmp_path):
    _, query, context = shared
    back_up(home, tmp_path / "backup.zip")
    with closing(Home(HomeSettings(home=tmp_path / "restored"))) as restored:
        restore(restored, tmp_path / "backup.zip")
        assert "45 days" in Assistant(restored).run(query, context).detail


@pytest.mark.parametrize("how", ["deleted", "erased", "expired"])
def test_once_removed_no_file_of_the_home_holds_its_words(shared, home, how):
    assistant, query, context = shared
    if how == "deleted":
        assistant.documents.delete(query.document_id, context)
    elif how == "erased":
        assert assistant.records.erase_user("asha")["documents"] == 1
    else:
        assert assistant.records.purge(datetime.now(UTC) + timedelta(1))["documents"] == 1
    assert assistant.run(query, context).status == "not_found"
    files = [path for path in home.path.rglob("*") if path.is_file()]
    assert files and not any(b"Ramesh Traders" in path.read_bytes() for path in files)
