"""A question about the law. The statute search reads the text; this adds what it is told."""

import re

from core.law.citations import find_acts, find_citations
from core.law.statutes.questions.intent import detect_intent
from core.query import Intent, ProvisionQuery, StatuteQuery

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER = rf"(\d{{1,2}}|{'|'.join(_NUMBERS)})"
_COUNT = re.compile(
    rf"(?i)\b(?:(?:top|best)\s{_NUMBER}\b(?!\s?(?:days?|months?|years?))"
    rf"|(?:me|show|list|give|only|just|first)\s(?:the\s)?{_NUMBER}\s(?:\w+\s){{0,2}}?"
    r"(?:provisions?|sections?|results?|sources?|documents?|docs|matches|hits)\b)"
)
_WHAT = re.compile(r"(?i)\b(?:wat|wht|waht|whta|wut)\b")
_WHOLE = re.compile(
    r"(?i)(?:show (?:me )?)?(?:the )?(?:(?P<full>full text of)|provisions referred to in) .{3,80}"
)


def read_law(text: str) -> StatuteQuery | ProvisionQuery:
    whole = _WHOLE.fullmatch(text)
    cited = find_citations(text) if whole else []
    if whole and len(cited) == 1 and cited[0].act and cited[0].known:
        act, section = cited[0].act, cited[0].section
        return ProvisionQuery(
            act=act, section=section, view="full" if whole["full"] else "references"
        )
    return read_statute(text)


def read_statute(text: str, intent: Intent | None = None) -> StatuteQuery:
    intent = intent or detect_intent(_WHAT.sub("what", text)).intent
    return StatuteQuery(text=text, intent=intent, acts=acts_in(text), count=count_in(text))


def count_in(text: str) -> int | None:
    if not (found := _COUNT.search(text)):
        return None
    number = (found[1] or found[2]).casefold()
    return (
        _NUMBERS.index(number) + 1 if number in _NUMBERS else number.isdecimal() and int(number)
    ) or None


def acts_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(mention.act for mention in find_acts(text)))
