"""Archives, files of one name, and loads that are killed or still running."""

import shutil
import signal
import subprocess
import sys
import threading

import pandas as pd
import pytest

from core.context import Context
from core.errors import InputError
from core.law.cases.backend import Cases
from core.law.cases.index.keywords import CaseKeywords
from core.law.cases.storage.tables import judgments
from core.query import CaseSearchQuery
from tests.support.judgments import LIBRARY, PRIVATE, write

pytestmark = pytest.mark.usefixtures("keywords_only")
ANYONE = Context()


def found(cases, text):
    return [case.case_id for case in cases.answer(CaseSearchQuery(text=text), ANYONE).data.cases]


def test_two_judgments_with_one_file_name_are_both_kept(home, tmp_path):
    cases = Cases(home)
    first = write(tmp_path / "2023", {"judgment": LIBRARY["file_3"]})
    second = write(tmp_path / "2024", {"judgment": PRIVATE})
    cases.load([first])
    assert "is judgment-2" in cases.load([second]).lines[1]
    assert (found(cases, "knife"), found(cases, "zeppelin")) == (["judgment"], ["judgment-2"])
    assert "0 added, 0 replaced, 2 unchanged" in cases.load([second, first]).lines[0]

    write(second, {"judgment": PRIVATE.replace("any other lease", "a charter")})
    assert "0 added, 1 replaced" in cases.load([second]).lines[0]
    write(second, {"judgment": PRIVATE.replace("12 March 2015", "3 May 2016")})
    assert "1 added" in cases.load([second]).lines[0]


@pytest.mark.parametrize("form", ["tar", "zip"])
def test_a_years_archive_with_its_metadata_and_only_its_lending_cases(home, tmp_path, form):
    files = write(
        tmp_path / "files", {"2015_1_1_9_EN": PRIVATE, "2015_1_10_20_EN": LIBRARY["file_3"]}
    )
    (files / "2015_1_21_30_EN.pdf").write_bytes(b"%PDF-1.7 and nothing more")
    bucket = tmp_path / "bucket"
    shutil.make_archive(bucket / f"data/{form}/year=2015/english/english", form, files)
    (bucket / f"data/{form}/year=2015/english/english.index.json").write_text("{}")
    (tables := bucket / "metadata/parquet/year=2015").mkdir(parents=True)
    row = {
        "path": "2015_1_1_9",
        "petitioner": "ZEPHYR AVIATION LTD.",
        "respondent": "QUILL LEASING AND ANR.",
        "citation": "[2015] 1 S.C.R. 1",
        "case_id": "2015 INSC 7",
        "decision_date": "09-01-2015",
    }
    pd.DataFrame([row]).to_parquet(tables / "metadata.parquet")
    cases = Cases(home)
    added, left_out, skipped = cases.load([bucket], lending=True).lines
    assert "1 added" in added and left_out.endswith("lending: 1.") and "21_30_EN.pdf" in skipped
    assert cases.find("[2015] 1 SCR 1", ANYONE) == ["2015-INSC-7"]
    stored = cases.judgment("2015-INSC-7", ANYONE)
    assert (stored.date, stored.respondent) == ("2015-01-09", "Quill Leasing and Anr")


def test_a_damaged_archive_is_named(home, tmp_path):
    (path := tmp_path / "english.tar").write_bytes(b"not an archive" * 99)
    with pytest.raises(InputError, match=r"english\.tar is damaged"):
        Cases(home).load([path])


def test_only_the_new_judgment_is_indexed_and_readers_do_not_wait(home, tmp_path, monkeypatch):
    cases, reader = Cases(home), Cases(home)
    cases.load([write(tmp_path / "old", LIBRARY)])
    written, answers, index = [], [], CaseKeywords.write

    def spy(self, texts, remove=()):
        written.extend(entry.case_id for entry, _ in texts)
        query = CaseSearchQuery(text="knife")
        thread = threading.Thread(target=lambda: answers.append(reader.answer(query, ANYONE)))
        thread.start()
        thread.join(60)
        index(self, texts, remove)

    monkeypatch.setattr(CaseKeywords, "write", spy)
    cases.load([write(tmp_path / "new", {"new": PRIVATE})])
    assert written == ["new"]
    assert answers[0].items[0].case_id == "file_3" and "being loaded" in answers[0].notes[0]
    assert found(reader, "zeppelin") == ["new"]


def test_judgments_of_an_earlier_version_get_their_findings_on_first_use(home, tmp_path):
    Cases(home).load([write(tmp_path, LIBRARY)])
    before = Cases(home).judgment("file_2", ANYONE)
    assert before.precedents and before.lender_result
    with home.db.write() as connection:
        connection.execute(judgments.update().values(findings=0, precedents=[], lender_result=None))
    assert Cases(home).judgment("file_2", ANYONE) == before
    assert len(Cases(home).views.open().links) == 1


KILLED_LOAD = """
import os, signal, sys
from pathlib import Path
import sqlalchemy as sa
from core.law.cases.backend import Cases
from core.retrieval import keyword_index
from core.storage.home import Home

def reach(step):
    if step.startswith(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)

def entries(document, real=keyword_index._entries, units=iter(["sentences", "cases"])):
    yield from real(document)
    reach(f"indexing {next(units)}")

keyword_index._entries = entries
sa.event.listen(sa.Engine, "after_cursor_execute", lambda c, _, statement, *rest: reach(statement))
Cases(Home()).load([Path(sys.argv[1])])
"""


@pytest.mark.parametrize(
    ("step", "replaced"),
    [
        ("DELETE FROM judgment_sentences", False),
        ("INSERT INTO judgment_provisions", False),
        ("indexing sentences", True),
        ("indexing cases", True),
    ],
)
def test_a_load_killed_at_any_step_loses_nothing(home, tmp_path, step, replaced):
    Cases(home).load([write(tmp_path / "old", {"x": PRIVATE, "y": LIBRARY["file_3"]})])
    revised = write(tmp_path / "new", {"x": PRIVATE.replace("zeppelin", "glider")})
    done = subprocess.run([sys.executable, "-c", KILLED_LOAD, revised, step], check=False)
    assert done.returncode == -signal.SIGKILL
    cases = Cases(home)
    kept, gone = ("glider", "zeppelin") if replaced else ("zeppelin", "glider")
    assert [found(cases, text) for text in (kept, gone, "knife")] == [["x"], [], ["y"]]
    cases.load([revised])
    assert found(cases, "glider") == ["x"]
