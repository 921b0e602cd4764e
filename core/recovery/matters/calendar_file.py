"""Matters as an iCalendar file."""

from collections.abc import Iterable
from datetime import timedelta

from icalendar import Calendar, Event

from core.law.deadlines.wording import NOT_ADVICE
from core.recovery.matters.matter import Matter
from core.storage.schema import now


def calendar_file(matters: Iterable[Matter]) -> bytes:
    """All-day events. An event keeps its id when its matter is moved, so an import updates it."""
    calendar = Calendar(prodid="-//Munshi//Matters//EN", version="2.0")
    for matter in matters:
        event = Event(uid=f"{matter.id}@munshi")
        event.add("dtstamp", now())
        event.add("dtstart", matter.due)
        event.add("dtend", matter.due + timedelta(days=1))
        event.add("summary", matter.title)
        event.add(
            "description", f"{matter.details.about}\n{matter.details.provision}\n{NOT_ADVICE}"
        )
        calendar.add_component(event)
    content: bytes = calendar.to_ical()
    return content
