"""Every documented entry of the mapping file, format 1."""

import pytest

from tests.release.helpers import APPROVE, assert_same_cohorts, cohorts, near


def load(installation, mapping, *files):
    paths = [installation.home.parent / f"loans{number}.csv" for number in range(len(files))]
    paths.append(installation.home.parent / "mapping.yml")
    for path, text in zip(paths, [*files, mapping], strict=True):
        path.write_text(text)
    return installation.attempt("load", "loans", *paths)


def test_the_released_book_loads_with_its_mapping(empty, release_files, released_answers):
    empty.run("load", "loans", release_files / "book.csv", release_files / "mapping.yml")
    *answers, scored = empty.ask(*(each["question"] for each in released_answers[:3]), APPROVE)
    for answer, released in zip(answers, released_answers[:3], strict=True):
        assert_same_cohorts(answer, released)
    assert 0.05 < scored["data"]["default_probability"] < 0.3


def test_columns_dimensions_statuses_scale_decimal_and_currency(empty):
    mapping = """\
format: 1
columns:
  loan_amnt: [Alpha, Beta]
  int_rate: Gamma
  grade: null
dimensions:
  sales_team: Desk
statuses:
  "1": Default
  Settled: Charged Off
  "": Current
scale:
  term: 12
  int_rate: 100
decimal: ","
currency: EUR
"""
    rest = "term;Gamma;grade;Desk;loan_status\n"
    first = f"Alpha;{rest}15.000;3;0,125;A;North;1\n17.000;3;0,135;B;North;Fully Paid\n"
    second = f"Beta;{rest}21.000;5;0,10;A;South;Settled\n23.000;5;0,12;B;South;\n"
    done = load(empty, mapping, first, second)
    assert done.returncode == 0, done.stderr
    teams, terms, grades = empty.ask(
        "average loan amount by sales team", "number of loans by term", "number of loans by grade"
    )
    assert cohorts(teams, "avg_loan_amount") == {"North": 16000, "South": 22000}
    assert cohorts(teams, "avg_interest_rate") == near({"North": 13, "South": 11})
    assert cohorts(teams, "loan_count") == {"North": 2, "South": 2}
    assert cohorts(teams, "finished_count") == {"North": 2, "South": 1}
    assert cohorts(teams, "default_count") == {"North": 1, "South": 1}
    assert cohorts(terms, "loan_count") == {36: 2, 60: 2}
    assert grades["status"] != "answered"
    assert "€" in teams["text"] or "EUR" in teams["text"]


@pytest.mark.parametrize(
    ("entry", "written", "month"),
    [
        ("date_order: dmy", "01/02/03", "2003-02"),
        ("date_order: mdy", "01/02/03", "2003-01"),
        ("date_order: ymd", "01/02/03", "2001-02"),
        ("day_zero: 1960-01-01", "20000", "2014-10"),
        ("day_is_year: true", "2024-12-15", "2015-12"),
    ],
)
def test_dates(empty, entry, written, month):
    book = f"loan_amnt,issue_d,loan_status\n1000,{written},Fully Paid\n900,{written},Charged Off\n"
    done = load(empty, entry, book)
    assert done.returncode == 0, done.stderr
    (answer,) = empty.ask("number of loans by month")
    assert cohorts(answer, "loan_count") == {month: 2}


def test_a_book_loads_without_outcomes(empty):
    done = load(empty, "columns:\n  loan_status: null\n", "loan_amnt,grade\n1000,A\n3000,A\n")
    assert done.returncode == 0, done.stderr
    (answer,) = empty.ask("average loan amount by grade")
    assert cohorts(answer, "avg_loan_amount") == {"A": 2000}


def test_an_open_question_is_refused_with_a_draft(empty):
    book = "loan_amnt,issue_d,loan_status\n1000,01/02/2024,Fully Paid\n900,03/04/2024,Charged Off\n"
    assert load(empty, "format: 1\n", book).returncode == 2
    (draft,) = (empty.home / "mappings").iterdir()
    assert load(empty, draft.read_text(), book).returncode == 2
    filled = draft.read_text().replace('date_order: "?"', "date_order: dmy")
    assert load(empty, filled, book).returncode == 0
