"""Messages with dates that ask "by when?". The rules are imported only once there is a date."""

from core.query import DeadlineQuery, Memory, ProvisionQuery, Reading, StatuteQuery
from core.text.dates import dates_in, relative_dates_in, today

_A_BARE_FACT = 15
"""Words in a reply such as "we got the memo on 3 November"."""


def read_dated(text: str, memory: Memory | None) -> Reading | None:
    last, now = memory.query if memory else None, today()
    if not (
        isinstance(last, DeadlineQuery) or any(dates_in(text)) or any(relative_dates_in(text, now))
    ):
        return None
    from core.law.deadlines.reading.reader import read_deadline

    if isinstance(last, DeadlineQuery):
        return read_deadline(text, now, last)
    reading = read_deadline(text, now)
    unplaced = reading is None or reading.rivals
    if unplaced and isinstance(last, StatuteQuery) and len(text.split()) <= _A_BARE_FACT:
        return read_deadline(f"{last.text}?\n{text}", now) or reading
    return reading


def as_provision(memory: Memory | None) -> Memory | None:
    """After a deadline, a question about the law goes on from the provision that set it."""
    if memory is None or not isinstance(memory.query, DeadlineQuery):
        return memory
    from core.law.deadlines.rules import rules

    rule = rules()[memory.query.rule]
    return memory.but(query=ProvisionQuery(act=rule.act, section=rule.section))
