"""Use Munshi from outside: by its command, by HTTP and through the stand-in Slack."""

import csv
import io
import json
import os
import tarfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from tests.release.project import BotProcess, LoopbackSlack, Member, munshi

RELEASE = Path(__file__).parent / "3ee04ce"
TRIMMED = RELEASE / "stored.tar.xz"
WHOLE = Path(__file__).resolve().parents[3] / "shared" / "releases" / "3ee04ce.tar.xz"
APPLICATION = {"grade": "B", "loan_amnt": 300000, "annual_inc": 900000, "dti": 30, "term": 24}
APPROVE = "should we approve 3 lakh for grade B, 24 months, income 9 lakh, dti 30"
PROBABILITY = 0.148132
"""What the released model gave for that application."""

ANSWER_KEYS = {"question", "route", "status", "reading", "data", "text", "notes", "elapsed_ms"}


def keys(names, **nested):
    """Describe a JSON object by its plain keys, and by those that hold objects or lists of them."""
    return dict.fromkeys(names.split()) | nested


READING_KEYS = {
    "cohort": keys("group_by filters ranges metric"),
    "predict": keys("features"),
    "statute": keys("intent"),
    "case_search": keys("roles case_id"),
    "similar_cases": keys("case_id"),
    "case_outcome": keys("case_id"),
}
DATA_KEYS = {
    "cohort": keys(
        "",
        rows=keys(
            "key loan_count finished_count default_count default_rate default_rate_low "
            "default_rate_high avg_interest_rate avg_loan_amount avg_dti avg_income"
        ),
    ),
    "predict": keys(
        "default_probability decision approved threshold decline_threshold reasons missing "
        "unused model"
    ),
    "statute": keys(
        "intent intent_confidence keywords_matched confidence",
        retrieval_strategy=keys(
            "num_documents_requested min_relevance_threshold documents_before_filtering "
            "num_documents_returned intent_reasoning"
        ),
        sources=keys("rank id act section title excerpt relevance_score in_force equivalents"),
    ),
    "case_search": keys(
        "", excerpts=keys("case_id title role sentence_index text score confidence")
    ),
    "similar_cases": keys("", cases=keys("case_id title overall_similarity role_scores")),
    "case_outcome": keys("prediction confidence distribution base_rate cases"),
}


def missing_keys(value, wanted, path=""):
    """List the wanted keys that a JSON value lacks. An empty list lacks its items' keys."""
    if wanted is None:
        return []
    if isinstance(value, list):
        return [name for item in value or [{}] for name in missing_keys(item, wanted, path)]
    missing = [path + key for key in wanted if key not in value]
    for key in wanted.keys() & value.keys():
        missing += missing_keys(value[key], wanted[key], f"{path}{key}.")
    return missing


def near(value):
    return pytest.approx(value, rel=1e-6, abs=1e-6)


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def unpack(archive, folder):
    if not archive.exists():
        pytest.skip("needs the whole archive in ../shared/releases")
    with tarfile.open(archive) as opened:
        opened.extractall(folder, filter="data")
    return folder


class Installation:
    """A home, and the commands that run on it. Keyword arguments are settings."""

    def __init__(self, home):
        self.home = home
        self.settings = {
            "MUNSHI_HOME": str(home),
            "MUNSHI_ENCODER": "none",
            "MUNSHI_RETENTION_DAYS": "36500",  # or the release's records would expire in a year
        }

    def attempt(self, *arguments, **settings):
        return munshi(*arguments, **self.settings | settings)

    def run(self, *arguments, **settings):
        """Run a command that must succeed, and return its standard output."""
        done = self.attempt(*arguments, **settings)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def ask(self, *questions, **settings):
        """Answer texts, or rows of a batch, in one process."""
        batch = self.home.parent / "questions.jsonl"
        rows = [{"q": each} if isinstance(each, str) else each for each in questions]
        batch.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return json_lines(self.run("ask", "--json", "--batch", batch, **settings))

    def select(self, query, **settings):
        return json.loads(self.run("sparql", "--json", query, **settings))["data"]["rows"]

    @contextmanager
    def serving(self, slack, *, http=True, **settings):
        environment = os.environ | self.settings | settings
        log = self.home.parent / "serve.log"
        with closing(BotProcess(slack, environment, log, http=http)) as bot:
            yield bot


@contextmanager
def workspace():
    """Yield a stand-in Slack, and its member U1, whose direct messages are D1. It has a C1."""
    with closing(LoopbackSlack()) as slack:
        owner = Member(slack)
        owner.id = owner.profile["id"] = "U1"
        slack.users["U1"] = owner.profile
        owner.dm = slack.direct_channel("U1").id
        slack.channels["C1"] = slack.channels.pop(slack.channel())
        slack.channels["C1"].id = "C1"
        yield slack, owner
        assert not slack.api.bad_blocks


def cohorts(answer, field):
    """Map each cohort of a breakdown by one dimension to one of its figures."""
    assert answer["status"] == "answered", answer["text"]
    (dimension,) = answer["reading"]["group_by"]
    return {row["key"][dimension]: row[field] for row in answer["data"]["rows"]}


def assert_same_cohorts(answer, released):
    def by_key(each):
        return {json.dumps(row["key"], sort_keys=True): row for row in each["data"]["rows"]}

    rows, expected = by_key(answer), by_key(released)
    assert rows.keys() == expected.keys()
    figures = DATA_KEYS["cohort"]["rows"].keys() - {"key"}
    for key, row in expected.items():
        assert {name: rows[key][name] for name in figures} == near({n: row[n] for n in figures})
