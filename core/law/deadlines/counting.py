"""A rule and the dated events give a day, with the steps of the count."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from core.law.deadlines.arithmetic import DAY, last_day, renewed_from
from core.law.deadlines.rules import DeadlineRule, event_types, procedures, rules
from core.query import DatedEvent
from core.text.dates import in_words

RENEWALS = {"acknowledgement": "18", "part_payment": "19"}
"""Each with its section of the Limitation Act."""


@dataclass(frozen=True)
class Count:
    rule: DeadlineRule
    start: date
    day: date
    since: str
    """What the start is: "the day the notice was received"."""
    remarks: tuple[str, ...] = ()
    """What was counted or left uncounted, and why."""
    stands_in: bool = False
    """The event that the law counts from was not given, and another was used."""
    assumption: str = ""
    renewed_by: str | None = None
    exclusion: bool = False

    @property
    def working(self) -> str:
        count = f"{self.rule.period} from {in_words(self.start)}, {self.since}"
        return f"the day after {count}" if self.rule.first else count


def count(
    rule: DeadlineRule,
    events: Sequence[DatedEvent],
    *,
    exclusion: bool = False,
    assume: bool = False,
) -> Count | None:
    """None if no event starts the period. `assume` takes earlier steps on their last days."""
    started = _started(rule, events, exclusion, assume)
    if started is None:
        return None
    excluded = exclusion and (rule.in_court or rule.excluded)
    if rule.renewable:
        started = _renewed(started, events, excluded)
    day = last_day(started.start, rule.period, exclusion=excluded)
    counted = replace(started, day=day + DAY if rule.first else day, exclusion=exclusion)
    return _with_copy_time(counted, events) if rule.copy_time else counted


def with_exclusion(plain: Count, events: Sequence[DatedEvent]) -> Count | None:
    """The same count without 15 March 2020 to 28 February 2022, if that changes the day."""
    other = count(plain.rule, events, exclusion=True, assume=bool(plain.assumption))
    return other if other and other.day != plain.day else None


def unaccounted(counted: Count, events: Sequence[DatedEvent]) -> DatedEvent | None:
    """An event after the start that is no part of the procedure, and so may have been misread."""
    steps = [rule for rule in rules().values() if rule.procedure == counted.rule.procedure]
    known = {"today", "filed", *(name for rule in steps for name in (*rule.starts, rule.done))}
    known.update(procedures()[counted.rule.procedure].events)
    return next((e for e in events if e.day > counted.start and e.name not in known), None)


def days_of(name: str | None, events: Sequence[DatedEvent]) -> list[date]:
    return sorted(event.day for event in events if event.name and event.name == name)


def _started(
    rule: DeadlineRule, events: Sequence[DatedEvent], exclusion: bool, assume: bool
) -> Count | None:
    before = rule.after and count(rules()[rule.after], events, exclusion=exclusion, assume=assume)
    if before:
        since = f"when the {before.rule.period} end"
        return replace(before, rule=rule, start=before.day, since=since)
    given = [(name, days[-1]) for name in rule.starts if (days := days_of(name, events))]
    if given:
        name, day = given[0]
        # A cheque that bounced again after its first memo is counted from the second return.
        again = [(other, later) for other, later in given if _repeats(other) and later > day]
        name, day = again[0] if again and _repeats(name) else (name, day)
        return _from_event(rule, name, day)
    renewals = sorted((e.day, e.name) for e in events if e.name and e.name in RENEWALS)
    if rule.renewable and renewals:
        day, name = renewals[0]
        remark = (
            "No default is dated, so this takes it that the debt was still in time on that day."
        )
        return replace(_from_event(rule, name, day), remarks=(remark,), renewed_by=name)
    earlier = count(rules()[rule.assumes], events, assume=True) if assume and rule.assumes else None
    if earlier is None:
        return None
    label = event_types()[rule.runs_from[0]].label
    assumption = f"if {label} on {in_words(earlier.day)}".replace(" was ", " is ")
    return replace(_from_event(rule, rule.runs_from[0], earlier.day), assumption=assumption)


def _repeats(name: str) -> bool:
    return event_types()[name].repeats == "latest"


def _from_event(rule: DeadlineRule, name: str, day: date) -> Count:
    started = Count(rule, day, day, f"the day {event_types()[name].label}")
    if name not in rule.or_from:
        return started
    proper = event_types()[rule.proper_start].label
    remark = f"The period runs from the day {proper}. Give me that date if it was another."
    return replace(started, remarks=(remark,), stands_in=True)


def _renewed(started: Count, events: Sequence[DatedEvent], exclusion: bool) -> Count:
    period, start, remarks = started.rule.period, started.start, list(started.remarks)
    renewals = sorted((e.day, e.name) for e in events if e.name and e.name in RENEWALS)
    for day, name in renewals:
        label, ends = event_types()[name].label, last_day(start, period, exclusion=exclusion)
        said = f"On {in_words(day)} {label}"
        if renewed_from(start, period, [day], exclusion=exclusion) != start:
            remarks.append(
                f"{said}, within the period that began on {in_words(start)} and would have ended "
                f"on {in_words(ends)}, so it began afresh (Limitation Act s. {RENEWALS[name]})."
            )
            start = day
            started = replace(started, start=day, since=f"the day {label}", renewed_by=name)
        elif day > ends:
            remarks.append(
                f"{said}, after the period ended on {in_words(ends)}: it does not count."
            )
    return replace(started, remarks=tuple(remarks))


def _with_copy_time(counted: Count, events: Sequence[DatedEvent]) -> Count:
    applied, received = days_of("copy_applied_for", events), days_of("order_received", events)
    if not (applied and received and counted.start <= applied[0] <= min(counted.day, received[-1])):
        return counted
    days = (received[-1] - applied[0]).days
    remark = (
        f"{days} days are added for getting the certified copy (Limitation Act s. 12(2)). "
        "They end when the copy was ready, if that was before it was collected."
    )
    return replace(counted, day=counted.day + timedelta(days), remarks=(*counted.remarks, remark))
