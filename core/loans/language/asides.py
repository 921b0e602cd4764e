"""The parts of a message that speak of the asker or the occasion, and not of the book.

Any unknown word may be a condition, so one is let go only where the shape of the message shows it
to be an aside, and the answer then says what it passed over.
"""

from collections.abc import Iterator

from core.loans.language.neighbours import COLUMNS
from core.loans.language.spans import Span, at
from core.loans.language.spelling import is_english_in_some_form
from core.loans.language.vocabularies import word_set

_ASKING = (*COLUMNS, "measure", "segment", "count", "ranked", "value", "unflagged")
_FIGURED = (
    "measure",
    "count",
    "stat",
    "share",
    "by",
    "wise",
    "top",
    "segment",
    "analysis",
    "ranked",
    "much",
    "list",
)
_FIRM = ("value", "period", "segment", "code", "beyond")
_CONJUNCTIONS = ("so", "but", "because", "since", "as", "and")


def _words(name: str) -> frozenset[str]:
    return word_set("asides", "words", name)


def without_asides(
    spans: list[Span], text: str, *, in_a_thread: bool
) -> tuple[list[Span], list[str]]:
    """The spans that remain, and what was passed over, as typed."""
    said = {word for span in spans for word in span.text.split()}
    if not (said & _words("occasion") or any(it.kind in ("unknown", "absent") for it in spans)):
        return spans, []
    for span in spans:
        if span.kind == "unknown" and text[span.start].isupper():
            span.marks |= {"titled"}
    clauses = list(_clauses(spans))
    for before, clause in zip([None, *clauses], clauses, strict=False):
        whole = clause[-1].text == "." and (before is None or before[-1].kind == "stop")
        if whole and not any(span.name == "only" for span in clause):
            clause[0].marks |= {"sentence"}
    weights = [_weight(clause) for clause in clauses]
    asking = max(range(len(clauses)), key=lambda n: (_asks(clauses[n]), weights[n]))
    kept: list[Span] = []
    passed = []
    for index, (clause, weight) in enumerate(zip(clauses, weights, strict=True)):
        beside_a_question = weight < max(weights)
        signed = (
            index > 0
            and len(clause) <= 2
            and "titled" in clause[0].marks
            and _signs_off(clauses[index - 1])
        )
        remark = beside_a_question and _is_aside(clause) and not _names_a_figure(clause, spans)
        asides = [clause] if signed or remark else _within(clause)
        if index != asking and _asks(clauses[asking]) and _adds_nothing(clause, clauses[asking]):
            asides = [clause]
        dropped = {id(span) for aside in asides for span in aside}
        if (
            asides != [clause]
            and index != asking
            and _asks(clauses[asking])
            and _sets_the_scene(clause)
        ):
            asides, dropped = [clause], _all_but_its_subject(clause, clauses[asking])
        kept += [span for span in clause if id(span) not in dropped or span.kind == "stop"]
        passed += [text[aside[0].start : aside[-1].end].strip(" ,.;\n") for aside in asides]
    asks = any(span.kind in _FIGURED for span in kept) or in_a_thread
    return (kept, passed) if asks else (spans, [])


def _clauses(spans: list[Span]) -> Iterator[list[Span]]:
    clause: list[Span] = []
    for index, span in enumerate(spans):
        following = at(spans, index + 1)
        turns = span.text in _CONJUNCTIONS and (
            following.text in _words("personal") or following.name == "request"
        )
        if clause and (turns or span.text == "so"):
            yield clause
            clause = []
        clause.append(span)
        spaced_dash = span.kind == "dash" and at(spans, index - 1).kind != "number"
        if span.kind in ("stop", "comma") or span.text == ":" or spaced_dash:
            yield clause
            clause = []
    if clause:
        yield clause


def _signs_off(clause: list[Span]) -> bool:
    return any(word in span.text for span in clause[-2:] for word in ("regard", "thank", "cheer"))


def _weight(clause: list[Span]) -> int:
    strong = sum(span.kind in ("measure", "count", "stat", "by", "which") for span in clause)
    return 2 * strong + sum(span.kind in _ASKING for span in clause)


