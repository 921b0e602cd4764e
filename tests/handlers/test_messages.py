import json

import pytest

from blocks import notices
from blocks.notices import UNDER_WAY
from core.assistant import Assistant
from core.errors import InputError
from handlers.app import SlackBot
from handlers.settings import SlackSettings
from tests.handlers.asking import (
    BY_GRADE,
    BY_TERM,
    CREDIT,
    LAW,
    UNKNOWN,
    entries,
    has_table,
    last_reading,
)
from tests.support.loopback_slack.member import Sent
from tests.support.loopback_slack.transports import NotAcknowledged, SignedHttp


def test_each_kind_of_question_is_answered_in_its_thread(either_slack):
    asha = either_slack.member()
    for question in (BY_GRADE, CREDIT, LAW, UNKNOWN, "help"):
        sent = asha.say(question)
        assert (sent.reply.channel, sent.reply.thread) == (asha.dm, sent.ts)
        assert sent.reply.text and "Helpful" in sent.reply.labels
    routes = [route for route, _, _ in either_slack.observed]
    assert routes == ["cohort", "predict", "statute", "unknown", "help"]


def test_a_mention_is_answered_once_however_often_it_is_delivered(either_slack):
    sent = either_slack.member().say(BY_GRADE, either_slack.channel(), mention=True)
    assert len(sent.envelopes) == 2
    sent.deliver(retry=1).deliver(retry=2)
    assert has_table(sent.reply)


def test_a_retry_is_answered_when_the_first_copy_never_came(slack):
    asha = slack.member()
    event = {"type": "app_mention", "user": asha.id, "text": BY_GRADE, "ts": slack.new_ts()}
    body = {"type": "event_callback", "event": event | {"channel": slack.channel()}}
    assert has_table(Sent(slack, [("events_api", body)]).deliver(retry=2).reply)


def test_a_thread_takes_follow_ups_without_a_mention_even_after_a_restart(either_slack, assistant):
    slack = either_slack
    asha, ravi, channel = slack.member(), slack.member(), slack.channel(private=True)
    root = asha.say(BY_GRADE, channel, mention=True)
    slack.hire(Assistant(assistant.home))
    assert ravi.say("and only in Gujarat?", channel, thread=root.ts).reply.thread == root.ts
    reading = last_reading(slack, ravi)
    assert (reading["group_by"], reading["filters"]) == (["grade"], {"state": ["Gujarat"]})


def test_a_direct_message_follows_the_last_one_without_a_thread(slack):
    asha = slack.member()
    for text in (BY_GRADE, "thanks", "and only in Gujarat?"):
        asha.say(text)
    assert last_reading(slack, asha)["group_by"] == ["grade"]
    asha.say("how do 36 and 60 month loans compare")
    assert "state" not in last_reading(slack, asha)["filters"]


def test_silent_when_not_addressed(either_slack):
    slack = either_slack
    asha, channel = slack.member(), slack.channel()
    root = asha.say(BY_GRADE, channel, mention=True)
    chatter = asha.say(BY_GRADE, channel)
    asha.say(BY_TERM, channel, thread=chatter.ts)
    asha.say("shall we get lunch after the meeting?", channel, thread=root.ts)
    asha.say(BY_GRADE, channel, mention=True, bot_id="B0OTHER")
    asha.say(BY_GRADE, bot_id="B0OTHER", subtype="bot_message")
    asha.say("has joined the channel", channel, thread=root.ts, subtype="channel_join")
    assert chatter.replies == []
    assert [entry.question for entry in entries(slack, asha)] == [BY_GRADE]


def test_an_edited_question_updates_its_answer(either_slack):
    asha = either_slack.member()
    sent = asha.say(BY_GRADE, either_slack.channel(), mention=True)
    answer = sent.reply
    edited = asha.edit(sent, BY_TERM, mention=True).deliver(retry=1)
    assert edited.reply is answer and len(answer.earlier) == 1
    assert last_reading(either_slack, asha)["group_by"] == ["term"]
    assert asha.edit(edited, BY_GRADE, mention=True).reply is answer
    assert answer.text == answer.earlier[0]


def test_an_edited_follow_up_is_read_against_what_came_before_it(slack):
    asha = slack.member()
    root = asha.say(BY_GRADE)
    asha.edit(asha.say("and only in Gujarat?", thread=root.ts), "only 60 month loans")
    reading = last_reading(slack, asha)
    assert (reading["group_by"], reading["filters"]) == (["grade"], {"term": [60]})


