"""Which event each date in a message belongs to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

from core.law.deadlines.reading.tags import Tag
from core.law.deadlines.rules import event_types
from core.query import DatedEvent
from core.text.dates import DateMention, dates_in, in_words, relative_dates_in

_BREAK = re.compile(
    r"(?i)[,;?!\n]|\s[-–—>]+\s|(?<!\bs)(?<!\bsec)(?<!\bdt)(?<!\bdtd)(?<!\brs)(?<!\bno)\.(?=\s|$)"
    r"|\b(?:and|but|then|so|if|aur|whereas|while|though)\b"
)
_ATTACHED = re.compile(r"(?i)[\s(]*(?:(?:is|was)\s+)?(?:dated|dtd?\.?|date|of|d/-)[\s:]*")
_WITHDRAWN = re.compile(r"(?i)\b(?:not|instead of|rather than|nahi)\s+(?:on\s+)?(?:the\s+)?$")
_ONLY_A_LINK = re.compile(r"(?i)\W*(?:(?:on|also|again|another|one|more|then|and)\b\W*)*")
_QUESTION_CUES = ("when", "in_time", "earliest", "timeline")


@dataclass(frozen=True)
class ToldEvents:
    events: tuple[DatedEvent, ...]
    used: frozenset[Tag]
    """The words that told of the events, and so are not the step asked about."""
    problems: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()


def clauses_of(text: str, dates: Sequence[DateMention] = ()) -> list[tuple[int, int]]:
    breaks = [
        found.span()
        for found in _BREAK.finditer(text)
        if not any(each.span[0] <= found.start() < each.span[1] for each in dates)
    ]
    edges = [0, *(edge for span in breaks for edge in span), len(text)]
    return list(zip(edges[::2], edges[1::2], strict=True))


def read_events(
    text: str, tags: Sequence[Tag], earlier: Sequence[DatedEvent], now: date
) -> ToldEvents:
    """`earlier` are the thread's events, which complete a date such as "the 4th"."""
    relative = list(relative_dates_in(text, now))
    mentions = sorted([*dates_in(text), *relative], key=lambda mention: mention.span)
    events: list[DatedEvent] = []
    used: set[Tag] = set()
    problems, remarks = [], []
    topic = _topic_of(earlier[-1].name) if earlier else None
    reached = 0
    for mention, (start, end) in zip(mentions, _contexts(text, mentions, tags), strict=True):
        between = [tag for tag in tags if reached <= tag.start < start and tag.kind == "things"]
        topic = min(between, key=lambda t: (t.governed, -t.start)).name if between else topic
        words = [tag for tag in tags if start <= tag.start < end and tag not in used]
        name, telling = _event_at(text, mention, words, topic)
        listed = events and _ONLY_A_LINK.fullmatch(text[reached : mention.span[0]])
        if name is None and listed and (last := events[-1].name) and _repeats(last):
            name = last  # "acknowledged on 1 May 2021 and 3 April 2023"
        reached = mention.span[1]
        asks = any(tag.name in _QUESTION_CUES for tag in words)
        said_today = mention in relative and (name in (None, "today") or asks)
        if said_today or _WITHDRAWN.search(text[: mention.span[0]]):
            continue
        used |= telling
        topic = _topic_of(name) or next((t.name for t in telling if t.kind == "things"), topic)
        written = text[slice(*mention.span)]
        neighbours = [e.day for e in earlier if name in (e.name, None)] + [e.day for e in events]
        neighbours += [m.date for m in mentions if m.date] + [e.day for e in reversed(earlier)]
        day = _completed(mention, events[-1].day if events else None, neighbours, now)
        if day is None:
            problems.append(_problem(mention, written))
            continue
        if not mention.year:
            remarks.append(f"I took “{written}” as {in_words(day)}.")
        events.append(DatedEvent(name=name, day=day))
    return ToldEvents(tuple(events), frozenset(used), tuple(problems), tuple(remarks))


def event_told(words: Sequence[Tag], topic: str | None = None) -> tuple[str | None, set[Tag]]:
    """The event of a clause's things and acts, which are given nearest first."""
    things = [tag for tag in words if tag.kind == "things" and not tag.negated]
    things.sort(key=lambda tag: tag.governed)
    acts = [tag for tag in words if tag.kind == "acts" and not tag.negated]
    said = _said()
    for act in acts:
        for thing in things:
            if name := said.get((thing.name, act.name)) or said.get((thing.name, "*")):
                return name, {thing, act}
        own = [thing for thing in things if not thing.governed]
        if topic and not own and (name := said.get((topic, act.name))):
            return name, {act}
        if name := said.get(("*", act.name)):
            return name, {act}
    for thing in things[:1]:
        if name := said.get((thing.name, "*")) or said.get((thing.name, "" if acts else "-")):
            return name, {thing}
    return None, set()


