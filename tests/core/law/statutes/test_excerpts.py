from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.law.statutes.answers.excerpts import Emphasis, excerpt
from core.law.statutes.periods import time_limits_in
from core.law.statutes.questions.question import sides_of
from core.law.statutes.search.passages import passages_of, windows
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


EXEMPTIONS = f"""(1) All seed of a grower may be seized for his debts:
Provided that the following shall not be liable to seizure, namely:—
(a) {"seed that is kept for the next sowing, and " * 12}the sacks;
(b) {"seed that is held for a temple, and " * 12}the jars;
(c) the first two sacks of each harvest."""


def passage(text, words):
    return next(each for each in passages_of(text) if words in each.text)


def marked(quote):
    return [quote.excerpt[start:end] for start, end in quote.marks]


def test_a_definition_is_its_own_clause_even_without_quotation_marks():
    text = DEFINITIONS + "\n(d) “sack” means" + " a very large bag," * 12
    found = passage(text, "grower means")
    quote = excerpt([found], Emphasis(frozenset(stems("grower"))), limit=250)
    assert found.defined_terms == set(stems("grower"))
    assert quote.excerpt.splitlines() == DEFINITIONS.splitlines()[2:5]
    assert marked(quote) == ["grower"]
    assert quote.cut_before and quote.cut_after


def test_an_item_of_a_list_keeps_the_negation_that_governs_it():
    quote = excerpt([passage(EXEMPTIONS, "first two sacks")], Emphasis(), limit=300)
    assert "shall not be liable to seizure, namely:— … (c) the first two" in quote.shown_text
    assert "temple" not in quote.shown_text


def test_a_punishment_shows_each_grade_and_no_illustration():
    first = passage(OFFENCE, "two years")
    quote = excerpt([first], Emphasis(wants="punishment"), limit=200, run_on=True)
    assert quote.excerpt.splitlines() == OFFENCE.splitlines()[3:5]
    assert marked(quote) == ["two years", "five years"]


def test_a_period_is_marked_and_what_qualifies_it_is_announced():
    quote = excerpt([passage(OFFENCE, "thirty days")], Emphasis(wants="period"), limit=100)
    assert quote.excerpt.startswith("(4) A complaint")
    assert marked(quote) == ["thirty days"]
    assert quote.warning == "A proviso and an exception follow."


def test_a_proviso_that_fits_is_quoted_and_another_sub_sections_is_not_announced():
    assert "Provided" in excerpt([passage(OFFENCE, "thirty days")], Emphasis(), limit=250).excerpt
    other = excerpt([passage(OFFENCE, "two years")], Emphasis(), limit=100)
    assert other.followed_by == ("exception",)


@pytest.mark.parametrize(
    ("text", "periods"),
    [
        (OFFENCE, ["30 days"]),
        ("within fortyfive days, or one hundred and eighty days", ["45 days", "180 days"]),
        ("for 12 (twelve) months and two weeks", ["12 months", "14 days"]),
        ("within seven working days, if he is eighteen years of age", ["None"]),
    ],
)
def test_time_limits_are_read_and_a_term_of_imprisonment_is_none(text, periods):
    assert [str(mention.period) for mention in time_limits_in(text)] == periods


lines = st.sampled_from([*DEFINITIONS.splitlines(), *OFFENCE.splitlines(), "x" * 700, " "])
texts = st.lists(lines | st.text(max_size=30), max_size=15).map("\n".join)


@given(texts, st.integers(40, 600), st.booleans())
def test_an_excerpt_is_verbatim_and_shows_its_whole_passage(text, limit, run_on):
    for each in passages_of(text)[:4]:
        quote = excerpt([each], Emphasis(frozenset(stems("seed"))), limit=limit, run_on=run_on)
        assert quote.excerpt in text
        assert each.text.strip() in quote.shown_text
        assert all(0 <= start < end <= len(quote.excerpt) for start, end in quote.marks)


@given(texts)
def test_windows_lose_nothing_and_do_not_overlap(text):
    spans = list(windows(text, (0, len(text)), 200))
    assert "".join("".join(text[a:b] for a, b in spans).split()) == "".join(text.split())
    assert all(end - start <= 200 for start, end in spans)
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
