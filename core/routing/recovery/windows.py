"""The period in which limitation is to end. It is counted from today, not from the book's date."""

import re
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from core.loans.model.limitation import counted_from
from core.loans.model.semantic import SemanticModel
from core.query.expressions import During
from core.routing.recovery.words import found, without
from core.text.dates import dates_in, today

_DAY = timedelta(days=1)
_STEPS = {"next": 1, "coming": 1, "last": -1, "previous": -1}
Found = tuple[During, str]
"""A period, and the text without it."""


def window_in(text: str, model: SemanticModel) -> Found | None:
    return _ahead(text, model) or _by_a_date(text, model) or _calendar_period(text, model)


def already_passed() -> During:
    return During(end=today() - _DAY, label="already passed", anchor=today())


def _ahead(text: str, model: SemanticModel) -> Found | None:
    from core.law.statutes.periods import periods_in  # not for a plain question about the book

    now = today()
    for mention in periods_in(text):
        if (lead := found("ahead", text[: mention.span[0]])) and (period := mention.period):
            months = {"day": 0, "month": 1, "year": 12}[period.unit] * period.count
            ends = now + relativedelta(months=months, days=0 if months else period.count)
            start, label = counted_from(model, now), f"the next {period}"
            window = During(start=start, end=ends, label=label, anchor=now)
            return window, without(text, lead.start(), mention.span[1])
    return None


def _by_a_date(text: str, model: SemanticModel) -> Found | None:
    for day in dates_in(text):
        if not (lead := found("by", text[: day.span[0]])):
            continue
        if day.date:
            first = last = day.date
        elif day.year and day.month in range(1, 13) and not day.day:
            first = date(day.year, day.month or 1, 1)
            last = first + relativedelta(day=31)
        else:
            continue
        word, opens = lead["word"].lower(), counted_from(model, today())
        ends = first - _DAY if word == "before" and not lead["end"] else last
        start = opens if ends >= opens and not re.match("as ", word) else None
        window = During(start=first if word in ("in", "during") else start, end=ends)
        return window, without(text, lead.start(), day.span[1])
    return None


def _calendar_period(text: str, model: SemanticModel) -> Found | None:
    if not (named := found("calendar", text)):
        return None
    now, unit = today(), named["unit"].lower()
    months = {"month": 1, "quarter": 3}.get(unit, 12)
    first_month = 1 if unit == "year" else model.fiscal_start
    back = (now.month - first_month) % months - months * _STEPS.get(named["which"].lower(), 0)
    start = now + relativedelta(day=1, months=-back)
    window = During(
        start=start,
        end=start + relativedelta(months=months) - _DAY,
        label=f"{named['which']} {named['unit']}",
        moves_by="month" if months == 1 else "quarter" if months == 3 else "year",
        anchor=now,
    )
    return window, without(text, *named.span())
