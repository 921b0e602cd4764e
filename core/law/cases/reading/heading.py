"""Where a judgment's heading (its cause title) ends and its prose begins."""

import re
from collections.abc import Sequence

from core.law.cases.reading.words import word_set

MAX_LINES = 250

_TITLE_WORD = r"J ?U ?D ?G ?E? ?M ?E ?N ?T|O ?R ?D ?E ?R"
_OPENING = re.compile(
    rf"\W*(?:(?:oral|common|final|cav|reportable) )?(?:{_TITLE_WORD})"
    r"(?: ?\((?:oral|per\b)[^)]*\)?)?\W*"
    r"|The judge?ment (?:of the court )?was delivered by.{0,60}",
    re.IGNORECASE,
)
_VERB = re.compile(
    r"\b(?:is|was|were|are|has|have|had|arises?|seeks?|challenges?|filed|granted)\b"
    r"(?! (?i:resid|r ?/|rep|minor|major|the resid))"  # "All are residing at" is an address
)
_NUMBERED_PROSE = re.compile(r"1[.)]? ?(?:The|This|These|By|In|We|Heard|Leave)\b.* [a-z]{4,}\b")
_REPORTERS_MATTER = re.compile(r"(?:ACT|HEADNOTES?) ?:|(?:Headnotes?\W?|Issue for Consideration)$")
_ADDRESS = re.compile(r"\b(?:aged|[SsWwRr]/o|residing|represented)\b")
_JUDGE = re.compile(r".{3,50}[, ] ?(?:C\.? ?)?J\.?(?: ?I\.?)?(?: ?\(oral\))?\W{0,3}", re.IGNORECASE)


def heading_length(lines: Sequence[str]) -> int:
    """How many of the first lines are the heading."""
    for at, line in enumerate(lines[:MAX_LINES]):
        if len(line) < 120 and _OPENING.fullmatch(line) and at > 1:
            signed = at + 1 < len(lines) and _JUDGE.fullmatch(lines[at + 1][:80])
            return at + (2 if signed else 1)
        # Addresses are wordy too, but they never open a heading.
        wordy = (at == 0 or len(line) > 150) and _is_wordy(line)
        if wordy or _REPORTERS_MATTER.match(line) or _is_prose(line):
            return _paragraph_start(lines, at)
    return min(len(lines), MAX_LINES) if any(map(str.isupper, lines[:MAX_LINES])) else 0


def _is_prose(line: str) -> bool:
    if len(line) > 300 or _NUMBERED_PROSE.match(line):
        return True
    return bool(_VERB.search(line)) and not re.match(r"\W*(?:Advocates|Whether|No\.)", line)


def _is_wordy(line: str) -> bool:
    """It has too many lower-case words, of the kinds that no name has."""
    words = set(re.findall(r"\b[a-z]{2,}\b", line)) - word_set("names", "in_titles")
    return len(words) > 2 and not _ADDRESS.search(line)


def _paragraph_start(lines: Sequence[str], at: int) -> int:
    """The verb may come on a later line of a wrapped sentence."""
    while at and (lines[at][:1].islower() or _runs_on(lines[at - 1])):
        at -= 1
    return at


def _runs_on(line: str) -> bool:
    words = line.split()
    return len(words) > 5 and sum(word.islower() for word in words) > 0.6 * len(words)
