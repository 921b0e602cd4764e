from blocks.render import render
from core.answer import Answer
from core.law.statutes.results import Source, StatuteResult
from core.query import StatuteQuery
from tests.support.block_rules import faults, text_of


def drawn(*changes, intent="factual"):
    source = Source(
        rank=1,
        id="SLA_3",
        act="SLA",
        section="3",
        label="SLA s. 3",
        act_name="Seed Lenders Act",
        act_title="Seed Lenders Act, 2001",
        title="Receipts",
        excerpt="A receipt is due in *seven* days <!here>.",
        relevance_score=0.9,
    )
    sources = tuple(source.but(rank=n, **change) for n, change in enumerate(changes, 1))
    data = StatuteResult(intent=intent, sources=sources)
    answer = Answer(query=StatuteQuery(text="x"), read_as="Statutes", summary="See.", data=data)
    blocks = render(answer).blocks
    assert faults(blocks) == []
    return blocks


def quotations(blocks):
    parts = (part for block in blocks for part in block.get("elements", ()))
    return [part["elements"] for part in parts if part["type"] == "rich_text_quote"]


def test_an_excerpt_is_a_literal_quotation_with_its_key_words_in_bold():
    [quoted] = quotations(drawn({"marks": ((2, 9),)}))
    assert "".join(span["text"] for span in quoted) == "A receipt is due in *seven* days <!here>."
    assert [span["text"] for span in quoted if "style" in span] == ["receipt"]


def test_what_a_reader_must_know_stands_beside_the_quotation():
    change = {"below_threshold": True, "standing": "Repealed", "followed_by": ("proviso",)}
    text = text_of(drawn(change))
    assert "Weak match (relevance 0.90) · Repealed" in text
    assert "A proviso follows." in text


def test_an_overview_quotes_the_first_and_lists_the_rest():
    blocks = drawn(*[{}] * 10, intent="exploratory")
    assert len(quotations(blocks)) == 3
    assert "10. SLA s. 3" in text_of(blocks)
