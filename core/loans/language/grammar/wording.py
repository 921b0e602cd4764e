"""Joining words that mean one thing or another by their neighbours, settled before all else."""

from core.loans.language.rules import Grammar, Outcome, Sentence
from core.loans.language.spans import Span, joined

GRAMMAR = Grammar()
rule = GRAMMAR.rule
_DEGREES = {">": "more", "<": "less"}
_NUMBERS = ("number", "numeral")


@rule("onward")
def and_then_a_bound(s: Sentence, word: Span) -> Outcome:
    """ "Over 10 and under 20", and the "+" that means "too"."""
    left, right = s.before(), s.after()
    if word.text == "+":
        if left.kind in _NUMBERS or (
            left.kind in ("value", "grain", "measure") and right.kind != left.kind
        ):
            return None
        if left.kind == right.kind == "number_column":
            return word.but(kind="arithmetic", name="+")
        s.said |= {"also"} if left.kind == "edge" else set()
        return word.but(kind="and", name="and")
    link, _, bound = word.text.partition(" ")
    if (
        link not in ("and", "or")
        or right.kind not in (*_NUMBERS, "vs", "stat", "book")
        or right.lead
    ):
        return None
    if right.kind == "vs" and right.name != "than":
        return None
    op = word.name.rstrip("=")
    return [
        word.but(kind=link, name=link, text=link),
        word.but(kind="bound", name=op, text=bound, lead=()),
    ]


@rule("bound vs:than")
def with_its_than(s: Sentence, word: Span, than: Span) -> Outcome:
    return joined("bound", word.name, None, word, than)


@rule("not:no bound")
def no_more_than(s: Sentence, word: Span, bound: Span) -> Outcome:
    op = {">": "<=", "<": ">="}.get(bound.name)
    return joined("bound", op, None, word, bound) if op else None


@rule("bound")
def than_another(s: Sentence, word: Span) -> Outcome:
    """In "is F worse than G" two things are compared, and no limit is set."""
    right = s.after(2) if s.after().kind in ("column", "rows") else s.after()
    if (
        word.text in ("under", "within")
        and right.kind in ("value", "segment")
        and s.before().kind != "column"
    ):
        return []
    if not word.text.endswith(" than"):
        return None
    earlier = s.spans[: s.matched[0]]
    if right.kind in _NUMBERS:
        unit = s.after(2)
        alike = [it for it in earlier if it.kind in _NUMBERS and len(it.text) == len(right.text)]
        years = len(right.text) == 4 and right.text[:2] in ("19", "20")
        compares = any(
            years and it.text[:2] in ("19", "20") or unit.kind == s.beside(it, 1).kind == "grain"
            for it in alike
        )
    elif right.kind == "value":
        column = s.lexicon.column(right.name)
        rival = any(it.kind == "value" and it.name == right.name for it in earlier)
        compares = (
            rival
            or not (column and column.ordered)
            or (s.last is not None and not s.all("rows") and "that" in s.said)
        )
    else:
        compares = right.kind in (
            "segment",
            "flag",
            "unflagged",
            "rest",
            "not",
            "month",
            "part",
            "when",
        )
        compares |= right.kind == "grain" and s.after(2).kind == "number"
    if not compares:
        return None
    degree = word.but(kind="degree", name=_DEGREES.get(word.name, word.name))
    return [degree, word.but(kind="vs", name="than", lead=())]


@rule("between")
def between_two_sides(s: Sentence, word: Span) -> Outcome:
    """ "The gap between 36 and 60 months" is no range."""
    earlier = s.spans[: s.matched[0]]
    compares = any(
        it.kind == "compare" or (it.kind, it.name) == ("wise", "split") for it in earlier
    )
    numbers = s.before().kind == "number_column" and s.before().led_by("with", "for")
    link = next((it for it in s.spans[s.matched[1] :] if it.kind == "and"), None)
    if (
        not compares
        or numbers
        or link is None
        or s.all("step")
        or s.after().kind in ("date", "number_column", "made", "measure")
    ):
        return None
    link.kind = link.name = "vs"
    return []


@rule("rest")
def those_that_are_not(s: Sentence, word: Span) -> Outcome:
    denies = word.text.endswith(("nt", "not", "without"))
    if not denies or s.after().kind in ("edge", "stop", "comma", "by"):
        return None
    rows = word.but(kind="rows", name="loan" if s.lexicon.lends else "row")
    return [
        rows,
        word.but(kind="not", name="no" if "without" in word.text else "not", lead=("that",)),
    ]


@rule("not:except")
def loans_taken_out(s: Sentence, word: Span) -> Outcome:
    takes = word.text in ("take out", "taking out") and s.before().kind not in (
        "edge",
        "stop",
        "comma",
        "and",
    )
    return word.but(kind="made", name="made") if takes else None


@rule("not:no comma")
def no_as_a_reply(s: Sentence, word: Span, mark: Span) -> Outcome:
    return [] if s.before().kind == "edge" else None


@rule("step|periodic:trend number_column step|periodic:trend")
def as_it_rises(s: Sentence, first: Span, column: Span, second: Span) -> Outcome:
    """ "How does it change as DTI goes up"."""
    return [first.but(kind="by", name="by"), column.but(lead=())] if column.led_by("on") else None


@rule("number_column comma bound|number|between")
def in_brackets(s: Sentence, column: Span, mark: Span, limit: Span) -> Outcome:
    return [column, limit] if mark.text == "(" else None


@rule("asks_when")
def when_was_it(s: Sentence, word: Span) -> Outcome:
    """ "When" and "where" open a question about a time or a place, and elsewhere a condition."""
    if s.before().kind not in ("edge", "stop") or not s.after().led_by("is", "do", "has"):
        following = s.after()
        following.lead = (*word.lead, "with", *following.lead) if following.kind != "edge" else ()
        return []
    places = [it for it in ("branch", "state", "city", "region") if it in s.lexicon.model.by_name]
    if not s.all("top", "ranked") or s.all("column", "grain"):
        return [] if word.name == "where" or s.all("date") else None
    if word.name == "when":
        return word.but(kind="grain", name="month")
    return word.but(kind="column", name=places[0], value=places[0]) if places else None
