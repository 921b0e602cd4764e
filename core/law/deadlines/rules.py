"""The contents of rules.toml and events.toml, as values. Those files explain the keys."""

from functools import cache
from typing import Any, Literal

from pydantic import Field, field_validator

from core.law.statutes.periods import StatutoryPeriod
from core.text.data_files import data_file
from core.value import Value

_INHERITED = ("procedure", "act", "section", "in_court", "excluded")


class EventType(Value):
    label: str
    said: tuple[str, ...]
    topic: str | None = None
    repeats: Literal["latest", "all"] | None = None


class Procedure(Value):
    name: str
    topic: tuple[str, ...]
    unless: tuple[str, ...] = ()
    events: tuple[str, ...] = ()
    """Those that belong to it, though no rule runs from them."""


class DeadlineRule(Value):
    name: str
    procedure: str
    what: str
    period: StatutoryPeriod
    first: bool = False
    runs_from: tuple[str, ...] = Field((), alias="from")
    or_from: tuple[str, ...] = ()
    needs: str | None = None
    after: str | None = None
    assumes: str | None = None
    done: str | None = None
    extends: str | None = None
    extension: str = ""
    act: str
    section: str
    words: str
    rests_on: str = ""
    note: str = ""
    in_court: bool = False
    excluded: bool = False
    renewable: bool = False
    copy_time: bool = False
    topic: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    asked: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    usual: bool = False

    @field_validator("period", mode="before")
    @classmethod
    def _read_period(cls, written: str) -> dict[str, str]:
        count, unit = written.split()
        return {"count": count, "unit": unit.removesuffix("s")}

    @property
    def title(self) -> str:
        """ "Last day to send the demand notice"."""
        if self.extends:
            return f"{rules()[self.extends].title}, {self.what}"
        return f"{'First' if self.first else 'Last'} day {self.what}"

    @property
    def extensions(self) -> list["DeadlineRule"]:
        return [rule for rule in rules().values() if rule.extends == self.name]

    @property
    def proper_start(self) -> str:
        """The event to ask for when none is given."""
        if self.after:
            return rules()[self.after].proper_start
        return self.needs or self.runs_from[0]

    @property
    def starts(self) -> tuple[str, ...]:
        """The events that it can be counted from, best first."""
        before = rules()[self.after].starts if self.after else ()
        return (*before, *self.runs_from, *self.or_from)


@cache
def rules() -> dict[str, DeadlineRule]:
    """In the file's order, which is the order of a timeline and breaks ties between readings."""
    written: dict[str, dict[str, Any]] = data_file(__file__, "rules")["rules"]
    read = {}
    for name, entry in written.items():
        base = written.get(entry.get("extends", ""), {})
        inherited = {key: base[key] for key in _INHERITED if key in base}
        read[name] = DeadlineRule.model_validate({"name": name} | inherited | entry)
    return read


@cache
def procedures() -> dict[str, Procedure]:
    written = data_file(__file__, "rules")["procedures"]
    return {name: Procedure(**entry) for name, entry in written.items()}


@cache
def event_types() -> dict[str, EventType]:
    return {name: EventType(**entry) for name, entry in data_file(__file__, "events").items()}
