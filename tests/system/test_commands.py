import json
import re
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.cli import ask, munshi


def test_a_batch_answers_in_order_and_threads_follow_up(sample_home, tmp_path):
    rows = [
        {"q": "default rate by grade", "thread": 0},
        {"q": "hello"},
        {"q": "and only in Gujarat?", "thread": 0},
        {"q": ""},
        {"q": "x" * 20_000},
    ]
    (tmp_path / "q.jsonl").write_text("".join(json.dumps(row) + "\r\n" for row in rows))
    done = munshi("ask", "--json", "--batch", tmp_path / "q.jsonl")
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [answer["question"] for answer in answers] == [row["q"] for row in rows]
    assert answers[2]["reading"]["group_by"] == ["grade"]
    assert answers[2]["reading"]["filters"] == {"state": ["Gujarat"]}
    assert "12,000" in answers[4]["text"]


@pytest.mark.parametrize(
    ("arguments", "settings", "named"),
    [
        (["ask"], {}, "question"),
        (["ask", "--batch", "absent.jsonl"], {}, "absent.jsonl"),
        (["load", "loans", "absent.csv"], {}, "absent.csv"),
        (["restore", __file__], {}, "not a whole Munshi backup"),
        (["ask", "hi"], {"MUNSHI_OFFLINE": "perhaps"}, "MUNSHI_OFFLINE"),
        (
            ["ask", "loans by grade"],
            {"MUNSHI_DATABASE_URL": "mysql://u:secret@h/d"},
            "MUNSHI_DATABASE_URL",
        ),
    ],
)
def test_bad_input_exits_2_with_one_line(home, arguments, settings, named):
    done = munshi(*arguments, **settings)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert named in done.stderr and "secret" not in done.stderr


def test_chat_reads_piped_lines_and_presses_buttons(sample_home):
    table = munshi("chat", stdin="default rate by grade\n").stdout
    button = re.search(r"\[(#\d+)\] Show query", table)[1]
    lines = f"default rate by grade\n{button}\n#99\n[bold]what[/] is for lunch\n"
    shown = munshi("chat", stdin=lines).stdout
    for expected in ("sample", "SELECT", "no button #99", "[bold]what[/]"):
        assert expected in shown


def test_every_example_in_help_works(sample_home):
    examples = re.findall(r"• (.+)", ask("help")["text"].partition("In this book")[0])
    lines = "".join(json.dumps({"q": example}) + "\n" for example in examples)
    done = munshi("ask", "--json", "--batch", "/dev/stdin", stdin=lines)
    assert len(examples) >= 8
    assert {json.loads(line)["status"] for line in done.stdout.splitlines()} == {"answered"}


def test_a_loan_question_loads_nothing_heavy(sample_home):
    command = [sys.executable, "-X", "importtime", "-m", "bot", "ask", "default rate by grade"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = set(re.findall(r"\| +(\w+)$", done.stderr, re.MULTILINE))
    assert "sqlalchemy" in loaded
    assert not loaded & {"torch", "chromadb", "onnxruntime", "xgboost", "sklearn", "alembic"}


def test_backup_and_restore_round_trip(sample_home, tmp_path):
    questions = ["default rate by grade", "approve 9000 for grade B?", "punishment for murder"]
    (tmp_path / "own.txt").write_text("The tractor was auctioned at night.\tFacts\n")
    munshi("load", "cases", tmp_path / "own.txt")
    before = [ask(question)["text"].splitlines()[1] for question in questions]
    stored = [munshi(*command).stdout for command in (["decisions", "export"], ["case", "own"])]
    archive, new = tmp_path / "backup.zip", {"MUNSHI_HOME": tmp_path / "new"}
    assert munshi("backup", archive).returncode == 0
    assert "exists" in munshi("backup", archive).stderr
    assert "already holds data" in munshi("restore", archive).stderr

    with zipfile.ZipFile(archive) as whole, zipfile.ZipFile(tmp_path / "part.zip", "w") as part:
        for name in set(whole.namelist()) - {"tables/threads.jsonl"}:
            part.writestr(name, whole.read(name))
    assert munshi("restore", tmp_path / "part.zip", **new).returncode == 2

    assert munshi("restore", archive, **new).returncode == 0
    assert [munshi(*c, **new).stdout for c in (["decisions", "export"], ["case", "own"])] == stored
    assert [ask(question, **new)["text"].splitlines()[1] for question in questions] == before
    found = ask("judgments on a tractor auction", **new)
    assert found["data"]["excerpts"] and "keyword" not in found["text"].lower()


def test_one_question_that_raises_does_not_end_a_batch(sample_home, tmp_path):
    for manifest in sample_home.path.glob("generations/book/*/manifest.json"):
        manifest.write_text("{")
    lines = "".join(json.dumps({"q": q}) + "\n" for q in ("default rate by grade", "hello"))
    done = munshi("ask", "--json", "--batch", "/dev/stdin", stdin=lines)
    failed, answered = map(json.loads, done.stdout.splitlines())
    assert (failed["status"], answered["status"]) == ("failed", "answered")
    assert failed.keys() == answered.keys() and "damaged" in failed["text"]
    assert done.returncode == 1 and "1 of 2 failed" in done.stderr


def test_the_hubs_token_is_read_from_dotenv(sample_home, tmp_path, monkeypatch):
    tokens = set()

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            tokens.add(self.headers.get("Authorization"))
            self.send_error(404)

        do_HEAD = do_GET

    for name in ("HF_TOKEN", "HF_HUB_OFFLINE", "HF_HUB_DISABLE_IMPLICIT_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text("HF_TOKEN=hf_invented\n")
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{hub.server_port}"
        ask("punishment for forging a will", HF_ENDPOINT=address, HF_HOME=tmp_path / "models")
        hub.shutdown()
    assert "Bearer hf_invented" in tokens
