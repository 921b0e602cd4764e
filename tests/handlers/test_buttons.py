import json
from datetime import timedelta

from blocks import steps
from blocks.notices import UNDER_WAY
from core.assistant import Assistant
from core.query import CohortQuery
from core.storage.schema import now
from tests.handlers.asking import BY_GRADE, entries, has_table
from tests.support.loopback_slack.block_rules import walk
from tests.support.slack import office

CSV = CohortQuery(group_by=("grade",), view="csv")


def press(slack, member, message, query):
    slack.bot.services.assistant.conversations.save_queries([query], user=member.id)
    return member.act(message, steps.run_button("Go", query))


def test_every_next_step_works_after_a_restart(either_slack, assistant):
    slack = either_slack
    asha, ravi = slack.member(), slack.member()
    sent = asha.say(BY_GRADE, slack.channel(), mention=True)
    answer = sent.reply
    offered = [n for n in walk(answer.blocks) if n.get("action_id", "").startswith("run:")]
    assert {element["type"] for element in offered} == {"button", "static_select"}
    slack.hire(Assistant(assistant.home))
    for element in offered:
        chosen = {"selected_option": element["options"][0]} if "options" in element else {}
        reply = ravi.act(answer, element | chosen).reply
        assert reply.thread == sent.ts and f"Asked by <@{ravi.id}>" in reply.words
    assert {entry.outcome for entry in entries(slack, ravi)} == {"answered"}


def test_a_step_under_a_private_answer_stays_private(slack, stall, prompt_notices):
    asha = slack.member()
    private = asha.command("/munshi help", slack.channel()).reply
    gate = stall("cohort")
    with slack.at_once():
        sent = press(slack, asha, private, CohortQuery(group_by=("term",)))
        slack.wait_until(lambda: sent.replies)
        gate.set()
    assert sent.reply.only_for == asha.id and has_table(sent.reply)
    assert sent.reply.earlier[-1] == UNDER_WAY.text


def test_a_private_reply_to_a_click_appears_beside_the_clicked_message(slack):
    asha, channel = slack.member(), slack.channel()
    sent = asha.say(BY_GRADE, channel, mention=True)
    thanks = asha.click(sent.reply, "Helpful").reply
    assert (thanks.only_for, thanks.thread) == (asha.id, sent.ts)
    private = asha.command(f"/munshi {BY_GRADE}", channel).reply
    (shared,) = [m for m in asha.click(private, "Share").replies if not m.only_for]
    thanks = asha.click(shared, "Helpful").reply
    assert (thanks.only_for, thanks.thread) == (asha.id, None)


def test_a_download_goes_to_the_thread_or_for_a_private_answer_to_direct_messages(slack):
    asha, channel = slack.member(), slack.channel()
    sent = asha.say(BY_GRADE, channel, mention=True)
    press(slack, asha, sent.reply, CSV)
    told = press(slack, asha, asha.command("/munshi help", channel).reply, CSV).reply
    assert [(f.channel, f.thread) for f in slack.uploads] == [(channel, sent.ts), (asha.dm, None)]
    assert b"grade" in slack.uploads[0].content.lower() and "direct messages" in told.words


def test_old_buttons_say_that_they_have_expired(slack, assistant):
    asha = slack.member()
    answer = asha.say("help").reply
    assistant.conversations.purge(now() + timedelta(seconds=1))
    slack.bot.services.assistant.records.audit.erase_user(asha.id)
    retired = {"type": "button", "action_id": "of:an:older:release", "value": "1"}
    for click in (
        lambda: asha.click(answer, answer.labels[0]),
        lambda: asha.click(answer, "Helpful"),
        lambda: asha.act(answer, retired),
    ):
        reply = click().reply
        assert "expired" in reply.text and reply.only_for == asha.id


def test_unhelpful_answers_are_exported_in_the_evaluations_format(home):
    with office(Assistant(home)) as slack:
        asha = slack.member()
        root = asha.say(BY_GRADE)
        first, second = root.reply, asha.say("and only in Gujarat?", thread=root.ts).reply
        changed_mind = asha.say("help").reply
        for answer in (first, first, second, changed_mind):
            assert asha.click(answer, "Not helpful").reply.only_for == asha.id
        asha.click(changed_mind, "Helpful")
        feedback = slack.bot.services.assistant.records.feedback
    row = {"q": BY_GRADE, "route": "cohort", "group_by": ["grade"], "filters": {}, "ranges": {}}
    row |= {"metric": "default_rate"}
    follow_up = row | {"q": "and only in Gujarat?", "filters": {"state": ["Gujarat"]}}
    assert list(map(json.loads, feedback.misread_lines(threads=False))) == [row]
    assert json.loads(*feedback.misread_lines(threads=True)) == {"turns": [row, follow_up]}
    assert feedback.tally() == (1, 2)
