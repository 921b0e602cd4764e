"""What any demand notice says: its dates, its demand, and the time that it allows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from core.law.review.text import DocumentClause, DocumentSentence
from core.law.review.words import cues, words
from core.law.statutes.periods import periods_in
from core.text.amounts import AmountMatch, find_amounts
from core.text.dates import dates_in

_HEADING_CLAUSES = 14
_DAYS = {
    "day": (1, 1),
    "week": (7, 7),
    "fortnight": (14, 14),
    "month": (28, 31),
    "year": (365, 366),
}


@dataclass(frozen=True)
class NoticeEvent:
    name: str
    """One of core/law/deadlines/events.toml."""
    day: date
    sentence: DocumentSentence | None
    """None for a date that the asker gave."""


@dataclass(frozen=True)
class TimeAllowed:
    sentence: DocumentSentence
    written: str
    days: tuple[int, int] | None
    """The fewest and the most that it can mean. None for a date, when the notice has none."""
    from_its_date: bool = False


class Notice:
    def __init__(self, clauses: Sequence[DocumentClause], question: str = "") -> None:
        """Dates in `question` take the place of the notice's own for the same events."""
        self.clauses = clauses
        self.sentences = [sentence for clause in clauses for sentence in clause.sentences]
        self.text = " ".join(clause.text for clause in clauses)
        self._told = [NoticeEvent(name, day, None) for name, day in _events_in(question)]

    @cached_property
    def subject(self) -> list[DocumentSentence]:
        """Its title and subject lines."""
        opening = (clause for clause in self.clauses[: 2 * _HEADING_CLAUSES])
        return [
            sentence
            for clause in opening
            if words("kinds", "subject").match(clause.text) and not clause.opening.clause
            for sentence in clause.sentences
            if sentence.paragraph is clause.opening and len(clause.opening.text) < 400
        ]

    @cached_property
    def body(self) -> list[DocumentSentence]:
        return [sentence for sentence in self.sentences if sentence not in self.subject]

    @cached_property
    def dated(self) -> NoticeEvent | None:
        """Its own date, which stands at its head or by the signature."""
        for clause in (*self.clauses[:_HEADING_CLAUSES], *self.clauses[-8:]):
            for sentence in clause.sentences:
                text = sentence.text
                mention = next(dates_in(text), None)
                if not (mention and mention.date) or sentence in self.subject or len(text) > 160:
                    continue
                before = text[: mention.span[0]]
                of_another = any(_last(before, kind) for kind in ("things", "acts"))
                is_own = re.search(r"(?i)\bdate ?:|notice date|date of (?:this )?notice", before)
                alone = is_own or not re.search(r"[a-z]{3} [a-z]{2}", text[mention.span[1] :])
                labelled = re.match(r"(?i)\W*(?:ref|date|by|regd|speed|notice|place)", before)
                if re.fullmatch(r"(?i)(?:notice date|date of (?:this )?notice)\W*", before) or (
                    words("dates", "own").search(before)
                    and alone
                    and (not of_another or (is_own and labelled))
                ):
                    return NoticeEvent("notice_sent", mention.date, sentence)
        return None

    def events(self, name: str) -> list[NoticeEvent]:
        told = [event for event in self._told if event.name == name]
        return told or [event for event in self._written if event.name == name]

    def saying(self, group: str, *names: str) -> list[DocumentSentence]:
        """The sentences of its body that have all these wordings."""
        patterns = [words(group, name) for name in names]
        return [each for each in self.body if all(p.search(each.text) for p in patterns)]

    @cached_property
    def demands(self) -> list[tuple[DocumentSentence, str]]:
        """Each call to pay, with its words up to the threat, and with any list that it leads to."""
        found = []
        for clause in self.clauses:
            for at, sentence in enumerate(clause.sentences):
                items = [s.text for s in clause.sentences[at + 1 :] if s.paragraph.continues]
                leads = items and clause.sentences[at + 1].paragraph is not sentence.paragraph
                whole = " ".join([sentence.text, *items]) if leads else sentence.text
                call = words("demand", "threat").split(whole)[0]
                made = words("demand", "made").search(call[: len(sentence.text)])
                if sentence in self.subject or not made or not _is_a_demand(call, made):
                    continue
                found.append((sentence, call))
        return found

    @cached_property
    def times_allowed(self) -> list[TimeAllowed]:
        """The limits in its demands, or else in whatever it says of paying."""
        stated = [each for sentence, call in self.demands for each in self._limits(sentence, call)]
        paying = [
            sentence
            for sentence in self.saying("demand", "conditional")
            if re.search(r"(?i)\bpa(?:y|id)|discharg|comply", sentence.text)
            and not words("demand", "past").search(sentence.text)
        ]
        stated = stated or [each for s in paying for each in self._limits(s, s.text)]
        if stated or not self.demands:
            return stated
        sentence, call = self.demands[0]
        at_once = words("demand", "at_once").search(call)
        return [TimeAllowed(sentence, at_once[0], (0, 0))] if at_once else []

    def _limits(self, sentence: DocumentSentence, text: str) -> Iterator[TimeAllowed]:
        def from_its_date(end: int) -> bool:
            return bool(words("demand", "from_its_date").match(text[end:]))

        for mention in periods_in(text):
            (start, end), period = mention.span, mention.period
            before = text[max(start - 50, 0) : start]
            if not any(words("demand", name).search(before) for name in ("limit", "restated")):
                continue
            written = text[start:end]
            days = _days(period.count, period.unit) if period else _uncounted(written)
            yield TimeAllowed(sentence, written, days, from_its_date(end))
        for loose in words("demand", "loose_limit").finditer(text):
            days = _days(1, loose["unit"].lower())
            yield TimeAllowed(sentence, loose[0][7:], days, from_its_date(loose.end()))
        for written_date in dates_in(text):
            (start, end), day = written_date.span, written_date.date
            if day and words("demand", "by_date").search(text[:start]):
                gap = (day - self.dated.day).days if self.dated else None
                days = None if gap is None else (gap, gap)
                yield TimeAllowed(sentence, f"until {text[start:end]}", days, from_its_date=True)

    @cached_property
    def _written(self) -> list[NoticeEvent]:
        own = self.dated and self.dated.sentence
        events: list[NoticeEvent] = []
        returned = False
        for sentence in self.sentences:
            if sentence not in self.subject and words("acts", "returned").search(sentence.text):
                returned = True
            for name, day in _events_in(sentence.text) if sentence is not own else ():
                # Before the cheque has come back, what was received is something else.
                if name != "notice_received" and (name != "memo_received" or returned):
                    events.append(NoticeEvent(name, day, sentence))
        return events


