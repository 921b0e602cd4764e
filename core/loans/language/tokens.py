"""Text cut into words, numbers, dates and marks. Phrases and questions are cut alike."""

import re
import unicodedata
from datetime import date
from typing import NamedTuple

from core.text.amounts import Amount, find_amounts

_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0963\u0970-\u0dff])"
_TOKEN = re.compile(
    rf"""
      (?P<skipped>^[ ]*(?:\d{{1,2}}[.)]|[-*•◦▪])[ ]+ | https?://\S+ | [-=]+>(?=\s*[^\W\d])
        | (?<!\w)(?:cc:?[ ])?@[^\W\d][\w.-]*
        | (?<=\w)'s\b | (?<=\b[A-G]\d)s\b | \(s\))
    | (?P<date>\d{{4}}-\d\d-\d\d\b | \d\d?(?P<gap>[-/.])\d\d?(?P=gap)(?:\d{{4}}|\d\d)\b)
    | (?P<short_year>(?<![\d\s]\d)'[0-3]\d\b)
    | (?P<ordinal>\d{{1,3}}(?:st|nd|rd|th)\b)
    | (?P<number>\d+(?:\.\d+)?)
    | (?P<word>{_LETTER}+(?:'(?!s\b)[a-z]{{1,2}}\b)?)
    | (?P<mark>[\n,;:?!.()/|=<>+&%\#@$₹×*·—।-])
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_DIGIT = re.compile(r"\d")
_ABBREVIATIONS = re.compile(
    r"amt|approx|avg|bal|dept|emp|excl|inc|int|max|min|mos?|nos?|rs|vs?|yrs?"
)
_MONTH = re.compile(r"(?i)(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}")
_NOT_BY = frozenset(("wise", "otherwise", "likewise", "clockwise"))
_LONGEST_NUMBER = 18
_IRREGULAR = {"statuses": "status", "emis": "emi", "skus": "sku", "its": "its", "ones": "ones"}
_IRREGULAR |= {"diagnoses": "diagnosis", "sixes": "six"}


class Token(NamedTuple):
    key: str
    """In lower case and the singular, which is how phrases are matched."""
    start: int
    end: int
    amount: Amount | None = None
    day: date | None = None
    ordinal: bool = False

    @property
    def is_word(self) -> bool:
        return self.key[0].isalpha() and not self.amount


def singular(word: str) -> str:
    """Not always a real word: "movie" and "movies" both give "movy"."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) > 3 and word[-1] == "s" and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    if len(word) > 4 and word.endswith("ie"):
        return word[:-2] + "y"
    return word[:-1] if word.endswith(("che", "she", "sse", "xe")) and len(word) > 4 else word


def key_of_phrase(phrase: str) -> str:
    if phrase.isascii() and phrase.replace(" ", "").isalpha() and "wise" not in phrase:
        return " ".join(map(singular, phrase.lower().split()))
    tokens = tokenise(unicodedata.normalize("NFKC", phrase))
    return " ".join(token.key for token in tokens if token.key not in ("-", "(", ")"))


def tokenise(text: str) -> list[Token]:
    if not text.isascii():
        text = _DIGIT.sub(lambda digit: str(int(digit[0])), text)
    amounts = {it.start: it for it in find_amounts(text)} if _DIGIT.search(text) else {}
    tokens: list[Token] = []
    done = 0
    for found in _TOKEN.finditer(text):
        kind, typed, (start, end) = found.lastgroup, found[0].lower(), found.span()
        if start < done or kind == "skipped":
            continue
        if kind == "short_year":
            tokens.append(Token(f"20{typed[1:]}", start, end, Amount(2000 + int(typed[1:]))))
        elif kind == "date":
            tokens.append(Token(typed, start, end, day=_day(typed)))
        elif kind == "ordinal":
            tokens.append(Token(typed, start, end, Amount(int(typed[:-2])), ordinal=True))
        elif match := amounts.get(start):
            done = match.end
            tokens.append(Token(text[start:done].lower(), start, done, match.amount))
        elif kind == "number":
            amount = Amount(float(typed)) if len(typed) <= _LONGEST_NUMBER else None
            tokens.append(Token(typed, start, end, amount))
        elif kind == "word":
            tokens += _words(typed.replace("'", ""), start, end)
        elif not _is_glue(text, start, tokens):
            tokens.append(Token("and" if typed == "&" else typed, start, end))
    return tokens


def _words(word: str, start: int, end: int) -> list[Token]:
    if word.endswith("wise") and word not in _NOT_BY:
        return [Token(singular(word[:-4]), start, end - 4), Token("wise", end - 4, end)]
    return [Token(singular(word), start, end)]


def _day(typed: str) -> date | None:
    """Day first, as in India, unless only the other order is a date."""
    first, second, third = map(int, re.split(r"[-/.]", typed))
    year = third if third > 99 else 2000 + third
    orders = (
        [(first, second, third)] if first > 99 else [(year, second, first), (year, first, second)]
    )
    for order in orders:
        try:
            return date(*order)
        except ValueError:
            continue
    return None


def _is_glue(text: str, at: int, tokens: list[Token]) -> bool:
    """Whether a hyphen or a full stop only holds words together: "charge-off", "p.a."."""
    if not tokens or tokens[-1].end != at:
        return False
    last, following = tokens[-1], text[at + 1 : at + 2]
    if text[at] == ".":
        initial = (
            len(last.key) == 1 and last.is_word and (following.isalpha() or text[at - 2] == ".")
        )
        return initial or bool(_ABBREVIATIONS.fullmatch(last.key))
    if text[at] != "-" or not following.isalnum():
        return False
    if following.isdigit():
        return last.is_word
    if _MONTH.fullmatch(last.key) and _MONTH.match(text, at + 1):
        return False
    # "D-G" and "B2-B4" are ranges of grades, and "Q1-Q3" of quarters.
    codes = len(last.key) == 1 and re.match(r"[A-Za-z]\d?\b", text[at + 1 : at + 4])
    return not codes or text[at + 1] in "oO" or last.key == "o"
