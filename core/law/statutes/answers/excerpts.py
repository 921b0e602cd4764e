"""Picks the part of a provision that answers. An excerpt is always one verbatim span."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from core.law.statutes.results import Quote
from core.law.statutes.wording import cues
from core.query import Intent
from core.retrieval.keywords import stems

Span = tuple[int, int]
_LINE = re.compile(r"\S(?:.*\S)?")
_WORD = re.compile(r"[^\W_]+")
_SUBSECTION = re.compile(r"\(\d+[A-Z]*\)")
_CLAUSE = re.compile(r"\([a-z]{1,4}\)")
_ROMAN = re.compile(r"\([ivx]+\)")
_LETTERED = re.compile(rf"(?!{_ROMAN.pattern}){_CLAUSE.pattern}")
_ASIDE = re.compile(r"(?i)illustrations?\b")
_AFTERWORD = re.compile(r"(?i)illustrations?\b|explanation|exception|provided\b")
_OPEN_END = re.compile(r"(?:[—–:,;-]|\b(?:and|or))$")
_LEAD_IN = re.compile(r"[—–:-]$")
_QUALIFIERS: dict[Literal["proviso", "exception"], re.Pattern[str]] = {
    "proviso": re.compile(r"\bProvided,? (?:further|also|that|always|however)|\bprovided that"),
    "exception": re.compile(r"(?m)^Exception|\bExceptions?\s?\d?\.?\s?[—–-]"),
}
_MAX_MARKS = 6
_TERM_CHARS = 100  # a defined term opens its line


@dataclass(frozen=True)
class Need:
    """What is known of the part that is wanted."""

    intent: Intent = "unknown"
    terms: Mapping[str, float] = field(default_factory=dict)
    """Stems and their weights."""
    punishment: bool = False
    amount: bool = False
    cited_part: str = ""
    """A sub-section that the asker cited."""
    likely_part: str = ""
    """The sub-section or defined term of the description that matched."""
    likely_span: Span | None = None
    """The chunk that matched."""

    @property
    def cue(self) -> re.Pattern[str] | None:
        if self.intent == "temporal":
            return cues.PERIOD
        if self.punishment:
            return cues.PUNISHMENT
        if self.amount:
            return cues.AMOUNT
        return cues.DEFINITION if self.intent in ("definitional", "comparative") else None


def excerpt(text: str, need: Need, *, limit: int) -> Quote:
    lines = [match.span() for match in _LINE.finditer(text)]
    if not lines:
        return Quote(excerpt="")
    if len(text) <= limit:
        return quote(text, (lines[0][0], lines[-1][1]), need)
    best = _best_line(text, lines, need)
    if lines[best][1] - lines[best][0] > limit:
        return quote(text, _window(text, lines[best], need, limit), need)
    return quote(text, _grown(text, lines, best, need, limit), need)


def quote(text: str, span: Span, need: Need) -> Quote:
    start, end = span
    rest = text[end:]
    # A proviso qualifies its own sub-section, and an Exception the whole provision.
    own = re.split(rf"\n(?={_SUBSECTION.pattern}|\(\w+\) [\"“])", rest, maxsplit=1)[0]
    scopes = {"proviso": own, "exception": rest}
    return Quote(
        excerpt=text[start:end],
        marks=_marks(text[start:end], need),
        cut_before=bool(text[:start].strip()),
        cut_after=bool(rest.strip()),
        followed_by=tuple(kind for kind, cue in _QUALIFIERS.items() if cue.search(scopes[kind])),
    )


def part_span(text: str, part: str) -> Span | None:
    """Where a sub-section such as "(2)" or "(1)(a)", or a defined term, lies."""
    if not part.startswith("("):
        term = cues.term_key(part)
        lines = (m for m in _LINE.finditer(text) if term in cues.quoted_terms(m[0][:_TERM_CHARS]))
        return next((line.span() for line in lines), None)
    start, end = 0, len(text)
    for number in re.findall(r"\(\w+\)", part):
        opening = re.compile(rf"(?im)^(?:\(\w+\) ?)*?{re.escape(number)}")
        found = opening.search(text, start, end)
        if found is None:
            return None
        sibling = _sibling_of(number)
        following = re.compile(rf"\n{sibling.pattern}").search(text, found.end(), end)
        start, end = found.start(), following.start() if following else end
    return start, end


def periods_in(text: str) -> list[str]:
    """The time limits that a text sets, leaving out terms of imprisonment."""
    found = (m for m in cues.PERIOD.finditer(text) if not _is_sentence(text, m.start()))
    return list(dict.fromkeys(match[0] for match in found))


def _sibling_of(number: str) -> re.Pattern[str]:
    """After clause (c), "(i)" opens a sub-clause. After (h), it is the next clause."""
    if number[1].isdigit():
        return _SUBSECTION
    return _CLAUSE if _ROMAN.match(number) or number in ("(h)", "(u)", "(w)") else _LETTERED


def _is_sentence(text: str, position: int) -> bool:
    return "imprisonment" in text[max(0, position - 70) : position]


def _best_line(text: str, lines: Sequence[Span], need: Need) -> int:
    cited = part_span(text, need.cited_part) if need.cited_part else None
    likely = part_span(text, need.likely_part) if need.likely_part else None
    shared = [need.terms.keys() & set(stems(text[start:end])) for start, end in lines]
    lines_with = Counter(stem for found in shared for stem in found)
    worth = {s: need.terms[s] * math.log(1 + len(lines) / n) for s, n in lines_with.items()}
    most = sum(worth.values()) or 1.0
    opening = 0.9 if need.intent in ("procedural", "exploratory") and not likely else 0.45
    illustrating = False
    scores = []
    for number, (start, end) in enumerate(lines):
        line = text[start:end]
        if _SUBSECTION.match(line) or _AFTERWORD.match(line):
            illustrating = bool(_ASIDE.match(line))
        score = sum(worth[stem] for stem in shared[number]) / most
        score += 10 * _holds(cited, start) + 0.9 * _holds(likely, start)
        score += 0.3 * _holds(need.likely_span, start) + opening * (number == 0)
        score += 0.4 * any(span and span[0] == start for span in (cited, likely))
        score += _cue_worth(line, need) - 2 * illustrating - 0.3 * bool(_AFTERWORD.match(line))
        scores.append(score - 0.1 * number / len(lines))
    return scores.index(max(scores))


def _holds(span: Span | None, position: int) -> bool:
    return span is not None and span[0] <= position < span[1]


def _cue_worth(line: str, need: Need) -> float:
    if need.cue is cues.PERIOD:
        return 1.0 * bool(periods_in(line))
    if need.cue is cues.DEFINITION:
        terms = (term.split() for term in cues.quoted_terms(line[:_TERM_CHARS]))
        asked = max((len(term) for term in terms if set(term) <= need.terms.keys()), default=0)
        return 0.3 * bool(need.cue.search(line)) + 0.7 * asked
    return 1.0 * bool(need.cue and need.cue.search(line))


def _grown(text: str, spans: Sequence[Span], best: int, need: Need, limit: int) -> Span:
    """Add the words that lead in to a clause, and the lines that finish its sentence."""
    lines = [text[start:end] for start, end in spans]

    def fits(first: int, last: int) -> bool:
        return first >= 0 and last < len(spans) and spans[last][1] - spans[first][0] <= limit

    def punishes(number: int) -> bool:
        return need.cue is cues.PUNISHMENT and bool(cues.PUNISHMENT.search(lines[number]))

    defines = bool(_CLAUSE.match(lines[best]) or _SUBSECTION.match(lines[best])) and bool(
        cues.quoted_terms(lines[best][:_TERM_CHARS])
    )
    steps = need.intent == "procedural" and not need.cited_part
    first = last = lead = best
    while lead and not _SUBSECTION.match(lines[lead]):
        if not (steps or _OPEN_END.search(lines[lead - 1])):
            break
        lead -= 1
    if fits(lead, best) and not defines:
        first = lead
    while fits(first - 1, last) and punishes(first - 1) and not need.cited_part:
        first -= 1
    while fits(first, last + 1):
        line, following = lines[last : last + 2]
        if _ASIDE.match(following) or (defines and cues.quoted_terms(following[:_TERM_CHARS])):
            break
        unfinished = _OPEN_END.search(line) and not _SUBSECTION.match(following)
        graded = punishes(last + 1) and not need.cited_part
        if not (steps or unfinished or graded or following.startswith("Provided")):
            break
        last += 1
    while last > best and _LEAD_IN.search(lines[last].removesuffix(":")):
        last -= 1
    start, end = spans[first][0], spans[last][1]
    if _LEAD_IN.search(lines[last]) and not text[end:].lstrip().startswith("Provided"):
        # Rather part of the first clause than none of it.
        end = max(end, text.rfind(" ", end, start + limit))
    return start, end


def _window(text: str, line: Span, need: Need, limit: int) -> Span:
    """Part of a long line: its start, unless the words that answer come later."""
    start, end = line
    wanted = need.cue if need.cue is not cues.DEFINITION else None
    found = list(wanted.finditer(text, start, end)) if wanted else []
    if wanted is cues.PERIOD:
        found = [match for match in found if not _is_sentence(text, match.start())]
    if found and found[0].end() > start + limit * 0.55:
        earliest = max(start, min(found[0].start() - limit // 3, end - limit))
        start = text.find(" ", earliest, end) + 1 or earliest
    if end - start > limit:
        space = text.rfind(" ", start + 1, start + limit)
        end = space if space > 0 else start + limit
    return start, end


def _marks(shown: str, need: Need) -> tuple[Span, ...]:
    """The period, punishment or amount, then the first use of each word of the question."""
    marks: list[Span] = []
    if need.cue in (cues.PERIOD, cues.PUNISHMENT):
        periods = cues.PERIOD.finditer(shown)
        sentence = need.cue is cues.PUNISHMENT
        marks += [m.span() for m in periods if _is_sentence(shown, m.start()) == sentence]
    elif need.cue is cues.AMOUNT:
        marks += [match.span() for match in cues.AMOUNT.finditer(shown)]
    unmarked = {stem for stem, weight in need.terms.items() if weight == 1}
    for word in _WORD.finditer(shown):
        if not unmarked:
            break
        stem = "".join(stems(word[0]))
        if stem in unmarked and not any(_holds(mark, word.start()) for mark in marks):
            unmarked.remove(stem)
            marks.append(word.span())
    return tuple(sorted(marks[:_MAX_MARKS]))
