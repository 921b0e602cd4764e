"""The names of laws that have no code, so that their sections are not credited to one that has."""

import re
from functools import cache

from core.law.citations.names import YEAR
from core.law.citations.titles import vocabulary

_KIND = r"(?i:act|code|sanhita|adhiniyam|ordinance|rules|regulations?|directions|circular)\b"
_FILLER = (
    "the|this|that|said|same|a|an|any|which|what|whose|is|are|was|were|does|do|did|has|have|can|"
    "in|under|for|to|by|or|as|if|it|its|from|with|about|per|says?|new|old|present|principal|"
    "aforesaid|above|such|will|shall|may|not|be|explain|show|me|see|criminal|when|how|why"
)
_WORD = rf"(?!(?i:{_FILLER})\s)(?!{_KIND})[A-Za-z(&][\w.&/()'’-]{{0,30}},?\s{{1,3}}"
_FIRST = rf"(?!(?i:of|and)\s){_WORD}"
_CAPITALISED = r"[A-Z][\w.&/()'’-]{0,30}\s{1,30}"


@cache
def _pattern(after_of: bool) -> re.Pattern[str]:
    listed = "|".join(map(re.escape, vocabulary()["other_laws"]))
    documents = "|".join([*vocabulary()["treaties"], *vocabulary()["contracts"]])
    forms = [
        rf"{_FIRST}(?:{_WORD}){{0,{12 if after_of else 4}}}?{_KIND}{YEAR}",
        rf"(?i:{listed})\b",
    ]
    if after_of:
        long_title = rf"{_CAPITALISED}(?:\(?{_CAPITALISED}|(?:of|and|for|to|from|in|on)\s){{1,16}}?"
        forms += [
            r"(?:Act|Ordinance)\s(?:No\.\s?)?[\dIVXLC]{1,7}\sof\s\d{4}",
            rf"\d{{4}}\s{_KIND}|(?i:act|code)\s(?:of\s)?\d{{4}}",
            rf"(?!{_KIND}){long_title}{_KIND}",
            # An agreement, a treaty or a scheme also has sections and articles.
            rf"(?!{_KIND}|(?i:{_FILLER}|chapter|part)\b)[A-Z][A-Za-z]{{2,30}}\b",
            rf"(?:{_WORD}){{0,4}}?(?i:{documents})\b",
        ]
    return re.compile("|".join(forms))


@cache
def _ending() -> re.Pattern[str]:
    return re.compile(rf"(?:{_KIND}{YEAR}|(?i:{'|'.join(vocabulary()['other_laws'])}))$")


def other_law_at(text: str, position: int, *, after_of: bool) -> re.Match[str] | None:
    return _pattern(after_of).match(text, position)


def other_law_ending(text: str, start: int, end: int) -> re.Match[str] | None:
    """The law whose name ends at `end`, as in "Companies Act section 138"."""
    if not _ending().search(text, max(start, end - 24), end):
        return None
    for word in re.compile(r"\b[A-Za-z]").finditer(text, start, end):
        if match := _pattern(False).fullmatch(text, word.start(), end):
            return match
    return None
