"""A message with dates, or a follow-up to one, as a DeadlineQuery."""

import re
from collections.abc import Sequence
from datetime import date

from core.law.deadlines.counting import count, unaccounted
from core.law.deadlines.reading.events import ToldEvents, clauses_of, event_told, read_events
from core.law.deadlines.reading.steps import StepRequest, choose, rules_in_topic
from core.law.deadlines.reading.tags import Tag, tags_in
from core.law.deadlines.rules import DeadlineRule, event_types, rules
from core.law.statutes.periods import periods_in
from core.query import DatedEvent, DeadlineQuery, Reading
from core.text.dates import dates_in

MAX_CHARS = 1_500
"""A longer message is a story, whose dates cannot be matched to events with any safety."""
_CUES = {"when", "in_time", "earliest", "timeline", "limitation", "valid"}
_FURTHER = {"outermost", "extended"}
_GOES_ON = re.compile(r"(?i)\W*(?:and|also|what about|how about|ok(?:ay)?|aur|then|with)\b")
_SENTENCE_END = re.compile(r"[?!\n]|\.\s+(?=\D)|$")
_WITHOUT = re.compile(r"(?i)\b(?:without|ignor\w+|no)\b")
_A_SHORT_REPLY = 12


def read_deadline(text: str, now: date, last: DeadlineQuery | None = None) -> Reading | None:
    """None unless it asks for a deadline that a rule covers. `last` is the thread's question."""
    if len(text) > MAX_CHARS:
        return None
    tags = tags_in(text)
    said = {tag.name for tag in tags}
    if "of_the_book" in said:
        return None
    told = read_events(text, tags, (), now)
    asks = bool(said & (_CUES | _FURTHER))
    names_an_event = told.problems or any(event.name for event in told.events)
    alone = _read(text, tags, told, told.events, None) if asks and names_an_event else None
    if last is None:
        return alone or (
            _read(text, tags, told, told.events, None) if asks and told.events else None
        )
    if alone and _starts_afresh(alone, last, said):
        return alone
    told = read_events(text, tags, last.events, now)
    short = len(text.split()) <= _A_SHORT_REPLY
    if not (told.events or told.problems):
        if named := _names_the_unclear(tags, last):
            return Reading(query=named)
        if not (asks or (short and (_GOES_ON.match(text) or last.rivalled))):
            return None
    elif not (asks or short or names_an_event):
        return None
    return (
        _read(text, tags, told, _merged(last, told.events, "correction_of_date" in said), last)
        or alone
    )


def _read(
    text: str,
    tags: Sequence[Tag],
    told: ToldEvents,
    events: tuple[DatedEvent, ...],
    last: DeadlineQuery | None,
) -> Reading | None:
    spare = [tag for tag in tags if tag not in told.used and not tag.negated]
    zones = _questions(text, tags) or ([] if told.events else [(0, len(text))])
    asked = [tag for tag in spare if any(start <= tag.start < end for start, end in zones)]
    request = StepRequest(
        said={tag.name for tag in tags if not (tag.negated and tag.kind == "subjects")},
        asked=_without_afterthought(text, asked),
        spare={tag.name for tag in spare},
        periods=[
            mention.period
            for mention in periods_in(text)
            if mention.period and any(start <= mention.span[0] < end for start, end in zones)
        ],
        events=events,
        earlier=rules()[last.rule] if last and not last.rivalled else None,
    )
    chosen = choose(request)
    timeline = "timeline" in request.said or bool(last and last.timeline and not request.asked)
    if timeline and not chosen:
        chosen = rules_in_topic(request)[:1]
    if (
        last
        and not told.events
        and not told.problems
        and not (last.rivalled or _is_about(chosen, request))
    ):
        return None
    queries = [
        DeadlineQuery(
            rule=rule.name,
            events=_placed(events, rule),
            timeline=timeline,
            exclusion_first="covid" in request.said and not re.search(_WITHOUT, text),
            rivalled=len(chosen) > 1,
            problems=told.problems,
            remarks=told.remarks,
        )
        for rule in chosen
    ]
    return Reading(query=queries[0], rivals=tuple(queries[1:])) if queries else None


