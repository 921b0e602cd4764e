import json

from tests.support.cli import munshi
from tests.support.documents import FILES


def test_a_question_about_a_file_stores_nothing(home):
    done = munshi("ask", "--json", "--file", FILES / "notice_13_2.txt", "is this notice valid?")
    answer = json.loads(done.stdout)
    assert answer["route"] == "document" and len(answer["data"]["checks"]) == 6
    files = [path for path in home.path.rglob("*") if path.is_file()]
    assert not any(b"Ramesh Traders" in path.read_bytes() for path in files)


def test_label_gives_only_the_kind_of_what_is_no_judgment(home):
    done = munshi("label", FILES / "loan_agreement.docx")
    assert (done.returncode, json.loads(done.stdout)) == (0, {"kind": "agreement"})


def test_each_load_refuses_the_wrong_kind_with_the_right_command(home):
    for what, name, right in (
        ("cases", "book.csv", "munshi load loans"),
        ("loans", "notice_13_2.txt", "munshi ask --file"),
        ("statutes", "drt_oa.pdf", "munshi load cases"),
    ):
        done = munshi("load", what, FILES / name)
        assert done.returncode == 2 and right in done.stderr, done.stderr
