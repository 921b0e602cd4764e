"""A standing request: a digest that always posts, or an alert that posts on a change."""

from datetime import datetime
from typing import Literal

from core.query import Query
from core.schedules.timing import Timing
from core.value import Value

Trigger = Literal["always", "above", "below", "new_cases", "drift"]
ALERT_TIMING = Timing(seconds=30)


class Plan(Value):
    format: Literal[1] = 1
    query: Query
    timing: Timing = ALERT_TIMING
    trigger: Trigger = "always"
    threshold: float | None = None
    """In the unit of the metric's field in an answer's rows."""
    inclusive: bool = False
    label: str
    """What is watched or posted, in words."""


class RunResult(Value):
    """What the last run saw."""

    format: Literal[1] = 1
    summary: str = ""
    figures: dict[str, float] = {}
    """The metric, by cohort."""
    flagged: tuple[str, ...] = ()
    """Cohorts past the threshold, cases already reported, or drifted models."""


class Schedule(Value):
    id: str
    owner: str
    conversation: str
    plan: Plan
    next_run: datetime
    paused: bool = False
    failing: bool = False
    seen: RunResult | None = None
