from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.law.statutes.answers.excerpts import Need, excerpt, part_span, periods_in
from core.law.statutes.questions.question import sides_of
from core.law.statutes.search.passages import CHUNK_CHARS, chunk_spans
from core.retrieval.keywords import stems

DEFINITIONS = """In this Act, unless the context otherwise requires,—
(a) “barn” means a building in which a grower keeps seed through the winter months;
(b) grower means a person who—
(i) sows seed on land that he owns; or
(ii) tends a crop for a share of it;
(c) “lender” means a person who lends seed to a grower for one season or more."""

OFFENCE = """(1) Whoever mixes chaff with seed that he lends is said to adulterate it.
Illustration
A lends Z a sack that is half chaff. A has adulterated the seed, and the punishment is his.
(2) Whoever adulterates seed shall be punished with imprisonment for up to two years.
(3) Whoever does so again shall be punished with imprisonment for up to five years.
(4) A complaint shall be made to the Inspector within thirty days of the sowing:
Provided that the Inspector may admit a later complaint for reasons that he records in writing.
(5) The Inspector shall then weigh the seed in the presence of both of the parties.
Exception.—Nothing in this section applies to seed that is lent for feeding birds."""


def need(intent, words="", **more):
    return Need(intent, dict.fromkeys(stems(words), 1.0), **more)


def marked(quote):
    return [quote.excerpt[start:end] for start, end in quote.marks]


def test_a_definition_is_its_own_clause_even_without_quotation_marks():
    quote = excerpt(DEFINITIONS, need("definitional", "grower"), limit=250)
    assert quote.excerpt.splitlines() == DEFINITIONS.splitlines()[2:5]
    assert marked(quote) == ["grower"]
    assert quote.cut_before and quote.cut_after


def test_a_punishment_shows_each_grade_and_no_illustration():
    quote = excerpt(OFFENCE, need("factual", "punishment adulterate", punishment=True), limit=300)
    assert quote.excerpt.splitlines() == OFFENCE.splitlines()[3:5]
    assert {"two years", "five years"} <= set(marked(quote))


def test_a_period_is_marked_and_what_qualifies_it_is_announced():
    quote = excerpt(OFFENCE, need("temporal", "complaint"), limit=100)
    assert quote.excerpt.startswith("(4) A complaint")
    assert "within thirty days" in marked(quote)
    assert quote.warning == "A proviso and an exception follow."


def test_a_proviso_that_fits_is_quoted_and_another_sub_sections_is_not_announced():
    assert "Provided" in excerpt(OFFENCE, need("temporal", "complaint"), limit=250).excerpt
    assert excerpt(OFFENCE, Need(cited_part="(2)"), limit=250).followed_by == ("exception",)


def test_steps_run_on_in_order():
    quote = excerpt(OFFENCE, need("procedural", "complaint", likely_part="(4)"), limit=270)
    assert quote.excerpt.splitlines() == OFFENCE.splitlines()[5:8]


def test_a_long_line_is_cut_around_the_period():
    text = "The grower " + "and his heirs " * 60 + "shall reply within ten days of the notice."
    quote = excerpt(text, need("temporal"), limit=120)
    assert "within ten days" in quote.excerpt
    assert quote.cut_before


def test_a_term_of_imprisonment_is_not_a_time_limit():
    assert periods_in(OFFENCE) == ["within thirty days"]


def test_a_clause_holds_its_sub_clauses():
    start, end = part_span(DEFINITIONS, "(b)")
    assert DEFINITIONS[start:end].endswith("a share of it;")
    assert part_span(DEFINITIONS, "(9)") is None


lines = st.sampled_from([*DEFINITIONS.splitlines(), *OFFENCE.splitlines(), "x" * 700, " "])
texts = st.lists(lines | st.text(max_size=30), max_size=15).map("\n".join)


@given(
    texts,
    st.sampled_from(["definitional", "factual", "procedural", "temporal"]),
    st.sampled_from(["", "(2)", "(b)(ii)"]),
    st.integers(40, 600),
)
def test_an_excerpt_is_verbatim_and_within_its_limit(text, intent, part, limit):
    quote = excerpt(text, need(intent, "seed grower", cited_part=part), limit=limit)
    assert quote.excerpt in text
    assert len(quote.excerpt) <= limit
    assert bool(quote.excerpt) == bool(text.strip())
    assert all(0 <= start < end <= len(quote.excerpt) for start, end in quote.marks)


@given(texts)
def test_chunks_lose_nothing_and_do_not_overlap(text):
    spans = list(chunk_spans(text))
    assert "".join("".join(text[a:b] for a, b in spans).split()) == "".join(text.split())
    assert all(end - start <= CHUNK_CHARS + 1 for start, end in spans)
    assert all(before[1] <= after[0] for before, after in pairwise(spans))


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("What's the difference between a lease and a licence?", ["a lease", "a licence"]),
        ("gift vs sale vs exchange", ["gift", "sale", "exchange"]),
        ("How does rioting differ from affray?", ["rioting", "affray"]),
        ("is snatching the same offence as robbery", ["snatching", "robbery"]),
        ("pledge or mortgage - which is safer?", ["pledge", "mortgage"]),
        ("how have things changed", []),
    ],
)
def test_a_comparison_is_split_into_its_sides(text, sides):
    assert sides_of(text) == sides
