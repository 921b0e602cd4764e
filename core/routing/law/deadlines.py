"""Messages with dates that ask "by when?". The rules are imported only once there is a date."""

import re

from core.query import DeadlineQuery, Memory, ProvisionQuery, Reading, StatuteQuery
from core.text.dates import dates_in, relative_dates_in, today

_HOW_LONG = re.compile(
    r"(?i)\bhow (?:long|much time|many (?:days|months|years))|\bkitn[ae] (?:din|time)"
)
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
        reading = read_deadline(text, now, last)
        return None if reading and _wants_only_the_period(text, reading) else reading
    reading = read_deadline(text, now)
    unplaced = reading is None or reading.rivals
    if unplaced and isinstance(last, StatuteQuery) and len(text.split()) <= _A_BARE_FACT:
        return read_deadline(f"{last.text}?\n{text}", now) or reading
    return reading


def _wants_only_the_period(text: str, reading: Reading) -> bool:
    """ "How long does he get to pay?" has its answer in the Act, though no day can be counted."""
    from core.law.deadlines.counting import count
    from core.law.deadlines.rules import rules

    query = reading.query
    if not isinstance(query, DeadlineQuery) or any(dates_in(text)) or not _HOW_LONG.search(text):
        return False
    return count(rules()[query.rule], query.events) is None


def as_provision(memory: Memory | None) -> Memory | None:
    """After a deadline, a question about the law goes on from the provision that set it."""
    if memory is None or not isinstance(memory.query, DeadlineQuery):
        return memory
    from core.law.deadlines.rules import rules

    rule = rules()[memory.query.rule]
    return memory.but(query=ProvisionQuery(act=rule.act, section=rule.section))
