"""Text becomes a `CohortQuery`, in which every word is bound or named as unsupported."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile

from core.loans.language import parts
from core.loans.language.asides import without_asides
from core.loans.language.assembly.draft import Draft, Unreadable
from core.loans.language.assembly.query import assemble, names_nothing, read_message
from core.loans.language.grammar import (
    analyses,
    dates,
    groupings,
    headings,
    lending,
    limits,
    logic,
    measures,
    numbers,
    numerals,
    ranges,
    results,
    statistics,
    terms,
    values,
    wording,
)
from core.loans.language.leftovers import stretches, unbound
from core.loans.language.lexicon import BookLexicon
from core.loans.language.rules import Parse, reduce
from core.loans.language.senses import settle, without_filler
from core.loans.language.spans import Span, at
from core.loans.language.tagging import tag
from core.query import CohortQuery
from core.query.expressions import conjuncts
from core.text.prose import quoted

RULES = (
    *wording.GRAMMAR,
    *numerals.GRAMMAR,
    *dates.GRAMMAR,
    *lending.VERBS,
    *ranges.GRAMMAR,
    *lending.WORDS,
    *headings.WORDS,
    *analyses.GRAMMAR,
    *groupings.EARLY,
    *values.NUMBERED,
    *limits.GRAMMAR,
    *lending.BUCKETS,
    *terms.GRAMMAR,
    *values.GRAMMAR,
    *numbers.ROWS,
    *headings.CONDITIONS,
    *lending.EVER,
    *statistics.GRAMMAR,
    *measures.COUNTS,
    *results.GRAMMAR,
    *numbers.UNNAMED,
    *logic.GRAMMAR,
    *measures.FIGURES,
    *lending.FIGURES,
    *results.GRAMMAR,
    *groupings.GRAMMAR,
)
LONGEST = 700
"""Characters. A longer message is prose, and is never mined for a query."""
MOST_NAMED = 8
_MOST_SPANS = 70
_PUTS_BACK = re.compile(r"(?i)\b(?:put|bring|add)\b.{1,40}\bback\b")
_COMPUTING = ("measure", "count", "stat", "share", "by", "wise", "top", "much", "relate", "vs")
_ARRANGING = ("by", "wise", "top", "which", "list", "vs", "between", "compare", "stat")
_TIES = frozenset(("same", "those", "also", "that_one"))
_GIVES_UP = frozenset(("never_mind", "instead", "ok", "okay", "fine", "then", "i mean", "i meant"))
_NARROWING = ("in", "at", "among", "within", "with", "during", "from", "under", "over", "above")
_OPENERS = ("and", "but", "what about", "how about", "wbu", "what if", "aur", "only", "just", "v")
_TELLING = (
    "measure",
    "number_column",
    "column",
    "segment",
    "value",
    "ranked",
    "analysis",
    "flag",
    "date",
    "unflagged",
    "shortfall",
    "quality",
)


@dataclass(frozen=True)
class BookReading:
    text: str
    query: CohortQuery
    unknown: tuple[tuple[int, int], ...] = ()
    """Where the phrases are that mean nothing here, or that name what the book lacks."""
    lacks: bool = False
    """Whether one of those is a lender's word, for something that this book does not hold."""
    choices: tuple[str, ...] = ()
    """What one of those could be, where it could be several of the book's things."""
    telling: int = 0
    """How many of its phrases are the book's own."""
    names_a_measure: bool = False
    counts: bool = False
    """Whether it asks how many rows."""
    computes: bool = False
    """Whether it has a word that asks for a figure, and a word of the book's to take it of."""
    asks: bool = False
    """Whether it names a figure, a breakdown, an analysis or a list."""
    arranges: bool = False
    """Whether it has a word that groups, ranks or limits, as no application has."""
    fragment: bool = False
    """Whether it only slices or groups, and names nothing to count."""
    points_back: bool = False
    """Whether a "that" or a "those" in it stands for an earlier answer."""
    follows_loans: bool = False
    """Whether it names an analysis over months, which no one application has."""
    narrows: bool = False
    """Whether it says "only", in any language."""
    follows: bool = False
    """Whether it changes the thread's last question."""

    @property
    def is_whole(self) -> bool:
        return not self.query.unsupported

    def remarking(self, *remarks: str) -> "BookReading":
        return replace(self, query=self.query.but(remarks=(*remarks, *self.query.remarks)))


def read(
    text: str,
    lexicon: BookLexicon,
    last: CohortQuery | None = None,
    shown: tuple[CohortQuery, ...] = (),
) -> BookReading:
    """`last` is the thread's last question, and `shown` has one for each row that it ranked."""
    if len(text) > LONGEST:
        return BookReading(text, CohortQuery(unsupported=(f"{text[:40]}…",)))
    if last is not None:
        reading, alone = _read(parse(text, lexicon, last), shown)
        if not alone:
            return reading
    return _read(parse(text, lexicon), ())[0]


