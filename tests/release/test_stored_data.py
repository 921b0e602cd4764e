"""The released home opens, and its backup restores, with all that they held."""

import json
import sqlite3
import zipfile
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.release.helpers import (
    DATA_KEYS,
    PROBABILITY,
    TRIMMED,
    WHOLE,
    Installation,
    assert_same_cohorts,
    csv_rows,
    missing_keys,
    near,
    unpack,
    workspace,
)
from tests.release.project import Member

THREAD = "1798200000.000100"
UPLOAD = "upload_f3e1dc58"
PAST = "2020-01-06 03:30:00.000000"


def open_home(files):
    """Return the released home, with its schedule due."""
    with closing(sqlite3.connect(files / "home" / "munshi.db")) as database, database:
        database.execute("UPDATE schedules SET next_run = ?", [PAST])
    return Installation(files / "home")


def restore_backup(files):
    """Return a new home restored from the released backup, with its schedule due."""
    due = files / "due.zip"
    with zipfile.ZipFile(files / "backup.zip") as source, zipfile.ZipFile(due, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            if name == "tables/schedules.jsonl":
                content = json.dumps(json.loads(content) | {"next_run": PAST}) + "\n"
            target.writestr(name, content)
    restored = Installation(files / "restored")
    restored.run("restore", due)
    return restored


@pytest.fixture(
    scope="module",
    params=[(TRIMMED, open_home), (TRIMMED, restore_backup), (WHOLE, open_home)],
    ids=["home", "backup", "whole home"],
)
def stored(request, tmp_path_factory):
    archive, opener = request.param
    return opener(unpack(archive, tmp_path_factory.mktemp("stored")))


@pytest.fixture(scope="module")
def answers(stored, released_answers):
    """Today's answer to each released question, and to a few more."""
    more = ["notice before a pledge is sold by auction", f"what were the facts in {UPLOAD}"]
    questions = [answer["question"] for answer in released_answers] + more
    return dict(zip(questions, stored.ask(*questions), strict=True))


@pytest.fixture(scope="module")
def in_slack(stored):
    """What a bot on this home posts, and then its audit log."""
    facts = f"what were the facts in {UPLOAD}"
    with workspace() as (slack, owner), stored.serving(slack):
        slack.wait_until(lambda: any(m.channel == "C1" for m in slack.posted.values()))
        said = SimpleNamespace(
            scheduled=next(m for m in slack.posted.values() if m.channel == "C1"),
            follow_up=owner.say("only 36 month loans", thread=THREAD).wait(),
            upload=owner.say(facts).wait(),
            upload_in_channel=owner.say(facts, "C1", mention=True).wait(),
            upload_for_colleague=Member(slack).say(facts).wait(),
        )
    said.audit = csv_rows(stored.run("audit"))
    return said


def test_questions_are_read_as_they_were(answers, released_answers):
    for released in released_answers:
        answer = answers[released["question"]]
        assert (answer["route"], answer["status"]) == (released["route"], "answered")
        assert {key: answer["reading"][key] for key in released["reading"]} == released["reading"]
        assert not missing_keys(answer["data"], DATA_KEYS[answer["route"]])


def test_the_book_gives_the_same_figures(answers, released_answers):
    for released in released_answers[:3]:
        assert_same_cohorts(answers[released["question"]], released)


def test_the_model_gives_the_same_decision(answers, released_answers):
    released = released_answers[3]
    data = answers[released["question"]]["data"]
    assert data["default_probability"] == near(PROBABILITY)
    for key in ("decision", "approved", "threshold", "decline_threshold", "model", "unused"):
        assert data[key] == released["data"][key]
    assert "int_rate" in data["missing"]
    assert data["reasons"]


def test_both_decisions_are_kept_and_replay(stored):
    kept = {row["id"]: row for row in csv_rows(stored.run("decisions", "export"))}
    for decision, user in [("66377cb480a27d3ca000", "U1"), ("66377cbaaae5058f9000", "local")]:
        row = kept[decision]
        assert (row["user"], row["model"], row["decision"]) == (user, "v1", "approve")
        assert float(row["default_probability"]) == near(PROBABILITY)
    assert stored.attempt("decisions", "replay").returncode == 0


def test_the_stored_model_answers_the_newer_questions(stored):
    questions = ("if we approve the best 70%", "swap set against grade", "PSI of score by year")
    assert {answer["status"] for answer in stored.ask(*questions)} == {"answered"}


def test_the_act_is_cited_and_searched(answers, released_answers):
    released = released_answers[4]
    source = answers[released["question"]]["data"]["sources"][0]
    for key in ("rank", "id", "act", "section", "title", "excerpt", "in_force", "equivalents"):
        assert source[key] == released["data"]["sources"][0][key]
    searched = answers["notice before a pledge is sold by auction"]
    assert searched["data"]["sources"][0]["id"] == "EPLA_3"


def test_the_judgment_is_quoted(answers, released_answers):
    released = released_answers[5]
    (excerpt,) = answers[released["question"]]["data"]["excerpts"]
    for key in ("case_id", "title", "role", "sentence_index", "text"):
        assert excerpt[key] == released["data"]["excerpts"][0][key]


def test_the_schedule_runs(in_slack):
    assert all(branch in in_slack.scheduled.words for branch in ("Nashik", "Pune", "Surat"))
    (run,) = (row for row in in_slack.audit if row["action"] == "schedule")
    assert (run["user"], run["conversation"], run["outcome"]) == ("U1", "C1", "answered")
    assert json.loads(run["reading"])["group_by"] == ["branch"]


def test_a_follow_up_narrows_the_stored_question(in_slack):
    (row,) = (row for row in in_slack.audit if row["question"] == "only 36 month loans")
    reading = json.loads(row["reading"])
    assert (row["outcome"], in_slack.follow_up.thread) == ("answered", THREAD)
    assert (reading["group_by"], reading["metric"]) == (["grade"], "default_rate")
    assert reading["filters"] == {"branch": ["Pune"], "term": [36]}


def test_the_upload_is_seen_only_in_its_conversation(in_slack, answers):
    assert "chilling plant" in in_slack.upload.words
    for elsewhere in (
        in_slack.upload_in_channel.words,
        in_slack.upload_for_colleague.words,
        json.dumps(answers[f"what were the facts in {UPLOAD}"]),
    ):
        assert "chilling plant" not in elsewhere
        assert "Sandalwood" not in elsewhere


def test_the_audit_log_is_kept(in_slack):
    (row,) = (row for row in in_slack.audit if row["id"] == "9e091ebcf9ce891e09aa9609")
    assert row["at"].startswith("2026-12-25")
    assert (row["user"], row["conversation"], row["action"]) == ("U1", "D1", "message")
    assert (row["question"], row["route"]) == ("default rate by grade in Pune", "cohort")


def test_the_whole_backup_restores(tmp_path, empty, released_answers):
    empty.run("restore", unpack(WHOLE, tmp_path) / "backup.zip")
    answers = empty.ask(*(answer["question"] for answer in released_answers))
    assert {answer["status"] for answer in answers} == {"answered"}
    assert_same_cohorts(answers[0], released_answers[0])


def test_the_whole_home_is_searched_with_its_encoder(tmp_path):
    whole = Installation(unpack(WHOLE, tmp_path) / "home")
    whole.settings["MUNSHI_ENCODER"] = "all-MiniLM-L6-v2"
    search = "judgments on acknowledgment of a debt in writing"
    statute, cases = whole.ask("notice before a pledge is sold by auction", search)
    assert statute["data"]["sources"][0]["id"] == "EPLA_3"
    assert {excerpt["case_id"] for excerpt in cases["data"]["excerpts"]} == {"teakwood"}
