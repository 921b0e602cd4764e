import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blocks.render import render
from core.query import CohortQuery
from tests.support.block_rules import faults, text_of
from tests.support.loans import loans_with, ragged_book

METRICS = ("default_rate", "loan_count", "share", "avg_dti", "total_amount", "loss_rate")


@pytest.fixture(scope="module")
def loans(tmp_path_factory):
    book = ragged_book()
    book["branch"] = [f"<!channel> {'Long name ' * 5}{n % 45}" for n in range(len(book))]
    return loans_with(tmp_path_factory.mktemp("blocks"), book)


def drawn(loans, query, kind):
    return [block for block in render(loans.answer(query)).blocks if block["type"] == kind]


def cells(table):
    return [[cell["text"] for cell in row] for row in table["rows"]]


def test_the_asked_metric_comes_first(loans):
    (table,) = drawn(loans, CohortQuery(group_by=("grade",), metric="avg_income"), "table")
    assert cells(table)[0][:2] == ["Grade", "Avg income"]
    assert [row[0] for row in cells(table)[1:]] == list("ABCDEFG")


@pytest.mark.parametrize(
    ("query", "kind", "series"),
    [
        (CohortQuery(group_by=("grade",)), "bar", 1),
        (CohortQuery(group_by=("term", "year"), metric="avg_dti"), "line", 2),
        (CohortQuery(group_by=("year",), analysis="curve"), "line", 5),
        (CohortQuery(group_by=("term",), analysis="gap"), "bar", 1),
    ],
)
def test_a_chart_suits_the_question(loans, query, kind, series):
    (block,) = drawn(loans, query, "data_visualization")
    assert (block["chart"]["type"], len(block["chart"]["series"])) == (kind, series)


def test_a_total_has_no_chart(loans):
    assert drawn(loans, CohortQuery(), "data_visualization") == []


def test_more_pages_through_every_row(loans):
    query, shown = CohortQuery(group_by=("state", "term", "home_ownership")), []
    total = len(loans.answer(query).data.rows)
    while query:
        shown += [tuple(row[:3]) for row in cells(drawn(loans, query, "table")[0])[1:]]
        query = next((s.query for s in loans.answer(query).steps if s.label == "More"), None)
    assert len(set(shown)) == len(shown) == total > 60


def test_every_step_leads_to_an_answer(loans):
    steps = loans.answer(CohortQuery(group_by=("term",))).steps
    assert {step.menu for step in steps} == {None, "Break down by", "Change metric"}
    assert {loans.answer(step.query).status for step in steps} == {"answered"}


@settings(max_examples=80)
@given(data=st.data())
def test_any_answer_is_one_that_slack_takes_whole(loans, data):
    held = loans.book().dimensions
    names = st.sampled_from(list(held))
    query = CohortQuery(
        group_by=data.draw(st.lists(names, max_size=3)),
        filters={
            name: data.draw(st.lists(st.sampled_from(held[name]), min_size=1, max_size=2))
            for name in data.draw(st.lists(names, max_size=2))
        },
        metric=data.draw(st.sampled_from([None, None, *METRICS])),
        order=data.draw(st.sampled_from([None, "highest", "lowest"])),
        limit=data.draw(st.sampled_from([None, None, 1, 5])),
        analysis=data.draw(st.sampled_from(["table", "table", "gap", "curve", "change"])),
        view=data.draw(st.sampled_from(["table", "table", "table", "query", "csv"])),
        page=data.draw(st.sampled_from([0, 0, 1, 999])),
    )
    answer = loans.answer(query)
    message = render(answer)
    assert faults(message.blocks) == []
    assert "Shortened to fit" not in text_of(message.blocks)
    assert "<!channel>" not in message.text
    assert "None" not in answer.summary
