"""The reader model, against a strict stand-in for its server."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from pytest import approx

from bot.doctor.checks import _reader_model
from core.assistant import Assistant
from core.context import Context
from core.settings import HomeSettings
from core.storage.home import Home
from tests.support import cli
from tests.support.bot_process import free_port
from tests.support.chat_endpoint import KEY, chat_server
from tests.support.loans import IN_RUPEES, among, ask, figures, loans_with, running_book
from tests.support.servers import eventually

SOUR = "how sour is Pune by product?"
BOING = "my chit went boing, now what"
READ = {"figures": ["PAR 30"], "by": ["product"], "where": [("branch", "=", "Pune")]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    loans_with(folder := tmp_path_factory.mktemp("book"), running_book(200, 3), None, IN_RUPEES)
    return folder


@pytest.fixture
def server(monkeypatch):
    with chat_server(monkeypatch) as started:
        yield started


@pytest.fixture
def assistant(folder, server, monkeypatch):
    monkeypatch.setenv("MUNSHI_ENCODER", "none")
    assistant = Assistant(Home(HomeSettings(home=folder)))
    yield assistant
    assistant.records.readings.erase_user("local")


def said(assistant, text, **context):
    return assistant.ask(text, Context(**context))


def refusal(assistant, text):
    return assistant.respond(assistant.read_by_grammar(text, Context()), Context(), question=text)


def test_it_is_off_by_default(folder, server, monkeypatch):
    monkeypatch.delenv("MUNSHI_READER_URL")
    assert said(Assistant(Home(HomeSettings(home=folder))), SOUR).status == "unsupported"
    assert not server.requests


def test_a_reading_is_run_and_shown_first(assistant, server):
    server.fills(**READ)
    answer = said(assistant, SOUR, thread="1")
    expected = assistant.run(ask("par30", by="product", where=among("branch", "Pune")), Context())
    assert figures(answer) == approx(figures(expected))
    assert answer.text.startswith(f"Read by a language model as: {expected.read_as}")
    followed = said(assistant, "and in Patna?", thread="1")
    assert (followed.status, len(server.requests)) == ("answered", 1)
    assert followed.query.model_reading is None


def test_only_names_and_the_message_are_sent(assistant, server):
    said(assistant, "how sour is it all?")
    (request,) = server.requests
    assert request["messages"][-1] == {"role": "user", "content": "how sour is it all?"}
    sent = json.dumps(request)
    assert all(name in sent for name in ("branch", "PAR 30", "outstanding"))
    assert not any(it in sent for it in ("Pune", "Gold", "LN0", "Sub-Standard", "2026", KEY))


@pytest.mark.parametrize(
    "text",
    [
        "PAR 30 by branch",
        "help",
        "should we approve 5 lakh for a zorbing instructor earning 40,000?",
        "how sour is LN0004?",
        "is ABCDE1234F sour?",
        "how sour is the fellow on 98123 45678?",
        "how sour is asha@example.com",
        "how sour is it? " * 40,
    ],
)
def test_what_is_understood_or_personal_is_not_sent(assistant, server, text):
    assistant.read(text, Context())
    assert not server.requests


def test_chatter_and_follow_ups_are_not_sent(assistant, server):
    said(assistant, "PAR 30 by branch", thread="2")
    said(assistant, "lunch at the usual zorb?", thread="2", addressed=False)
    assert said(assistant, "only the zorbed ones", thread="2").status == "unsupported"
    assert not server.requests


def test_amounts_dates_and_rankings_are_read_by_the_grammar(assistant, server):
    where = [("loan amount", ">", "5 lakh"), ("number of loans", ">=", "3")]
    ranked = {"order": "highest", "top": 2, "period": "in February 2026"}
    server.fills(figures=["PAR 30"], by=["branch"], where=where, **ranked)
    rest = "for loans over 5 lakh in February 2026 with at least 3 loans"
    expected = said(assistant, f"top 2 branches by PAR 30 {rest}")
    assert figures(said(assistant, f"top 2 branches by sourness {rest}")) == figures(expected)


@pytest.mark.parametrize(
    ("text", "form"),
    [
        (SOUR, READ | {"where": []}),
        (SOUR, READ | {"where": [("branch", "=", "Patna")]}),
        (SOUR, READ | {"where": [("branch", "=", "Pune'; DROP TABLE loans")]}),
        (SOUR, READ | {"period": "in 2025"}),
        ("how sour is Pune by product, over 5 lakh?", READ),
        ("how sour was Pune by product in February?", READ),
        ("how sour are Pune's NPA loans by product?", READ),
        ("how sour is Pune by product and LTV?", READ),
        (BOING, {"about": "law", "law_question": "Yes. They can seize it."}),
        (BOING, {"about": "law", "law_question": "Does section 13 allow it?"}),
        (
            "my chit went boing 9 times, now what",
            {"about": "law", "law_question": "Can it be seized?"},
        ),
        (BOING, {"about": "law", "law_question": "How many loans are there in each branch?"}),
        (SOUR, {"about": "other"}),
    ],
)
def test_a_reading_that_drops_or_adds_a_number_or_value_is_refused(assistant, server, text, form):
    server.fills(**form)
    assert said(assistant, text).text == refusal(assistant, text).text
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("PAR 30 for zorbers", {"figures": ["PAR 30"]}),
        ("how sour is Pune?", READ),
        ("how sour is it by product, except Pune?", READ),
        ("median zorb in Pune by product", READ),
    ],
)
def test_a_doubtful_reading_is_only_offered(assistant, server, text, form):
    server.fills(**form)
    answer = said(assistant, text)
    assert answer.status == "unsupported"
    (offer,) = (step for step in answer.steps if "language model" in step.label)
    assert assistant.run(offer.query, Context()).status == "answered"
    assert (said(assistant, text).status, len(server.requests)) == ("answered", 1)


@pytest.mark.parametrize(
    "behave",
    [
        lambda it: it.says("PAR 30 in Pune is 4%."),
        lambda it: it.says('{"about": "book", "figures": ["happiness"]}'),
        lambda it: it.says('{"about": "book", "figures": ["PAR 30"], "sql": "SELECT 1"}'),
        lambda it: it.says(None),
        lambda it: it.says("x" * 200_000),
        lambda it: it.fails(200, b"<html>"),
        lambda it: it.fails(200, b'{"choices": []}'),
        lambda it: it.fails(500),
        lambda it: it.hangs(),
    ],
)
def test_nonsense_or_silence_gives_the_ordinary_refusal(assistant, server, monkeypatch, behave):
    monkeypatch.setenv("MUNSHI_READER_SECONDS", "1")
    behave(server)
    assert said(assistant, SOUR).text == refusal(assistant, SOUR).text


def test_a_dead_endpoint_gives_the_ordinary_refusal(assistant, monkeypatch, caplog):
    monkeypatch.setenv("MUNSHI_READER_URL", f"http://127.0.0.1:{free_port()}/v1")
    assert said(assistant, SOUR).text == refusal(assistant, SOUR).text
    assert "sour" not in caplog.text


def test_a_slow_model_does_not_take_every_reading_thread(assistant, server):
    server.hangs()
    assistant.reader_model, assistant.router  # noqa: B018
    with ThreadPoolExecutor(2) as pool:
        waiting = [pool.submit(said, assistant, SOUR) for _ in range(2)]
        eventually(lambda: len(server.requests) == 2)
        assert said(assistant, SOUR).status == "unsupported"
        assert not any(it.done() for it in waiting)
        server.released.set()


def test_a_confirmed_reading_is_remembered_until_it_is_forgotten(assistant, server):
    server.fills(**READ)
    first = said(assistant, SOUR)
    assistant.run(first.steps[0].query, Context())
    again = said(Assistant(assistant.home), SOUR.upper())
    assert (figures(again), len(server.requests)) == (figures(first), 1)
    assistant.run(again.steps[0].query, Context())
    assistant.run(said(assistant, SOUR).steps[0].query, Context(user="U1"))
    assert len(server.requests) == 2
    assert assistant.records.erase_user("U1")["confirmed readings"] == 1


@pytest.mark.parametrize("text", [BOING, "can they nab my zorb?"])
def test_a_legal_question_is_restated_and_searched(assistant, server, text):
    assert refusal(assistant, text).status != "answered"
    restated = "What is the punishment for dishonour of a cheque?"
    server.fills(about="law", law_question=restated)
    answer = said(assistant, text)
    assert (answer.query.route, answer.query.text) == ("statute", restated)
    assert answer.text.startswith("Read by a language model as:")
    assert "138" in answer.text


def test_a_list_of_loans_needs_access_to_accounts(assistant, server):
    server.fills(figures=["list"], where=[("kind", "=", "overdue")])
    assert "accounts" in assistant.read("dredge up the loans", Context()).query.areas
    barred = said(assistant, "dredge up the loans for zorbers", areas=frozenset({"loans"}))
    assert said(assistant, "dredge up the loans for zorbers").items[-1].listing
    assert not any(getattr(it, "listing", None) for it in barred.offered)


def test_doctor_checks_the_endpoint(assistant, server):
    assert [it.level for it in _reader_model(assistant)] == ["ok"]
    server.says("Hello!")
    assert [it.level for it in _reader_model(assistant)] == ["fault"]


def test_eval_measures_the_model(assistant, server, folder, tmp_path):
    server.fills(**READ)
    worked = figures(said(assistant, "PAR 30 in Pune by product"))
    answers = [{"rows": [{"key": key, "values": [value]} for key, value in worked.items()]}]
    rows = [
        {"q": SOUR, "answers": answers},
        {"q": "how jolly is Pune by product?", "answerable": False},
        {"q": "PAR 30 by branch", "answers": answers},
    ]
    (path := tmp_path / "worked.jsonl").write_text("\n".join(map(json.dumps, rows)))
    lines = cli.munshi("eval", "reader", path, MUNSHI_HOME=folder).stdout.splitlines()
    assert lines[0] == "The grammar declines 2. Of those:"
    assert all(line.endswith("50.0% (1/2)") for line in lines[1:3])
