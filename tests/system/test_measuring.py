import json
import re

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from core.errors import InputError


@pytest.fixture
def run(sample_home, tmp_path):
    def run(*arguments, rows=()):
        (file := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
        arguments = [*arguments, str(file)] if rows else arguments
        done = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return re.sub(" +", " ", done.stdout)

    return run


def test_eval_without_labels_checks_every_area(run):
    said = run("eval")
    assert "understood: 100.0%" in said
    assert all(words in said for words in ("AUC", "hit@3, all", "Disposition, as read"))


def test_messages_and_threads_are_scored_with_their_misses(run):
    first = {"q": "default rate by term", "route": "cohort", "group_by": ["term"]}
    then = first | {"q": "only grade B", "filters": {"grade": ["B"]}}
    said = run("eval", rows=[first, first | {"group_by": ["grade"]}, {"turns": [first, then]}])
    assert "Whole reading right 50.0% (1/2)" in said
    assert "Follow-ups wholly right 100.0% (1/1)" in said
    assert "expected ['grade'], got ['term']" in said


def test_statute_questions_are_scored_by_their_sections(run):
    question = {"q": "dishonour of cheque", "gold": [{"act": "NIA", "section": "138"}]}
    wrong = question | {"gold": [{"act": "NIA", "section": "999"}]}
    said = run("eval", "statutes", "--misses", rows=[question, wrong])
    assert "hit@3, all 50.0% (1/2)" in said and "wanted NIA 999" in said


def test_dispositions_are_scored_for_the_loaded_cases(run):
    labels = [("sample_01", "allowed"), ("sample_01", "dismissed"), ("absent", "allowed")]
    said = run("eval", rows=[{"case_id": case, "disposition": read} for case, read in labels])
    assert "50.0% (1/2)" in said and "not scored: 1" in said


def test_every_bench_runs_and_records_no_decision(run):
    for area in ("routing", "loans", "credit", "statutes", "cases"):
        assert re.search(r"\n\w+ \d+ [\d.]+ [\d.]+ [\d.]+\n", run("bench", area))
    assert "2 threads" in run("bench", "load", "--questions", "12", "--threads", "2")
    assert "rows.jsonl 1 " in run("bench", rows=[{"q": "approve 9000, grade B?"}])
    assert len(run("decisions", "export").splitlines()) == 1


def test_a_bad_row_is_named(run):
    with pytest.raises(InputError, match="line 2: q"):
        run("bench", rows=[{"q": "help"}, {"question": "help"}])
