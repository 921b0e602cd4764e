"""A question about a deadline, and its days, in words."""

import calendar
from datetime import date

from core.law.deadlines.rules import event_types, procedures, rules
from core.query import DatedEvent, DeadlineQuery
from core.text.dates import in_words

NOT_ADVICE = "This is a checklist for a lawyer, not advice."


def describe(query: DeadlineQuery) -> str:
    rule = rules()[query.rule]
    asked = "every step" if query.timeline else lowered(rule.title)
    return " · ".join([f"{procedures()[rule.procedure].name}: {asked}", *map(told, query.events)])


def told(event: DatedEvent) -> str:
    """ "the notice was received on 3 November 2026"."""
    if event.name is None:
        return in_words(event.day)
    label = event_types()[event.name].label
    return f"{label}{'' if label.endswith((' dated', ' on')) else ' on'} {in_words(event.day)}"


def with_weekday(day: date) -> str:
    return f"{calendar.day_name[day.weekday()]} {in_words(day)}"


def lowered(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]