def parse(text: str, lexicon: BookLexicon, last: CohortQuery | None = None) -> Parse:
    s = Parse(text, lexicon, last)
    spans = tag(text, lexicon, s.notes)
    settle(spans, text, lexicon, s.notes)
    spans, passed = without_asides(spans, text, in_a_thread=last is not None)
    s.notes += [f"I passed over “{aside}”." for aside in passed]
    own = lexicon.model.currency
    for typed in {it.name for it in spans if it.kind == "number" and it.name and own} - {own}:
        s.notes.append(f"The book is in {own}, and I did not convert your amount from {typed}.")
    s.said = frozenset(span.name for span in spans if span.kind == "filler")
    s.said |= {"also"} if _PUTS_BACK.search(text) else set()
    s.tagged = [span.but() for span in spans]
    s.spans = without_filler(spans)
    if len(s.spans) <= _MOST_SPANS:
        reduce(s, RULES)
    return s


def _read(s: Parse, shown: tuple[CohortQuery, ...]) -> tuple[BookReading, bool]:
    """Also whether the message is a whole question of its own."""
    text, lexicon, last = s.text, s.lexicon, s.last
    unknown = s.all("unknown", "absent", "ambiguous", "beyond")
    telling = sum(span.kind in _TELLING or span.name in ("lent", "disbursed") for span in s.tagged)
    telling += lexicon.is_live and any(it.name == "book" for it in s.tagged)
    if lexicon.is_live and not telling and s.all("much"):
        telling = len(s.named("cond", "dpd"))  # "30+" has no word of the book's in it
    draft, query, alone = Draft(), last or CohortQuery(), False
    choices: tuple[str, ...] = ()
    try:
        draft = read_message(s, shown)
        alone = _stands_alone(s, draft)
        asks = bool(
            draft.names_a_figure or draft.groups or draft.settings or draft.listing or draft.having
        )
        asks |= bool(s.all("rows") and draft.conditions)
        asks |= bool(lexicon.is_live and s.named("book", "book"))
        query = assemble(s, draft)
        left = unbound(s, draft, query)
    except Unreadable as error:
        asks, choices = telling > 0, error.choices
        unknown = unknown or (list(error.spans) if choices else [])
        left = [text[a:b] for a, b in stretches([*unknown, *error.spans], text)] or [text[:60]]
    left = left or _unanswered(s) or (_dangling(s, draft) if last is None else [])
    if not left and names_nothing(query) and not (last or s.all("book", "rows")):
        left = [text[:60]]
    if last and last.unsupported and not alone:
        if _moves_on(s, draft, last):
            s.notes.append(f"This leaves out {quoted(last.unsupported)}.")
        else:
            left = [*last.unsupported, *left]
    query = query.but(
        unsupported=tuple(dict.fromkeys(left))[:MOST_NAMED],
        remarks=tuple(dict.fromkeys(s.notes))[:MOST_NAMED],
    )
    kinds = {span.kind for span in s.tagged}
    rivals = (sense for span in unknown if span.kind == "ambiguous" for sense in span.value)
    reading = BookReading(
        text,
        query,
        unknown=stretches(unknown, text),
        lacks=not kinds.isdisjoint(("absent", "beyond")),
        choices=tuple(map(lexicon.spelled, rivals)) or choices,
        telling=telling,
        names_a_measure=not kinds.isdisjoint(("measure", "shortfall"))
        or any(it.kind == "analysis" and it.name != "gap" for it in s.tagged)
        or {"stat", "number_column"} <= kinds,
        counts=("rows" in kinds and not kinds.isdisjoint(("count", "top", "list", "share")))
        or bool(query.listing),
        computes=not kinds.isdisjoint(_COMPUTING) and (telling > 0 or "rows" in kinds),
        asks=asks,
        fragment=kinds.isdisjoint(("rows", "count", "book", "list", "which"))
        and not (draft.names_a_figure or draft.settings),
        points_back="those" in s.said or _points_back(s.tagged),
        follows_loans=any(
            it.kind == "analysis" and it.name in ("roll", "curve") for it in s.tagged
        ),
        narrows="only" in s.said,
        arranges=any(it.kind in _ARRANGING and it.name != "per" for it in s.tagged),
        follows=last is not None,
    )
    return reading, alone


def _unanswered(s: Parse) -> list[str]:
    """A last "and what did they bring in?" whose every word is idle still asks for something."""
    words = [it for it in s.tagged if it.kind != "stop"]
    tail = list(takewhile(lambda it: it.kind == "filler", reversed(words)))[::-1]
    joined = len(tail) < len(words) and words[-len(tail) - 1].kind == "and"
    asks = len(tail) > 2 and tail[0].text == "what" and tail[1].name == "do"
    return [s.text[tail[0].start : tail[-1].end]] if joined and asks else []