def _questions(text: str, tags: Sequence[Tag]) -> list[tuple[int, int]]:
    """From the clause in which a question is put to the end of its sentence, or the next date."""
    dates = list(dates_in(text))
    clauses = clauses_of(text, dates)
    zones = []
    for cue in (tag for tag in tags if tag.name in _CUES or tag.name == "outermost"):
        start = max(start for start, _ in clauses if start <= cue.start)
        start = max([start, *(d.span[1] for d in dates if d.span[1] <= cue.start)])
        stop = _SENTENCE_END.search(text, cue.end)
        dated = (a for a, b in clauses if a > cue.start and any(a <= d.span[0] < b for d in dates))
        zones.append((start, min([stop.start() if stop else len(text), *dated])))
    return zones


def _without_afterthought(text: str, asked: Sequence[Tag]) -> set[str]:
    """In "last date, and with condonation?" the ordinary period is what is asked first."""
    further = [tag for tag in asked if tag.name in _FURTHER]
    cue = next((tag for tag in asked if tag.name in _CUES), None)
    joined = (
        further
        and cue
        and re.search(r"(?i)\band\b|\?|\bwithout\b", text[cue.end : further[0].start])
    )
    return {tag.name for tag in asked if not (joined and tag in further)}


def _is_about(chosen: Sequence[DeadlineRule], request: StepRequest) -> bool:
    """Whether a follow-up with no date asks for a day, and not about the law."""
    if not chosen:
        return False
    wanted = request.said & {"timeline", "in_time", "last", "covid", *_FURTHER}
    changed = chosen[0] != request.earlier
    goes_on = request.earlier is not None and chosen[0].procedure == request.earlier.procedure
    return bool(wanted or changed) and (goes_on or count(chosen[0], request.events) is not None)


def _starts_afresh(alone: Reading, last: DeadlineQuery, said: set[str]) -> bool:
    """A whole question of its own does, unless it is the next step of the thread's matter."""
    query = alone.query
    assert isinstance(query, DeadlineQuery)
    rule, before = rules()[query.rule], rules()[last.rule]
    if alone.rivals or "correction_of_date" in said:
        return False
    if rule.renewable and before.renewable:
        return any(event.name in rule.starts for event in query.events)
    return rule.procedure != before.procedure and count(rule, query.events) is not None


def _merged(
    last: DeadlineQuery, told: Sequence[DatedEvent], corrects: bool
) -> tuple[DatedEvent, ...]:
    """A new date for an event replaces the old one. A date alone is that of the period's start."""
    rule = rules()[last.rule]
    counted = count(rule, last.events)
    starts = [e.name for e in last.events if e.name in rule.starts]
    sole = starts[0] if len(last.events) == len(starts) == 1 else None
    if len(told) == 1 and told[0].name is None:
        told = [told[0].but(name=sole if counted else rule.proper_start)]
    replaced = {e.name for e in told if not e.name or event_types()[e.name].repeats != "all"}
    if corrects and len(starts) == 1 and replaced & set(rule.starts):
        replaced.add(starts[0])
    earliest = min((event.day for event in told), default=date.max)
    # When the memo's date is put back, a return that was dated after it cannot stand.
    stale = set(rule.or_from) if replaced & set(rule.runs_from) else set()
    kept = (
        event
        for event in last.events
        if event.name not in replaced and not (event.name in stale and event.day > earliest)
    )
    return (*kept, *told)


def _names_the_unclear(tags: Sequence[Tag], last: DeadlineQuery) -> DeadlineQuery | None:
    """A reply such as "that is when the notice was served"."""
    unclear = next((event for event in last.events if event.name is None), None)
    name, _ = event_told(tags)
    if unclear is None or name is None:
        return None
    return last.but(events=tuple(e.but(name=name) if e is unclear else e for e in last.events))


def _placed(events: tuple[DatedEvent, ...], rule: DeadlineRule) -> tuple[DatedEvent, ...]:
    """An event that does not fit the rule is unclear, as are two dates for what happens once."""

    def is_doubled(event: DatedEvent) -> bool:
        once = event.name is not None and event_types()[event.name].repeats is None
        others = {other.day for other in events if other.name == event.name}
        return once and len(others) > 1 and event.name in rule.starts

    counted = count(rule, events)
    stray = unaccounted(counted, events) if counted else None
    unclear = (e.but(name=None) if e is stray or is_doubled(e) else e for e in events)
    return tuple(dict.fromkeys(unclear))
