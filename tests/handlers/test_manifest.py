import json
import re

import jsonschema

from blocks import steps
from core.query import CohortQuery
from handlers.intake.listeners import EVENTS
from handlers.manifest import manifest, missing_scopes, scopes
from tests.handlers.asking import BY_GRADE
from tests.support.loopback_slack.server import LOSE_REPLY


def test_it_passes_slacks_schema(shared_data):
    schema = shared_data / "slackapi/manifest-schema/schemas/manifest.schema.1.0.0.json"
    jsonschema.validate(manifest(), json.loads(schema.read_text()))


def test_its_commands_and_events_are_those_that_have_listeners(slack):
    registry = slack.bot.registry
    assert slack.commands == {name for kind, name in registry.handlers if kind == "command"}
    assert all(re.fullmatch(r"/[a-z]{1,31}", name) for name in slack.commands)
    subscribed = {event.partition(".")[0] for event in slack.events}
    assert subscribed == set(EVENTS)


def test_every_scope_is_needed(empty_slack, assistant):
    slack = empty_slack
    asha = slack.member()
    slack.groups["S0RISK"] = [asha.id]
    bot = slack.hire(assistant, access_loans="S0RISK")
    bot.registry.files(["note"], lambda *_: None, area="law", max_bytes=9)
    for channel in (
        slack.channel(),
        slack.channel(private=True),
        slack.channel(group_dm=True),
        asha.dm,
    ):
        slack.fail("chat.postMessage", LOSE_REPLY)
        asha.say(BY_GRADE, channel, mention=True)
    asha.open_app("messages")
    asha.say("", files={"a.note": b"a"})
    download = CohortQuery(view="csv")
    assistant.conversations.save_queries([download], user=asha.id)
    asha.act(asha.command("/munshi help").reply, steps.run_button("CSV", download))
    assert slack.api.scopes_used == scopes() - {"app_mentions:read"}  # that of an event


def test_scopes_that_were_not_granted_are_found(slack):
    assert missing_scopes(slack.bot.client) == []
    slack.scopes.remove("files:read")
    assert missing_scopes(slack.bot.client) == ["files:read"]
