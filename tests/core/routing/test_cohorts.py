import pytest

from benchmarks.routing.labelled import BOOK
from core.loans.language.book import ReadableBook
from core.query import UnknownQuery
from tests.support.readings import flat


@pytest.mark.parametrize(
    ("words", "filters"),
    [
        ("in Texas or in ME", {"state": ("TX", "ME")}),
        ("for me in ohio or utah", {"state": ("OH", "UT")}),
        ("in IN", {"state": ("IN",)}),
        ("in west virginia", {"state": ("WV",)}),
        ("for a grade C loan", {"grade": ("C",)}),
        ("for A-grade loans", {"grade": ("A",)}),
        ("for E or worse", {"grade": ("E", "F", "G")}),
        ("for grades better than C", {"grade": ("A", "B")}),
        ("for B2 to B4", {"sub_grade": ("B2", "B3", "B4")}),
        ("excluding grades A, B and C", {"grade": ("D", "E", "F", "G")}),
        ("excluding renters, in Utah", {"home_ownership": ("MORTGAGE", "OWN"), "state": ("UT",)}),
        ("on what borrowers take out in 2011", {"year": (2011,)}),
        ("for five-year loans", {"term": (60,)}),
        ("since 2010", {"year": (2010, 2011)}),
        ("in 2008-10", {"year": (2008, 2009, 2010)}),
        ("for 2018", {"year": (2018,)}),
        ("in H2 2011", {"quarter": ("2011-Q3", "2011-Q4")}),
        ("from Nov 2010 to Jan 2011", {"month": ("2010-11", "2010-12", "2011-01")}),
    ],
)
def test_filters(read, words, filters):
    assert flat(read(f"default rate {words}")) == ("default_rate", (), filters, {})


@pytest.mark.parametrize(
    ("words", "ranges", "strict"),
    [
        ("over $10k", {"loan_amnt": (10_000, None)}, {"loan_amnt": ("low",)}),
        ("of 10-20k", {"loan_amnt": (10_000, 20_000)}, {}),
        ("up to fifteen thousand", {"loan_amnt": (None, 15_000)}, {}),
        ("with fico 760+", {"fico": (760, None)}, {}),
        ("to people earning 4,000 a month or less", {"annual_inc": (None, 48_000)}, {}),
        ("with dti &gt;= 10 and under 20", {"dti": (10, 20)}, {"dti": ("high",)}),
        ("excluding those over 30k", {"loan_amnt": (None, 30_000)}, {}),
        ("with no inquiries", {"inq_last_6mths": (None, 1)}, {"inq_last_6mths": ("high",)}),
    ],
)
def test_ranges(read, words, ranges, strict):
    query = read(f"default rate for loans {words}")
    assert flat(query) == ("default_rate", (), {}, ranges)
    assert query.reading().get("strict", {}) == {name: [*ends] for name, ends in strict.items()}


@pytest.mark.parametrize(
    ("text", "metric", "group_by"),
    [
        ("gradewise bad rate", "default_rate", ("grade",)),
        ("top states by interest rate", "avg_interest_rate", ("state",)),
        ("default rate by interest rate", "default_rate", ("rate_band",)),
        ("do people with higher incomes get lower rates", "avg_interest_rate", ("income_band",)),
        ("how many loans defaulted each year", "default_count", ("year",)),
        ("what share were charged off, by term", "default_rate", ("term",)),
        ("share of loans by purpose", "share", ("purpose",)),
        ("how much did we lend per quarter", "total_amount", ("quarter",)),
        ("which states lose us the most money", "loss_rate", ("state",)),
    ],
)
def test_metrics_and_breakdowns(read, text, metric, group_by):
    query = read(text)
    assert flat(query)[:2] == (metric, group_by)


def test_a_comparison_groups_and_combining_does_not(read):
    compared, combined = (read(f"dti for ohio {link}") for link in ("vs utah", "and utah combined"))
    assert flat(compared).filters == flat(combined).filters == {"state": ("OH", "UT")}
    assert (compared.group_by, combined.group_by) == (("state",), ())


def test_a_difference_between_years_has_two_sides(read):
    query = read("difference in default rate between 2007 and 2010")
    assert (query.group_by, flat(query).filters) == (("year",), {"year": (2007, 2010)})


