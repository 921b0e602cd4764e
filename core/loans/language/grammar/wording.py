"""Joining words that mean one thing or another by their neighbours, settled before all else."""

from core.loans.language import parts
from core.loans.language.rules import Grammar, Outcome, Parse
from core.loans.language.spans import Quantity, Span, joined
from core.loans.language.tokens import singular
from core.loans.language.vocabularies import word_set

GRAMMAR = Grammar()
rule = GRAMMAR.rule
_DEGREES = {">": "more", "<": "less"}
_NUMBERS = ("number", "numeral")


@rule("onward")
def and_then_a_bound(s: Parse, word: Span) -> Outcome:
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


@rule("number_column|measure degree:less number_column|measure")
def less_as_a_minus(s: Parse, left: Span, word: Span, right: Span) -> Outcome:
    minus = word.text == "less" and not (word.lead or right.lead) and not s.all("vs", "which")
    return [left, word.but(kind="arithmetic", name="-"), right] if minus else None


@rule("bound vs:than")
def with_its_than(s: Parse, word: Span, than: Span) -> Outcome:
    return joined("bound", word.name, None, word, than)


@rule("not:no bound")
def no_more_than(s: Parse, word: Span, bound: Span) -> Outcome:
    op = {">": "<=", "<": ">="}.get(bound.name)
    return joined("bound", op, None, word, bound) if op else None


