import json
import logging

from bot.logs import SafeFormatter


def line(logger, message, error=None):
    raised = (type(error), error, error.__traceback__) if error else None
    record = logging.LogRecord(logger, logging.ERROR, __file__, 1, message, (), raised)
    return SafeFormatter(structured=True).format(record)


def test_an_exception_is_logged_by_type_and_place_without_its_words():
    try:
        int("an applicant's income")
    except ValueError as error:
        entry = json.loads(line("handlers.turn", "failed", error))
    assert entry["error"] == "ValueError" and "test_logs.py" in entry["stack"][0]
    assert "income" not in str(entry)


def test_libraries_messages_and_secrets_are_left_out():
    assert "question" not in line("slack_bolt.App", "Unhandled request: a question")
    logged = line("core.storage", "xoxb-12-ab at postgresql://munshi:hunter2@db/x")
    assert "xoxb" not in logged and "hunter2" not in logged
