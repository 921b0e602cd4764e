import pytest

from benchmarks.routing.labelled import BOOK
from core.query import CohortQuery, UnknownQuery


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
    assert read(f"default rate {words}") == CohortQuery(metric="default_rate", filters=filters)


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
    assert query == CohortQuery(metric="default_rate", ranges=ranges, strict=strict)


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
    assert (query.metric, query.group_by, query.unsupported) == (metric, group_by, ())


def test_a_comparison_groups_and_combining_does_not(read):
    compared, combined = (read(f"dti for ohio {link}") for link in ("vs utah", "and utah combined"))
    assert compared.filters == combined.filters == {"state": ("OH", "UT")}
    assert (compared.group_by, combined.group_by) == (("state",), ())


def test_a_difference_between_years_has_two_sides(read):
    query = read("difference in default rate between 2007 and 2010")
    assert (query.group_by, query.filters) == (("year",), {"year": (2007, 2010)})


def test_why_keeps_the_sides_in_the_order_typed(read):
    query = read("Why is 2009 better than 2007?")
    assert (query.analysis, query.group_by) == ("gap", ("year",))
    assert query.filters == {"year": (2009, 2007)}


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
    assert (query.order, query.limit, query.filters) == (order, limit, {})


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("default rate among women", "women"),
        ("default rate by grade for beekeepers", "beekeepers"),
        ("Could you give me the default rate? Only the Lutherans, please.", "Lutherans"),
        ("default rate for borrowers with a bank account", "with a bank account"),
        ("default rate for managers", "managers"),
        ("default rate for car owners", "car owners"),
        ("default rate for traders", "traders"),
        ("states where the default rate is above 18%", "above 18%"),
        ("median income by grade", "median"),
    ],
)
def test_a_condition_with_no_column_is_named(read, text, named):
    assert read(text).unsupported == (named,)


@pytest.mark.parametrize(
    "text",
    [
        "Hi Asha, I am redoing the quarterly deck. Can you conjure the default rate by term?",
        "We're revisiting our pricing soon, so what is the default rate by term? Regards, Oyelaran",
        "*default rate* by term :pray: cc <@U024BE7LH>",
    ],
)
def test_asides_narrow_nothing(read, text):
    assert read(text) == CohortQuery(metric="default_rate", group_by=("term",))


def test_a_breakdown_that_the_book_lacks_is_declined_with_questions_that_work(read):
    query = read("default rate by gender in Texas")
    assert isinstance(query, UnknownQuery)
    assert "gender" in query.reason
    nearest = [read(text) for text in query.suggestions]
    assert nearest
    assert all(each.filters == {"state": ("TX",)} and each.group_by for each in nearest)


def test_a_typo_is_put_right_and_pointed_out(read):
    query = read("defualt rate by purpse")
    assert (query.metric, query.group_by) == ("default_rate", ("purpose",))
    assert "“purpse” as “purpose”" in query.remarks[1]


def test_another_currency_is_pointed_out_and_not_converted(read):
    query = read("how many loans above ₹1.2 crore")
    assert query.ranges == {"loan_amnt": (12_000_000, None)}
    assert "INR" in query.remarks[0]
    assert not read("how many loans above 5 lakh", book=BOOK.but(book="b", currency="INR")).remarks


def test_the_vocabulary_follows_the_book(read):
    dimensions = {
        "branch": ("Andheri West", "Pune"),
        "purpose": ("two_wheeler", "car"),
        "state": ("Texas", "Goa"),
        "status": ("Late (16-30 days)", "Late (31-120 days)", "Current"),
    }
    book = BOOK.but(book="own", dimensions=dimensions, numbers=("ltv",))
    query = read("late two-wheeler loans in pune with LTV over 80, by branch", book=book)
    assert (query.group_by, query.ranges, query.unsupported) == (
        ("branch",),
        {"ltv": (80, None)},
        (),
    )
    assert query.filters == {
        "status": dimensions["status"][:2],
        "purpose": ("two_wheeler",),
        "branch": ("Pune",),
    }
    assert read("default rate in TX", book=book).filters == {"state": ("Texas",)}
    assert read("default rate in Pune").unsupported == ("Pune",)


def test_values_listed_after_split_are_the_rows(read):
    assert read("loan count split 36/60 months").group_by == ("term",)
    assert read("breakdown 2010, 2011 by grade").group_by == ("grade",)
