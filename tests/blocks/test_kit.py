import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from blocks import kit
from blocks.message import compose
from core.text.exports import csv_text
from tests.support.block_rules import faults, text_of, walk

ODD = st.text() | st.sampled_from(["", " ", "<!channel> <@U1> &amp;", "&" * 5000, "\ud800\0"])


@given(st.lists(ODD, min_size=1, max_size=8))
def test_any_text_makes_a_message_that_slack_takes_and_that_pings_nobody(texts):
    first = texts[0]
    body = [
        kit.header(first),
        kit.note(first),
        kit.quotation(*texts, heading=[kit.bold(first)]),
        kit.table(["x"], [[text] for text in texts]),
        *kit.fields([(text, text) for text in texts]),
        *kit.actions([kit.button(first, "a", "v"), kit.menu(first, "m", [kit.option(first, "1")])]),
    ]
    for block in body:
        message = compose(text=first, body=[block])
        assert faults(message.blocks) == []
        marked_up = [node["text"] for node in walk(message.blocks) if node.get("type") == "mrkdwn"]
        assert "<" not in "".join([message.text, message.fallback, *marked_up])


def test_a_message_that_is_cut_says_so_and_keeps_its_foot():
    body = [kit.paragraph("word " * 100)] * 60
    message = compose(text="t", body=body, foot=[kit.note("the source")])
    assert faults(message.blocks) == []
    assert (
        "Shortened" in text_of(message.blocks[-2]) and text_of(message.blocks[-1]) == "the source"
    )


def test_csv_cells_cannot_run_and_numbers_stay_numbers():
    row = ["=1+1", " @SUM(A1)", "-2+cmd", "\tx", "-2.5", -3, "plain"]
    (read,) = csv.reader(io.StringIO(csv_text([row])))
    assert read == ["'=1+1", "' @SUM(A1)", "'-2+cmd", "'\tx", "-2.5", "-3", "plain"]
