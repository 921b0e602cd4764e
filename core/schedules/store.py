"""Stored schedules. A run is claimed by moving `next_run`, which only one claimant can do."""

import hashlib
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from core.errors import InputError
from core.schedules.schedule import Plan, RunResult, Schedule
from core.schedules.tables import schedules
from core.storage.database import Database, insert_new
from core.storage.schema import now

MAX_PER_OWNER = 50


class Schedules:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(
        self, plan: Plan, seen: RunResult, *, owner: str, conversation: str, message: str | None
    ) -> Schedule:
        """Asking twice for one thing gives one schedule, and an edited message replaces its own."""
        stored = plan.model_dump_json()
        schedule_id = hashlib.sha256(f"{owner} {conversation} {stored}".encode()).hexdigest()[:8]
        if message:
            earlier = (schedules.c.owner == owner, schedules.c.message == message)
            for replaced in self._where(*earlier, schedules.c.id != schedule_id):
                self.delete(replaced)
        existing = {schedule.id: schedule for schedule in self.of(owner)}
        if schedule_id in existing:
            self.pause(existing[schedule_id], paused=False)
            return self._where(schedules.c.id == schedule_id)[0]
        if len(existing) >= MAX_PER_OWNER:
            raise InputError(f"You have {MAX_PER_OWNER} schedules, the most allowed. Delete one.")
        with self._db.write() as connection:
            insert_new(
                connection,
                schedules,
                id=schedule_id,
                owner=owner,
                conversation=conversation,
                plan=stored,
                message=message,
                created_at=now(),
                next_run=plan.timing.next_after(now()),
                paused=False,
                failing=False,
                seen=seen.model_dump_json(),
            )
        return self._where(schedules.c.id == schedule_id)[0]

    def get(self, schedule_id: str) -> Schedule | None:
        return next(iter(self._where(schedules.c.id == schedule_id)), None)

    def of(self, owner: str) -> list[Schedule]:
        return self._where(schedules.c.owner == owner)

    def pause(self, schedule: Schedule, *, paused: bool) -> None:
        """Runs that fell in a pause are not made up."""
        if paused != schedule.paused:
            self._update(schedule, paused=paused, next_run=schedule.plan.timing.next_after(now()))

    def delete(self, schedule: Schedule) -> None:
        with self._db.write() as connection:
            connection.execute(schedules.delete().where(schedules.c.id == schedule.id))

    def erase_user(self, user: str) -> int:
        with self._db.write() as connection:
            return connection.execute(schedules.delete().where(schedules.c.owner == user)).rowcount

    def due(self, at: datetime) -> list[Schedule]:
        idle = schedules.c.running_since.is_(None)
        return self._where(schedules.c.next_run <= at, ~schedules.c.paused, idle)

    def claim(self, schedule: Schedule, at: datetime) -> bool:
        """The next run counts from `at`, so however many were missed, one is made up."""
        return self._update(
            schedule,
            schedules.c.next_run == schedule.next_run,
            next_run=schedule.plan.timing.next_after(at),
            running_since=at,
        )

    def finish(self, schedule: Schedule, seen: RunResult | None) -> None:
        """Without a snapshot the run failed, and the last good one stays."""
        saw = {"seen": seen.model_dump_json()} if seen else {}
        self._update(schedule, running_since=None, failing=seen is None, **saw)

    def take_interrupted(self, before: datetime) -> list[Schedule]:
        """Runs that were claimed and never finished. Each is handed out once."""
        stale = schedules.c.running_since < before
        return [s for s in self._where(stale) if self._update(s, stale, running_since=None)]

    def _update(self, schedule: Schedule, *only_if: sa.ColumnElement[bool], **values: Any) -> bool:
        statement = schedules.update().where(schedules.c.id == schedule.id, *only_if)
        with self._db.write() as connection:
            return connection.execute(statement.values(values)).rowcount == 1

    def _where(self, *conditions: sa.ColumnElement[bool]) -> list[Schedule]:
        statement = sa.select(schedules).where(*conditions).order_by(schedules.c.created_at)
        with self._db.read() as connection:
            return [
                Schedule(
                    id=row.id,
                    owner=row.owner,
                    conversation=row.conversation,
                    plan=Plan.model_validate_json(row.plan),
                    next_run=row.next_run,
                    paused=row.paused,
                    failing=row.failing,
                    seen=RunResult.model_validate_json(row.seen) if row.seen else None,
                )
                for row in connection.execute(statement)
            ]
