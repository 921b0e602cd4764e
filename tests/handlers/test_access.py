import dataclasses

import pytest
from pydantic import ValidationError

from blocks import kit
from core.query import CohortQuery
from handlers.access import Refused
from handlers.registry import Handler
from handlers.settings import SlackSettings
from tests.handlers.asking import BY_GRADE, CREDIT, LAW, entries, has_table
from tests.support.documents import OF_EACH_KIND

ALERT = "a phrase that only this test intercepts"
NOBODY = {f"access_{area}": "U0NOBODY" for area in ("loans", "credit", "law", "admin")}


def spy_on_everything(registry):
    """Swap each registered handler for one that only notes that it was reached."""
    reached = []

    def spy(name, handler):
        quiet = {"check": None} if isinstance(handler, Handler) else {}
        return dataclasses.replace(handler, work=lambda *_: reached.append(name), **quiet)

    for key, handler in registry.handlers.items():
        if key != ("command", "/munshi"):  # the way to the subcommands
            registry.handlers[key] = spy(key, handler)
    for kind, handler in registry.file_handlers.items():
        registry.file_handlers[kind] = spy(("file", kind), handler)
    registry.intercept(ALERT.__eq__, lambda _: reached.append(("intercept", ALERT)), area="loans")
    areas = {key: each.area for key, each in registry.handlers.items() if key[1] != "/munshi"}
    areas |= {("file", kind): each.area for kind, each in registry.file_handlers.items()}
    return reached, areas | {("intercept", ALERT): "loans"}


def try_everything(slack, member, names):
    message = slack.post(member.dm, {"text": "An old answer"})
    ways = {
        "command": member.command,
        "subcommand": lambda word: member.command(f"/munshi {word}"),
        "action": lambda name: member.act(message, kit.button("Go", name, "1")),
        "form": lambda name: member.submit(
            {}, {"type": "modal", "callback_id": name, "blocks": []}
        ),
        # Opening the Messages tab raises the welcome too.
        "event": lambda name: name == "welcome" or member.open_app(name),
        "file": lambda kind: member.say("", files={"a.txt": OF_EACH_KIND[kind].encode()}),
        "intercept": member.say,
    }
    for kind, name in names:
        ways[kind](name)


def test_no_listener_lets_a_guest_or_an_outsider_through(slack):
    reached, areas = spy_on_everything(slack.bot.registry)
    # A new Bolt listener must be added to `try_everything`, or it could go round the check.
    listeners = {each.ack_function.__name__ for each in slack.bot.app._listeners}
    assert listeners == {"on_message", "on_home_opened", "on_command", "on_action", "on_form"}
    for profile in ({"is_restricted": True}, {"team_id": "T0ELSEWHERE"}):
        try_everything(slack, slack.member(is_admin=True, **profile), areas)
    assert reached == []
    try_everything(slack, slack.member(is_admin=True), areas)
    assert sorted(reached) == sorted(areas)


def test_every_handler_is_behind_the_area_that_it_declares(empty_slack, assistant):
    bot = empty_slack.hire(assistant, **NOBODY)
    reached, areas = spy_on_everything(bot.registry)
    try_everything(empty_slack, empty_slack.member(is_admin=True), areas)
    assert sorted(reached) == sorted(name for name, area in areas.items() if area is None)


@pytest.mark.parametrize(
    ("area", "line"),
    [
        ("loans", BY_GRADE),
        ("credit", CREDIT),
        ("law", LAW),
        ("law", "sparql SELECT * WHERE { ?s ?p ?o }"),
    ],
)
def test_an_area_is_for_its_users_groups_and_channels(empty_slack, assistant, area, line):
    slack = empty_slack
    named, grouped, other, channel = slack.member(), slack.member(), slack.member(), slack.channel()
    slack.groups["S0RISK"] = [grouped.id]
    slack.hire(assistant, **{f"access_{area}": f"{named.id}, S0RISK,S0GONE {channel}"})
    for member, where in ((named, None), (grouped, None), (other, channel), (other, None)):
        member.command(f"/munshi {line}", where)
    outcomes = [e.outcome for member in (named, grouped, other) for e in entries(slack, member)]
    assert outcomes == ["answered", "answered", "answered", "refused"]


def test_a_follow_up_or_a_click_runs_under_the_askers_own_access(empty_slack, assistant):
    slack = empty_slack
    asha, ravi, channel = slack.member(), slack.member(), slack.channel()
    slack.hire(assistant, access_loans=asha.id)
    root = asha.say(BY_GRADE, channel, mention=True)
    answer = root.reply
    assert "do not have access to loan data" in ravi.click(answer, answer.labels[0]).reply.text
    assert "do not have access" in ravi.say("now by term", channel, thread=root.ts).reply.text
    assert ravi.say("see you at lunch", channel, thread=root.ts).replies == []


