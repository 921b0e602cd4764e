import csv
import io

import openpyxl
import pytest

from blocks.render import render
from core.context import Context, RequestKey
from core.credit.batch import score_file
from core.errors import InputError
from core.storage.schema import now
from tests.core.credit.lender import made_up_loans
from tests.support.block_rules import faults
from tests.support.cli import munshi

EXPORT = (
    "id,loan_amnt,term,int_rate,grade,emp_length,loan_status,recoveries\n"
    "007,15000, 36 months,13.5%,C,10+ years,Charged Off,900\n"
)
SAME = {"loan_amnt": 15_000, "term": 36, "int_rate": 13.5, "grade": "C", "emp_length": 10}


@pytest.fixture
def score(trained, tmp_path):
    def run(content, name="applications.csv"):
        path, out = tmp_path / name, io.StringIO()
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        scored = score_file(trained.credit, path, out, Context())
        return list(csv.DictReader(io.StringIO(out.getvalue()))), scored

    return run


def test_an_export_scores_as_the_same_question_would_and_keeps_its_cells(trained, score):
    (row,), _ = score(EXPORT)
    asked = trained.ask(**SAME).data
    assert float(row["default_probability"]) == asked.default_probability
    assert (row["decision"], row["reasons"]) == (asked.decision, "; ".join(asked.reasons))
    assert (row["id"], row["int_rate"], row["problem"]) == ("007", "13.5%", "")


def test_decimal_commas_synonyms_and_a_spreadsheet(trained, score):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for cells in (["Applications in March"], [], list(SAME), list(SAME.values())):
        book.active.append(cells)
    book.save(saved)
    european = "Loan amount;Term;Interest rate;Grade;emp_length\n15.000,00;36;13,5 %;C;10\n"
    rows = [score(european)[0][0], score(saved.getvalue(), "a.xlsx")[0][0]]
    expected = trained.ask(**SAME).data.default_probability
    assert [float(row["default_probability"]) for row in rows] == [expected, expected]


def test_units_in_headings_are_applied_and_said(trained, score):
    (row,), scored = score('Amount (k),Term (years),Monthly income\n15,5,"4,000"\n')
    asked = trained.ask(loan_amnt=15_000, term=60, annual_inc=48_000).data
    assert float(row["default_probability"]) == asked.default_probability
    assert "“Monthly income” was multiplied by 12." in scored.notes


def test_each_column_has_its_own_decimal_mark(trained, score):
    (row,), _ = score("Monthly income;rate;dti\n4,000.00;13,5;20,5\n")
    asked = trained.ask(annual_inc=48_000, int_rate=13.5, dti=20.5).data
    assert float(row["default_probability"]) == asked.default_probability


def test_a_number_that_reads_two_ways_is_not_guessed(score):
    (row,), _ = score("loan_amnt;grade\n15.000;B\n")
    assert "decimal or a thousands mark" in row["problem"]


def test_a_row_of_totals_is_not_an_application(score):
    rows, _ = score("ref,loan_amnt,annual_inc\na,5000,50000\nb,6000,70000\nTotal,11000,120000\n")
    assert [bool(row["decision"]) for row in rows] == [True, True, False]


def test_bad_rows_are_kept_in_place_and_explained(score):
    rows, scored = score(
        "loan_amnt,grade,dti\n5000,B,12\nlots,B,12\n5000,,\n5,000,B,12\n90000,A,1\n5000,Z,-1\n"
    )
    assert [row["decision"] for row in rows] == ["approve", "", "", "", "refer", ""]
    problems = ["", "Amount must be", "too little", "has 4 cells", "", "from A to G"]
    assert all(text in row["problem"] for text, row in zip(problems, rows, strict=True))
    assert "outside the training data" in rows[4]["reasons"]
    assert scored.summary.startswith("Scored 2 of 6 rows")


def test_scoring_a_scored_file_replaces_the_results(score):
    (row,), _ = score("loan_amnt,grade,default_probability,decision\n5000,A,0.99,decline\n")
    assert list(row) == [
        "loan_amnt",
        "grade",
        "default_probability",
        "decision",
        "reasons",
        "problem",
    ]
    assert row["decision"] == "approve"


def test_doubtful_columns_are_pointed_out(score):
    _, scored = score("loan_amnt,grade,revol_util,anual_inc\n" + "5000,A,0.54,60000\n" * 3)
    notes = " ".join(scored.notes)
    assert "Did you mean annual_inc?" in notes
    assert "holds fractions" in notes


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,colour\nAsha,red\n", "no application fields"),
        ("loan_amnt,grade\n", "no applications"),
        ("loan_amnt,grade,grade\n1000,A,B\n", "Keep one"),
    ],
)
def test_a_file_that_cannot_be_scored_is_refused(score, content, message):
    with pytest.raises(InputError, match=message):
        score(content)


