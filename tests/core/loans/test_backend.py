import errno
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.loans.finished import sample_loans
from core.assistant import Assistant
from core.errors import InputError, UnavailableError
from core.loans.backend import Loans
from core.loans.engine import graph_writing
from core.loans.settings import LoanSettings
from core.query import CohortQuery
from tests.support.loans import OWN, counted_book

BY_GRADE = CohortQuery(group_by=("grade",))
BOOK = "grade,status\nA,Paid\nA,Written Off\nA,Overdue\nA,Current\n"


def total(loans):
    row = loans.answer(CohortQuery()).data.rows[0]
    return row.loan_count, row.finished_count, row.default_count


@pytest.fixture
def loaded(home, tmp_path):
    (tmp_path / "book.csv").write_text(BOOK)
    loans = Loans(home)
    loans.load([tmp_path / "book.csv"])
    return loans


def test_the_sample_is_the_same_every_time_and_riskier_down_the_grades():
    sample = sample_loans()
    assert sample.equals(sample_loans())
    rates = (sample["loan_status"] == "Charged Off").groupby(sample["grade"]).mean()
    assert rates.is_monotonic_increasing


def test_the_sample_stays_once_asked_for_and_every_answer_says_so(home, monkeypatch):
    assistant = Assistant(home)
    loans = assistant.backends.loans
    assert (loans.holding().origin, loans.book()) == ("empty", None)
    assistant.library.pull_sample()
    monkeypatch.setattr(loans, "load_pack", lambda _: pytest.fail("the sample was replaced"))
    assistant.library.stock("loans")
    for query in (BY_GRADE, BY_GRADE.but(view="csv"), CohortQuery(filters={"year": (1999,)})):
        assert "sample: an invented lender" in loans.answer(query).text


def test_the_pack_is_unavailable_offline(home):
    with pytest.raises(UnavailableError, match="MUNSHI_OFFLINE"):
        Loans(home).load_pack()


def test_another_process_sees_a_new_book(home, loaded):
    assert total(loaded) == (4, 2, 1)
    Loans(home).replace(counted_book(({"grade": "B"}, 3, 4)), OWN)
    assert total(loaded) == (7, 7, 3)
    assert loaded.book().dimensions["grade"] == ("B",)


def test_a_frame_has_the_columns_asked_for(loaded):
    frame = loaded.book().frame(["defaulted", "grade", "finished"])
    assert frame.to_dict("list") == {
        "defaulted": [False, True, False, False],
        "grade": ["A"] * 4,
        "finished": [True, True, False, False],
    }
    with pytest.raises(InputError, match="fico"):
        loaded.book().frame(["fico"])


def test_other_default_statuses_take_effect_at_once(home, loaded, monkeypatch):
    monkeypatch.setenv("MUNSHI_DEFAULT_STATUSES", "written off, Late")
    strict = Loans(home)
    assert total(strict) == (4, 3, 2)
    assert "defaults (Overdue or Written Off)" in strict.answer(BY_GRADE).text
    assert strict.book().frame()["defaulted"].sum() == 2
    assert strict.book().name != loaded.book().name
    assert b"ex:defaultCount 2" in b"".join(strict.turtle())
    assert total(loaded) == (4, 2, 1)

    assert not strict.holding().indexed
    strict.index()
    assert strict.holding().indexed
    assert strict.answer(BY_GRADE).data.engine == "SPARQL"
    assert (total(strict), total(loaded)) == ((4, 3, 2), (4, 2, 1))


def test_the_least_cohort_is_a_setting(home, loaded):
    assert loaded.answer(BY_GRADE).data.rows[0].too_small
    assert not Loans(home, LoanSettings(min_cohort=2)).answer(BY_GRADE).data.rows[0].too_small


def test_a_refused_load_leaves_the_old_book(loaded, tmp_path):
    (tmp_path / "notes.csv").write_text("name,colour\n")
    with pytest.raises(InputError, match="notes"):
        loaded.load([tmp_path / "notes.csv"])
    assert total(loaded) == (4, 2, 1)


def test_a_full_disk_leaves_the_old_book(loaded, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(graph_writing, "write_graph", full)
    with pytest.raises(OSError, match="No space"):
        loaded.replace(counted_book(({"grade": "B"}, 3, 4)), OWN)
    assert total(loaded) == (4, 2, 1)


KILLED_MIDWAY = """
import os, signal, sys, pathlib
from core.storage.home import Home
from core.loans.backend import Loans
Loans(Home()).load([pathlib.Path(sys.argv[1])], lambda *_: os.kill(os.getpid(), signal.SIGKILL))
"""


def test_a_killed_load_leaves_the_old_book(home, loaded, tmp_path):
    (tmp_path / "new.csv").write_text(BOOK + "B,Paid\n")
    killed = subprocess.run([sys.executable, "-c", KILLED_MIDWAY, tmp_path / "new.csv"])
    assert killed.returncode == -signal.SIGKILL
    assert total(Loans(home)) == (4, 2, 1)
    loaded.load([tmp_path / "new.csv"])
    assert total(loaded) == (5, 3, 1)


def test_a_damaged_book_is_explained(loaded, home):
    for file in ("loans.parquet", "cohorts.zip"):
        (loaded.book().path / file).write_bytes(b"damaged")
    for query in (
        BY_GRADE,
        CohortQuery(group_by=("grade",), filters={"status": ("Late", "Current")}),
    ):
        with pytest.raises(UnavailableError, match="restore a backup"):
            Loans(home).answer(query)


def test_many_threads_get_the_same_answers(loans):
    queries = [CohortQuery(group_by=("grade",), ranges={"dti": (n, None)}) for n in range(8)]
    queries += [CohortQuery(group_by=(name,)) for name in loans.book().dimensions]

    def counts(query):
        return [row.loan_count for row in loans.answer(query).data.rows]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(counts, queries)) == list(map(counts, queries))


ANSWER_AND_LIST_IMPORTS = """
import sys
from core.storage.home import Home
from core.loans.backend import Loans
from core.query import CohortQuery
Loans(Home()).answer(CohortQuery(group_by=("grade",), filters={"status": ("Late", "Current")}))
print(*sorted({"pandas", "pyarrow", "scipy", "rdflib", "torch"} & set(sys.modules)))
"""


def test_answering_imports_nothing_heavy(loaded):
    done = subprocess.run([sys.executable, "-c", ANSWER_AND_LIST_IMPORTS], capture_output=True)
    assert (done.returncode, done.stdout.strip()) == (0, b"")
