"""Split legal prose into sentences, around `s. 138`, `Rs.`, `v.`, initials and list marks."""

import re
from collections.abc import Iterator

from core.text.data_files import data_file

TITLES, ABBREVIATIONS, STARTERS = (
    frozenset(data_file(__file__, "sentences")[key].split())
    for key in ("titles", "abbreviations", "starters")
)
MAX_SENTENCE = 2000
"""Longer runs, such as tables and unpunctuated text, are cut at a space."""

_STOP = re.compile(
    r"""[.?!]["”’')\]]{0,3}(?P<space> ?)(?=["“‘'(\[]{0,2}(?P<next>\w{1,30})(?P<dot>\.?))"""
)
_LAST_WORD = re.compile(r"[\w./]*$")
_INITIALS = re.compile(r"(?:[a-z]{1,4}\.)+[a-z]{1,2}|[a-z]")
_ONLY_A_MARK = re.compile(
    r"""["“‘'(\[]*(?:\d{1,3}(?:\.\d{1,2})*-?[A-Z]?|[ivxIVX]{1,4}|[A-Za-z])?[\W_]*"""
)


def tidy(text: str) -> str:
    """One line of printable text."""
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join("".join(filter(str.isprintable, text)).split())


def split_sentences(text: str) -> list[str]:
    text = tidy(text)
    return [text[start:end] for start, end in sentence_spans(text)]


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence of one tidy paragraph starts and ends."""
    start = 0
    caseless = text.islower()
    for stop in _STOP.finditer(text):
        only_a_mark = stop.end() - start < 16 and _ONLY_A_MARK.fullmatch(text, start, stop.end())
        if not only_a_mark and _ends_sentence(text, stop, caseless):
            yield from _bounded(text, start, stop.start("space"))
            start = stop.end()
    yield from _bounded(text, start, len(text))


def ends_in_title(text: str) -> bool:
    """Whether it stops at `No.`, `Rs.` or the like, so that what follows belongs to it."""
    return text.endswith(".") and _is_title(_word_before(text, len(text) - 1))


def _word_before(text: str, stop: int) -> str:
    found = _LAST_WORD.search(text[max(stop - 20, 0) : stop])
    word = found[0].strip(".") if found else ""
    possessive = word == "s" and text[stop - 2 : stop - 1] in ("'", "’")
    return "its" if possessive else word


def _is_title(word: str) -> bool:
    last = word.rpartition(".")[2]
    # A lone capital is an initial or a label ("Schedule R."), which may end a sentence.
    return (word.lower() in TITLES and not (len(word) == 1 and word.isupper())) or (
        len(last) > 1 and last.lower() in TITLES
    )


def _ends_sentence(text: str, stop: re.Match[str], caseless: bool) -> bool:
    word, following = _word_before(text, stop.start()), stop["next"]
    capital = following[0].isupper() or (caseless and following[0].isalpha())
    starter = capital and not stop["dot"] and following.lower() in STARTERS
    if _is_title(word):
        return word == "no" and starter
    if not stop["space"]:
        return starter and following.istitle() and len(word) > 2 and "." not in word
    if text[stop.start()] != ".":
        return capital or following.isdigit()
    word = word.lower()
    numbered = following.isdigit() and len(following) < 4 and _starts_paragraph(text, stop.end())
    if word in ABBREVIATIONS or _INITIALS.fullmatch(word):
        starter = starter and not following.isupper() and following not in ("No", "And")
        return starter or (numbered and (word in ("j", "ors", "anr", "ltd") or word.endswith(".c")))
    if following[0].isdigit():
        return numbered or (word.isalpha() and len(word) > 3 and text[stop.end()] not in "([")
    return capital or (text[stop.end()] == "(" and text[stop.end("next") :][:1] == ")")


def _starts_paragraph(text: str, at: int) -> bool:
    return bool(re.match(r"""["“]?\d{1,3}(?:\.\d{1,2})*\. ["“]?[A-Z]""", text[at : at + 16]))


def _bounded(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > MAX_SENTENCE:
        limit = start + MAX_SENTENCE
        half = limit - MAX_SENTENCE // 2
        cut = text.rfind("; ", half, limit) + 1 or max(text.rfind(" ", half, limit), 0) or limit
        yield start, cut
        start = cut + (text[cut] == " ")
    if start < end:
        yield start, end
