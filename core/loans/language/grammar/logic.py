"""And, or, not and versus: how conditions go together."""

import math
import re
from datetime import date

from core.loans.language import parts
from core.loans.language.grammar.values import condition
from core.loans.language.rules import Grammar, Outcome, Parse
from core.loans.language.spans import Span, joined
from core.query.expressions import Blank, Compare, Condition, During, InSegment, conjuncts

GRAMMAR = Grammar()
rule = GRAMMAR.rule
_RESTATES = re.compile(r"(?i)\s*\(\s*|[\s,(]*(?:i\.?e\.?|that is|meaning|yaani|matlab)[\s,]*")


def _are_alternatives(first: Span, second: Span) -> bool:
    """Values of one column, which no row can have together."""
    classes = {first.name, second.name}
    if "is npa" in classes and not classes.isdisjoint(("is sma", "sma_class")):
        return True
    if first.name != second.name or not first.name:
        return False
    if "period" in first.marks:
        return first.marks.isdisjoint(("open", "since")) and second.marks.isdisjoint(("open",))
    listable = (During, Blank, InSegment)
    return all(
        parts.values_in(it.value) or isinstance(it.value, listable) or "listed" in it.marks
        for it in (first, second)
    )


@rule("all? column not:except cond")
def all_of_them_except(
    s: Parse, every: Span | None, column: Span, word: Span, cond: Span
) -> Outcome:
    """ "For all grades other than F" is one figure, where "by grade, except F" is several."""
    first = every or column
    return [word, cond] if column.name == cond.name and first.led_by("for", "in", "of") else None


@rule("cond rows? comma? cond")
def restated(s: Parse, first: Span, rows: Span | None, _: Span | None, second: Span) -> Outcome:
    """ "Current (0 dpd)" is one condition said twice, and so is "last month, that is May"."""
    if (
        first.name == second.name
        and first.periods
        and second.periods
        and _days(first) == _days(second)
    ):
        return [first, *filter(None, [rows])]
    between = s.text[(rows or first).end : second.start]
    if not _RESTATES.fullmatch(between) or not {first.name, second.name} <= set(parts.ARREARS):
        return None
    if first.name == second.name:
        return None
    made = condition(parts.both(first.value, second.value), first, second)
    return [made.but(name=first.name, marks=first.marks), *filter(None, [rows])]


def _days(cond: Span) -> tuple[date | None, date | None]:
    return cond.periods[0].start, cond.periods[-1].end


@rule("cond rows? comma? and|or|comma|slash? cond")
def listed(
    s: Parse, first: Span, rows: Span | None, comma: Span | None, link: Span | None, second: Span
) -> Outcome:
    if not _are_alternatives(first, second):
        return None
    corrects = any(it.text in ("i mean", "i meant") and it.start > first.start for it in s.tagged)
    if corrects and (comma or (link and link.kind == "comma")):
        return second  # "last month, November I mean"
    if not (link or comma) and (second.lead or rows or "period" in first.marks):
        return None
    made = condition(parts.any_of((first.value, second.value)), first, second)
    made = made.marked("listed", *(["or"] if link and link.kind == "or" else []))
    again = link is not None and link.kind == "and" and second.led_by("in", "for")
    return made.marked("apart", "each") if again and "combined" not in s.said else made


def _ends(part: Condition) -> tuple[float, float] | None:
    low, high = -math.inf, math.inf
    for each in conjuncts(part):
        if (
            not isinstance(each, Compare)
            or not isinstance(each.right, int | float)
            or each.op == "="
        ):
            return None
        low, high = (each.right, high) if each.op[0] == ">" else (low, each.right)
    return low, high


@rule("cond rows? comma? and|comma|vs|slash cond")
def disjoint_ranges(
    s: Parse, first: Span, _: Span | None, __: Span | None, link: Span, second: Span
) -> Outcome:
    """ "Under 10, 10 to 20 and over 20" can only be three sets of loans."""
    one, other = _ends(first.value), _ends(second.value)
    if (
        first.name != second.name
        or not one
        or not other
        or (one[1] > other[0] and other[1] > one[0])
    ):
        return None
    tests = conjuncts(first.value)
    if (
        one[1] == other[0]
        and len(tests) == 2
        and any(getattr(it, "op", "") == ">=" for it in conjuncts(second.value))
    ):
        first = first.but(
            value=parts.both(tests[0], tests[1].but(op="<"))
        )  # the edge is the next band's
    return [first, link.but(kind="vs", name="vs"), second]


@rule("cond rows? not:after|not:nahi")
def denied_after(s: Parse, cond: Span, rows: Span | None, word: Span) -> Outcome:
    return _denied(s, word, cond, rows)