@rule("bound")
def than_another(s: Parse, word: Span) -> Outcome:
    """In "is F worse than G" two things are compared, and no limit is set."""
    if word.text == "over" and s.after().led_by("plain"):
        return []  # "over the course of 2010"
    right = s.after(2) if s.after().kind in ("column", "rows") else s.after()
    inside = word.text == "within" or (word.text == "under" and s.before().name != right.name)
    if inside and right.kind in ("value", "segment"):
        return []
    if not word.text.endswith(" than") or word.name.endswith("="):
        return None
    earlier = s.spans[: s.matched[0]]
    if right.kind in _NUMBERS:
        unit = s.after(2)
        alike = [it for it in earlier if it.kind in _NUMBERS]
        years = len(right.text) == 4 and right.text[:2] in ("19", "20")
        compares = any(
            (years and _is_a_year(it)) or unit.kind == s.beside(it, 1).kind == "grain"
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
def between_two_sides(s: Parse, word: Span) -> Outcome:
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
    if s.beside(link, -2).kind != "comma":
        link.kind = link.name = "vs"
    return []


@rule("rest")
def those_that_are_not(s: Parse, word: Span) -> Outcome:
    denies = word.text.endswith(("nt", "not", "without"))
    if not denies or s.after().kind in ("edge", "stop", "comma", "by"):
        return None
    rows = word.but(kind="rows", name="loan" if s.lexicon.lends else "row")
    return [
        rows,
        word.but(kind="not", name="no" if "without" in word.text else "not", lead=("that",)),
    ]


@rule("not:except")
def loans_taken_out(s: Parse, word: Span) -> Outcome:
    takes = word.text in ("take out", "taking out") and s.before().kind not in (
        "edge",
        "stop",
        "comma",
        "and",
    )
    return word.but(kind="made", name="made") if takes else None


@rule("step:change")
def falls_in_a_class(s: Parse, word: Span) -> Outcome:
    """Loans "fall in" a bucket, where a figure falls in a month."""
    right = s.after()
    placed = right.kind in ("value", "segment", "by", "between", "bound", "column", "band")
    placed |= right.kind == "number" and not _is_a_year(right)
    of_rows = not s.all("measure", "number_column") or s.before().kind in ("rows", "count", "share")
    if word.text not in ("fall", "fell") or not (right.led_by("in") and placed and of_rows):
        return None
    right.lead = ("is", *right.lead)
    return []


@rule("every")
def a_period(s: Parse, word: Span) -> Outcome:
    """ "A year" after no amount is a length of time, or else each year."""
    unit, left = "year" if word.name == "1" else "month", s.before()
    if not word.text.startswith("a ") or left.kind in ("number", "numeral", "scale", "onward"):
        return None
    if left.kind == "bound":
        return word.but(kind="number", name="", value=Quantity(1, unit))
    return word.but(kind="grain", name=unit) if s.after().kind in ("by", "periodic") else None


@rule("segment top:common")
def most_often(s: Parse, event: Span, word: Span) -> Outcome:
    """What "defaults most often" has the highest rate."""
    often = word.text.endswith(("often", "ly")) and not word.lead
    return [event, word.but(name="highest")] if often else None


@rule("column")
def with_one(s: Parse, column: Span) -> Outcome:
    """ "Loans with a guarantor" is no breakdown by guarantor."""
    has = column.lead[-2:] in (("with", "article"), ("has", "article"))
    described = s.after().kind in ("value", "number", "bound", "blank", "wise", "share", "band")
    indefinite = s.text[: column.start].lower().split()[-1:] in (["a"], ["an"])
    return column.but(kind="unknown") if has and indefinite and not described else None


@rule("unknown")
def left_out_later(s: Parse, word: Span) -> Outcome:
    """ "If I leave Bihar out"."""
    out = any(it.text == "out" and it.start > word.start for it in s.tagged)
    leaves = word.text in ("leave", "leaving") and out and s.after().kind in ("value", "segment")
    return word.but(kind="not", name="except") if leaves else None


@rule("month month")
def month_se_month(s: Parse, first: Span, last: Span) -> Outcome:
    """ "April se June"."""
    between = s.text[first.end : last.start].strip().lower()
    return [first, last.but(kind="to", name="to"), last.but(lead=())] if between == "se" else None


@rule("not:no comma")
def no_as_a_reply(s: Parse, word: Span, mark: Span) -> Outcome:
    return [] if s.before().kind == "edge" else None


@rule("step|periodic:trend number_column step|periodic:trend")
def as_it_rises(s: Parse, first: Span, column: Span, second: Span) -> Outcome:
    """ "How does it change as DTI goes up"."""
    return [first.but(kind="by", name="by"), column.but(lead=())] if column.led_by("on") else None


@rule("number_column comma bound|number|between")
def in_brackets(s: Parse, column: Span, mark: Span, limit: Span) -> Outcome:
    return [column, limit] if mark.text == "(" else None


@rule("by:by share|much")
def by_how_much(s: Parse, by: Span, word: Span) -> Outcome:
    asks = word.kind == "much" or word.led_by("request") or word.text.startswith("how")
    return word if asks and s.all("step", "degree") else None


@rule("weighted")
def weighted_twice(s: Parse, word: Span) -> Outcome:
    again = any(it.start > word.start for it in s.all("weighted")) and " by" not in word.text
    return word.but(kind="stat", name="mean") if again else None


@rule("count:count number_column")
def number_of_a_count(s: Parse, word: Span, column: Span) -> Outcome:
    """ "The average number of open accounts" counts no rows."""
    held = s.lexicon.column(column.name)
    counts = held is not None and held.unit != "money" and held.unit != "percent"
    if (
        not word.text.endswith(" of")
        or column.lead
        or not counts
        or s.after().kind in ("bound", "number", "rows", "band")
    ):
        return None
    made = joined("number_column", column.name, column.value, word, column)
    return made.marked("total") if s.before().kind not in ("stat", "by") else made


@rule("measure:disbursement count:count", "count measure:disbursement")
def disbursements_counted(s: Parse, first: Span, second: Span) -> Outcome:
    count, word = (second, first) if first.kind == "measure" else (first, second)
    if second.lead or (count is first and not count.text.endswith((" of", "many"))):
        return None
    s.said |= {"disbursals"}
    return [word.but(kind="made", name="made", value=None, lead=()), count]


@rule("count and money|number_column:loan_amnt measure")
def count_and_amount(s: Parse, count: Span, link: Span, amount: Span, what: Span) -> Outcome:
    """ "The number and value of slippages"."""
    if not what.led_by("of") or not parts.adds_up(what.value, s.lexicon):
        return None
    return [count, what.but(lead=("of",)), link, what.but(lead=())]


@rule("number_column:loan_amnt|money measure", "measure money|number_column:loan_amnt")
def amount_of_an_amount(s: Parse, first: Span, second: Span) -> Outcome:
    """ "How much principal did we lose", "the value of slippages"."""
    amount, what = (second, first) if first.kind == "measure" else (first, second)
    defined = s.lexicon.catalogue.measure(what.name)
    plain = amount.kind == "money" or amount.text in ("amount", "amt", "principal")
    if not plain or s.before().kind == "by" or (amount is second and amount.lead):
        return None
    if defined and defined.unit == "money":
        return joined("measure", what.name, what.value, first, second)
    return None


@rule(
    "segment:npa rows? segment:upgraded|segment:slipped",
    "segment:upgraded|segment:slipped rows? segment:npa",
)
def npas_that_moved(s: Parse, first: Span, rows: Span | None, second: Span) -> Outcome:
    moved = second if first.name == "npa" else first
    return [joined("segment", moved.name, None, first, second), *filter(None, [rows])]


@rule("top:fastest|top:slowest")
def by_speed(s: Parse, word: Span) -> Outcome:
    """What grew fastest grew the most, and what was done fastest took the least time."""
    grows = bool(s.all("step"))
    timed = any(
        not word_set("tables", "headings", "durations").isdisjoint(
            map(singular, it.name.split("_"))
        )
        for it in s.all("number_column")
    )
    if not (grows or timed):
        return word.but(kind="unknown")
    return word.but(name="highest" if grows == (word.name == "fastest") else "lowest")


@rule("step:change")
def by_what_margin(s: Parse, word: Span) -> Outcome:
    """ "How much higher is A than B" compares two groups, unless they are two periods."""
    than = next(iter(s.all("vs", "bound")), None)
    after = s.spans[s.index(than) + 1 :][:2] if than else []
    dated = any(it.kind in ("month", "part", "when", "this") or _is_a_year(it) for it in after)
    if not word.text.startswith("how much") or not after or dated or after[0].kind == "grain":
        return None
    return word.but(
        kind="compare", name="less" if word.text.endswith(("lower", "less")) else "margin"
    )


def _is_a_year(span: Span) -> bool:
    return span.kind == "number" and span.value.plain and 1950 <= span.value.value <= 2050


@rule("count:many degree rate:likely?")
def how_many_times(s: Parse, word: Span, degree: Span, likely: Span | None) -> Outcome:
    return joined("compare", "times", None, word, degree, likely) if "time" in word.text else None


@rule("periodic:trend")
def worse_than_before(s: Parse, word: Span) -> Outcome:
    """ "Which branches got worse since March" asks for a change, and no trend."""
    moves = word.text.startswith(("got", "getting", "improv", "wors", "deter", "rising", "falling"))
    return word.but(kind="step", name="change") if moves and s.all("which") else None


@rule("step:change periodic")
def whether_it_has_risen(s: Parse, word: Span, over: Span) -> Outcome:
    """ "Has pricing gone up over the years?" is answered by each year's pricing."""
    asks_whether = s.tagged[0].name in ("has", "is", "do")
    return over if asks_whether and over.text.startswith("over ") else None


@rule("when:end periodic?", "when:end measure periodic:trend")
def at_each_end(s: Parse, end: Span, *rest: Span | None) -> Outcome:
    """ "Quarter-end AUM trend"."""
    grain, dated = (
        end.text.split()[0],
        s.all("month", "part", "number") or s.before().kind == "when",
    )
    if grain not in ("quarter", "year") or dated or not rest[-1]:
        return None
    return [*filter(None, rest[:-1]), end.but(kind="periodic", name=grain)]


@rule("ordinal:1|when:latest|when:last|extreme date")
def first_or_last_day(s: Parse, word: Span, date: Span) -> Outcome:
    name = "min" if word.kind == "ordinal" or word.name == "oldest" else "max"
    return [word.but(kind="stat", name=name), date] if not s.all("list", "which") else None


@rule("extreme")
def by_age(s: Parse, word: Span) -> Outcome:
    """ "The oldest passenger", "the newest loans"."""
    of_people = (
        s.after().name != "loan" and "age" in s.lexicon.model.by_name and word.name != "newest"
    )
    column = s.lexicon.column("age") if of_people else s.lexicon.date_column
    if column is None:
        return None
    highest = (word.name == "oldest") == of_people
    top = word.but(kind="top", name="highest" if highest else "lowest")
    if s.after().kind == "number_column":
        return top
    return [
        top,
        word.but(
            kind="number_column" if of_people else "date",
            name=column.name,
            value=column.name,
            lead=(),
        ),
    ]


@rule("asks_when")
def when_was_it(s: Parse, word: Span) -> Outcome:
    """ "When" and "where" open a question about a time or a place, and elsewhere a condition."""
    asks = s.after().lead[:1] in (("is",), ("do",), ("has",))
    if s.before().kind not in ("edge", "stop") or not asks:
        following = s.after()
        following.lead = (*word.lead, "with", *following.lead) if following.kind != "edge" else ()
        return []
    places = [it for it in ("branch", "state", "city", "region") if it in s.lexicon.model.by_name]
    if not s.all("top", "ranked") or s.all("column", "grain"):
        return [] if word.name == "where" or s.all("date") else None
    if word.name == "when":
        return word.but(kind="grain", name="month")
    return word.but(kind="column", name=places[0], value=places[0]) if places else None
