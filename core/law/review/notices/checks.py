"""What the checks of both kinds of notice share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from core.law.deadlines.counting import Count, count
from core.law.deadlines.rules import rules
from core.law.review.notices.reading import Notice, NoticeEvent
from core.law.review.results import CheckResult, NoticeDate, RequirementCheck
from core.law.review.text import DocumentSentence
from core.query import DatedEvent


@dataclass(frozen=True)
class NoticeFinding:
    result: CheckResult
    why: str = ""
    sentence: DocumentSentence | None = None


@dataclass(frozen=True)
class NoticeReview:
    title: str
    """ "a demand notice under section 138 of the Negotiable Instruments Act"."""
    checks: list[RequirementCheck]
    dates: list[NoticeDate]
    cautions: list[str]


def checked(
    act: str, section: str, findings: Iterable[tuple[str, str, NoticeFinding]]
) -> list[RequirementCheck]:
    """Each finding comes after its requirement and the part of the section that sets it."""
    checks = []
    for requirement, part, finding in findings:
        excerpt = finding.sentence.excerpt() if finding.sentence else None
        checks.append(
            RequirementCheck(
                requirement=requirement,
                result=finding.result,
                quote=excerpt.text if excerpt else None,
                act=act,
                section=section,
                provision=f"{act} s. {section}{part}",
                why=finding.why,
                page=excerpt.page if excerpt else None,
                clause=excerpt.clause if excerpt else None,
            )
        )
    return checks


def time_allowed(notice: Notice, rule: str, *, from_receipt: bool) -> NoticeFinding:
    """Of two limits in one notice, the shorter is what it demands."""
    needed = rules()[rule].period.count
    if not notice.times_allowed:
        return NoticeFinding("not_found", "I found no time limit for payment.")
    shortest = min(notice.times_allowed, key=lambda each: each.days or (needed - 1, needed))
    least, most = shortest.days or (0, needed)
    written, sentence = shortest.written, shortest.sentence
    if most < needed:
        given = f"It allows {written}" if most else f"It demands payment “{written}”"
        return NoticeFinding("not_met", f"{given}, which is short of {needed} days.", sentence)
    if least < needed:
        why = f"It allows {written}, which may or may not be {needed} days."
        return NoticeFinding("not_found", why, sentence)
    if from_receipt and shortest.from_its_date:
        why = f"It allows {written}, counted from its own date. The {needed} days run from receipt."
        return NoticeFinding("not_met" if least == needed else "not_found", why, sentence)
    return NoticeFinding("met", f"It allows {written}.", sentence)


def counted(rule: str, events: Sequence[NoticeEvent]) -> Count | None:
    return count(rules()[rule], [DatedEvent(name=each.name, day=each.day) for each in events])


def dates_of(names: Sequence[str], events: Sequence[NoticeEvent]) -> Iterator[NoticeDate]:
    """The day of each rule that these events start."""
    for name in names:
        if found := counted(name, events):
            rule = found.rule
            yield NoticeDate(
                what=rule.title,
                date=found.day,
                act=rule.act,
                section=rule.section,
                working=found.working,
            )