def test_naming_channels_keeps_answers_out_of_the_others(empty_slack, assistant):
    slack = empty_slack
    asha, listed, other = slack.member(), slack.channel(), slack.channel()
    slack.hire(assistant, access_loans=f"{asha.id},{listed}")
    assert not has_table(asha.say(BY_GRADE, other, mention=True).reply)
    private = asha.command(f"/munshi {BY_GRADE}", other).reply
    assert has_table(private)
    refusal = asha.click(private, "Share").reply
    assert refusal.only_for == asha.id and "this channel does not have access" in refusal.text


@pytest.mark.parametrize(
    ("profile", "setting"),
    [
        ({"is_restricted": True}, "allow_guests"),
        ({"is_ultra_restricted": True}, "allow_guests"),
        ({"is_stranger": True}, "allow_external"),
        ({"team_id": "T0ELSEWHERE"}, "allow_external"),
    ],
)
def test_guests_and_outsiders_are_refused_unless_allowed(slack, assistant, profile, setting):
    visitor = slack.member(**profile)
    assert "not available to" in visitor.say(LAW).reply.text
    slack.hire(assistant, **{setting: True})
    visitor.say(LAW)
    assert entries(slack, visitor)[-1].outcome == "answered"
    assert has_table(visitor.say(BY_GRADE).reply) == (setting == "allow_guests")


def test_loan_data_stays_out_of_externally_shared_channels(either_slack):
    slack = either_slack
    asha, channel = slack.member(), slack.channel(external=True)
    for question in (BY_GRADE, CREDIT):
        assert "other organisations" in asha.command(f"/munshi {question}", channel).reply.text
        assert "other organisations" in asha.say(question, channel, mention=True).reply.text
    asha.say(LAW, channel, mention=True)
    assert entries(slack, asha)[-1].outcome == "answered"


def test_an_event_that_says_a_channel_has_become_shared_is_believed_at_once(slack):
    asha, channel = slack.member(), slack.channel()
    private = asha.command(f"/munshi {BY_GRADE}", channel).reply
    slack.channels[channel].external = True
    asha.say("help", channel, mention=True)
    assert "other organisations" in asha.click(private, "Share").reply.text


def test_when_a_person_cannot_be_looked_up_only_one_seen_lately_is_served(slack):
    known, new = slack.member(), slack.member()
    known.say("help")
    slack.bot.services.directory._fresh.clear()
    slack.scopes.remove("users:read")
    assert has_table(known.say(BY_GRADE).reply)
    assert "could not check your account" in new.say(BY_GRADE).reply.text


def test_when_a_channel_cannot_be_looked_up_its_events_decide(slack):
    asha, heard, unheard = slack.member(), slack.channel(), slack.channel()
    slack.scopes.remove("channels:read")
    assert has_table(asha.say(BY_GRADE, heard, mention=True).reply)
    private = asha.command(f"/munshi {BY_GRADE}", unheard).reply
    assert has_table(private) and "could not check" in asha.click(private, "Share").reply.text


def test_a_scheduled_run_passes_the_same_check(slack, assistant):
    query = CohortQuery(group_by=("grade",))
    asha, channel = slack.member(), slack.channel()
    for user, where in (
        (slack.member(deleted=True), channel),
        (slack.member(is_restricted=True), None),
        (asha, slack.channel(external=True)),
    ):
        turn = slack.bot.on_behalf(user.id, where)
        with pytest.raises(Refused):
            turn.show(assistant.run(query, turn.context))
    assert not slack.posted
    turn = slack.bot.on_behalf(asha.id, channel)
    turn.show(assistant.run(query, turn.context))
    (posted,) = slack.posted.values()
    assert has_table(asha.say("and only in Gujarat?", channel, thread=posted.ts).reply)
    assert [entry.action for entry in entries(slack, asha)] == ["schedule", "message"]


def test_the_rate_limit_is_per_person_across_replicas(empty_slack, assistant):
    slack = empty_slack
    asha, ravi = slack.member(), slack.member()
    slack.hire(assistant, rate_limit=2)
    assert has_table(asha.say(BY_GRADE).reply) and has_table(asha.say(BY_GRADE).reply)
    slack.hire(assistant, rate_limit=2)
    assert "Please wait a minute" in asha.command(f"/munshi {BY_GRADE}").reply.text
    assert has_table(ravi.say(BY_GRADE).reply)


@pytest.mark.parametrize("value", ["#risk", "asha", ","])
def test_a_list_that_names_nobody_is_an_error_rather_than_an_open_door(monkeypatch, value):
    monkeypatch.setenv("MUNSHI_ACCESS_LOANS", value)
    with pytest.raises(ValidationError, match="Slack ids"):
        SlackSettings()