def _dangling(s: Parse, draft: Draft) -> list[str]:
    """An "of them" with nothing before it speaks of an answer that was never given."""
    opener = at(s.tagged, 0)
    if opener.text in ("and", "aur") and not (draft.names_a_figure or draft.settings):
        return [s.typed(opener)]
    for index, span in enumerate(s.tagged):
        if span.kind in ("rows", "value", "segment", "flag", "column", "number", "book", "measure"):
            return []
        following = at(s.tagged, index + 1)
        described = following.name in ("that", "with", "in", "from") or following.kind != "filler"
        points = span.text in (
            "of them",
            "among them",
            "of that",
            "their",
            "its",
            "his",
            "her",
            "inme",
            "unme",
            "unka",
        )
        if points or (span.text in ("of those", "of these") and not described):
            return [s.typed(span)]
    return []


def _moves_on(s: Parse, draft: Draft, refused: CohortQuery) -> bool:
    """Whether a reply to a refusal gives up the refused words, or puts others for them."""
    if not _GIVES_UP.isdisjoint((*s.said, *(span.text for span in s.tagged))):
        return True
    if "those" in s.said or any(
        span.text in ("ones", "their", "its", "of them") for span in s.tagged
    ):
        return False
    earlier = {parts.field_of(it) for it in conjuncts(refused.where)}
    added = [it for it in draft.conditions if parts.field_of(it) not in (*earlier, parts.TIME)]
    # Where no figure was understood, the refused words may be the very thing that was asked for.
    replaces = added and "only" not in s.said and (s.lexicon.lends or not refused.implied)
    # "What about Pune?" offers another slice. "In Pune?" narrows the one that was refused.
    opener = next((it for it in s.tagged if it.kind != "and"), None)
    replaces = replaces and not (opener and opener.text in _NARROWING)
    return bool(replaces) or (draft.names_a_figure and not refused.measures)


def _stands_alone(s: Parse, draft: Draft) -> bool:
    """A figure and a slice of its own make a whole question, unless a word ties it to the last."""
    if s.last is None or "afresh" in s.said:
        return True
    words = [
        span for span in s.tagged if span.name != "manners" and span.kind not in ("comma", "stop")
    ]
    opening = " ".join(span.text for span in words[:1])
    tied = not _TIES.isdisjoint(s.said) and opening != "also"
    tied |= any(it.text == "ones" and it.start < 20 for it in s.tagged) and bool(draft.listing)
    typed = any(
        it.kind in ("measure", "number_column", "segment", "book", "rows") for it in s.tagged
    )
    tied |= not typed and any(it.kind == "share" for it in s.tagged)
    if tied or draft.dropped or draft.pinned or opening in _OPENERS or _points_back(s.tagged):
        return False
    analysis = draft.settings.get("analysis")
    if analysis in ("roll", "ecl", "review", "curve") and s.last.analysis != analysis:
        return True
    looked_up = any(parts.field_of(it) in ("loan_id", "row") for it in draft.conditions)
    if looked_up:
        return True
    subject = draft.names_a_figure or draft.listing or analysis or s.all("book")
    whole_book = any(it.name == "book" or draft.groups for it in s.all("book"))
    sliced = draft.groups or draft.conditions or (whole_book and draft.names_a_figure)
    # "Which state is worst?" ranks the rows on show.
    ranks = draft.direction and draft.groups == list(s.last.group_by) and not draft.conditions
    named = any(it.kind in ("measure", "number_column", "count") for it in s.tagged)
    return bool(subject and sliced) and not (ranks and not named)


def _points_back(spans: list[Span]) -> bool:
    """A "that" or an "it" that stands for the last answer, unlike "loans that" or "are there"."""
    for left, span in zip([spans[0], *spans], spans, strict=False) if spans else ():
        words = set(span.text.split())
        if words.isdisjoint(("that", "it", "this", "there", "their", "them", "its")):
            continue
        if span.kind == "by":
            return True
        relative = left.kind in ("rows", "column", "value", "segment") and left is not span
        empty = span.text in ("there", "it") and left.text in ("are", "is", "were", "would", "hi")
        own = span.text in ("their", "its") and any(
            it.kind in ("rows", "column") for it in spans[: spans.index(span)]
        )
        dated = span.text == "this" and any(
            it.kind == "grain" and it.start > span.start for it in spans
        )
        single = len(words) == 1 or span.text in ("of them", "among them")
        own |= len(words) > 1 and any(it.kind == "rows" for it in spans[: spans.index(span)])
        if single and not (relative or empty or own or dated):
            return True
    return False
