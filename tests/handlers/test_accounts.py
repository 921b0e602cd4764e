"""Answers that show single loans, and what help gives away to those without access."""

import io
import json

import pytest

from blocks import controls, steps
from bot.web.api import Api
from core.answer import Download
from core.context import Context, RequestKey
from core.query import CohortQuery, Reading, UnknownQuery
from core.storage.schema import now
from handlers.scheduled_runs import ScheduledRuns
from handlers.settings import SlackSettings
from tests.handlers.asking import BY_GRADE, BY_TERM, entries, has_table


@pytest.fixture
def listing(assistant, monkeypatch):
    """The query of BY_TERM, made to need `accounts` as a list of loans does."""
    assistant.library.ensure("loans")
    query = assistant.read(BY_TERM, Context()).query
    areas = property(lambda self: ("loans", "accounts") if self == query else ("loans",))
    monkeypatch.setattr(CohortQuery, "areas", areas)
    return query


def tables(sent):
    return [(message.channel, message.only_for) for message in sent.replies if has_table(message)]


@pytest.mark.parametrize("missing", ["access_loans", "access_accounts"])
def test_it_takes_both_permissions(empty_slack, assistant, listing, missing):
    asha, ravi = empty_slack.member(), empty_slack.member()
    empty_slack.hire(assistant, **{missing: asha.id})
    assert has_table(asha.say(BY_TERM).reply)
    assert "do not have access" in ravi.say(BY_TERM).reply.text
    assert has_table(ravi.say(BY_GRADE).reply) == (missing == "access_accounts")
    refused = entries(empty_slack, ravi)[0]
    assert (refused.outcome, refused.areas) == ("refused", "loans accounts")


def test_asked_in_a_channel_it_is_answered_in_direct_messages(slack, assistant, listing):
    asha, channel = slack.member(), slack.channel()
    sent = asha.say(BY_TERM, channel, mention=True)
    assert tables(sent) == [(asha.dm, None)]
    (pointer,) = slack.threads[channel, sent.ts]
    assert "direct messages" in pointer.text
    assert assistant.conversations.recall(Context(conversation=channel, thread=sent.ts)) is None
    assert [(e.question, e.outcome) for e in entries(slack, asha)] == [(BY_TERM, "answered")]


def test_a_click_in_a_channel_shows_it_to_the_clicker_alone(slack, assistant, listing):
    asha, ravi = slack.member(), slack.member()
    public = asha.say(BY_GRADE, slack.channel(), mention=True).reply
    assistant.conversations.save_queries([listing], user=asha.id)
    sent = ravi.act(public, steps.run_button("List them", listing))
    assert tables(sent) == [(ravi.dm, None)]
    assert all(m.channel == ravi.dm or m.only_for == ravi.id for m in sent.replies)


def test_it_cannot_be_shared(slack, listing):
    asha, channel = slack.member(), slack.channel()
    private = asha.command(f"/munshi {BY_TERM}", channel).reply
    assert has_table(private) and private.only_for == asha.id and "Share" not in private.labels
    old_button = controls.share_button(listing, channel, RequestKey(id="a", at=now()))
    assert "cannot be shared" in asha.act(private, old_button).reply.text


def test_its_schedule_posts_to_direct_messages(slack, assistant, listing):
    asha, channel = slack.member(), slack.channel()
    sent = asha.say(f"schedule daily {BY_TERM}", channel, mention=True)
    (pointer,) = slack.threads[channel, sent.ts]
    assert "direct messages" in pointer.text
    (schedule,) = assistant.schedules.store.of(asha.id)
    ScheduledRuns(slack.bot).run(schedule)
    assistant.schedules.store.delete(schedule)
    assert tables(sent) == [(asha.dm, None)]


@pytest.mark.parametrize(("listed", "status"), [(None, 200), ("U1", 403), ("U1,api", 200)])
def test_the_api_needs_naming_once_the_list_is_set(assistant, listing, listed, status):
    settings = SlackSettings(access_accounts=listed) if listed else SlackSettings()
    api = Api(assistant, "token", lambda *_: None, settings)

    def post(question):
        body = json.dumps({"question": question}).encode()
        environ = {"HTTP_AUTHORIZATION": "Bearer token", "PATH_INFO": "/ask"}
        return api(environ | {"CONTENT_LENGTH": len(body), "wsgi.input": io.BytesIO(body)}).status

    assert (post(BY_TERM), post(BY_GRADE)) == (status, 200)


def test_a_download_may_be_bytes(slack, assistant, monkeypatch):
    workbook = Download(filename="loans.xlsx", content=b"PK\x03\x04\xff\x00")
    answer = assistant.ask(BY_GRADE, Context()).but(download=workbook)
    monkeypatch.setattr(assistant, "respond", lambda *_, **__: answer)
    slack.member().say(BY_GRADE)
    assert [(file.name, file.content) for file in slack.uploads] == [
        ("loans.xlsx", workbook.content)
    ]


def test_help_shows_only_the_areas_that_the_asker_may_use_there(empty_slack, assistant):
    slack = empty_slack
    for pack in ("loans", "statutes"):
        assistant.library.ensure(pack)
    analyst, lawyer, outsider = slack.member(), slack.member(), slack.member(is_stranger=True)
    listed = f"{analyst.id} {outsider.id}"
    slack.hire(assistant, access_loans=listed, access_credit=listed, allow_external=True)
    of_the_book = (*assistant.backends.loans.examples(), *assistant.backends.credit.examples())
    assert all(example in analyst.say("help").reply.words for example in of_the_book)
    for sent in (
        lambda: lawyer.say("help"),
        lambda: outsider.say("help"),
        lambda: analyst.say("help", slack.channel(external=True), mention=True),
    ):
        words = sent().reply.words
        assert "Statutes" in words and not any(example in words for example in of_the_book)


def test_a_refusal_names_nothing_from_the_book_to_those_without_it(assistant):
    assistant.library.ensure("loans")
    refusal = Reading(query=UnknownQuery(reason="Did you mean Pune?", suggestions=(BY_GRADE,)))
    whole = assistant.respond(refusal, Context(), question="what of Poona").text
    assert "Pune" in whole and BY_GRADE in whole
    bare = assistant.respond(refusal, Context(areas={"law"}), question="what of Poona").text
    assert "Pune" not in bare and "grade" not in bare
