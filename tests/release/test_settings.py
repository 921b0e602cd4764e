"""Each released setting takes effect, or at least is still read and checked."""

import socketserver
import sqlite3
import threading
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.release.helpers import (
    APPROVE,
    WHOLE,
    Installation,
    cohorts,
    csv_rows,
    unpack,
    workspace,
)
from tests.release.project import Member


@pytest.fixture
def listener():
    """A server on loopback that answers 404, and keeps each client's first bytes in `heard`."""

    class Refusal(socketserver.BaseRequestHandler):
        def handle(self):
            self.server.heard.append(self.request.recv(65536))
            self.request.sendall(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Refusal) as server:
        server.heard, server.address = [], f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    "setting",
    [
        "MUNSHI_OFFLINE",
        "MUNSHI_LOG_LEVEL",
        "MUNSHI_ENCODER_RUNTIME",
        "MUNSHI_ENCODER_DIMENSIONS",
        "MUNSHI_ENCODER_THREADS",
        "MUNSHI_QUEUE_LIMIT",
        "MUNSHI_MIN_COHORT",
        "MUNSHI_SPARQL_SECONDS",
    ],
)
def test_a_bad_value_is_refused_by_name(released, setting):
    command = {
        "MUNSHI_QUEUE_LIMIT": ["serve"],
        "MUNSHI_MIN_COHORT": ["ask", "default rate by grade"],
        "MUNSHI_SPARQL_SECONDS": ["sparql", "ASK {}"],
    }.get(setting, ["ask", "judgments on acknowledgment of a debt"])
    done = released.attempt(*command, **{setting: "nonsense"})
    assert done.returncode == 2
    assert setting in done.stderr


def test_settings_of_answers(released, tmp_path):
    (tmp_path / "words.toml").write_text('GCL = "default rate"\n')
    cohort, decision, statute = released.ask(
        "GCL by grade",
        APPROVE,
        "kab tak can a pledge be sold by auction under the Example Pawn Loans Act",
        MUNSHI_SYNONYMS_FILE=tmp_path / "words.toml",
        MUNSHI_APPROVE_BELOW="0.05",
        MUNSHI_DECLINE_FROM="0.1",
        MUNSHI_STATUTE_PATTERNS='{"temporal": {"kab tak": 0.9}}',
        MUNSHI_STATUTE_COUNTS='{"temporal": [7, 7]}',
        MUNSHI_STATUTE_THRESHOLDS='{"temporal": 0.15}',
    )
    assert cohorts(cohort, "default_count")["A"] == 87
    assert cohort["reading"]["metric"] == "default_rate"
    assert (decision["data"]["threshold"], decision["data"]["decline_threshold"]) == (0.05, 0.1)
    assert (decision["data"]["decision"], decision["data"]["approved"]) == ("decline", False)
    strategy = statute["data"]["retrieval_strategy"]
    assert statute["data"]["intent"] == "temporal"
    assert (strategy["num_documents_requested"], strategy["min_relevance_threshold"]) == (7, 0.15)


def test_statuses_decide_what_is_a_default(released):
    (answer,) = released.ask(
        "default rate by grade",
        MUNSHI_DEFAULT_STATUSES="Fully Paid, Default",
        MUNSHI_REPAID_STATUSES="Charged Off",
    )
    assert cohorts(answer, "default_count")["A"] == 982 - 87
    assert cohorts(answer, "finished_count")["A"] == 982


