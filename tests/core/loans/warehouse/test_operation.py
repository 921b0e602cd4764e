"""What is asked of the lender's database, what is kept, and what happens when it fails."""

import os
import signal
import zipfile

import pandas as pd
import pytest
from pytest import approx

from bot.doctor.checks import examine
from bot.scheduler import Scheduler
from bot.startup import Startup
from core.assistant import Assistant
from core.context import Context
from core.errors import InputError, UnavailableError
from core.query import expressions as x
from core.settings import HomeSettings
from core.storage.backup import back_up
from core.storage.home import Home
from handlers.settings import SlackSettings
from tests.support import cli
from tests.support.loans import among, ask, figures, ragged_book, running_book
from tests.support.servers import eventually
from tests.support.warehouses import PASSWORD

LARGE = x.Compare(left="loan_amnt", op=">", right=1_234)
IN_SQL = ask("loan_count", where=LARGE)
IN_GRAPH = ask("loan_count", by="grade")


def small_book(count=400):
    kept = ["loan_amnt", "grade", "issue_d", "int_rate", "loan_status"]
    frame = ragged_book(count)[kept].astype({"grade": str, "loan_status": str})
    return frame.assign(loan_amnt=frame["loan_amnt"] + 2_000, id=[f"L{n}" for n in range(count)])


def total(answer):
    return sum(figures(answer).values())


@pytest.fixture
def loaded(database, home):
    def load(frame=None, table="loans", **types):
        if frame is not False:
            database.create("loans", small_book() if frame is None else frame, **types)
        assistant = Assistant(home)
        assistant.backends.loans.load_table(database.url, table)
        return assistant.backends.loans

    return load