def test_drift_names_the_field_that_moved_and_no_other(trained, score):
    assert trained.show("drift").status == "not_found"
    fresh = made_up_loans(2500, seed=5)[["loan_amnt", "grade", "dti", "purpose"]]
    score(fresh.head(60).to_csv(index=False))
    assert not trained.credit.drift().drifted
    assert score(fresh.assign(dti=fresh["dti"] + 9).to_csv(index=False))[1].rows == 2500
    drift = trained.credit.drift()
    assert [shift.field for shift in drift.shifts if shift.level != "stable"] == ["dti"]
    assert drift.drifted
    assert drift.worst_psi > 1
    assert faults(render(trained.show("drift")).blocks) == []


def test_the_commands_score_export_and_replay(trained, tmp_path):
    def run(*arguments):
        return munshi(*arguments, MUNSHI_HOME=trained.home.path)

    (path := tmp_path / "a.csv").write_text(EXPORT)
    (scored,) = csv.DictReader(io.StringIO(run("score", path).stdout))
    decision_id = next(trained.credit.ledger.pages())[0].id
    trained.credit.ledger.review(decision_id, "U1", "decline", "=cmd()")
    (stored,) = csv.DictReader(io.StringIO(run("decisions", "export").stdout))
    assert stored["default_probability"] == scored["default_probability"]
    assert (stored["model"], stored["user"], stored["approve_below"]) == ("v1", "local", "0.2")
    assert (stored["final_decision"], stored["override_reason"]) == ("decline", "'=cmd()")
    assert "1 of 1 decisions replay" in run("decisions", "replay").stdout
    assert "v1 (serving)" in run("model", "list").stdout
    assert "Logistic regression" in run("model", "card").stdout
    assert run("score", tmp_path / "absent.csv").returncode == 2


def test_notes_are_not_applications_and_blank_cells_are_counted(score):
    rows, scored = score("id,amount,term,grade\n,-,-,\n1,,36,B\n2,9000,36,B2\nEnd of report\n")
    assert ["no application fields" in row["problem"] for row in rows] == [True, False, False, True]
    assert "Blank, and scored without: amount in 1 row." in scored.notes


def test_a_unit_in_the_title_must_be_in_the_headings(score):
    with pytest.raises(InputError, match="in thousands"):
        score("Amounts in thousands\namount,term,grade\n15,36,B\n")
    (row,), _ = score("Amounts in thousands\namount (thousands),term,grade\n15,36,B\n")
    (plain,), _ = score("amount,term,grade\n15000,36,B\n")
    assert row["default_probability"] == plain["default_probability"]


def test_a_spreadsheets_percent_cells_are_percents(score):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append([])
    book.active.append([None, "amount", "dti", "revol_util"])
    for row in range(3, 1103):
        book.active.append([None, 15_000, 0.29, 95])
        book.active.cell(row, 3).number_format = "0%"
        book.active.cell(row, 4).number_format = '0"%"'
    book.save(saved)
    rows, _ = score(saved.getvalue(), "a.xlsx")
    (typed,), _ = score("amount,dti,revol_util\n15000,29%,95%\n")
    assert {row["default_probability"] for row in rows} == {typed["default_probability"]}


def test_a_file_that_is_scored_again_after_a_kill_is_recorded_once(trained, tmp_path):
    class Killed(io.StringIO):
        def write(self, text):
            if self.tell():
                raise KeyboardInterrupt
            return super().write(text)

    path, context = tmp_path / "a.csv", Context(request=RequestKey(id="F1", at=now()))
    path.write_text("amount,grade\n" + "5000,B\nlots,B\n" * 2500)
    with pytest.raises(KeyboardInterrupt):
        score_file(trained.credit, path, Killed(), context)
    assert 0 < sum(map(len, trained.credit.ledger.pages())) < 2500
    score_file(trained.credit, path, io.StringIO(), context)
    assert sum(map(len, trained.credit.ledger.pages())) == 2500


def test_a_value_that_the_book_lacks_is_referred_and_replays(trained, score):
    rows, _ = score("amount,grade,purpose\n5000,A,debt consolidaton\n5000,B2,car\n")
    assert [row["decision"] for row in rows] == ["refer", "approve"]
    replayed = trained.credit.replay(next(trained.credit.ledger.pages()))
    assert [again[2] for again in replayed] == ["refer", "approve"]
