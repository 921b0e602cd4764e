"""Faults outside Slack. Slack's own are in tests/handlers."""

import json
import resource
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from benchmarks.loans.finished import sample_loans
from core.credit.decisions.ledger import Ledger
from tests.support.bot_process import MUNSHI, free_port
from tests.support.cli import ask, munshi
from tests.support.loopback_slack.member import Member
from tests.support.servers import ChromaServer

KILLED_BEFORE = """
import os, pkgutil, signal, sys
from bot.cli.main import main
owner, _, name = sys.argv.pop(1).rpartition(".")
setattr(pkgutil.resolve_name(owner), name, lambda *a, **k: os.kill(os.getpid(), signal.SIGKILL))
main()
"""
LAW = "punishment for forgery of a will"


def killed_before(function, *arguments):
    """Run a command, and kill it outright at the moment that it calls `function`."""
    done = subprocess.run([sys.executable, "-c", KILLED_BEFORE, function, *arguments])
    assert done.returncode == -signal.SIGKILL


def loan_count():
    return ask("how many loans")["data"]["rows"][0]["loan_count"]


@pytest.fixture
def book(tmp_path):
    sample_loans(20_000, 1).to_csv(tmp_path / "book.csv", index=False)
    return tmp_path / "book.csv"


@pytest.mark.parametrize(
    "moment", ["core.storage.generations._seal", "core.storage.generations.Generations.switch"]
)
def test_a_killed_load_leaves_the_old_book_serving(sample_home, book, moment):
    before = loan_count()
    killed_before(moment, "load", "loans", book)
    assert loan_count() == before


def test_a_load_killed_before_its_vectors_is_whole_and_is_finished_later(home, tmp_path):
    file = tmp_path / "tractor.txt"
    file.write_text("The tractor was auctioned at night.\tFacts\nAppeal allowed.\tDecision\n")
    killed_before("core.retrieval.chroma.ChromaStore.upsert", "load", "cases", file)
    assert len(json.loads(munshi("case", "tractor").stdout)["sentences"]) == 2
    assert munshi("index", "cases").returncode == 0
    answer = ask("judgments on a tractor auction")
    assert answer["data"]["excerpts"][0]["case_id"] == "tractor"
    assert "keyword" not in answer["text"].lower()


def test_a_full_disk_is_named_and_loses_nothing(sample_home, book):
    before = loan_count()
    done = subprocess.run(
        [*MUNSHI, "load", "loans", book],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert done.returncode == 1
    assert "disk" in done.stderr and "Traceback" not in done.stderr
    assert loan_count() == before


def test_a_newer_database_is_refused_untouched(sample_home):
    with closing(sqlite3.connect(sample_home.path / "munshi.db")) as db, db:
        db.execute("UPDATE alembic_version SET version_num = '9999_future'")
    before = (sample_home.path / "munshi.db").read_bytes()
    done = munshi("ask", "default rate by grade")
    assert done.returncode == 1 and "Upgrade Munshi" in done.stderr
    assert (sample_home.path / "munshi.db").read_bytes() == before


def test_a_newer_book_is_refused(sample_home):
    for manifest in sample_home.path.glob("generations/book/*/manifest.json"):
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 999}))
    done = munshi("ask", "default rate by grade")
    assert done.returncode == 1 and "Upgrade Munshi" in done.stderr


def test_a_damaged_book_does_not_stop_the_law(sample_home):
    for manifest in sample_home.path.glob("generations/book/*/manifest.json"):
        manifest.write_text("{")
    assert "damaged" in munshi("ask", "default rate by grade").stderr
    assert ask(LAW)["data"]["sources"]


def test_without_the_model_hub_the_law_runs_on_keywords(home, tmp_path):
    away = {
        "HF_HOME": tmp_path / "no-models",
        "HF_ENDPOINT": f"http://127.0.0.1:{free_port()}",
        "HF_HUB_OFFLINE": "1",
        "MUNSHI_CACHE_DIR": tmp_path / "no-cache",
    }
    answer = ask(LAW, **away)
    assert answer["data"]["sources"] and "keyword" in answer["text"].lower()


def test_another_encoder_gets_its_own_index(sample_home):
    other = {"MUNSHI_ENCODER_DIMENSIONS": 128}
    for question in (LAW, "judgments on cheque dishonour"):
        assert "keyword" in ask(question, **other)["text"].lower()
    assert munshi("index", **other).returncode == 0
    for question in (LAW, "judgments on cheque dishonour"):
        assert "keyword" not in ask(question, **other)["text"].lower()


def test_a_kill_while_a_file_is_scored_records_each_row_once_and_leaves_no_file(
    sample_home, slack, serve, tmp_path
):
    temporary = tmp_path / "tmp"
    temporary.mkdir()
    bot, killed = serve(TMPDIR=str(temporary)), threading.Event()

    def kill():  # every row is on record by now, and the upload is still on disk
        bot.process.kill()
        killed.set()
        return 500

    slack.fail("files.getUploadURLExternal", kill)
    rows = "".join(f"{5000 + n},B\n" for n in range(2100))
    Member(slack).say("", files={"applicants.csv": f"loan_amnt,grade\n{rows}".encode()})
    assert killed.wait(240) and list(sample_home.path.rglob("applicants.csv"))
    assert munshi("erase", "U0SOMEBODY").returncode == 0
    assert not list(tmp_path.rglob("applicants.csv"))
    serve()
    slack.wait_until(lambda: any("Scored 2,100" in m.text for m in slack.posted.values()), 240)
    assert sum(map(len, Ledger(sample_home.db).pages())) == 2100
    assert not list(tmp_path.rglob("applicants.csv"))


@pytest.mark.skipif(sys.platform != "linux", reason="sets the limits of another process")
def test_a_disk_that_fills_under_the_bot_is_named_to_askers_and_by_readyz(
    sample_home, slack, serve
):
    bot = serve()
    asha = Member(slack)
    asha.say("default rate by grade").wait()
    assert bot.request("GET", "/readyz").ok
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    assert "disk is full" in asha.say("default rate by term").wait().text
    ready = bot.request("GET", "/readyz")
    assert ready.status_code == 503 and "disk is full" in ready.json()["why"]
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert "Reference" not in asha.say("default rate by term").wait().text


def test_with_a_hung_chroma_server_the_law_runs_on_keywords(sample_home, tmp_path):
    with closing(ChromaServer(tmp_path / "chroma")) as server:
        assert munshi("index", "statutes", "cases", MUNSHI_CHROMA_URL=server.url).returncode == 0
        with server.hung():
            for question in (LAW, "judgments on cheque dishonour"):
                answer = ask(question, MUNSHI_CHROMA_URL=server.url)
                assert answer["status"] == "answered" and "keyword" in answer["text"].lower()