def test_the_command_loads_and_keeps_the_password_out_of_the_home(
    database, home, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    database.create("Loan Book", small_book())
    arguments = ["load", "loans", "--database", database.url, "--table", "Loan Book"]
    done = cli.munshi(*arguments, MUNSHI_LOG_LEVEL="DEBUG")
    assert done.returncode == 0, done.stderr
    assert "public.Loan Book in PostgreSQL" in done.stdout
    answer = cli.ask("how many loans are over 1,234?")
    assert answer["data"]["rows"][0]["values"] == {"loan_count": 400}
    back_up(home, tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        kept = [backup.read(name) for name in backup.namelist()]
    kept += [path.read_bytes() for path in home.path.rglob("*") if path.is_file()]
    for content in (*kept, f"{done.stdout}{done.stderr}{answer}".encode()):
        assert PASSWORD.encode() not in content
    assert not list((home.path / "generations/book").rglob("*.parquet"))
    (secret,) = (tmp_path / "config").rglob("passwords/*")
    assert secret.stat().st_mode & 0o077 == 0


def test_on_another_machine_the_password_is_a_setting(loaded, home, tmp_path, monkeypatch):
    loaded()
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    with pytest.raises(UnavailableError, match="MUNSHI_BOOK_PASSWORD"):
        Assistant(home).run(IN_SQL, Context())
    monkeypatch.setenv("MUNSHI_BOOK_PASSWORD", PASSWORD)
    assert total(Assistant(home).run(IN_SQL, Context())) == 400


def test_personal_columns_are_never_selected_and_values_are_bound(loaded, database):
    frame = small_book().assign(borrower_name="Asha Rao", mobile="9812345678", pan="ABCDE1234F")
    frame["reference"] = [f"ABCDE{n:04}F" for n in range(len(frame))]
    with database.statements() as logged:
        loans = loaded(frame)
        assert not any(it in logged() for it in ('"borrower_name"', '"mobile"', '"pan"'))
    with database.statements() as logged:
        listed = ask(listing=x.Listing(), where=x.all_of(among("grade", "B"), LARGE), view="csv")
        assert "ABCDE" not in loans.answer(listed).download.content
        loans.refresh()
        with loans.training_book() as book:
            assert "reference" not in book.columns
        ran = "".join(it for it in logged().splitlines() if "parameters:" not in it)
    assert "BEGIN READ ONLY" in ran
    assert '"grade" IN (CAST($' in ran
    assert not any(it in ran for it in ('"reference"', "'B'", "1234"))


def test_a_view_that_writes_is_not_run(loaded, database):
    database.create("loans", small_book())
    database.execute(
        "CREATE FUNCTION tidy() RETURNS int AS 'DELETE FROM loans RETURNING 1' LANGUAGE sql; "
        "CREATE VIEW tidied AS SELECT * FROM loans WHERE tidy() = 1"
    )
    with pytest.raises(UnavailableError, match="only reads"):
        loaded(False, "tidied")


def test_the_graph_says_its_age_and_any_other_answer_is_current(loaded, database):
    loans = loaded()
    before = loans.book().name
    database.insert("loans", small_book(50).assign(id=lambda it: "N" + it["id"]))
    assert total(old := loans.answer(IN_GRAPH)) == 400
    assert "cohort graph, which is 1 minute old" in old.text
    assert total(new := loans.answer(IN_SQL)) == 450
    assert "cohort graph" not in new.text
    # The whole of a share could come from the graph, and would then be of another moment.
    assert total(loans.answer(ask(x.Share(), where=LARGE))) == 1
    loans.refresh()
    assert total(loans.answer(IN_GRAPH)) == 450
    assert loans.book().name == before  # so the credit model is not trained again


def test_the_scheduler_refreshes_the_graph(loaded, database, home, monkeypatch):
    loans = loaded()
    database.execute("DELETE FROM loans WHERE id = 'L7'")
    monkeypatch.setenv("MUNSHI_BOOK_REFRESH_MINUTES", "0.02")
    assistant = Assistant(home)
    scheduler = Scheduler(assistant, None, Startup(assistant), SlackSettings())
    scheduler.start()
    try:
        eventually(lambda: total(loans.answer(IN_GRAPH)) == 399)
    finally:
        scheduler.stop()


def test_a_new_month_is_the_latest_at_once(loaded, database):
    months = running_book(150, 4)[["loan_id", "as_of", "outstanding", "dpd", "branch"]]
    april = months[months["as_of"] == "2026-04-30"]
    loans = loaded(months.drop(april.index))
    database.insert("loans", pd.concat([april, april[:1]]))
    with pytest.raises(InputError, match="1 blank or repeated loan id"):
        loans.answer(ask("outstanding"))
    database.execute("DELETE FROM loans WHERE as_of = '2026-04-30'")
    database.insert("loans", april)
    answer = loans.answer(ask("outstanding"))
    assert total(answer) == approx(april["outstanding"].sum())
    assert str(answer.data.as_of) == "2026-04-30"


def test_a_new_status_is_not_passed_over(loaded, database):
    loans = loaded()
    database.execute("UPDATE loans SET loan_status = 'Written Off' WHERE loan_status <> 'Current'")
    with pytest.raises(UnavailableError, match="a status that it did not have"):
        loans.answer(ask("default_rate", where=LARGE))
    loans.refresh()
    assert total(loans.answer(ask("default_rate", where=LARGE))) == 1


def test_a_large_table_is_sampled_and_still_described_exactly(loaded, monkeypatch):
    monkeypatch.setenv("MUNSHI_BOOK_SAMPLE", "200")
    frame = small_book(6_000).assign(fico=lambda it: 600 + it.index % 200)
    frame.loc[11, ["grade", "loan_status", "fico"]] = ["H", "Default", -1]
    frame.loc[12, ["loan_amnt", "issue_d"]] = [900_000, pd.Timestamp("2003-02-01")]
    frame.loc[13, "grade"] = " b"
    loans = loaded(frame)
    model = loans.book().model
    assert model.rows == 6_000
    assert model.by_name["grade"].values == tuple("ABCDEFGH")
    assert (model.by_name["loan_amnt"].high, model.by_name["fico"].blanks) == (900_000, 1)
    assert model.dimension("year").values[0] == 2003
    assert total(loans.answer(ask("default_rate", where=among("grade", "H")))) == 1
    with loans.training_book() as book:
        assert 150 < len(book.frame()) == book.model.rows <= 200
        assert "a sample of its 6,000 loans" in book.source
    assert not book.path.exists()


def test_a_credit_model_is_trained_on_the_sample(database, home, monkeypatch):
    monkeypatch.setenv("MUNSHI_BOOK_SAMPLE", "2500")
    database.create("loans", small_book(4_000))
    report = Assistant(home).library.load_table(database.url, "loans")
    assert "was trained on" in report.lines[-1]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("ALTER TABLE loans RENAME grade TO rating", "no longer has “grade”"),
        ("ALTER TABLE loans ALTER loan_amnt TYPE text", "another type for “loan_amnt”"),
        ("DROP TABLE loans", "is gone"),
        ("REVOKE SELECT ON loans FROM analyst", "does not let Munshi's user read"),
    ],
)
def test_a_changed_table_is_named_and_the_book_is_kept(loaded, database, change, said):
    loans = loaded()
    database.execute(change)
    for attempt in (lambda: loans.answer(IN_SQL), loans.refresh):
        with pytest.raises(UnavailableError, match=said):
            attempt()
    assert total(loans.answer(IN_GRAPH)) == 400


