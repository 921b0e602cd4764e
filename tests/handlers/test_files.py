from contextlib import closing
from unittest.mock import patch

import pytest

from handlers.intake.files import is_slack_file
from tests.handlers.asking import BY_GRADE, entries, has_table
from tests.support.loopback_slack.member import Sent
from tests.support.loopback_slack.server import DROP, LoopbackSlack
from tests.support.loopback_slack.workspace import File


@pytest.fixture
def received(slack):
    """What a handler of every kind of file, of up to 100 bytes, has been given."""
    uploads = []

    def read(turn, upload):
        uploads.append((upload, upload.path.read_bytes()))
        turn.reply(f"Read {upload.name}")

    slack.bot.registry.files(
        list(slack.bot.registry.file_handlers), read, area="law", max_bytes=100
    )
    return uploads


def test_a_file_reaches_its_handler_once_under_a_safe_name_and_is_then_deleted(slack, received):
    slack.fail("files", 500, DROP)
    sent = slack.member().say("", slack.channel(), mention=True, files={"../../a b.NOTE": b"hi"})
    ((upload, content),) = received
    assert (content, upload.path.name) == (b"hi", "_a b.note")
    assert not upload.path.exists() and sent.reply.thread == sent.ts


def held_back(slack, member, **message):
    """The two events of a mention, of which only the second has the files. Neither is sent."""
    with patch.object(Sent, "deliver", lambda sent: sent):
        sent = member.say(BY_GRADE, slack.channel(), mention=True, **message)
    return sent, [Sent(slack, [envelope]) for envelope in sent.envelopes]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_mention_is_answered_with_its_file_whichever_event_is_first(slack, received, order):
    asha = slack.member()
    sent, twins = held_back(slack, asha, files={"a.note": b"a"})
    with slack.at_once():
        for number in order * 2:
            twins[number].deliver()
    assert (sent.reply.text, sent.reply.earlier, len(received)) == ("Read a.note", [], 1)
    assert [entry.action for entry in entries(slack, asha)] == ["file"]


def test_a_file_that_comes_after_the_answer_replaces_it(slack, received):
    sent, (bare, whole) = held_back(slack, slack.member(), files={"a.note": b"a"})
    assert has_table(bare.deliver().reply)
    whole.deliver()
    assert sent.reply.text == "Read a.note"


def test_a_redirect_to_slacks_other_file_host_is_followed_without_the_token(
    slack, received, monkeypatch
):
    with closing(LoopbackSlack()) as other:
        other.signed_downloads, other.files["F1"] = True, File("F1", "a.note", b"whole")
        monkeypatch.setattr("handlers.intake.files.REDIRECT_ORIGIN", other.url)
        slack.redirects["a.note"] = f"{other.url}/files/F1"
        slack.member().say("", files={"a.note": b""})
    assert [content for _, content in received] == [b"whole"]


def test_one_bad_file_does_not_lose_the_others(slack, received):
    files = {
        "a.exe": b"MZ\x90\0\3\0\0\0\4\0\0\0\xff\xff\0\0\xb8\0\0\0\0\1\2",
        "b.note": b"b" * 101,
        "c.note": b"c",
    }
    first, second, third = slack.member().say("", files=files).replies
    assert "a.exe is not a PDF" in first.text
    assert "b.note is too large" in second.text and third.text == "Read c.note"


def test_the_size_is_checked_on_the_wire_too(slack, received):
    asha = slack.member()
    understated = asha.attach("a.note", b"a" * 200_000) | {"size": 1}
    assert "too large" in asha.say("", described=[understated]).reply.text
    assert not received


def test_a_file_known_only_by_its_id_is_looked_up(slack, received):
    asha = slack.member()
    stub = {"id": asha.attach("a.note", b"a")["id"], "file_access": "check_file_info"}
    assert asha.say("", described=[stub]).reply.text == "Read a.note"


def test_a_sign_in_page_is_not_taken_for_the_file(slack, received):
    slack.scopes.remove("files:read")
    assert "files:read" in slack.member().say("", files={"a.note": b"a"}).reply.text
    assert not received


def test_the_token_goes_to_no_other_server_directly_or_by_redirect(slack, received):
    asha = slack.member()
    with closing(LoopbackSlack()) as other:
        elsewhere = slack.redirects["b.note"] = f"{other.url}/files/F1"
        linked = asha.attach("a.note", b"a") | {"url_private": elsewhere}
        assert "not stored in Slack" in asha.say("", described=[linked]).reply.text
        assert "not stored in Slack" in asha.say("", files={"b.note": b"b"}).reply.text
        assert not other.calls and not received


def test_files_shared_among_colleagues_are_left_alone(slack, received):
    asha, channel = slack.member(), slack.channel()
    root = asha.say("help", channel, mention=True)
    assert asha.say("", channel, thread=root.ts, files={"a.note": b"a"}).replies == []
    assert slack.calls["files"] == 0


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://files.slack.com/files-pri/T1-F1/a.pdf", True),
        ("https://proxy.example/files/a.pdf", True),
        ("http://files.slack.com/a.pdf", False),
        ("https://files.slack.com.other.example/a.pdf", False),
        ("https://files.slack.com@other.example/a.pdf", False),
        ("https://other.example\\@files.slack.com/a.pdf", False),
        ("https://proxy.example:8443/a.pdf", False),
        ("https://[/a.pdf", False),
        ("", False),
    ],
)
def test_which_addresses_count_as_slacks(url, allowed):
    assert is_slack_file(url, "https://proxy.example/api/") is allowed


def test_words_sent_with_a_judgment_are_answered_only_if_they_ask_about_it(slack):
    lines = [
        f"The bank lent the borrower {n} lakh against a pledge of gold.\tFacts" for n in range(2, 9)
    ]
    files = {"pledge.txt": "\n".join([*lines, "The appeal is dismissed.\tDecision"]).encode()}
    asha = slack.member()
    assert len(asha.say("fyi, from this morning", files=files).replies) == 1
    _, answer = asha.say("what was the decision?", files=files).replies
    assert "The appeal is dismissed." in answer.words and "pledge of gold" not in answer.words
