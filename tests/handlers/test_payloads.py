import pytest
from hypothesis import given
from hypothesis import strategies as st

from handlers.intake.payloads import from_message
from handlers.request import Request, as_typed

MARKUP = st.lists(st.sampled_from([*"<>|&;@#!: ", "lt", "amp", "http", "<@U0>", "\x00", "\ud800"]))


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("dti &gt; 20 &amp;&amp; a &amp;lt; b", "dti > 20 && a &lt; b"),
        ("<http://a.example/> <http://s.example|s.example>", "http://a.example/ s.example"),
        ("<@U1|asha> <@U2> <#C1|risk> <!here>", "@asha @U2 #risk @here"),
    ],
)
def test_slacks_markup_is_undone(sent, typed):
    assert as_typed(sent) == typed


@given(st.text() | MARKUP.map("".join))
def test_whatever_was_typed_comes_back(typed):
    assert as_typed(typed.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")) == typed


@given(MARKUP.map("".join))
def test_any_message_can_be_stored_and_read_back(text):
    event = {"type": "message", "user": "U1", "channel": "C1", "ts": "1.0", "text": text}
    request = from_message({"event": event}, "U0")
    assert Request.model_validate_json(request.model_dump_json()) == request
    assert "\x00" not in request.words
