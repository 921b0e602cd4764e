"""Deadlines, counted by the rules and quoted from one home's statutes."""

from collections.abc import Callable

from core.answer import Answer
from core.law.deadlines.answering import answer_deadline
from core.law.statutes.library.snapshot import StatuteLibrary
from core.query import DeadlineQuery
from core.text.dates import today


class Deadlines:
    def __init__(self, library: Callable[[], StatuteLibrary]) -> None:
        self._library = library

    def answer(self, query: DeadlineQuery) -> Answer:
        return answer_deadline(query, self._library(), today())