def test_editing_an_old_message_leaves_the_threads_memory_alone(slack):
    asha = slack.member()
    root = asha.say(BY_GRADE)
    asha.say("now by product", thread=root.ts)
    asha.edit(root, BY_TERM)
    asha.say("and only in Gujarat?", thread=root.ts)
    assert last_reading(slack, asha)["group_by"] == ["product"]


def test_an_edit_that_adds_the_mention_asks_and_one_that_changes_no_word_does_not(slack):
    asha = slack.member()
    edited = asha.edit(asha.say(BY_GRADE, slack.channel()), BY_GRADE, mention=True)
    assert has_table(edited.reply)
    assert asha.edit(edited, BY_GRADE, mention=True).replies == []


def test_an_edit_is_answered_afresh_if_the_answer_was_deleted(slack):
    asha = slack.member()
    sent = asha.say(BY_GRADE)
    del slack.posted[sent.reply.ts]
    assert has_table(asha.edit(sent, BY_TERM).reply)


def test_slow_work_shows_itself_in_the_message_that_becomes_the_answer(
    slack, stall, prompt_notices
):
    asha, gate = slack.member(), stall("cohort")
    with slack.at_once():
        command, sent = asha.command(f"/munshi {BY_GRADE}"), asha.say(BY_GRADE)
        slack.wait_until(lambda: slack.threads[sent.channel, sent.ts])
        gate.set()
    (reply,) = slack.threads[sent.channel, sent.ts]
    assert has_table(reply) and reply.earlier == [UNDER_WAY.text]
    # A command's replies cannot be replaced, so a notice would stay for good.
    assert list(map(has_table, command.hook.posted)) == [True]


def test_a_long_answer_in_devanagari_can_replace_a_notice(slack):
    turn, notice = slack.bot.on_behalf(slack.member().id), notices.notice("धारा " * 700)
    turn.out.under_way()
    turn.reply(notice)
    (posted,) = slack.posted.values()
    assert posted.earlier == [UNDER_WAY.text] and posted.blocks


@pytest.mark.parametrize("mention", [False, True])
def test_a_pasted_table_is_read_as_lines_of_the_message(slack, mention):
    asha, rows = slack.member(), [["amount", "dti", "grade"], ["30000", "", "<B>"]]
    sent = asha.say("score this", slack.channel() if mention else None, mention=mention, table=rows)
    answer = sent.reply
    assert asha.edit(sent, "score it", mention=mention).reply is answer
    assert [entry.question for entry in entries(slack, asha)] == [
        f"{words}\namount: 30000; grade: <B>" for words in ("score this", "score it")
    ]


@pytest.mark.parametrize(
    "rows",
    [
        [["dti", "amount", "grade"], ["12", "30000", "B"]],
        [["grade", "B"], ["amount", "30000"], ["dti", "12"]],
    ],
)
def test_a_pasted_application_is_read_across_or_down(slack, rows):
    asha = slack.member()
    asha.say("score this", table=rows)
    (entry,) = entries(slack, asha)
    assert json.loads(entry.reading)["features"] == {"loan_amnt": 30000, "dti": 12, "grade": "B"}


def test_a_group_direct_message_is_like_a_private_channel(slack):
    asha, ravi, group = slack.member(), slack.member(), slack.channel(group_dm=True)
    assert asha.say(BY_GRADE, group).replies == []
    root = asha.say(BY_GRADE, group, mention=True)
    assert has_table(root.reply)
    assert has_table(ravi.say("and only in Gujarat?", group, thread=root.ts).reply)


@pytest.mark.parametrize("text", ["<!channel> <@U1> *a* & b", "\x00\ud800", "x" * 30_000, " "])
def test_odd_text_gets_a_reply_that_pings_nobody(slack, text):
    reply = slack.member().say(text).reply
    assert "Reference" not in reply.text and "<" not in reply.text


def test_a_first_direct_message_offers_examples_and_later_ones_do_not(slack):
    asha = slack.member()
    first = asha.say(BY_GRADE).reply
    assert "for example" in asha.click(first, "What else can I ask?").reply.text
    assert "What else can I ask?" not in asha.say(BY_TERM).reply.labels


def test_http_requests_must_be_signed(slack):
    slack.transport = SignedHttp(slack.events_url, "another secret")
    with pytest.raises(NotAcknowledged, match="401"):
        slack.member().say(BY_GRADE)
    assert not slack.posted


def test_a_bad_token_is_named(empty_slack, assistant):
    settings = SlackSettings(bot_token="xoxb-wrong", slack_api_url=f"{empty_slack.url}/api")
    with pytest.raises(InputError, match=r"SLACK_BOT_TOKEN \(invalid_auth\)"):
        SlackBot(assistant, settings)
