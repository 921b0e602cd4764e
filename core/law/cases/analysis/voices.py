"""Tells the court's own words from those that it quotes or retells, and from a reporter's."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from core.law.cases.judgment import Sentence
from core.text.data_files import data_file

_OPENS = r"""“|(?:^|(?<=[\s:(\[—–-]))"(?=\s?[^\s,;:)])(?!\s*$)"""
_MARK = re.compile(rf"""(?P<opens>{_OPENS})|”|\"""")
_SINGLE_OPENS = re.compile(r"[‘`'](?=\W{0,4}\w|\W*$)")
_SINGLE_CLOSES = re.compile(r"[.?…\s][’']\W*$")
_CLOSES_SENTENCE = re.compile(r"""[.?!…;]\s?[’']?["”][\W\d]{0,8}(?:[(\[][^)\]]{0,60}[)\]]\W*)?$""")
_ITEM = re.compile(r"\W?(?:\w{1,4}[.)]|provided|explanation)", re.IGNORECASE)
_LONGEST_PASSAGE = 120
_ACROSS_PARAGRAPHS = 40
"""A quoted paragraph's number can pass for the court's next one, so a closing mark is awaited."""
_UNMARKED = 25
_UNMARKED_UNNUMBERED = 3
_RETOLD_UNNUMBERED = 2


@cache
def _pattern(table: str, name: str) -> re.Pattern[str]:
    return re.compile(data_file(__file__, "voices")[table][name], re.IGNORECASE | re.VERBOSE)


def has_sign(table: str, name: str, text: str) -> bool:
    return _pattern(table, name).search(text) is not None


def court_text(sentences: Sequence[Sentence]) -> range:
    """The positions of the judgment proper, without a law report's headnote and closing line."""
    early = [sentence.text for sentence in sentences[: len(sentences) * 2 // 3]]
    start = 0
    note = next((at for at, t in enumerate(early[:60]) if has_sign("report", "headnote", t)), None)
    if note is not None:
        later = range(note, len(early))
        start = next((at + 1 for at in later if has_sign("report", "judgment", early[at])), 0)
    last = range(len(sentences))[-4:]
    ends = (at for at in last if has_sign("report", "closing", sentences[at].text))
    return range(start, next(ends, len(sentences)))


def quoted_positions(sentences: Sequence[Sentence]) -> set[int]:
    """The sentences that lie, wholly or mostly, inside a passage quoted from elsewhere."""
    quoted: set[int] = set()
    at = unclaimed = 0
    while at < len(sentences):
        text = sentences[at].text
        inside, depth, stray = _scan(text, 0)
        end = at
        if depth:
            end = _marked_end(sentences, at, depth)
            quoted.update(range(at + (inside < 0.4 * len(text)), end + 1))
        elif inside > 0.6 * len(text):
            quoted.add(at)
        elif at and _leads_in(sentences[at - 1].text) and _SINGLE_OPENS.match(text):
            end = _unmarked_end(sentences, at, single=True)
            quoted.update(range(at, end + 1))
        elif stray and _CLOSES_SENTENCE.search(text):
            quoted.update(range(_lost_opening(sentences, at, unclaimed, quoted), at + 1))
        elif at and at - 1 not in quoted and _starts_unmarked(sentences[at - 1], sentences[at]):
            end = _unmarked_end(sentences, at)
            quoted.update(range(at, end + 1))
        if end in quoted:
            unclaimed = end + 1
        at = end + 1
    return quoted


def retold_positions(sentences: Sequence[Sentence]) -> set[int]:
    """Where the court tells the story, or retells counsel, a court below or another case."""
    retold, since = set(), None
    for at, sentence in enumerate(sentences):
        if sentence.quoted:
            continue
        listed = (
            since is not None and _leads_in(sentences[since].text) and _ITEM.match(sentence.text)
        )
        if (
            since is not None
            and not listed
            and (
                sentence.paragraph != sentences[since].paragraph
                or (sentence.paragraph is None and at - since > _RETOLD_UNNUMBERED)
            )
        ):
            since = None
        # The items under "Counsel submits that:" are counsel's, however firmly they are worded.
        own = not listed and has_sign("speaker", "stand", sentence.text)
        if not (own or listed) and has_sign("speaker", "other", sentence.text):
            since = at
        elif own or (not listed and has_sign("speaker", "own", sentence.text)):
            since = None
        if since is not None or (sentence.role.startswith(("Arguments", "Facts")) and not own):
            retold.add(at)
    return retold


def another_judges(sentences: Sequence[Sentence]) -> set[int]:
    """Where a court that mostly says "we" has an "I", it is quoting, with or without marks."""
    single, bench = (
        {at for at, s in enumerate(sentences) if not s.quoted and has_sign("speaker", name, s.text)}
        for name in ("single", "bench")
    )
    return single - bench if len(bench) > 2 * len(single) else set()


def between_quotations(sentences: Sequence[Sentence]) -> set[int]:
    """Sentences with quoted ones on both sides in their paragraph: a mark may have been lost."""
    quoted = [at for at, sentence in enumerate(sentences) if sentence.quoted]
    return {
        at
        for before, after in pairwise(quoted)
        if sentences[before].paragraph and sentences[before].paragraph == sentences[after].paragraph
        for at in range(before + 1, after)
    }


def _scan(text: str, depth: int) -> tuple[int, int, bool]:
    """The characters inside quotation marks, the depth at the end, and any unmatched close."""
    inside, last, stray = 0, 0, False
    for mark in _MARK.finditer(text):
        inside += mark.start() - last if depth else 0
        last = mark.start()
        stray |= not depth and not mark["opens"]
        depth = depth + 1 if mark["opens"] else max(depth - 1, 0)
    return inside + (len(text) - last if depth else 0), depth, stray


def _leads_in(text: str) -> bool:
    return has_sign("quotation", "lead_in", text[-60:])


def _marked_end(sentences: Sequence[Sentence], start: int, depth: int) -> int:
    """The last sentence of a passage whose opening mark is in the sentence at `start`."""
    opening = sentences[start].text
    if _CLOSES_SENTENCE.search(opening):
        return start  # it closes, and an inner mark was left open
    introduced = (
        opening[0] in '“"' or re.search(r""":\W{0,4}["“]|that,? ["“]""", opening) is not None
    )
    boundary = likely = None
    for at in range(start + 1, min(start + _LONGEST_PASSAGE, len(sentences))):
        text, before = sentences[at].text, sentences[at - 1].text
        if has_sign("quotation", "emphasis", text) and boundary is None:
            likely = at - 1
        if boundary is None and sentences[at].paragraph != sentences[start].paragraph:
            boundary = at
        reopens = text[0] in '“"'
        if boundary is not None and (
            at - boundary > _ACROSS_PARAGRAPHS
            or _CLOSES_SENTENCE.search(sentences[boundary - 1].text)
            or (_leads_in(before) and reopens)
            or re.search(r""":\W{0,4}["“]""", text)
        ):
            break
        # Each paragraph of a long passage may open with a mark that is never closed.
        _, depth, _ = _scan(text[1:] if reopens and not _leads_in(before) else text, depth)
        if _CLOSES_SENTENCE.search(text) and boundary is None:
            likely = at
        if not depth:
            if at - start < 3 or _CLOSES_SENTENCE.search(text) or text[-1] in '”"':
                return at
            depth = 1
    if likely is not None:
        return likely
    return _unmarked_end(sentences, start) if introduced else start


def _starts_unmarked(before: Sentence, first: Sentence) -> bool:
    return (
        before.paragraph == first.paragraph
        and _leads_in(before.text)
        and has_sign("quotation", "quoting", before.text[-250:])
        and not has_sign("quotation", "own_list", before.text[-250:])
    )


def _unmarked_end(sentences: Sequence[Sentence], start: int, *, single: bool = False) -> int:
    """A passage without a closing mark runs until the court is heard again."""
    paragraph = sentences[start].paragraph
    stop = min(start + _UNMARKED, len(sentences))
    for at in range(start, stop):
        text = sentences[at].text
        if at > start and (
            sentences[at].paragraph != paragraph
            or has_sign("quotation", "emphasis", text)
            or (not single and has_sign("quotation", "resumes", text))
            or (paragraph is None and at - start >= _UNMARKED_UNNUMBERED and not _ITEM.match(text))
        ):
            return at - 1
        if _SINGLE_CLOSES.search(text) if single else _CLOSES_SENTENCE.search(text):
            return at
    return stop - 1


def _lost_opening(sentences: Sequence[Sentence], end: int, first: int, quoted: set[int]) -> int:
    """Where a passage began that has only its closing mark. It is not before `first`."""
    for at in range(end, max(first, end - _UNMARKED) - 1, -1):
        if (
            at == first
            and at - 1 in quoted
            and sentences[at - 1].paragraph == sentences[end].paragraph
        ):
            return at
        if not at or sentences[at - 1].paragraph != sentences[end].paragraph:
            break
        if _leads_in(sentences[at - 1].text):
            return at
    return end
