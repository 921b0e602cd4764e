"""Each kind of query, as the release stored it, still runs from a button and from a thread."""

import json
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.release.helpers import (
    APPLICATION,
    RELEASE,
    Installation,
    csv_rows,
    json_lines,
    workspace,
)

STORED = json_lines((RELEASE / "queries.jsonl").read_text(encoding="utf-8"))
THREADS = {row["name"]: f"1798100000.{number:06d}" for number, row in enumerate(STORED)}
AT = "2026-12-25 16:27:02.000000"
DOWNLOADS = ("cohort_csv", "sparql_csv")

# By name: the route, the outcome, and the figures or quotations that the reply shows.
EXPECTED = {
    "cohort": ("cohort", "answered", []),
    "cohort_second_page": ("cohort", "answered", []),
    "cohort_lowest": ("cohort", "answered", []),
    "cohort_gap": ("cohort", "answered", ["Pune", "Surat"]),
    "cohort_curve": ("cohort", "unsupported", []),  # the book has no dates of default
    "cohort_statement": ("cohort", "answered", ["SELECT"]),
    "cohort_csv": ("cohort", "answered", []),
    "cohort_unsupported": ("cohort", "unsupported", ["left-handed"]),
    "sparql": ("cohort", "answered", ["982"]),
    "sparql_csv": ("cohort", "answered", []),
    "predict": ("predict", "answered", ["14.8"]),
    "model_card": ("predict", "answered", ["v1", "0.63"]),
    "model_drift": ("predict", "not_found", []),  # too few applications
    "statute": ("statute", "answered", ["twenty-one days"]),
    "provision": ("statute", "answered", ["twenty-one days"]),
    "provision_references": ("statute", "answered", []),
    "case_search": ("case_search", "answered", ["balance confirmation"]),
    "case_search_by_id": ("case_search", "answered", ["looms"]),
    "case_search_by_name": ("case_search", "answered", ["The appeal is allowed"]),
    "similar_cases": ("similar_cases", "answered", ["Teakwood"]),
    "similar_cases_to_facts": ("similar_cases", "answered", ["Teakwood"]),
    "case_outcome": ("case_outcome", "answered", ["Teakwood"]),
    "case_outcome_of_facts": ("case_outcome", "answered", ["Teakwood"]),
    "help": ("help", "answered", []),
    "unknown": ("unknown", "unsupported", ["The book has no employers"]),
}


def store_queries(home):
    with closing(sqlite3.connect(home / "munshi.db")) as database, database:
        assert database.execute("SELECT * FROM alembic_version").fetchall() == [("0006_schedules",)]
        for row in STORED:
            database.execute(
                "INSERT OR REPLACE INTO saved_queries VALUES (?, 'U1', ?, ?)",
                [row["id"], row["query"], AT],
            )
            database.execute(
                "INSERT INTO threads VALUES ('D1', ?, 'U1', ?, ?)",
                [THREADS[row["name"]], row["memory"], AT],
            )


def press(slack, member, row):
    """Press a button as the release drew it, and return the words of the reply or its file."""
    thread = slack.new_ts()
    with slack.changed:
        message = slack.post(member.dm, {"text": "An earlier answer", "thread_ts": thread})
    files = len(slack.uploads)
    sent = member.act(
        message, {"type": "button", "action_id": f"run:{row['id']}", "value": row["id"]}
    )
    if row["name"] in DOWNLOADS:
        slack.wait_until(lambda: len(slack.uploads) > files)
        return slack.uploads[-1].content.decode("utf-8-sig")
    sent.event = {"ts": thread}
    return sent.wait().words


@pytest.fixture(scope="module")
def ran(release_files, tmp_path_factory):
    """The reply and audit entry of each button, and the audit entry of each thread's follow-up."""
    home = shutil.copytree(release_files / "home", tmp_path_factory.mktemp("queries") / "home")
    store_queries(home)
    installation = Installation(home)
    follow_ups = {"cohort": "and by branch?", "predict": "what if income were 12 lakh"}
    with workspace() as (slack, owner), installation.serving(slack):
        replies = {row["name"]: press(slack, owner, row) for row in STORED}
        for name, thread in THREADS.items():
            owner.say(follow_ups.get(name, "default rate by term"), thread=thread).wait()
    audit = csv_rows(installation.run("audit", "--user", "U1"))
    buttons = [row for row in audit if row["action"] == "button"]
    messages = [row for row in audit if row["action"] == "message"][-len(THREADS) :]
    return SimpleNamespace(
        replies=replies,
        buttons=dict(zip(THREADS, buttons, strict=True)),
        follow_ups=dict(zip(THREADS, messages, strict=True)),
    )


@pytest.mark.parametrize("name", THREADS)
def test_a_released_button_runs(ran, name):
    route, outcome, shown = EXPECTED[name]
    entry = ran.buttons[name]
    assert (entry["route"], entry["outcome"]) == (route, outcome), ran.replies[name]
    for words in shown:
        assert words in ran.replies[name]


@pytest.mark.parametrize("row", STORED, ids=THREADS)
def test_a_released_query_keeps_its_meaning(ran, row):
    stored, reading = json.loads(row["query"]), json.loads(ran.buttons[row["name"]]["reading"])
    public = ["group_by", "filters", "ranges", "strict", "metric", "features", "roles", "case_id"]
    expected = {key: stored[key] for key in public if stored.get(key)}
    assert {key: reading.get(key) for key in expected} == expected


def test_a_ranking_counts_the_stored_slice(ran, release_files):
    counts = dict.fromkeys("ABCD", 0)
    for loan in csv_rows((release_files / "book.csv").read_text()):
        counts[loan["Risk Grade"]] += (
            loan["Branch"] in ("Pune", "Surat")
            and loan["Tenure"] in ("24", "36")
            and float(loan["Sanctioned"]) > 500_000
            and float(loan["ROI"]) < 18.5
        )
    assert str(max(counts.values())) in ran.replies["cohort"]


@pytest.mark.parametrize("name", DOWNLOADS)
def test_a_download_has_the_rows(ran, name):
    assert any("982" in row.values() for row in csv_rows(ran.replies[name]))


@pytest.mark.parametrize("name", THREADS)
def test_a_released_thread_takes_another_question(ran, name):
    assert ran.follow_ups[name]["outcome"] == "answered"


def test_follow_ups_build_on_the_stored_queries(ran):
    cohort = json.loads(ran.follow_ups["cohort"]["reading"])
    assert cohort["filters"]["term"] == [24, 36]
    assert cohort["ranges"] == {"loan_amnt": [500000, None], "int_rate": [None, 18.5]}
    predict = json.loads(ran.follow_ups["predict"]["reading"])
    assert predict["features"] == APPLICATION | {"annual_inc": 1_200_000}
