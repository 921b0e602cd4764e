"""Text cut into words, numbers and marks. Everything later matches whole tokens."""

import re
from dataclasses import dataclass
from typing import Literal

from core.text.amounts import NUMBER_PATTERN

_TOKEN = re.compile(
    r"""
      (?P<bullet>^[ ]*(?:\d{1,2}[.)]|[-*•◦▪])[ ]+)
    | (?P<address>https?://\S+|(?<!\w)\#(?!loans)[a-z][\w-]{2,})
    | (?P<mention>(?<!\w)@[^\W\d][\w.-]*)
    | (?P<clock>\b(?:1[0-2]|[1-9])(?:[:.][0-5]\d)?[ ]?[ap]m\b)
    | (?P<code>\b[a-g][1-5]\b(?![.,]\d))
    | (?P<codes>(?-i:\b(?:[A-G][1-5]|[B-G])s\b))
    | (?P<number>NUMBER)
    | (?P<word>[^\W\d_]+(?:'[^\W\d_]{1,2}\b)?)
    | (?P<skipped>/-|_|'(?!\d\d\b))
    | (?P<mark>\n|\S)
    """.replace("NUMBER", NUMBER_PATTERN),
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_ABBREVIATION = re.compile(
    r"amt|approx|avg|bal|dept|dr|emp|etc|excl|incl?|int|max|min|mos?|mrs?|ms|mths|nos|pct|pls|rs"
    r"|sec|util|viz|vs?|yrs?|[nsw]"
)
_MARKS = frozenset("·\n.,;:?!()[]{}\"'-—/|=<>+&%#@$₹€£×")
_DOTTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d00(?![\d.,]?\d|\s?(?:%|per ?cent))")
"""12.000 is twelve thousand in much of the world, and no rate is written so."""
_STRETCHED = re.compile(r"([a-hj-wyz])\1{2,}$")
"""The tail of "plsss". Roman numerals keep theirs."""
_NOT_BY = frozenset(("wise", "otherwise", "likewise", "clockwise", "unwise"))
_LONGEST_NUMBER = 20


@dataclass(slots=True)
class MessageToken:
    kind: Literal["word", "number", "mark"]
    text: str
    """In lower case, without apostrophes, and respelled if it was a typo."""
    singular: str
    start: int
    end: int
    respelled: bool = False


def singular(word: str) -> str:
    if len(word) < 4 or word[-1] != "s" or word.endswith(("ss", "us", "is")):
        return word
    return word[:-3] + "y" if word.endswith("ies") else word[:-1]


def tokenise(text: str) -> list[MessageToken]:
    tokens: list[MessageToken] = []
    for found in _TOKEN.finditer(text):
        kind, typed, (start, end) = found.lastgroup, found[0], found.span()
        if kind == "number" and len(typed) <= _LONGEST_NUMBER:
            typed = typed.replace("." if _DOTTED_THOUSANDS.match(text, start) else ",", "")
            if _is_negative(text, start, tokens):
                typed, start = f"-{typed}", tokens.pop().start
            tokens.append(MessageToken("number", typed, typed, start, end))
        elif kind == "clock":
            tokens.append(MessageToken("word", "meeting", "meeting", start, end))
        elif kind == "codes":
            tokens.append(MessageToken("word", typed[:-1].lower(), typed[:-1].lower(), start, end))
        elif kind == "mention":
            tokens.append(MessageToken("word", "someone", "someone", start, end))
        elif kind in ("word", "code", "number"):
            word = _STRETCHED.sub(r"\1", typed.lower().removesuffix("'s").replace("'", ""))
            if word.endswith("wise") and word not in _NOT_BY:
                # "Gradewise" is "grade wise".
                tokens.append(MessageToken("word", word[:-4], word[:-4], start, end - 4))
                word, start = "wise", end - 4
            tokens.append(MessageToken("word", word, singular(word), start, end))
        elif kind == "mark" and typed in _MARKS and not _is_glue(text, start, tokens):
            tokens.append(MessageToken("mark", typed, typed, start, end))
    return tokens


def _is_negative(text: str, start: int, tokens: list[MessageToken]) -> bool:
    if len(tokens) < 2 or text[start - 1] != "-" or text[start - 2] not in " =":
        return False
    return not _ends_a_number(text, tokens[-2])


def _ends_a_number(text: str, token: MessageToken) -> bool:
    return token.kind == "number" or text[token.start - 1 : token.start].isdigit()


def _is_glue(text: str, at: int, tokens: list[MessageToken]) -> bool:
    """Whether a hyphen or a full stop only holds a word together: "charge-off", "p.a."."""
    if not tokens or tokens[-1].end != at:
        return False
    last, following = tokens[-1], text[at + 1 : at + 4]
    if text[at] == ".":
        initial = len(last.text) == 1 and last.kind == "word"
        dotted = following[:1].isalpha() or text[at - 2 : at - 1] == "."
        numero = last.text == "no" and following == " of"
        return bool(_ABBREVIATION.fullmatch(last.text)) or numero or (initial and dotted)
    if text[at] != "-" or not following[:1].isalnum():
        return False
    if following[0].isdigit():
        return not _ends_a_number(text, last)
    grades = re.fullmatch(r"[a-g][1-5]?", last.text) and re.match(r"[a-gA-G][1-5]?\b", following)
    return not grades
