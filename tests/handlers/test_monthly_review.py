"""The review, alerts and lists of loans, on a live book in Slack."""

import io
import zipfile
from contextlib import closing

import pytest

from core.assistant import Assistant
from core.loans.model.book import BOOK
from core.schedules.tables import schedules
from core.settings import HomeSettings
from core.storage.home import Home
from tests.handlers.asking import has_table
from tests.handlers.test_schedules import run_due
from tests.support.loans import IN_RUPEES, running_book

MONTHS = running_book(300, 8)
LATEST = MONTHS[(MONTHS["as_of"] == MONTHS["as_of"].max()) & (MONTHS["status"] == "Current")]


@pytest.fixture(scope="module")
def lender(tmp_path_factory):
    """Its book to July has replaced its book to August."""
    with closing(Home(HomeSettings(home=tmp_path_factory.mktemp("lender")))) as home:
        assistant = Assistant(home)
        for months in (MONTHS, MONTHS[MONTHS["as_of"] < MONTHS["as_of"].max()]):
            assistant.backends.loans.replace(months, IN_RUPEES)
        yield assistant


@pytest.fixture
def assistant(lender):
    july = lender.home.generations.current_name(BOOK)
    yield lender
    lender.home.generations.switch(BOOK, july)
    with lender.home.db.write() as connection:
        connection.execute(schedules.delete())


def next_month(assistant):
    assistant.backends.loans.loader().put_back()


def par30(loans):
    return loans["outstanding"][loans["dpd"] > 30].sum() / loans["outstanding"].sum()


def test_a_scheduled_review_is_one_thread_with_charts_and_a_workbook(slack, assistant):
    asha, channel = slack.member(), slack.channel()
    asha.command("/munshi schedule monthly on the 5th monthly review", channel)
    next_month(assistant)
    headlines, *rest = run_due(slack, assistant)
    assert "31 Aug 2026" in headlines.words and f"{par30(LATEST):.2%}" in headlines.words
    assert len(rest) >= 5 and {(it.channel, it.thread) for it in rest} == {(channel, headlines.ts)}
    assert sum(block["type"] == "data_visualization" for it in rest for block in it.blocks) >= 2
    (workbook,) = slack.uploads
    assert workbook.name == "monthly-review-2026-08-31.xlsx"
    sheets = zipfile.ZipFile(io.BytesIO(workbook.content)).read("xl/workbook.xml").decode()
    assert all(name in sheets for name in ("Headlines", "Roll rates", "ECL", "Vintages", "Notes"))


@pytest.mark.parametrize(
    "subject",
    [
        "PAR30 in Patna",
        "GNPA %",
        "collection efficiency",
        "AUM",
        "slippage",
        "net NPA for LAP",
        "the roll rate from 1-30 to 31-60",
        "ECL",
        "the number of accounts with dpd over 60",
    ],
)
def test_an_alert_watches_any_measure(slack, assistant, subject):
    def figure():
        answer = assistant.ask(subject, slack.bot.on_behalf(asha.id).context)
        rows, measure = answer.data.rows, answer.data.measures[0]
        return sum(row.values[measure.name] for row in rows), measure.unit

    asha, generations = slack.member(), assistant.home.generations
    july = generations.current_name(BOOK)
    before, unit = figure()
    next_month(assistant)
    after, _ = figure()
    generations.switch(BOOK, july)
    line = f"{(before + after) / 2:.4%}" if unit == "fraction" else f"{(before + after) / 2:.1f}"
    way = "rises above" if after >= before else "falls below"
    said = asha.say(f"tell me when {subject} {way} {line}").reply
    assert "already past" not in said.words and run_due(slack, assistant) == []
    next_month(assistant)
    assert len(run_due(slack, assistant)) == 1


@pytest.mark.parametrize(
    "question",
    [
        "top 5 loans by outstanding",
        "show loan LN0007",
        "top 5 borrowers by exposure",
        "list the loans that rolled from 1-30 to 31-60",
        "export all NPA loans to excel",
    ],
)
def test_single_loans_reach_only_an_asker_who_may_see_them(empty_slack, assistant, question):
    slack = empty_slack
    asha, ravi, channel = slack.member(), slack.member(), slack.channel()
    slack.hire(assistant, access_accounts=asha.id)
    refused = ravi.say(question, channel, mention=True).reply
    assert "do not have access" in refused.text and not slack.uploads
    replies = asha.say(question, channel, mention=True).replies
    (pointer,) = (it for it in replies if it.channel == channel)
    assert "direct messages" in pointer.text and not has_table(pointer)
    assert any(map(has_table, replies)) or slack.uploads
    assert {it.channel for it in replies} == {channel, asha.dm}
