import pytest

from blocks import controls
from core.context import Context, RequestKey
from core.storage.schema import now
from handlers.features.questions import typed_sparql
from tests.handlers.asking import BY_GRADE, entries, has_table, last_reading


def test_a_command_answers_privately_where_the_bot_is_not_a_member(either_slack):
    asha = either_slack.member()
    channel = either_slack.channel(member=False, private=True)
    sent = asha.command(f"/munshi {BY_GRADE}", channel).deliver(retry=1)
    assert sent.reply.only_for == asha.id and has_table(sent.reply)
    assert either_slack.calls["chat.postMessage"] == 0


@pytest.mark.parametrize(
    ("line", "route"),
    [
        ("", "help"),
        ("HELP", "help"),
        ("law", "help"),
        ("cohort by grade", "cohort"),
        ("law cheating", "statute"),
        ("case dishonour of a cheque", "case_search"),
        ("sparql SELECT ?c WHERE { ?c a ex:Cohort } LIMIT 2", "cohort"),
    ],
)
def test_the_first_word_picks_the_job(slack, line, route):
    asha = slack.member()
    assert asha.command(f"/munshi {line}").reply.only_for == asha.id
    assert [entry.route for entry in entries(slack, asha)] == [route]


@pytest.mark.parametrize(
    "iri", ["&lt;http://a.org/x#&gt;", "<http://a.org/x#>", "&lt;<http://a.org/x#>&gt;"]
)
def test_sparql_is_restored_from_what_slack_makes_of_it(iri):
    sent = f"```PREFIX a: {iri} ASK {{ FILTER(1 &lt; 2 &amp;&amp; “b” &gt; “a”) }}```"
    assert typed_sparql(sent) == 'PREFIX a: <http://a.org/x#> ASK { FILTER(1 < 2 && "b" > "a") }'


def test_share_posts_a_message_that_takes_follow_ups(either_slack):
    slack = either_slack
    asha, ravi, channel = slack.member(), slack.member(), slack.channel()
    private = asha.command(f"/munshi {BY_GRADE}", channel).reply
    (shared,) = [m for m in asha.click(private, "Share").replies if m is not private]
    assert (shared.channel, shared.only_for, shared.thread) == (channel, None, None)
    assert has_table(shared) and f"Shared by <@{asha.id}>" in shared.words
    assert "Share" not in shared.labels + private.labels
    ravi.say("and only in Gujarat?", channel, thread=shared.ts)
    assert last_reading(slack, ravi)["group_by"] == ["grade"]


def test_share_works_in_a_public_channel_that_the_bot_has_not_joined(slack):
    asha, channel = slack.member(), slack.channel(member=False)
    private = asha.command(f"/munshi {BY_GRADE}", channel).reply
    (shared,) = [m for m in asha.click(private, "Share").replies if not m.only_for]
    assert has_table(shared) and "Invite me" in private.text


def test_share_is_refused_where_the_bot_cannot_see_who_would_read_it(slack):
    asha, between_people = slack.member(), slack.member().dm
    slack.channels[between_people].member = False
    for channel in (slack.channel(member=False, private=True), between_people):
        private = asha.command(f"/munshi {BY_GRADE}", channel).reply
        reply = asha.click(private, "Share").reply
        assert reply.only_for == asha.id and not has_table(reply)


def test_share_does_not_carry_an_upload_out_of_its_conversation(slack, assistant):
    asha, channel = slack.member(), slack.channel()
    lines = [f"The jeweller pawned {n} emeralds with the bank.\tFacts" for n in range(2, 9)]
    brief = asha.say("", files={"emeralds.txt": "\n".join(lines).encode()})
    assert "jeweller pawned" in brief.reply.words
    query = assistant.conversations.recall(Context(conversation=asha.dm, thread=brief.ts)).query
    shared = asha.act(
        brief.reply, controls.share_button(query, channel, RequestKey(id="a", at=now()))
    ).replies
    (public,) = [message for message in shared if message.channel == channel]
    assert "jeweller" not in public.words + public.text


@pytest.mark.parametrize("code", ["used_url", "expired_url"])
def test_a_dead_response_url_falls_back_to_direct_messages(slack, code):
    asha = slack.member()
    slack.fail("respond", *[code] * 5)
    reply = asha.command(f"/munshi {BY_GRADE}", slack.channel()).reply
    assert reply.channel == asha.dm and has_table(reply)
