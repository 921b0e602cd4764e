"""Periodic work: schedules, reminders, retention, the watched folder and unfinished indexes.

Every replica runs it, and only the elected leader does the work.
"""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TypeVar

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from pydantic import Field

from bot.startup import Startup, Stopped
from core.assistant import Assistant
from core.errors import MunshiError
from core.loans.warehouse.settings import WarehouseSettings
from core.recovery.matters.matter import Matter
from core.schedules.leader import LeaderElection
from core.schedules.schedule import Schedule
from core.services.watched_folder import WatchedFolder
from core.settings import Settings
from core.storage.schema import now
from handlers.scheduled_runs import ScheduledRuns
from handlers.settings import SlackSettings

log = logging.getLogger(__name__)
Due = TypeVar("Due", Schedule, Matter)

_TICK_SECONDS = 1
_MAINTENANCE_SECONDS = 600
_LONGEST_RUN = timedelta(minutes=15)
_STOP_SECONDS = 20


class SchedulerSettings(Settings):
    watch_dir: Path | None = None
    watch_seconds: float = Field(default=10, gt=0)


class Scheduler:
    def __init__(
        self,
        assistant: Assistant,
        runs: ScheduledRuns | None,
        startup: Startup,
        retention: SlackSettings,
    ) -> None:
        """Without `runs` there is no Slack to post to, and the maintenance still goes on."""
        self._assistant = assistant
        self._runs = runs
        self._startup = startup
        self._retention = retention
        self._settings = SchedulerSettings()
        self._refresh_every = timedelta(minutes=WarehouseSettings().book_refresh_minutes)
        self._refresh_tried = datetime.min.replace(tzinfo=UTC)
        self._election = LeaderElection(assistant.home.db, "scheduler")
        self._leading_since: datetime | None = None
        self._queued: set[str] = set()
        self._clock = BackgroundScheduler(
            timezone=UTC,
            executors={name: ThreadPoolExecutor(3) for name in ("default", "runs", "maintenance")},
            job_defaults={"misfire_grace_time": None},
        )

    def start(self) -> None:
        self._clock.add_job(self._tick, "interval", seconds=_TICK_SECONDS, next_run_time=now())
        self._add_maintenance(self._enforce_retention, _MAINTENANCE_SECONDS)
        self._add_maintenance(self._startup.prepare, _MAINTENANCE_SECONDS)
        self._add_maintenance(self._refresh_table, min(60, self._refresh_every.total_seconds()))
        if folder := self._settings.watch_dir:
            assistant = self._assistant
            watched = WatchedFolder(folder.expanduser(), assistant.library, assistant.home.db)
            self._add_maintenance(
                lambda: watched.refresh(self._startup.check), self._settings.watch_seconds
            )
        self._clock.start()

    def stop(self) -> None:
        """Runs that have begun finish. Indexing stops, and resumes at the next start."""
        self._startup.stop()
        self._clock.pause()
        closing = threading.Thread(target=self._clock.shutdown, daemon=True)
        closing.start()
        closing.join(_STOP_SECONDS)
        with suppress(MunshiError):
            self._election.release()

    def _add_maintenance(self, work: Callable[[], object], seconds: float) -> None:
        def if_leading() -> None:
            if self._leading_since:
                _logged(work)

        self._clock.add_job(if_leading, "interval", seconds=seconds, executor="maintenance")

    def _tick(self) -> None:
        try:
            leading = self._election.hold()
        except MunshiError:
            leading = False
        if not leading:
            self._leading_since = None
            return
        if self._leading_since is None:
            self._leading_since = now()
            _logged(self._enforce_retention)
        if runs := self._runs:
            abandoned = max(self._leading_since, now() - _LONGEST_RUN)
            for schedule in runs.store.take_interrupted(abandoned):
                self._queue(runs.report_interrupted, schedule)
            for schedule in runs.store.due(now()):
                self._queue(runs.run, schedule)
            for matter in runs.reminders.store.to_remind(now(), leading_since=self._leading_since):
                self._queue(runs.reminders.send, matter)

    def _queue(self, work: Callable[[Due], None], due: Due) -> None:
        def once() -> None:
            _logged(lambda: work(due))
            self._queued.discard(due.id)

        if due.id not in self._queued and not self._startup.stopping:
            self._queued.add(due.id)
            self._clock.add_job(once, executor="runs")

    def _refresh_table(self) -> None:
        """A refresh that fails waits its turn too, since the database may be struggling."""
        book = self._assistant.backends.loans.book()
        if not (book and book.in_database):
            return
        last = max(self._refresh_tried, datetime.fromisoformat(book.loaded_at))
        if now() - last >= self._refresh_every:
            self._refresh_tried = now()
            try:
                self._assistant.library.refresh_table(self._startup.check)
            except MunshiError as error:
                log.warning("The cohort graph was not refreshed. %s", error)

    def _enforce_retention(self) -> None:
        records = self._assistant.records
        gone = sum(records.purge(now() - timedelta(days=self._retention.retention_days)).values())
        if days := self._retention.decision_retention_days:
            gone += records.purge_decisions(now() - timedelta(days=days))
        if gone:
            log.info("retention", extra={"deleted": gone})


def _logged(work: Callable[[], object]) -> None:
    try:
        work()
    except Stopped:
        pass
    except Exception:
        log.exception("job_failed")
