"""The answer to a DeadlineQuery: the day, the count, the clause, and what to beware of."""

import calendar
from collections.abc import Iterator, Sequence
from datetime import date

from core.answer import Answer, Step
from core.law.citations import label
from core.law.deadlines.arithmetic import DAY
from core.law.deadlines.counting import RENEWALS, Count, count, days_of, with_exclusion
from core.law.deadlines.quoting import source_for
from core.law.deadlines.results import Deadline, DeadlineResult
from core.law.deadlines.rules import DeadlineRule, event_types, rules
from core.law.deadlines.wording import NOT_ADVICE, describe, lowered, told, with_weekday
from core.law.statutes.answers.sources import notes_on, source_line
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Key
from core.law.statutes.results import Source
from core.query import DatedEvent, DeadlineQuery, ProvisionQuery
from core.text.dates import in_words
from core.text.prose import capitalised, counted

HOLIDAYS = "The first day is not counted. Court holidays are not known."
_EXCLUSION = "with the Supreme Court's exclusion of 15 March 2020 to 28 February 2022"
_RENEWAL_TERMS = {
    "acknowledgement": "An acknowledgement counts only if it is in writing and signed.",
    "part_payment": "A payment counts only if the payer wrote or signed a record of it.",
}


def answer_deadline(query: DeadlineQuery, library: StatuteLibrary, now: date) -> Answer:
    rule = rules()[query.rule]
    if question := _question_back(query, rule):
        return question.but(read_as=describe(query))
    counts = _timeline(rule, query.events) if query.timeline else _related(rule, query.events)
    now = next(iter(days_of("today", query.events)), now)
    lead = counts[0]
    sources = {c.rule.name: source_for(c.rule, library) for c in counts}
    quoted = [source for source in sources.values() if source][: 2 if lead.rule.extends else 1]
    quoted = quoted if sources[lead.rule.name] else []
    deadlines = [
        deadline_of(each, sources[plain.rule.name])
        for plain in counts
        for each in (plain, with_exclusion(plain, query.events))[
            :: -1 if query.exclusion_first else 1
        ]
        if each
    ]
    result = DeadlineResult(
        intent="temporal",
        claim="answer",
        period=None if query.timeline else lead.rule.period,
        confidence=1.0,
        sources=tuple(source.but(rank=n) for n, source in enumerate(quoted, start=1)),
        deadlines=tuple(deadlines),
        reckoning=tuple(dict.fromkeys(_reckoning(counts, query))),
    )
    provisions = list(library.get_many(Key(c.rule.act, c.rule.section) for c in counts).values())
    unchecked = (_unchecked(c.rule, sources[c.rule.name]) for c in counts)
    notes = [*filter(None, unchecked), *notes_on(library, provisions), f"{HOLIDAYS} {NOT_ADVICE}"]
    opened = tuple(ProvisionQuery(act=s.act, section=s.section) for s in result.sources[:1])
    steps = [Step(label=f"Full text of {label(q.act, q.section)}", query=q) for q in opened]
    if not query.timeline and len(_timeline(rule, query.events)) > len(counts):
        steps.append(Step(label="Every step", query=query.but(timeline=True)))
    return Answer(
        query=query,
        read_as=describe(query),
        summary=_headline(query, counts, now),
        detail=_detail(result),
        data=result,
        notes=tuple(dict.fromkeys(notes)),
        source=source_line(library, provisions[:3]),
        steps=tuple(steps),
        items=opened,
    )


def deadline_of(found: Count, source: Source | None = None) -> Deadline:
    rule = found.rule
    terms = [rule.title, found.assumption, _EXCLUSION if found.exclusion else ""]
    return Deadline(
        what=", ".join(filter(None, terms)),
        date=found.day,
        act=rule.act,
        section=rule.section,
        label=source.clause_label if source else label(rule.act, rule.section),
        working=found.working,
        rule=rule.name,
        first=rule.first,
        assumed=bool(found.assumption),
    )


def _question_back(query: DeadlineQuery, rule: DeadlineRule) -> Answer | None:
    def ask(summary: str, steps: Sequence[Step] = ()) -> Answer:
        items = tuple(step.query for step in steps)
        detail = "\n".join(f"{n}. {step.label}" for n, step in enumerate(steps, start=1))
        asking = Answer(query=query, status="needs_input", summary=summary, detail=detail)
        return asking.but(steps=tuple(steps), items=items)

    if query.problems:
        return ask(" ".join(query.problems))
    if unclear := next((event for event in query.events if event.name is None), None):
        others = tuple(event for event in query.events if event is not unclear)
        taken = {event.name for event in others}
        names = [n for n in rule.starts if n not in taken] + list(RENEWALS) * rule.renewable
        steps = [
            Step(
                label=capitalised(event_types()[name].label),
                query=query.but(events=(*others, unclear.but(name=name))),
            )
            for name in names
        ]
        steps += [Step(label="Leave that date out", query=query.but(events=others))] * bool(others)
        return ask(f"What happened on {in_words(unclear.day)}?", steps)
    if not (_timeline(rule, query.events) if query.timeline else count(rule, query.events)):
        needed = event_types()[rule.proper_start].label
        return ask(f"I need one more date: the day {needed}. The period is counted from it.")
    return None