def test_a_slow_or_hung_database_is_given_up_on(loaded, database, monkeypatch):
    monkeypatch.setenv("MUNSHI_BOOK_QUERY_SECONDS", "1")
    loans = loaded()
    with database.connect() as other, other.transaction():
        other.execute("LOCK TABLE loans")
        with pytest.raises(UnavailableError, match="did not answer within 1 seconds"):
            loans.answer(IN_SQL)
    assert total(loans.answer(IN_SQL)) == 400
    with database.connect() as admin:
        serving = admin.execute("SELECT pid FROM pg_stat_activity WHERE usename = 'analyst'")
        workers = [pid for (pid,) in serving]
    for pid in workers:
        os.kill(pid, signal.SIGSTOP)
    try:
        with pytest.raises(UnavailableError, match="did not answer"):
            loans.answer(IN_SQL)
    finally:
        for pid in workers:
            os.kill(pid, signal.SIGCONT)


def test_with_the_database_down_the_law_and_the_graph_still_answer(
    loaded, database, home, monkeypatch
):
    monkeypatch.setenv("MUNSHI_ENCODER", "none")
    loaded()
    assistant = Assistant(home)
    assert total(assistant.run(IN_SQL, Context())) == 400
    database.server.stop()
    try:
        with pytest.raises(UnavailableError, match="cannot be reached"):
            assistant.run(IN_SQL, Context())
        fresh = Assistant(Home(HomeSettings()))
        assert total(fresh.run(IN_GRAPH, Context())) == 400
        assert [it.level for it in examine(fresh) if it.subject == "Loan database"] == ["fault"]
        assert "138" in fresh.ask("what is the punishment for cheque dishonour?", Context()).text
    finally:
        database.server.start()
    assert total(assistant.run(IN_SQL, Context())) == 400


@pytest.mark.parametrize(
    ("edit", "table", "said"),
    [
        (lambda url: url.replace(PASSWORD, "wr0ng"), "loans", "refused Munshi's user or password"),
        (lambda url: url.replace("/lms", "/other"), "loans", "is not on that server"),
        (lambda url: url, 'loans"; DROP TABLE loans; --', "has no table or view"),
        (lambda url: url.replace("postgresql", "mysql"), "loans", "PostgreSQL or Trino"),
        (lambda url: url.replace("://", " "), "loans", "takes a URL"),
    ],
)
def test_a_bad_address_is_explained_without_its_password(database, home, edit, table, said):
    with pytest.raises((InputError, UnavailableError), match=said) as refusal:
        Assistant(home).library.load_table(edit(database.url), table)
    assert PASSWORD not in str(refusal.value)
    assert "wr0ng" not in str(refusal.value)


def test_what_the_table_leaves_open_is_settled_in_a_mapping_file(database, home):
    database.create("loans", small_book().assign(tenure=lambda it: 1 + it.index % 5))
    loans = Assistant(home).backends.loans
    with pytest.raises(InputError, match=r"in months or in years.*--table loans"):
        loans.load_table(database.url, "loans")
    (draft,) = (home.path / "mappings").iterdir()
    draft.write_text(draft.read_text().replace('"?"  #', "12  #"))
    loans.load_table(database.url, "loans", [draft])
    loans.refresh()
    assert list(figures(loans.answer(ask(by="term", where=LARGE)))) == [
        (12 * years,) for years in range(1, 6)
    ]