def _is_aside(clause: list[Span]) -> bool:
    """A remark with a subject of its own, which holds nothing that could pick rows."""
    unknown = [span for span in clause if span.kind in ("unknown", "absent")]
    said = {word for span in clause for word in span.text.split()}
    if any(_may_be_borrowers(clause, index) for index in range(len(clause))):
        return False
    if not all(map(_could_be_chatter, unknown)):
        return False
    if not unknown or any(span.kind in _FIRM or _is_figure(span) for span in clause):
        return False
    if not said.isdisjoint(_words("narrowing")) and not _only_softens(clause):
        return False
    occasional = any(span.name == "occasion" for span in clause) or not said.isdisjoint(
        _words("occasion")
    )
    occasional |= at(clause, 1).kind == "to" and clause[0].text.endswith("ing")  # an aim
    if any(_is_governed(clause, index) for index in range(len(clause))) and not occasional:
        return False
    return occasional or (not said.isdisjoint(_words("personal")) and len(clause) > 2)


def _names_a_figure(clause: list[Span], spans: list[Span]) -> bool:
    """Whether it is an item of the question's own list: "The board wants AUM, GNPA and PAR"."""
    elsewhere = {(it.kind, it.name) for it in spans if it not in clause}
    figures = (it for it in clause if it.kind in ("measure", "number_column", "stat", "share"))
    named = any((it.kind, it.name) not in elsewhere for it in figures)
    return named and (clause[-1].text == "," or at(spans, spans.index(clause[0]) - 1).text == ",")


def _asks(clause: list[Span]) -> bool:
    figured = any(span.kind in _FIGURED and span.kind != "by" for span in clause)
    requested = any(
        span.name in ("request", "show") or span.kind in ("count", "which") for span in clause
    )
    return figured and (requested or clause[-1].text == "?")


def _is_an_hour(clause: list[Span], index: int) -> bool:
    span = clause[index]
    timed = at(clause, index - 1).text in ("at", "by", "before")
    return span.kind == "number" and timed and not span.value.unit and span.value.value <= 12


def _adds_nothing(clause: list[Span], question: list[Span]) -> bool:
    """A sentence whose words of the book, if any, the question repeats: "Need it for slide 4"."""
    said = {word for span in clause for word in span.text.split()}
    told = clause[0].text.partition(" ")[0] in _words("subjects") or "sentence" in clause[0].marks
    personal = told and len(clause) > 4
    occasional = any(it.name == "occasion" for it in clause) or said & _words("occasion")
    sentence = clause[-1].text in (".", "!") or question[-1].text == "?"
    if not (sentence and (personal or occasional)) or _asks(clause) or said & _words("narrowing"):
        return False
    repeated = {span.text for span in question}
    for index, span in enumerate(clause):
        numbers_a_page = span.kind == "number" and at(clause, index - 1).text in _words("occasion")
        numbers_a_page |= _is_an_hour(clause, index) and bool(occasional)
        if span.kind == "unknown" and at(clause, index - 1).text in _words("wanting"):
            return False
        shapes = span.kind in (
            *_ASKING,
            *_FIRM,
            *_FIGURED,
            "number",
            "not",
            "month",
            "part",
            "grain",
        )
        if shapes and not (span.text in repeated or numbers_a_page):
            return False
        if span.kind in ("unknown", "absent") and not _could_be_chatter(span):
            return False
        governed = _is_governed(clause, index) and not span.text.endswith("ing")
        if _may_be_borrowers(clause, index) or (governed and not occasional):
            return False
    return any(span.kind != "filler" for span in clause[:-1])