@rule(
    "not:not|not:no|not:except rows|made|all? made|to|rows? cond",
    "analysis:without all? rows? to? cond",
)
def denied(s: Parse, word: Span, *rest: Span | None) -> Outcome:
    *between, cond = rest
    assert cond
    after_other = s.before().kind == "cond" and s.before().name == cond.name
    if word.text == "non" and after_other and s.before().value == cond.value:
        return None
    if word.name == "not" and cond.led_by("only"):
        return None
    return _denied(s, word, cond, *between)


def _denied(s: Parse, word: Span, cond: Span, *others: Span | None) -> Span:
    made = parts.negated(cond.value, s.lexicon)
    if "event" in cond.marks and cond.name in s.lexicon.model.by_name:
        column = s.lexicon.model.by_name[cond.name]
        if column.type == "flag" and cond.value == parts.flagged(cond.name, s.lexicon):
            made = parts.flagged(cond.name, s.lexicon, yes=False)
    span = condition(made, word, cond, *others).marked("negated")
    carries = word.name in ("except", "without") or word.text in ("neither", "without")
    return span.marked("excepted") if carries else span


@rule("cond rows? comma? and|or rows? cond")
def also_excepted(
    s: Parse,
    first: Span,
    _: Span | None,
    __: Span | None,
    link: Span,
    rows: Span | None,
    second: Span,
) -> Outcome:
    """ "Excluding grade G and small business"."""
    if "excepted" not in first.marks or "negated" in second.marks or second.led_by("only"):
        return None
    if second.lead and not rows and not second.adjoins:
        return None
    return [first, link.but(kind="and"), _denied(s, link.but(name="except"), second)]


@rule("cond rows? comma? or rows? cond")
def either(
    s: Parse,
    first: Span,
    _: Span | None,
    __: Span | None,
    link: Span,
    ___: Span | None,
    second: Span,
) -> Outcome:
    if s.all("degree", "who") or (s.all("which") and not s.all("column", "grain")):
        return [first, link.but(kind="vs", name="vs"), second]
    made = condition(parts.any_of((first.value, second.value)), first, second)
    return made.but(marks=frozenset(("either",)))


@rule(
    "not:drop|not:instead rows? cond|column|number_column|grain|measure|filters filters|rows|wise?"
)
def withdrawn(s: Parse, word: Span, _: Span | None, what: Span, noun: Span | None) -> Outcome:
    if what.kind == "cond" and word.name == "drop" and s.last is None:
        return _denied(s, word, what)
    if s.last is None and word.name != "instead":
        return None
    made = joined("dropped", what.kind, what, word, what, noun)
    return made.marked("grouping") if noun and noun.kind == "wise" else made


@rule("not:no|not:except column|number_column|grain|filters filters|wise?")
def gone_without(s: Parse, word: Span, what: Span, noun: Span | None) -> Outcome:
    return withdrawn(s, word.but(name="drop"), None, what, noun)


@rule("not:drop|not:no all? wise|top|sort")
def no_breakdown(s: Parse, word: Span, _: Span | None, what: Span) -> Outcome:
    return joined("dropped", what.kind, what, word, what) if s.last else None


@rule("column|number_column|grain filters")
def taken_off(s: Parse, what: Span, noun: Span) -> Outcome:
    """ "Take the term restriction off"."""
    return withdrawn(s, what.but(name="drop"), None, what, noun) if " off" in s.text else None


@rule("column|number_column|grain")
def taken_off_by_name(s: Parse, what: Span) -> Outcome:
    follows = s.text[what.end :].lower().split()[:1]
    return (
        withdrawn(s, what.but(name="drop"), None, what, None)
        if follows in (["off"], ["out"])
        else None
    )


@rule("not:drop all filters")
def no_filters(s: Parse, word: Span, _: Span, what: Span) -> Outcome:
    return withdrawn(s, word, None, what, None)


@rule("vs rows not:not")
def the_ones_that_did_not(s: Parse, link: Span, rows: Span, word: Span) -> Outcome:
    ends = s.after().kind in ("edge", "stop", "comma", "by")
    return [link, joined("not", "not", None, rows, word)] if ends and word.led_by("that") else None


@rule("cond rows? vs rest|not:non|not:no|not:not rows|column|book? ")
def against_the_rest(
    s: Parse, cond: Span, _: Span | None, link: Span, rest: Span, noun: Span | None
) -> Outcome:
    other = condition(parts.negated(cond.value, s.lexicon), rest, noun)
    if rest.kind == "not" or "event" in cond.marks:
        other = _denied(s, rest, cond).but(start=rest.start, end=(noun or rest).end)
    return [cond, link, other.marked("rest")]
