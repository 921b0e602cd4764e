import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.law.statutes.clauses import parse_clauses
from core.law.statutes.periods import periods_in, time_limits_in

SEIZURE = """(1) The Inspector may seize any seed that is lent without a receipt:
Provided that the following shall not be seized, namely:—
(g) seed that is already sown;
(h) seed kept for the next season;
(i) one sack for each member of the household:
Provided that no sack shall weigh more than the standard sack.
(ia) seed kept for birds;
(j) seed that is—
(i) damp; or
(ii) mouldy.
Explanation 1.—In this sub-section, a sack includes a basket.
(1A) (a) The Inspector shall give a receipt.
(b) The receipt shall be dated.
(2) Whoever—
(a) hides seed from the Inspector; or
(b) breaks his seal,
shall be punished with fine:
Provided that a child shall not be fined:
Provided further that a first offender may be warned.
Illustrations
(a) A buries a sack. He hides it.
(b) A eats the seal. He breaks it.
(3) Seed that is seized shall be returned within fortyfive days."""


def test_each_part_has_the_path_by_which_it_is_cited():
    paths = [c.path for c in parse_clauses(SEIZURE).walk() if c.kind != "words"]
    assert paths == [
        *("(1)", "(1) proviso", "(1) proviso (g)", "(1) proviso (h)", "(1) proviso (i)"),
        *("(1) proviso (i) proviso", "(1) proviso (ia)", "(1) proviso (j)", "(1) proviso (j)(i)"),
        *("(1) proviso (j)(ii)", "(1) Explanation 1", "(1A)", "(1A)(a)", "(1A)(b)"),
        *("(2)", "(2)(a)", "(2)(b)", "(2) first proviso", "(2) second proviso"),
        *("(2) Illustration", "(2) Illustration (a)", "(2) Illustration (b)", "(3)"),
    ]


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ("(1)(i)", "(i) one sack"),
        ("proviso (h)", "(h) seed kept for the next"),
        ("(1)(j)(i)", "(i) damp"),
        ("(2) second proviso", "Provided further"),
        ("(1) explanation I", "Explanation 1"),
        ("(1a)(b)", "(b) The receipt"),
    ],
)
def test_a_part_is_found_as_lawyers_cite_it(part, words):
    assert parse_clauses(SEIZURE).find(part).text.startswith(words)


@pytest.mark.parametrize("part", ["(4)", "(2)(c)", "(3) proviso", "(2) third proviso", ""])
def test_a_part_that_is_not_there_is_none(part):
    assert parse_clauses(SEIZURE).find(part) is None


def test_a_clause_is_read_between_the_words_that_govern_it():
    root = parse_clauses(SEIZURE)
    assert "shall not be seized, namely:— … (ia) seed" in root.find("(1)(ia)").with_lead_in()
    assert root.find("(2)(a)").with_lead_in() == (
        "(2) Whoever—\n(a) hides seed from the Inspector; or … shall be punished with fine:"
    )


def test_a_proviso_qualifies_its_own_clause_and_no_other():
    root = parse_clauses(SEIZURE)
    assert [c.path for c in root.find("(1)(i)").qualifiers()] == ["(1) proviso (i) proviso"]
    assert len(root.find("(2)(a)").qualifiers()) == 2
    assert root.find("(1)(h)").qualifiers() == root.find("(3)").qualifiers() == []


def test_a_proviso_that_runs_on_in_its_line_is_parted():
    root = parse_clauses("Seed shall be dry: Provided that rice may be damp.")
    assert root.find("proviso").text == "Provided that rice may be damp."


@given(st.lists(st.sampled_from(SEIZURE.splitlines()) | st.text(max_size=12), max_size=20))
def test_the_tree_holds_every_word_once_and_in_order(lines):
    text = "\n".join(lines)
    words = "".join(clause.own_text for clause in parse_clauses(text).walk())
    assert "".join(words.split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("words", "period"),
    [
        ("within fortyfive days", "45 days"),
        ("a period of one hundred and eighty days", "180 days"),
        ("three hundred and thirty days", "330 days"),
        ("within 30 (thirty) days", "30 days"),
        ("Twelve years.", "12 years"),
        ("one month", "1 month"),
        ("two weeks", "14 days"),
        ("seven working days", "None"),
        ("twenty-four hours", "None"),
    ],
)
def test_a_period_is_read_however_it_is_written(words, period):
    assert [str(mention.period) for mention in time_limits_in(words)] == [period]


def test_a_sentence_or_an_age_is_not_a_time_limit():
    text = "imprisonment for a term which may extend to two years; one under sixteen years of age"
    assert (len(periods_in(text)), time_limits_in(text)) == (1, [])
