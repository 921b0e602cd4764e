"""The released commands and options, and their output for scripts."""

import json
import re

import pytest

from tests.release.helpers import (
    ANSWER_KEYS,
    APPROVE,
    DATA_KEYS,
    PROBABILITY,
    READING_KEYS,
    assert_same_cohorts,
    csv_rows,
    json_lines,
    keys,
    missing_keys,
    near,
    workspace,
)

JUDGMENT_KEYS = keys(
    "case_id title petitioner respondent court date citation category disposition operative "
    "invented unread_pages",
    provisions=keys("act section mentions"),
    sentences=keys("text role confidence labelled_by page paragraph"),
)
SENTENCES = [
    "The appellant lent Rs. 5,00,000 to the respondent against its looms, and was not repaid.",
    "The question is whether the suit was in time under Section 18 of the Limitation Act, 1963.",
    "In our view a signed balance confirmation is an acknowledgment of the debt.",
    "The appeal is dismissed.",
]


def test_every_command_is_listed(empty):
    commands = (
        "serve chat ask pull load index sparql turtle score model decisions label case audit "
        "feedback erase backup restore doctor eval bench"
    )
    assert set(commands.split()) <= set(re.findall(r"\w+", empty.run("--help")))


def test_serve_keeps_its_options(empty):
    assert {"--http", "--port", "--host"} <= set(re.findall(r"--\w+", empty.run("serve", "--help")))


def test_answers_have_the_documented_keys(released, tmp_path):
    (tmp_path / "rosewood.txt").write_text("\n".join(SENTENCES))
    released.run("load", "cases", tmp_path / "rosewood.txt")
    questions = {
        "cohort": "default rate by grade",
        "predict": APPROVE,
        "statute": "notice before a pledge is sold by auction under the Example Pawn Loans Act",
        "case_search": "what were the facts in rosewood",
        "similar_cases": "cases similar to teakwood",
        "case_outcome": "likely outcome of teakwood",
        "help": "help",
        "unknown": "what is the weather like today?",
    }
    answers = released.ask(*questions.values())
    for (route, question), answer in zip(questions.items(), answers, strict=True):
        assert answer.keys() >= ANSWER_KEYS
        assert (answer["question"], answer["route"]) == (question, route)
        assert not missing_keys(answer["reading"], READING_KEYS.get(route))
        assert not missing_keys(answer["data"], DATA_KEYS.get(route))
        assert isinstance(answer["text"], str) and isinstance(answer["notes"], list)
        assert answer["elapsed_ms"] >= 0
    assert answers[-1]["data"] == {}
    assert [case["case_id"] for case in answers[4]["data"]["cases"]] == ["rosewood"]


def test_a_batch_has_threads_and_statuses(released):
    answers = released.ask(
        {"q": "default rate by grade", "thread": "a"},
        {"q": "number of loans by term", "thread": 2},
        {"q": "and only in Pune?", "thread": "a"},
        "should we approve a loan for grade B?",
        "default rate for loans over 90 lakh",
        "default rate by fico band",
    )
    assert answers[2]["reading"]["group_by"] == ["grade"]
    assert answers[2]["reading"]["filters"] == {"branch": ["Pune"]}
    statuses = [answer["status"] for answer in answers[2:]]
    assert statuses == ["answered", "needs_input", "not_found", "unsupported"]


def test_one_question_as_json_as_text_and_in_chat(released):
    question = "number of loans by grade"
    assert len(json.loads(released.run("ask", "--json", question))["data"]["rows"]) == 4
    assert "982" in released.run("ask", question)
    assert "982" in released.run("chat", stdin=question + "\n")


def test_bad_input_exits_with_2(empty, tmp_path):
    done = empty.attempt("ask", "--json", "--batch", tmp_path / "absent.jsonl")
    assert (done.returncode, done.stdout) == (2, "")
    assert "absent.jsonl" in done.stderr


def test_score_adds_four_columns(released, tmp_path):
    file = tmp_path / "applications.csv"
    file.write_text(
        "ref,loan_amnt,grade,annual_inc,dti,term\na,300000,B,900000,30,24\nb,-5,B,900000,30,24\n"
    )
    scored, refused = csv_rows(released.run("score", file))
    assert (scored["ref"], scored["decision"], scored["problem"]) == ("a", "approve", "")
    assert float(scored["default_probability"]) == pytest.approx(PROBABILITY, abs=1e-4)
    assert scored["reasons"]
    assert (refused["default_probability"], refused["decision"], refused["reasons"]) == ("", "", "")
    assert refused["problem"]