def sums_in(text: str) -> list[AmountMatch]:
    """Sums of money: with a currency, or grouped as in a table's column."""
    return [
        match
        for match in find_amounts(text)
        if match.amount.currency
        or re.fullmatch(r"\d[\d,]*,\d{3}\S*", text[match.start : match.end])
    ]


def _is_a_demand(call: str, made: re.Match[str]) -> bool:
    if words("demand", "past").search(call[: made.end() + 12]) and "hereby" not in call.lower():
        return False
    asks_a_sum = made[0].lower().startswith("demand") and sums_in(call[made.end() :])
    return bool(asks_a_sum or words("demand", "to_pay").search(call, made.start()))


def _days(count: int, unit: str) -> tuple[int, int]:
    return count * _DAYS[unit][0], count * _DAYS[unit][1]


def _uncounted(written: str) -> tuple[int, int] | None:
    """Hours, or working days, of which a week has at least five."""
    if not (digits := re.search(r"\d+", written)):
        return None
    count = int(digits[0])
    return (count // 24, count // 24) if "hour" in written.lower() else (count, count * 7 // 5 + 2)


def _events_in(text: str) -> Iterator[tuple[str, date]]:
    mentions = list(dates_in(text))
    name: str | None = None
    for at, mention in enumerate(mentions):
        start = mentions[at - 1].span[1] if at else 0
        end = mentions[at + 1].span[0] if mentions[at + 1 :] else len(text)
        before, after = text[start : mention.span[0]], text[mention.span[1] : end]
        if not (at and re.fullmatch(r",? ?(?:and|&)? ?", before)):  # or it is one of a list
            name = _event_between(before, after)
        if name and name != "other" and mention.date:
            yield name, mention.date


def _event_between(before: str, after: str) -> str | None:
    """What a date is the date of, from the words on each side of it."""
    if words("dates", "dated").search(before) and not words("dates", "date_of").search(before):
        is_npa = words("acts", "npa").search(before[-12:])
        return "npa" if is_npa else _last(before, "things") or _last(before, "acts")
    if words("dates", "opening").search(before) and not _last(before[-45:], "acts"):
        return min(_found(after, "acts"), default=(0, 0, None))[2]
    name = _last(before, "acts")
    is_news = name == "returned" and words("dates", "news_of_return").search(before)
    return "memo_received" if is_news else name


def _found(text: str, group: str) -> list[tuple[int, int, str]]:
    return [
        (match.end(), -match.start(), name)
        for name, pattern in cues(group).items()
        for match in pattern.finditer(text)
    ]


def _last(text: str, group: str) -> str | None:
    return max(_found(text, group), default=(0, 0, None))[2]