def test_why_keeps_the_sides_in_the_order_typed(read):
    query = read("Why is 2009 better than 2007?")
    assert (query.analysis, query.group_by) == ("gap", ("year",))
    assert flat(query).filters == {"year": (2009, 2007)}


def test_curves(read):
    query = read("cumulative default by months on book, by grade")
    assert (query.analysis, query.group_by) == ("curve", ("grade",))


@pytest.mark.parametrize(
    ("text", "order", "limit"),
    [
        ("top 3 years by loan count", "highest", 3),
        ("five safest states", "lowest", 5),
        ("best 2 grades by net return", "highest", 2),
        ("top 5 states with the lowest default rate", "lowest", 5),
    ],
)
def test_rankings(read, text, order, limit):
    query = read(text)
    assert (query.order, query.limit, flat(query).filters) == (order, limit, {})


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("default rate among women", "women"),
        ("default rate by grade for beekeepers", "beekeepers"),
        ("Could you give me the default rate? Only the Lutherans, please.", "Lutherans"),
        ("default rate for borrowers with a bank account", "bank"),
        ("default rate for managers", "managers"),
        ("default rate for car owners", "car owners"),
        ("default rate for traders", "traders"),
        ("I should like the default rate, confined to members of the clergy.", "clergy"),
        ("how many applicants were turned down", "turned"),
    ],
)
def test_a_condition_with_no_column_is_named(read, text, named):
    assert read(text).unsupported == (named,)


@pytest.mark.parametrize(
    "text",
    [
        "Hi Asha, I am redoing the quarterly deck. Can you pull the default rate by term?",
        "We're revisiting our pricing soon, so what is the default rate by term? Regards, Oyelaran",
        "Hi all,\n\nI am redoing the quarterly deck.\n\nWhat is the default rate by term?",
        "*default rate* by term :pray: cc <@U024BE7LH>",
    ],
)
def test_asides_narrow_nothing(read, text):
    assert flat(read(text)) == ("default_rate", ("term",), {}, {})


def test_a_breakdown_that_the_book_lacks_is_declined_with_questions_that_work(router):
    reading = router.read("default rate by gender in Texas", book=BOOK)
    query = reading.query
    assert isinstance(query, UnknownQuery)
    assert "gender" in query.reason
    nearest = [each.query for each in reading.suggestions]
    assert nearest
    assert all(flat(each).filters == {"state": ("TX",)} and each.group_by for each in nearest)


def test_a_typo_is_put_right_and_pointed_out(read):
    query = read("defualt rate by purpse")
    assert flat(query)[:2] == ("default_rate", ("purpose",))
    assert "“purpse” as “purpose”" in query.remarks[1]


def test_another_currency_is_pointed_out_and_not_converted(read):
    query = read("how many loans above ₹1.2 crore")
    assert flat(query).ranges == {"loan_amnt": (12_000_000, None)}
    assert "INR" in query.remarks[0]
    rupees = ReadableBook("rupees", BOOK.model.but(currency="INR"))
    assert not read("how many loans above ₹5 lakh", book=rupees).remarks


def test_values_listed_after_split_are_the_rows(read):
    assert read("loan count split 36/60 months").group_by == ("term",)
    assert read("breakdown 2010, 2011 by grade").group_by == ("grade",)


@pytest.mark.parametrize(
    "text",
    [
        "When does a term loan become NPA?",
        "borrower took 2500000 and defaulted, what can we do",
        "can interest be charged after default",
        "My father died on 15.10.2015 and my brother sold the land on 16.08.2013. Can I claim it?",
        "My uncle left 3 houses and 20 lakh to 4 heirs. What is my share under Hindu law?",
    ],
)
def test_prose_with_the_books_words_or_with_numbers_goes_to_the_law(read, text):
    assert read(text).area == "law"


def test_a_statement_beside_the_question_lends_it_only_its_subject(read):
    query = read("I keep hearing that 2007 was dreadful. What was the default rate that year?")
    assert flat(query) == ("default_rate", (), {"year": (2007,)}, {})
    assert "passed over" in query.remarks[0]
    assert read("I am looking hard at rural Texas loans. What is their default rate?").unsupported
