import pytest

from tests.core.law.cases.judgments.documents import Picture, as_text, column, pdf
from tests.support.judgments import CHEQUE_FACTS, PRIVATE

FILE = {"order.tsv": PRIVATE.encode()}
SEARCH = "find judgments on zeppelin leases"


@pytest.fixture
def asha(slack, assistant):
    member = slack.member()
    yield member
    assistant.backends.cases.erase_user(member.id)


def test_a_dropped_judgment_is_briefed_and_its_thread_follows_up(asha):
    text = "\n\n".join(["Asha Rao v. Tide Bank", *CHEQUE_FACTS, "The appeal is dismissed."])
    sent = asha.say("", files={"order.txt": text.encode()})
    assert "Only this conversation can see it" in sent.reply.words
    assert "Asha Rao v. Tide Bank" in sent.reply.words and "model" in sent.reply.words
    assert "similar to Asha Rao" in asha.say("similar cases", thread=sent.ts).reply.words
    assert "I already had" in asha.say("", files={"again.txt": text.encode()}).reply.words


def test_the_scanned_pages_of_an_upload_are_named(asha):
    content = pdf([column(as_text(78).splitlines()), [Picture()]])
    assert "page 2 was scanned" in asha.say("", files={"order.pdf": content}).reply.words


def test_a_broken_file_gets_a_plain_sentence(asha):
    words = asha.say("", files={"scan.pdf": b"%PDF-1.4 and no more"}).reply.words
    assert "scan.pdf" in words and "Reference" not in words


def test_publishing_and_deleting_are_the_uploaders(slack, asha):
    bela, channel = slack.member(), slack.channel()
    brief = asha.say("", channel, mention=True, files=FILE).reply
    assert "Zephyr" in bela.say(SEARCH, channel, mention=True).reply.words
    assert "Zephyr" not in bela.say(SEARCH).reply.words

    refusal = bela.click(brief, "Publish to workspace").reply
    assert "Only the person" in refusal.words and refusal.only_for == bela.id
    assert "Published" in asha.click(brief, "Publish to workspace").reply.words
    found = bela.say(SEARCH).reply
    assert "Delete upload" not in bela.click(found, "Brief").reply.labels

    deleted = asha.click(brief, "Delete upload").reply
    assert deleted.ts == brief.ts and "zeppelin" not in deleted.words
    assert "Zephyr" not in bela.say(SEARCH, channel, mention=True).reply.words
    assert "no judgment called" in bela.click(found, "Brief").reply.words


def test_a_role_is_corrected_in_a_form(slack, asha):
    channel = slack.channel()
    sent = asha.say("", channel, mention=True, files=FILE)
    asha.click(sent.reply, "Correct a role")
    assert "now Issue" in asha.submit({"sentence": "5", "role": "Issue"}).reply.words
    issue = asha.say("what was the issue?", channel, thread=sent.ts, mention=True).reply
    assert "A zeppelin lease creates a debt" in issue.words
