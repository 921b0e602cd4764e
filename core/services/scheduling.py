"""Schedules and alerts: reading a request for one, running it, and the store that keeps them."""

from collections.abc import Callable

from core.answer import Answer
from core.context import Context
from core.errors import InputError
from core.query import CaseQuery, CohortQuery, ModelQuery, Query
from core.routing.wording import put_into_words
from core.schedules.alerts import read_alert, threshold_plan
from core.schedules.changes import ChangeReport, compare
from core.schedules.schedule import Plan, RunResult
from core.schedules.store import Schedules
from core.schedules.timing import split_timing
from core.storage.database import Database

_CASES_WATCHED = 50


class CannotRun(InputError):
    """A plan's query gave no answer that could be posted. The message says why."""


class CannotWatch(InputError):
    """An alert was asked for on something that has no figure or list to watch."""


class Scheduling:
    def __init__(self, db: Database, run: Callable[[Query, Context], Answer]) -> None:
        self.store = Schedules(db)
        self._run = run

    @staticmethod
    def is_alert(words: str) -> bool:
        return read_alert(words) is not None

    def plan(self, words: str, zone: str, read: Callable[[str], Query], context: Context) -> Plan:
        """From "every Monday at 9 …" or "tell me when …". `read` reads the question in it."""
        alert = read_alert(words)
        if alert is None:
            timing, question = split_timing(words, zone)
            query = read(question)
            return Plan(query=query, timing=timing, label=put_into_words(query))
        if alert.trigger == "drift":
            return Plan(query=ModelQuery(view="drift"), trigger="drift", label="the model drifts")
        query = read(alert.question)
        if alert.trigger == "new_cases" and isinstance(query, CaseQuery):
            label = f"a new case matches: {put_into_words(query)}"
            return Plan(query=query.but(limit=_CASES_WATCHED), trigger="new_cases", label=label)
        if alert.trigger != "new_cases" and isinstance(query, CohortQuery):
            return threshold_plan(alert, self._run(query, context.but(thread=None)))
        raise CannotWatch(f"I cannot watch “{alert.question}”.")

    def plan_for(self, query: Query, when: str, zone: str) -> Plan:
        """A plan to post a query's answer at the times that `when` describes."""
        timing, _ = split_timing(when, zone)
        return Plan(query=query, timing=timing, label=put_into_words(query))

    def timing_error(self, when: str) -> str | None:
        try:
            _, rest = split_timing(when, "UTC")
        except InputError as error:
            return str(error)
        return f"I did not understand “{rest}”." if rest else None

    def run(
        self, plan: Plan, before: RunResult | None, context: Context
    ) -> tuple[Answer, ChangeReport]:
        """The plan's answer now, and what has changed since the run `before`."""
        answer = self._run(plan.query, context)
        if answer.status in ("unsupported", "needs_input"):
            raise CannotRun(answer.summary)
        return answer, compare(plan, before, answer)