def test_a_dotenv_file_is_read_and_the_environment_wins(released, tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("MUNSHI_APPROVE_BELOW=0.11\nMUNSHI_DECLINE_FROM=0.5\n")
    monkeypatch.chdir(tmp_path)
    data = released.ask(APPROVE, MUNSHI_DECLINE_FROM="0.4")[0]["data"]
    assert (data["threshold"], data["decline_threshold"], data["decision"]) == (0.11, 0.4, "refer")


def test_the_row_limit_of_sparql(released):
    assert len(released.select("SELECT ?c { ?c a ex:Cohort }", MUNSHI_SPARQL_ROWS="3")) == 3


def test_the_database_url_is_used(empty, listener):
    done = empty.attempt("audit", MUNSHI_DATABASE_URL=f"postgresql://u:p@{listener.address}/munshi")
    assert done.returncode == 1
    assert listener.heard


def test_the_chroma_url_is_used(released, listener):
    done = released.attempt("doctor", MUNSHI_CHROMA_URL=f"http://{listener.address}")
    assert done.returncode == 1
    assert listener.heard


def test_the_pinecone_settings_are_used(released, listener):
    released.attempt(
        "doctor",
        PINECONE_API_KEY="pcsk_loopback",
        PINECONE_INDEX="our-judgments",
        PINECONE_HOST=f"http://{listener.address}",
    )
    heard = b"".join(listener.heard)
    assert b"pcsk_loopback" in heard
    assert b"our-judgments" in heard


def test_pull_looks_in_the_mirror_and_stays_offline(empty, tmp_path):
    done = empty.attempt("pull", "statutes", MUNSHI_DATA_MIRROR=tmp_path, MUNSHI_OFFLINE="1")
    assert done.returncode == 1
    assert "MUNSHI_DATA_MIRROR" in done.stderr
    assert "MUNSHI_OFFLINE" in done.stderr


def test_the_prompts_and_the_cache_folder_of_the_encoder(tmp_path):
    whole = Installation(unpack(WHOLE, tmp_path) / "home")
    whole.settings |= {"MUNSHI_ENCODER": "all-MiniLM-L6-v2", "MUNSHI_CACHE_DIR": tmp_path / "cache"}

    def best_score(**settings):
        whole.run("index", "cases", **settings)
        (answer,) = whole.ask("judgments on acknowledgment of a debt in writing", **settings)
        return answer["data"]["excerpts"][0]["score"]

    scores = {
        best_score(),
        best_score(MUNSHI_ENCODER_QUERY_PROMPT="A question about weather: "),
        best_score(MUNSHI_ENCODER_DOCUMENT_PROMPT="A passage about cooking: "),
    }
    assert len(scores) == 3
    assert any(map(Path.is_file, (tmp_path / "cache").rglob("*")))


def test_settings_of_access(released):
    with workspace() as (slack, _):
        listed, other, hasty = Member(slack), Member(slack), Member(slack)
        guest, outsider = Member(slack, is_restricted=True), Member(slack, team_id="T0OTHER")
        lists = {f"MUNSHI_ACCESS_{area}": listed.id for area in ("LOANS", "CREDIT", "ADMIN")}
        lists["MUNSHI_ACCESS_LAW"] = f"{listed.id},{guest.id} {outsider.id}"
        law = "section 3 of the Example Pawn Loans Act"
        with released.serving(
            slack,
            MUNSHI_ALLOW_GUESTS="true",
            MUNSHI_ALLOW_EXTERNAL="true",
            MUNSHI_RATE_LIMIT="5",
            **lists,
        ):
            for member in (listed, other):
                for question in ("default rate by grade", APPROVE, law):
                    member.say(question).wait()
                member.command("/munshi feedback").wait()
            for member in (guest, outsider):
                member.say(law).wait()
            for _ in range(6):
                hasty.say("help").wait()
    audit = csv_rows(released.run("audit"))

    def outcomes(member):
        return [row["outcome"] for row in audit if row["user"] == member.id]

    assert outcomes(listed) == ["answered", "answered", "answered", "done"]
    assert outcomes(other) == ["refused"] * 4
    assert outcomes(guest) == outcomes(outsider) == ["answered"]
    assert outcomes(hasty)[-1] == "rate_limited"


def test_retention_and_the_watched_folder(released, tmp_path):
    with closing(sqlite3.connect(released.home / "munshi.db")) as database, database:
        two_days_ago = datetime.now(UTC) - timedelta(days=2)
        database.execute("UPDATE audit SET at = ?", [f"{two_days_ago:%Y-%m-%d %H:%M:%S.%f}"])
    (tmp_path / "watched" / "loans").mkdir(parents=True)
    (tmp_path / "watched" / "loans" / "book.csv").write_text(
        "loan_amnt,loan_status\n1000,Fully Paid\n900,Charged Off\n"
    )
    settings = {
        "MUNSHI_RETENTION_DAYS": "1",
        "MUNSHI_WATCH_DIR": str(tmp_path / "watched"),
        "MUNSHI_WATCH_SECONDS": "0.2",
        "MUNSHI_API_TOKEN": "open-sesame",
    }
    with workspace() as (slack, _), released.serving(slack, **settings) as bot:

        def loan_count():
            question = {"question": "how many loans do we have?"}
            token = {"Authorization": "Bearer open-sesame"}
            answer = bot.request("POST", "/ask", json=question, headers=token).json()
            return answer["data"]["rows"][0]["loan_count"]

        deadline = time.monotonic() + 60
        while loan_count() != 2:
            assert time.monotonic() < deadline, "the watched book was not loaded"
            time.sleep(0.2)
    audit = csv_rows(released.run("audit"))
    assert "api" in {row["user"] for row in audit}
    assert not [row for row in audit if row["action"] == "message"]