def test_model_commands(released):
    assert "0.63" in released.run("model", "card")
    assert json.loads(released.run("model", "drift", "--json")).keys() >= ANSWER_KEYS
    released.run("model", "train", "--force")
    assert "v2" in json.loads(released.run("model", "card", "--json"))["text"]
    assert {"v1", "v2"} <= set(released.run("model", "list").split())
    released.run("model", "rollback", "v1")
    data = released.ask(APPROVE)[0]["data"]
    assert (data["model"], data["default_probability"]) == ("v1", near(PROBABILITY))


def test_decisions_by_date_and_by_id(released):
    columns = (
        "id,at,user,conversation,kind,inputs,model,approve_below,decline_from,default_probability,"
        "decision,reasons,final_decision,decided_by,decided_at,override_reason,earlier_reviews"
    )
    (header,) = released.run("decisions", "export", "--since", "2026-12-26").splitlines()
    assert set(columns.split(",")) <= set(header.split(","))
    assert "0.148" in released.run("decisions", "replay", "66377cb480a27d3ca000")


def test_label_gives_a_role_for_each_line(released, tmp_path):
    file = tmp_path / "rosewood.txt"
    file.write_text("\n".join(SENTENCES))
    judgment = json.loads(released.run("label", "--lines", file))
    assert not missing_keys(judgment, JUDGMENT_KEYS)
    assert (judgment["case_id"], judgment["disposition"]) == ("rosewood", "dismissed")
    assert [sentence["text"] for sentence in judgment["sentences"]] == SENTENCES


def test_the_stored_role_model_opens_and_gives_the_roles_that_it_gave(released, tmp_path):
    file = tmp_path / "rosewood.txt"
    file.write_text("\n".join(SENTENCES))
    sentences = json.loads(released.run("label", "--lines", file))["sentences"]
    assert [(s["role"], s["confidence"]) for s in sentences] == [
        ("Facts", 1.0),
        ("Issue", 0.621),
        ("Reasoning", 0.712),
        ("Decision", 0.999),
    ]
    assert len(list((released.home / "generations/role_model").iterdir())) == 1


def test_label_keeps_the_roles_that_a_person_gave(released, tmp_path):
    roles = ["Facts", "Issue", "Reasoning", "Decision"]
    file = tmp_path / "rosewood.tsv"
    file.write_text("".join(f"{s}\t{r}\n" for s, r in zip(SENTENCES, roles, strict=True)))
    sentences = json.loads(released.run("label", file))["sentences"]
    assert [(s["role"], s["labelled_by"]) for s in sentences] == [(r, "person") for r in roles]


def test_case_prints_and_corrects_a_stored_judgment(released):
    judgment = json.loads(released.run("case", "teakwood", "--correct", "1=Issue"))
    assert not missing_keys(judgment, JUDGMENT_KEYS)
    assert (judgment["petitioner"], judgment["date"]) == ("Teakwood Bank Limited", "2023-03-12")
    assert (judgment["disposition"], judgment["operative"]) == ("allowed", [5])
    assert [sentence["role"] for sentence in judgment["sentences"]] == [
        "None",
        "Issue",
        "Arguments of Petitioner",
        "Arguments of Respondent",
        "Reasoning",
        "Decision",
    ]


def test_audit_and_erase(released):
    rows = csv_rows(released.run("audit", "--since", "2026-12-25", "--user", "U1"))
    columns = keys("at user conversation action question route reading outcome id")
    assert len(rows) == 4
    assert not missing_keys(rows, columns)
    assert not csv_rows(released.run("audit", "--since", "2026-12-26"))
    released.run("erase", "U1")
    assert not csv_rows(released.run("audit", "--user", "U1"))


def test_feedback_prints_the_misread_questions(released):
    with workspace() as (slack, owner), released.serving(slack, http=False):
        first = owner.say("default rate by term")
        replies = [first.wait(), owner.say("only in Surat", thread=first.ts).wait()]
        for reply in replies:
            vote = owner.click(reply, "Not helpful")
            slack.wait_until(lambda vote=vote: vote.replies)
    (question,) = json_lines(released.run("feedback"))
    assert (question["q"], question["route"]) == ("default rate by term", "cohort")
    (thread,) = json_lines(released.run("feedback", "--threads"))
    assert [turn["q"] for turn in thread["turns"]] == ["default rate by term", "only in Surat"]


def test_index_doctor_backup_and_restore(released, empty, tmp_path, released_answers):
    released.run("index", "loans", "statutes", "cases")
    assert "4,000" in released.run("doctor")
    released.run("backup", tmp_path / "new.zip")
    assert released.attempt("restore", tmp_path / "new.zip").returncode == 2
    empty.run("restore", tmp_path / "new.zip")
    assert_same_cohorts(empty.ask(released_answers[0]["question"])[0], released_answers[0])