def _sets_the_scene(clause: list[Span]) -> bool:
    """A statement beside the question, which names a cohort: "I hear that 2007 was dreadful"."""
    told = clause[0].text.partition(" ")[0] in _words("subjects") or "sentence" in clause[0].marks
    subject = told and len(clause) > 4 and not _asks(clause)
    said = {span.text for span in clause}
    narrows = not said.isdisjoint(_words("narrowing") - {"loan", "borrower", "customer"})
    unknown = [n for n, span in enumerate(clause) if span.kind in ("unknown", "absent")]
    if not (subject and unknown) or narrows or any(map(_sets_a_limit, clause)):
        return False
    for index in unknown:
        span, left, right = clause[index], at(clause, index - 1), at(clause, index + 1)
        beside = right.kind in ("value", "rows", "book", "measure", "segment", "number")
        describes = (beside or left.kind in ("value", "rows")) and not span.text.endswith("ing")
        describes &= span.text not in _words("hunches")
        describes &= left.kind != "rows" or left.name != "person"
        if describes or _may_be_borrowers(clause, index) or _is_governed(clause, index):
            return False
        if not _could_be_chatter(span) or ("titled" in span.marks and index > 0):
            return False
    return True


def _sets_a_limit(span: Span) -> bool:
    dated = span.kind == "number" and span.value.plain and 1950 <= span.value.value <= 2050
    return span.kind in ("not", "bound", "code") or (span.kind == "number" and not dated)


def _all_but_its_subject(scene: list[Span], question: list[Span]) -> set[int]:
    """Its values and years stay, unless the question has its own of the same column."""
    own = {span.name for span in question if span.kind in ("value", "column")}
    subject = (it for it in scene if it.kind in ("value", "number") and it.name not in own)
    return set(map(id, scene)) - set(map(id, subject))


def _may_be_borrowers(clause: list[Span], index: int) -> bool:
    """As in "I am studying immigrants", and "the farmers we lend to"."""
    span, following = clause[index], at(clause, index + 1)
    plural = span.kind == "unknown" and span.end - span.start > len(span.text)
    ends = following.kind in ("edge", "stop", "comma") or following.name == "person"
    return plural and ends and span.text not in _words("occasion")


def _could_be_chatter(span: Span) -> bool:
    """A word that is neither English nor a name may be the lender's own, for a kind of loan."""
    return (
        "titled" in span.marks
        or span.text in _words("occasion")
        or all(map(is_english_in_some_form, span.text.split()))
    )


def _is_figure(span: Span) -> bool:
    return span.kind == "number" or (span.kind == "not" and span.name == "except")


def _only_softens(clause: list[Span]) -> bool:
    """ "Just curious" narrows nothing; "just pilots" does."""
    narrowing = [n for n, span in enumerate(clause) if span.text in _words("narrowing")]
    return all(clause[n].text == "just" and at(clause, n + 1).kind != "unknown" for n in narrowing)


def _is_governed(clause: list[Span], index: int) -> bool:
    """Even in an aside, "for teachers" and "in Chicago" are conditions."""
    span, left = clause[index], at(clause, index - 1)
    if left.name == "article" and left.text != "the" and left.text != "a":
        left = at(clause, index - 2)
    governed = left.text in _words("governing") and left.text != "to"
    return span.kind in ("unknown", "absent") and governed and span.text not in _words("occasion")


def _within(clause: list[Span]) -> list[list[Span]]:
    """A preamble before the asking starts, and "for the board meeting" wherever it stands."""
    found = []
    first = next((n for n, span in enumerate(clause) if _starts_the_question(span)), None)
    starts = [n for n in range(first or 0) if clause[n].text in _words("asking")]
    if starts and len(preamble := clause[: starts[-1] + 1]) > 1 and _is_aside(preamble):
        found.append(preamble)
    for index, span in enumerate(clause):
        if span.text in ("for", "before") and (index >= (first or 0) or index == 0):
            stop = index + 1
            while at(clause, stop).name == "article" or at(clause, stop).kind == "periodic":
                stop += 1
            noun = stop
            stop += at(clause, stop + 1).text in _words("occasion") and index == 0
            while at(clause, stop).text in _words("occasion"):
                stop += 1
            if stop > noun > index + 1:
                found.append(clause[index:stop])
    return found


def _starts_the_question(span: Span) -> bool:
    return span.kind in (*_ASKING, "stat", "share", "top", "which", "by", "number", "much", "rows")
