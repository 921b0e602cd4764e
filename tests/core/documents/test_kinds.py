import shutil

import pytest

from core.documents.reader import glance, read_document, require_table
from core.errors import InputError
from core.law.cases.backend import Cases
from tests.support.documents import AGREEMENT, FILES


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("loan_agreement.docx", "agreement"),
        ("notice_13_2.txt", "notice"),
        ("drt_oa.pdf", "judgment"),
        ("book.csv", "table"),
        ("applications.tsv", "table"),
    ],
)
@pytest.mark.parametrize("renamed", ["", "judgment.txt", "file"])
def test_the_content_decides_the_kind_whatever_the_name(tmp_path, name, kind, renamed):
    path = shutil.copy(FILES / name, tmp_path / (renamed or name))
    assert read_document(path).kind == glance(path) == kind


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("book.csv", "munshi load loans"),
        ("loan_agreement.docx", "munshi ask --file"),
        ("notice_13_2.txt", "munshi ask --file"),
    ],
)
def test_the_library_refuses_another_kind_and_names_its_command(home, name, command):
    cases = Cases(home)
    with pytest.raises(InputError, match=f"{name} is an? \\w+, not a judgment.*{command}"):
        cases.load([FILES / name])
    assert cases.holding().origin == "empty"


def test_a_table_among_judgments_is_skipped(home, tmp_path):
    shutil.copy(FILES / "book.csv", tmp_path / "2024.txt")
    shutil.copy(FILES / "treaty.txt", tmp_path)
    lines = Cases(home).load([tmp_path / "2024.txt", tmp_path / "treaty.txt"]).lines
    assert "1 added" in lines[0] and "2024.txt is a table" in lines[-1]


def test_a_command_for_tables_refuses_an_agreement(tmp_path):
    (path := tmp_path / "book.csv").write_text(AGREEMENT)
    with pytest.raises(InputError, match="is an agreement, not a table"):
        require_table(path)
    require_table(FILES / "book.csv")


def test_real_acts_directions_and_judgments(shared_data):
    def kinds(pattern):
        return {glance(path) for path in sorted(shared_data.rglob(pattern))[:4]}

    assert kinds("supreme_court_pdfs/*.pdf") == kinds("*_vs_*.PDF") == {"judgment"}
    assert kinds("250883_english_*.pdf") == kinds("2022-04-28-*.pdf") == {"statute"}
