"""Finds each phrase, number, date and id in a text, and each word that is none of them."""

import re
from collections.abc import Iterator
from functools import lru_cache

import Stemmer

from core.loans.language.lexicon import BookLexicon
from core.loans.language.spans import Period, Quantity, Sense, Span
from core.loans.language.spelling import completed, respelled
from core.loans.language.tokens import Token, tokenise

_MARKS = {"/": "slash", "-": "dash"} | dict.fromkeys(".?!;\n।", "stop")
_CODE = re.compile(
    r"(?i)(?!(?:fy|cy|[qh]\d|rs|inr|usd|top|par)[-\d])[a-z]{1,8}[-/_]?\d[\w/-]{2,30}"
)
_MOST_TYPOS = 4
"""A message with more unknown words than this is about something else."""


def tag(text: str, lexicon: BookLexicon, notes: list[str]) -> list[Span]:
    tokens = tokenise(text)
    spans = list(_spans(tokens, text, lexicon))
    unknown = {span.start for span in spans if span.kind == "unknown"}
    if not unknown or len(unknown) > _MOST_TYPOS:
        return spans
    mended: dict[int, str] = {}
    for index, token in enumerate(tokens):
        if token.start in unknown and (meant := _meant(tokens[: index + 1], text, lexicon)):
            tokens[index] = token._replace(key=meant)
            mended[token.start] = f"I read “{text[token.start : token.end]}” as “{meant}”."
    if mended:
        spans = list(_spans(tokens, text, lexicon))
        telling = [span for span in spans if span.kind not in ("filler", "unknown")]
        notes += [note for n, note in mended.items() if any(s.start <= n < s.end for s in telling)]
    return spans


def _meant(tokens: list[Token], text: str, lexicon: BookLexicon) -> str | None:
    """Of the last of these tokens."""
    token, before = tokens[-1], tokens[-2].key if len(tokens) > 1 else ""
    if not lexicon.lends and (key := _by_stem(lexicon).get(_stem(token.key))):
        return key
    typed = text[token.start : token.end].lower()
    return respelled(token.key, typed, lexicon) or completed(typed, before, lexicon)


def _stem(word: str) -> str:
    return str(Stemmer.Stemmer("english").stemWord(word))


@lru_cache(maxsize=8)
def _by_stem(lexicon: BookLexicon) -> dict[str, str]:
    """The words of a table's headings, so that "shipping" finds "Ship Mode"."""
    headings = " ".join(key for key, senses in lexicon.senses.items() if senses[0].value)
    return {_stem(word): word for word in sorted(set(headings.split()), reverse=True)}


def _spans(tokens: list[Token], text: str, lexicon: BookLexicon) -> Iterator[Span]:
    index = 0
    while index < len(tokens):
        token = tokens[index]
        stop, key = lexicon.phrase_at(tokens, index)
        end = tokens[stop - 1].end if key else token.end
        code = _CODE.match(text, token.start) if text[token.end : token.end + 1].strip() else None
        if (
            code
            and code.end() > end
            and sum(map(str.isdigit, code[0])) > (4 if key else 2)
            and not _is_a_limit(key, lexicon)
        ):
            yield Span("code", "", code[0], token.start, code.end(), code[0])
            stop = next((n for n in range(index, len(tokens)) if tokens[n].start >= code.end()), 0)
            stop = stop or len(tokens)
        elif key and (not token.amount or stop > index + 1 or _is_a_name(tokens, index, lexicon)):
            senses = lexicon.senses[key]
            yield Span(*senses[0][:3], token.start, end, key, senses=senses)
        else:
            yield _unlisted(token)
            stop = index + 1
        index = stop


def _is_a_name(tokens: list[Token], index: int, lexicon: BookLexicon) -> bool:
    """Where a race is called "10K", that is no ten thousand, unless it is a limit."""
    key, before = tokens[index].key, tokens[index - 1].key if index else ""
    named = any(it.kind == "value" and not it.note for it in lexicon.senses.get(key, ()))
    limited = before in ("than", "between") or any(
        it.kind == "bound" for it in lexicon.senses.get(before, ())
    )
    return named and key[-1].isalpha() and not (limited or lexicon.lends)


def _is_a_limit(key: str, lexicon: BookLexicon) -> bool:
    """Typed with no space, as in "over10000"."""
    return bool(key) and lexicon.senses[key][0].kind in ("bound", "number_column", "month")


def _unlisted(token: Token) -> Span:
    sense = Sense("unknown")
    if token.day:
        sense = Sense("period", "", Period(token.day, token.day, "", "day"))
    elif token.ordinal and token.amount:
        sense = Sense("ordinal", str(int(token.amount.value)))
    elif amount := token.amount:
        unit = "percent" if amount.percent else "money" * bool(amount.currency or amount.scale > 1)
        yearly = 1 if amount.yearly else None
        quantity = Quantity(amount.value, unit, amount.scale, token.key.isdigit(), yearly)
        sense = Sense("number", amount.currency or "", quantity)
    elif not token.key[0].isalnum() and len(token.key) == 1:
        sense = Sense(_MARKS.get(token.key, "comma"))
    return Span(*sense[:3], token.start, token.end, token.key)
