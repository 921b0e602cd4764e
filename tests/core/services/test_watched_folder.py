from core.assistant import Assistant
from core.services.watched_folder import WatchedFolder, refusals

BOOK = "loan_amnt,loan_status\n1000,Fully Paid\n2000,Charged Off\n"


def test_loads_a_settled_file_once_and_keeps_the_book_when_one_is_refused(home, tmp_path):
    assistant = Assistant(home)
    (tmp_path / "loans").mkdir()
    file = tmp_path / "loans/book.csv"
    folder = WatchedFolder(tmp_path, assistant.library, home.db)
    file.write_text(BOOK[:30])
    folder.refresh()
    file.write_text(BOOK)
    folder.refresh()
    assert assistant.backends.loans.book() is None
    folder.refresh()
    loaded = assistant.backends.loans.book().name

    restarted = WatchedFolder(tmp_path, assistant.library, home.db)
    restarted.refresh()
    restarted.refresh()
    assert assistant.backends.loans.book().name == loaded

    file.write_text("loan_amnt,grade\n")
    restarted.refresh()
    restarted.refresh()
    assert assistant.backends.loans.book().name == loaded
    assert list(refusals(home.db)) == ["loans"]
    file.unlink()
    restarted.refresh()
    assert refusals(home.db) == {}