def _related(rule: DeadlineRule, events: Sequence[DatedEvent]) -> list[Count]:
    base = rules()[rule.extends] if rule.extends else rule
    shown = [rule, base, *base.extensions, *(rules()[name] for name in base.also)]
    unique = {each.name: each for each in shown}.values()
    return [found for each in unique if (found := count(each, events))]


def _timeline(rule: DeadlineRule, events: Sequence[DatedEvent]) -> list[Count]:
    """The steps that the events start, and those that follow from them, in the order of time."""
    if rule.procedure in ("limitation", "civil"):
        return _related(rule, events)  # its rules are alternatives, not steps
    steps = [each for each in rules().values() if each.procedure == rule.procedure]
    names = {rule.name, *(each.name for each in steps if not each.topic and not each.extends)}
    wanted = (each for each in steps if (each.extends or each.name) in names)
    found = [counted for each in wanted if (counted := count(each, events, assume=True))]
    return sorted(found, key=lambda each: each.day)


def _headline(query: DeadlineQuery, counts: Sequence[Count], now: date) -> str:
    lead = counts[0]
    if query.timeline:
        ahead = next((c for c in counts if c.day >= now and not c.assumption), None)
        coming = f" The next is {with_weekday(ahead.day)}." if ahead else ""
        return f"{counted(len(counts), 'date')} follow from what you told me.{coming}"
    safe = "On the dates given, the" if lead.stands_in else "The"
    title = lowered(lead.rule.title) + "," * bool(lead.rule.extends)
    headline = f"{safe} {title} {'is' if lead.day >= now else 'was'} {with_weekday(lead.day)}"
    if other := with_exclusion(lead, query.events):
        return f"{headline} by the ordinary count, and {with_weekday(other.day)} {_EXCLUSION}."
    return f"{headline}. {_standing(lead, query.events, now)}".strip()


def _standing(lead: Count, events: Sequence[DatedEvent], now: date) -> str:
    rule = lead.rule
    if rule.done and (done := [day for day in days_of(rule.done, events) if day >= lead.start]):
        off = (lead.day - done[-1] if rule.first else done[-1] - lead.day).days
        verdict = f"{counted(off, 'day')} too {'soon' if rule.first else 'late'}"
        taken = capitalised(told(DatedEvent(name=rule.done, day=done[-1])))
        return f"{taken}, which is {verdict if off > 0 else 'in time'}."
    days = (lead.day - now).days
    if days < 0:
        return f"That was {counted(-days, 'day')} ago."
    return f"That is {counted(days, 'day')} from now." if days else "That is today."


def _reckoning(counts: Sequence[Count], query: DeadlineQuery) -> Iterator[str]:
    for place, found in enumerate(counts):
        rule = found.rule
        if place == 0 or query.timeline:
            yield from found.remarks
            yield from filter(None, (rule.extension, rule.note))
            yield from (_RENEWAL_TERMS[found.renewed_by],) if found.renewed_by else ()
        elif rule.extends and rule.note:
            yield rule.note
        if found.day.weekday() == calendar.SUNDAY and not rule.first and not found.assumption:
            yield _on_a_sunday(found)
    if other := with_exclusion(counts[0], query.events):
        changed = (remark for remark in other.remarks if remark not in counts[0].remarks)
        yield from (f"With the exclusion: {lowered(remark)}" for remark in changed)
        yield "See In re Cognizance for Extension of Limitation, order of 10 January 2022."


def _on_a_sunday(found: Count) -> str:
    sunday = f"{in_words(found.day)} is a Sunday."
    if not found.rule.in_court or found.rule.extends:
        return f"{sunday} Do not count on the next day: act by {with_weekday(found.day - DAY)}."
    return f"{sunday} If the court is closed, the day it reopens is in time (Limitation Act s. 4)."


def _unchecked(rule: DeadlineRule, source: Source | None) -> str:
    cited = label(rule.act, rule.section)
    if rule.rests_on and (source is None or rule.act != "SIER"):
        return f"The {rule.period} rest on {rule.rests_on}. That text is not loaded: check it."
    if source is None:
        return f"The {rule.period} could not be checked: no loaded text of {cited} sets it."
    return ""


def _detail(result: DeadlineResult) -> str:
    lines = [
        f"• {each.what}: {with_weekday(each.date)} ({each.working}; {each.label})"
        for each in result.deadlines
    ]
    quotes = (f"{source.clause_label}: “{source.shown_text}”" for source in result.sources)
    return "\n".join([*lines, *result.reckoning, *quotes])
