import json
import threading

import pytest

from tests.support.cli import ask, munshi
from tests.support.loopback_slack.member import Member
from tests.support.loopback_slack.transports import NotAcknowledged, SignedHttp
from tests.support.servers import eventually

TOKEN = {"Authorization": "Bearer open-sesame"}
BOOK = "loan_amnt,grade,loan_status\n" + "1000,A,Fully Paid\n" * 120 + "900,B,Charged Off\n" * 3


@pytest.mark.parametrize("http", [False, True], ids=["socket", "http"])
def test_the_first_run_answers_every_route(home, slack, serve, http):
    bot = serve(http=http)
    asha = Member(slack)
    for question, expected in [
        ("default rate by grade", "sample"),
        ("approve $15,000 for a grade B borrower?", "probability"),
        ("punishment for murder", "BNS"),
        ("judgments on cheque dishonour", "nvented"),
        ("who employs the borrower on loan 7?", "Not something I can answer"),
    ]:
        assert expected in asha.say(question).wait(240).words
    assert eventually(lambda: bot.request("GET", "/readyz").ok)
    assert (
        'munshi_answers_total{route="cohort",status="answered"} 1'
        in bot.request("GET", "/metrics").text
    )

    bot.close()
    log = bot.log.read_text()
    assert all(json.loads(line)["level"] for line in log.splitlines())
    for private in ("murder", "15,000", "15000", "xoxb", "xapp"):
        assert private not in log


def test_the_api(sample_home, slack, serve):
    bot = serve(MUNSHI_API_TOKEN="open-sesame")

    def post(path, **options):
        return bot.request("POST", path, **{"headers": TOKEN} | options)

    assert bot.request("GET", "/healthz").json() == {"status": "ok"}
    answer = post("/ask", json={"question": "default rate by grade"}).json()
    assert answer["data"] == ask("default rate by grade")["data"]
    scored = post("/predict", json={"features": {"loan_amnt": 9000, "grade": "A", "dti": None}})
    assert 0 < scored.json()["data"]["default_probability"] < 1
    assert post("/ask", json={"question": "x\0\ud800"}).json()["question"] == "x ?"

    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer é"}):
        assert post("/ask", json={"question": "hi"}, headers=headers).status_code == 401
    for body in ("", "{", "[]", '{"question": 3}', "[" * 50_000, b"\xff"):
        assert post("/ask", data=body).status_code == 400
    for features in ("[]", '{"dti": NaN}', '{"dti": [1]}', '{"dti": true}'):
        assert post("/predict", data=f'{{"features": {features}}}').status_code == 400
    assert post("/ask", json={"question": "x" * 200_000}).status_code == 413
    assert bot.request("GET", "/ask").status_code == 405
    assert "/predict" in munshi("audit").stdout


def test_http_takes_only_signed_requests_and_has_no_api_without_a_token(sample_home, slack, serve):
    bot = serve()
    assert bot.request("POST", "/ask", json={"question": "hi"}).status_code == 404
    for body in ("{", "[" * 50_000, b"\xff", "payload=%5B"):
        json_type = {"Content-Type": "application/json"}
        assert bot.request("POST", "/slack/events", data=body, headers=json_type).status_code < 500
    slack.transport = SignedHttp(f"{bot.url}/slack/events", secret="forged")
    with pytest.raises(NotAcknowledged):
        Member(slack).say("help")
    assert not slack.posted


def test_a_stop_signal_finishes_the_work_in_hand(sample_home, slack, serve):
    bot = serve()
    posting, go_on = threading.Event(), threading.Event()
    slack.fail("chat.postMessage", lambda: (posting.set(), go_on.wait(60), None)[-1])
    sent = Member(slack).say("default rate by grade")
    assert posting.wait(60)
    bot.process.terminate()
    bot.wait_for_log("stopping")
    go_on.set()
    assert bot.process.wait(90) == 0
    assert "Default rate" in sent.wait(0).words


