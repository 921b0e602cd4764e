"""A question that the reader model read, in Slack."""

from core.assistant import Assistant
from tests.handlers.asking import has_table
from tests.support.chat_endpoint import chat_server
from tests.support.loopback_slack.block_rules import walk

SOUR = "how sour is each grade?"


def test_a_button_confirms_the_reading_and_access_is_checked(empty_slack, assistant, monkeypatch):
    assistant.library.ensure("loans")
    asha, ravi = empty_slack.member(), empty_slack.member()
    with chat_server(monkeypatch) as server:
        server.fills(figures=["default rate"], by=["grade"])
        empty_slack.hire(Assistant(assistant.home), access_loans=asha.id)
        assert "do not have access" in ravi.say(SOUR).reply.text
        answer = asha.say(SOUR).reply
        assert has_table(answer)
        assert "Read by a language model as" in str(answer.blocks[0])
        buttons = (it for it in walk(answer.blocks) if it.get("type") == "button")
        confirm = next(it for it in buttons if it["text"]["text"] == "That is what I meant")
        assert "From now on" in asha.act(answer, confirm).reply.words
        assert has_table(asha.say(SOUR).reply)
        assert len(server.requests) == 2