def _event_at(
    text: str, mention: DateMention, words: Sequence[Tag], topic: str | None
) -> tuple[str | None, set[Tag]]:
    start, end = mention.span
    for thing in words:
        # In "received the order dated 1 May on 9 May" the order is still needed for the second.
        attached = thing.kind == "things" and _ATTACHED.fullmatch(text, thing.end, start)
        # In "the reply to our notice is dated 1 May" the date is the reply's.
        if attached and thing.governed and re.search(r"(?i)\b(?:is|was)\b", attached[0]):
            continue
        if attached and (name := _said().get((thing.name, "dated"))):
            return name, {tag for tag in words if thing.end <= tag.start < start}
    question = next((t.start for t in words if t.name in _QUESTION_CUES and t.start >= end), None)
    told = [tag for tag in words if question is None or tag.start < question]
    told.sort(key=lambda tag: start - tag.end if tag.end <= start else 25 + tag.start - end)
    # "Date of" tells least, as in "date of dishonour".
    told.sort(key=lambda tag: tag.name == "dated")
    return event_told(told, topic)


def _contexts(
    text: str, mentions: Sequence[DateMention], tags: Sequence[Tag]
) -> list[tuple[int, int]]:
    """The stretch of text that tells of each date."""

    def tells(start: int, end: int) -> bool:
        return any(start <= t.start < end and t.kind in ("things", "acts") for t in tags)

    contexts: list[tuple[int, int]] = []
    clauses = clauses_of(text, mentions)
    for place, (start, end) in enumerate(clauses):
        spans = [mention.span for mention in mentions if start <= mention.span[0] < end]
        if not spans:
            continue
        if not tells(start, end):
            # "Default - 1 May", and "On 1 May, the cheque bounced".
            near = [clauses[n] for n in (place - 1, place + 1) if 0 <= n < len(clauses)]
            undated = (c for c in near if not any(c[0] <= m.span[0] < c[1] for m in mentions))
            other = next((c for c in undated if tells(*c) and not _asks(c, tags)), (start, end))
            start, end = min(start, other[0]), max(end, other[1])
        if tells(start, spans[0][0]):
            starts = [start] * len(spans)
            ends = [span[1] for span in spans[:-1]] + [end]
        else:
            starts = [start] + [span[0] for span in spans[1:]]
            ends = [span[0] for span in spans[1:]] + [end]
        contexts += zip(starts, ends, strict=True)
    return contexts


def _asks(clause: tuple[int, int], tags: Sequence[Tag]) -> bool:
    return any(clause[0] <= tag.start < clause[1] and tag.name in _QUESTION_CUES for tag in tags)


def _completed(
    mention: DateMention, previous: date | None, neighbours: Sequence[date], now: date
) -> date | None:
    """A missing year or month is that of the dates around it, or the latest that has passed."""
    if mention.year:
        return mention.date
    near = neighbours[0] if neighbours and not previous else previous or now
    if not mention.month:
        day = replace(mention, month=near.month, year=near.year).date
        return None if day and previous and day < previous else day
    days = [d for n in (-1, 0, 1) if (d := replace(mention, year=near.year + n).date)]
    if not neighbours:
        return max((day for day in days if day <= now), default=None)
    return min(days, key=lambda day: abs(day - near), default=None)


def _problem(mention: DateMention, written: str) -> str:
    if not (mention.day and mention.month):
        return f"“{written}” is not a whole date. Give the day, the month and the year."
    order = " I read the day first." if mention.month > 12 else ""
    return f"“{written}” is not a day in the calendar.{order}"


def _topic_of(name: str | None) -> str | None:
    if name is None:
        return None
    kind = event_types()[name]
    thing = kind.said[0].split()[0]
    return kind.topic or (None if thing == "*" else thing)


def _repeats(name: str) -> bool:
    return event_types()[name].repeats is not None


@cache
def _said() -> dict[tuple[str, str], str]:
    pairs = ((way.split(), name) for name, kind in event_types().items() for way in kind.said)
    return {(thing, act): name for (thing, act), name in pairs}
