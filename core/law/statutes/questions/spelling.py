"""Puts a question into standard English: Hinglish, other spellings and other scripts' digits."""

import re
import unicodedata
from functools import cache

from core.law.statutes import wording

_WORD = re.compile(r"[A-Za-z]+")
_DIGIT = re.compile(r"(?![0-9])\d")
_FEWEST_HINDI_WORDS = 2
_ALSO_ENGLISH = frozenset(
    {"is", "to", "me", "do", "us", "par", "the", "h", "sa", "sir", "hi", "ho"}
)


def in_english(text: str) -> str:
    text = _DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0])), text)
    english, pattern = _hinglish()
    hindi = {found.lower() for found in pattern.findall(text)} - _ALSO_ENGLISH
    if len(hindi) >= _FEWEST_HINDI_WORDS:
        # "SA" in capitals is the application, and no Hindi word.
        text = pattern.sub(lambda m: m[0] if m[0] == "SA" else english[m[0].lower()], text)
    spellings = wording.table("glossary")["spellings"]
    return " ".join(_WORD.sub(lambda word: spellings.get(word[0].lower(), word[0]), text).split())


@cache
def _hinglish() -> tuple[dict[str, str], re.Pattern[str]]:
    table = wording.table("hinglish")
    english = dict.fromkeys(table["dropped"].split(), "")
    for meaning, phrases in table["phrases"].items():
        english |= dict.fromkeys(phrases.split(", "), meaning)
    longest_first = sorted(english, key=len, reverse=True)
    return english, re.compile(rf"\b(?:{'|'.join(longest_first)})\b", re.IGNORECASE | re.ASCII)