def test_commands_are_safe_beside_a_running_bot(sample_home, slack, serve, tmp_path):
    bot = serve()
    asha = Member(slack)
    asha.say("judgments on cheque dishonour").wait()  # the bot now owns embedded Chroma
    (tmp_path / "book.csv").write_text(BOOK)
    (tmp_path / "tractor.txt").write_text("The pledged tractor was auctioned at night.\tFacts\n")
    assert munshi("load", "loans", tmp_path / "book.csv").returncode == 0
    assert munshi("load", "cases", tmp_path / "tractor.txt").returncode == 0
    assert "123" in asha.say("how many loans").wait().words
    question = "judgments on a tractor auction"
    assert "auctioned at night" in asha.say(question).wait().words
    beside = ask(question)
    assert "keyword" not in beside["text"].lower()
    bot.close()
    assert ask(question)["data"] == beside["data"]


@pytest.mark.parametrize(
    ("arguments", "settings", "named"),
    [
        ([], {}, "SLACK_BOT_TOKEN and SLACK_APP_TOKEN"),
        (["--http"], {"SLACK_BOT_TOKEN": "xoxb-1"}, "SLACK_SIGNING_SECRET"),
    ],
)
def test_missing_tokens_are_named(home, arguments, settings, named):
    done = munshi("serve", *arguments, **settings)
    assert (done.returncode, named in done.stderr) == (2, True)


@pytest.mark.parametrize("token", ["SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"])
def test_a_wrong_token_is_named_by_serve_and_doctor(sample_home, slack, token):
    settings = slack.environment() | {token: "xoxb-wrong"}
    done = munshi("serve", **settings)
    assert done.returncode == 2 and f"refused {token}" in done.stderr
    examined = munshi("doctor", **settings)
    assert examined.returncode == 1 and f"{token} was refused" in examined.stdout
    assert "xoxb-wrong" not in done.stderr + examined.stdout


def test_doctor_gives_a_fix_for_each_fault(sample_home, slack):
    assert munshi("doctor", **slack.environment()).returncode == 0
    slack.scopes = set(slack.scopes) - {"files:read"}
    done = munshi("doctor", MUNSHI_WATCH_DIR="absent", **slack.environment())
    lines = done.stdout.splitlines()
    faults = [n for n, line in enumerate(lines) if line.startswith("fault")]
    assert (done.returncode, len(faults)) == (1, 2)
    assert "files:read" in lines[faults[0]]
    assert all("Fix:" in lines[n + 1] for n in faults)


def test_a_blocked_websocket_is_named_by_serve_and_doctor(sample_home, slack):
    slack.socket.blocked = True
    done = munshi("serve", **slack.environment())
    assert done.returncode == 1 and "HTTP 403" in done.stderr and "serving" not in done.stderr
    assert slack.calls["apps.connections.open"] == 1
    examined = munshi("doctor", **slack.environment())
    assert examined.returncode == 1 and "blocking WebSockets" in examined.stdout


def test_serve_will_not_start_on_a_misspelt_access_setting(home, slack):
    done = munshi("serve", MUNSHI_ACCESS_LOAN="U1", **slack.environment())
    assert done.returncode == 2 and "Did you mean MUNSHI_ACCESS_LOANS?" in done.stderr
    assert not slack.calls


def test_doctor_names_unknown_settings_and_says_who_may_see_what(sample_home, slack):
    slack.install_first_release()
    settings = {"MUNSHI_RETENSION_DAYS": 9, "MUNSHI_ACCESS_CREDIT": "U1,S2,C3"}
    done = munshi("doctor", **settings, **slack.environment())
    assert done.returncode == 0
    for said in (
        "MUNSHI_RETENSION_DAYS is not a setting. Did you mean MUNSHI_RETENTION_DAYS?",
        "(MUNSHI_ACCESS_CREDIT): users U1; groups S2; anyone in C3.",
        "(MUNSHI_ACCESS_LOANS): every member",
        "assistant:write is not granted",
    ):
        assert said in done.stdout
