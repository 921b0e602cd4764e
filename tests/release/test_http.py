"""The released HTTP routes."""

import shutil
import time

import pytest

from tests.release.helpers import (
    ANSWER_KEYS,
    APPLICATION,
    PROBABILITY,
    Installation,
    assert_same_cohorts,
    near,
    workspace,
)

TOKEN = {"Authorization": "Bearer open-sesame"}


@pytest.fixture(scope="module")
def bot(release_files, tmp_path_factory):
    home = shutil.copytree(release_files / "home", tmp_path_factory.mktemp("http") / "home")
    with (
        workspace() as (slack, _),
        Installation(home).serving(slack, MUNSHI_API_TOKEN="open-sesame") as running,
    ):
        yield running


@pytest.mark.parametrize("path", ["/healthz", "/readyz"])
def test_health_takes_no_token(bot, path):
    assert bot.request("GET", path).status_code == 200


def test_ask_and_its_metrics(bot, released_answers):
    released = released_answers[0]
    reply = bot.request("POST", "/ask", json={"question": released["question"]}, headers=TOKEN)
    assert reply.json().keys() >= ANSWER_KEYS
    assert_same_cohorts(reply.json(), released)
    metrics = bot.request("GET", "/metrics").text
    for name in ("munshi_answers_total", "munshi_answer_seconds", "munshi_pending"):
        assert f"\n{name}" in metrics


def test_predict(bot):
    answer = bot.request("POST", "/predict", json={"features": APPLICATION}, headers=TOKEN).json()
    assert answer.keys() >= ANSWER_KEYS
    assert answer["data"]["default_probability"] == near(PROBABILITY)


@pytest.mark.parametrize("path", ["/ask", "/predict"])
@pytest.mark.parametrize(("headers", "status"), [({}, 401), (TOKEN, 400)])
def test_errors_are_json(bot, path, headers, status):
    reply = bot.request("POST", path, json={}, headers=headers)
    assert reply.status_code == status
    assert reply.json()["error"]


def test_slack_events_need_a_signature(bot):
    headers = {"X-Slack-Request-Timestamp": str(int(time.time())), "X-Slack-Signature": "v0=0"}
    reply = bot.request("POST", "/slack/events", json={"type": "event_callback"}, headers=headers)
    assert reply.status_code == 401
