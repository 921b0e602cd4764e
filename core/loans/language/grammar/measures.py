"""Figures: statistics of a column, counts, rates, ratios and steps over time."""

from typing import cast

from core.loans.language import parts
from core.loans.language.rules import Grammar, Outcome, Sentence
from core.loans.language.spans import Span, joined
from core.query.expressions import (
    Aggregate,
    Combined,
    Compare,
    Function,
    Measure,
    Named,
    OverTime,
    Share,
)

STATISTICS, COUNTS, FIGURES = Grammar(), Grammar(), Grammar()
_NUMERIC = "number_column|measure|money"
_EXTREMES = {"min": "min", "max": "max", "highest": "max", "lowest": "min"}


def measure(made: Measure, *spans: Span | None) -> Span:
    return joined("measure", made.name if isinstance(made, Named) else "", made, *spans)


def statistic(s: Sentence, stat: Span, what: Span) -> Measure | None:
    function = cast("Function", _EXTREMES.get(stat.name, stat.name))
    lexicon = s.lexicon
    if what.kind in ("column", "date", "grain"):
        extreme = what.kind == "date" and function in ("min", "max")
        wanted = function == "distinct" or extreme
        return Aggregate(function=function, of=what.name) if wanted and what.kind != "grain" else None
    term = what.value if what.kind == "number_column" else None
    if what.kind != "number_column":
        total = parts.as_measure(what, lexicon)
        term = parts.column_behind(total, lexicon)
        if function == "sum" or (function == "mean" and not parts.adds_up(total, lexicon)):
            return total
    if term is None:
        return None
    if stat.name == "iqr":
        upper, lower = (Aggregate(function="percentile", of=term, percentile=n) for n in (75, 25))
        return Combined(left=upper, op="-", right=lower)
    if function == "percentile":
        return Aggregate(function=function, of=term, percentile=stat.value)
    return parts.aggregate(function, term, lexicon)


@STATISTICS.rule("ranked")
def ranked_in_a_word(s: Sentence, word: Span) -> Outcome:
    """ "Riskiest" names a measure and a direction."""
    direction, name = word.name.split()
    made = parts.risk(s.lexicon) if name == "default_rate" else Named(name=name)
    kind = {"more": "degree", "trend": "periodic"}.get(direction, "top")
    if made is None:
        return None
    own = [] if s.all("measure") else [measure(made, word).but(lead=())]
    return own if direction == "any" else [word.but(kind=kind, name=direction), *own]


@STATISTICS.rule("top:highest|top:lowest|top:min|top:max and|comma|slash top|stat")
def extreme_in_a_list(s: Sentence, first: Span, link: Span, second: Span) -> Outcome:
    if first.value or second.value and second.kind == "top" or s.all("which"):
        return None
    if second.name not in _EXTREMES and second.kind == "top":
        return None
    return [first.but(kind="stat"), link, second.but(kind="stat")]


@STATISTICS.rule("stat comma? and|comma|slash|vs top:highest|top:lowest|top:min|top:max")
def extreme_after_a_list(
    s: Sentence, first: Span, comma: Span | None, link: Span, second: Span
) -> Outcome:
    return None if second.value else [first, link, second.but(kind="stat")]


@STATISTICS.rule("stat stat")
def said_twice(s: Sentence, first: Span, second: Span) -> Outcome:
    """ "Average total payment", "total sum"."""
    if second.name not in ("sum", first.name):
        return None
    return joined("stat", first.name, first.value, first, second)


@STATISTICS.rule(f"{_NUMERIC}|count? weighted stat:mean? {_NUMERIC} by:by? {_NUMERIC}?")
def weighted_before(
    s: Sentence,
    before: Span | None,
    word: Span,
    _: Span | None,
    what: Span,
    by: Span | None,
    after: Span | None,
) -> Outcome:
    own = before if before and not word.lead else None
    weight = own or (after if by and _is_a_weight(s, after) else None)
    made = _weighted(s, what, weight)
    if made is None:
        return None
    kept_after = [] if weight is after else [by, after]
    spans = (None if own else before, measure(made, word, what, weight), *kept_after)
    return list(filter(None, spans))


def _is_a_weight(s: Sentence, span: Span | None) -> bool:
    return span is not None and span.name in ("loan_amnt", "funded_amnt", "outstanding", "money")


@STATISTICS.rule(f"stat:mean? {_NUMERIC} comma? weighted by:by? {_NUMERIC}?")
def weighted_after(
    s: Sentence,
    stat: Span | None,
    what: Span,
    _: Span | None,
    word: Span,
    by: Span | None,
    weight: Span | None,
) -> Outcome:
    made = _weighted(s, what, weight)
    return made and [measure(made, stat, what, word, weight), *([by] if by and not weight else [])]


def _weighted(s: Sentence, what: Span, weight: Span | None) -> Measure | None:
    lexicon = s.lexicon
    if what.name == "default_rate":
        return Named(name="weighted_default_rate")
    term = {"yield": "int_rate", "avg_interest_rate": "int_rate"}.get(what.name)
    term = what.value if what.kind == "number_column" else term
    total = parts.as_measure(weight, lexicon) if weight else parts.book_size(lexicon)
    by = weight.value if weight and weight.kind == "number_column" else None
    by = by or parts.column_behind(total, lexicon)
    if term is None or by is None:
        return None
    if (term, by) == ("int_rate", "outstanding"):
        return Named(name="yield")
    return Aggregate(function="mean", of=term, weight=by)


@STATISTICS.rule(f"stat periodic:year|periodic:month {_NUMERIC}")
def of_a_periodic_figure(s: Sentence, stat: Span, word: Span, what: Span) -> Outcome:
    """ "Total monthly disbursement" is by month, and "average monthly" is of those months."""
    if stat.name == "sum":
        return [word.but(lead=stat.lead), stat.but(lead=()), what]
    total = parts.as_measure(what, s.lexicon)
    if stat.name != "mean" or not parts.adds_up(total, s.lexicon):
        return None
    return [stat.but(kind="across"), word, measure(total, what)]


@STATISTICS.rule(f"stat cond|rows|made+ {_NUMERIC}")
def statistic_apart(s: Sentence, stat: Span, between: list[Span], what: Span) -> Outcome:
    """ "Average grade A loan amount", "what does the typical borrower earn"."""
    if what.led_by("with", "for", "in") or stat.name == "distinct":
        return None
    if s.before().kind in ("number_column", "measure") and between[0].lead:
        return None
    return [*between, stat, what]


@STATISTICS.rule(f"stat {_NUMERIC}|column|date")
def of_a_column(s: Sentence, stat: Span, what: Span) -> Outcome:
    if what.led_by("in", "for", "with") and s.before().kind in ("number_column", "measure"):
        return None
    made = statistic(s, stat, what)
    return made and measure(made, stat, what).but(senses=(), stat=(stat, what))


@STATISTICS.rule(f"{_NUMERIC} comma|dash? stat")
def of_a_column_before(s: Sentence, what: Span, mark: Span | None, stat: Span) -> Outcome:
    """ "Income, on average", "amount ka average"."""
    if what.stat or s.after().kind in ("rows", "count"):
        return None
    made = statistic(s, stat, what)
    return made and measure(made, what, stat).but(stat=(stat, what))


@STATISTICS.rule("stat comma? and|comma|slash|vs? measure")
def sharing_a_column(
    s: Sentence, stat: Span, _: Span | None, link: Span | None, other: Span
) -> Outcome:
    """ "Mean and median income"."""
    made = statistic(s, stat, other.stat[1]) if other.stat else None
    if made is None or not other.stat:
        return None
    return [measure(made, stat).but(stat=(stat, other.stat[1])), stat.but(kind="and"), other]


STATISTICS.extend(STATISTICS[-1:] * 3)


@STATISTICS.rule("measure comma? and|comma|slash|vs number_column|stat")
def sharing_a_statistic(
    s: Sentence, first: Span, _: Span | None, link: Span, second: Span
) -> Outcome:
    """ "Average income and DTI", "income: average and median"."""
    if not first.stat or not second.adjoins or s.after().kind in ("wise", "rows", "count", "rate"):
        return None
    stat, what = first.stat
    stat, what = (second, what) if second.kind == "stat" else (stat, second)
    usual = parts.usual_function(what, s.lexicon) if what.kind == "number_column" else "sum"
    if second.kind != "stat" and ("total" in what.marks or (stat.name, usual) == ("sum", "mean")):
        return None
    made = statistic(s, stat, what)
    return made and [first, link, measure(made, second).but(stat=(stat, what))]


STATISTICS.extend(STATISTICS[-1:] * 3)


@STATISTICS.rule("stat:mean|stat:median|stat:sum cond+ rows", "stat:mean|stat:median made? rows")
def of_the_loan(s: Sentence, stat: Span, between: list[Span] | Span | None, rows: Span) -> Outcome:
    """ "The average loan" is its amount."""
    if rows.name != "loan" or stat.name == "sum" or s.all("measure", "number_column"):
        return None
    made = statistic(s, stat, rows.but(kind="number_column", value="loan_amnt"))
    return made and [*(between if isinstance(between, list) else []), measure(made, stat, rows)]


@STATISTICS.rule("relate:correlation between? number_column and|vs|to? number_column")
def correlation(
    s: Sentence, word: Span, _: Span | None, one: Span, __: Span | None, other: Span
) -> Outcome:
    made = Aggregate(function="correlation", of=one.value, against=other.value)
    return measure(made, word, one, other)


@STATISTICS.rule("number_column and|vs? number_column? relate:correlation to|vs? number_column?")
def correlated(s: Sentence, *spans: Span | None) -> Outcome:
    columns = [span for span in spans if span and span.kind == "number_column"]
    word = next(span for span in spans if span and span.kind == "relate")
    return correlation(s, word, None, columns[0], None, columns[1]) if len(columns) == 2 else None


@COUNTS.rule("count|stat:sum? count measure", "count:many measure")
def count_of_a_count(s: Sentence, *spans: Span | None) -> Outcome:
    """ "How many distinct states", "how many slippages"."""
    what = spans[-1]
    assert what
    if what.lead and not what.led_by("of"):
        return None
    if isinstance(what.value, Aggregate) and what.value.function == "distinct":
        return measure(what.value, *spans)
    segment = parts.segment_behind(what.name)
    made = segment and parts.counted(segment, s.lexicon)
    return measure(made, *spans) if made else None


@COUNTS.rule("measure count:count")
def count_after(s: Sentence, what: Span, word: Span) -> Outcome:
    if word.lead or s.after().kind == "rows":
        return None
    return count_of_a_count(s, word, what.but(lead=()))


@COUNTS.rule("count stat:distinct? cond+ column", "count stat:distinct? column? column")
def how_many_values(s: Sentence, word: Span, *rest: Span | list[Span] | None) -> Outcome:
    _, between, column = rest
    assert isinstance(column, Span)
    if isinstance(between, Span) or column.lead or not isinstance(column.value, str):
        return None
    if s.after().kind in ("wise", "rows") or (word.text in ("count", "cnt") and not word.lead):
        if s.after().kind in ("wise", "rows") or s.before().kind == "rows":
            return None
    if s.all("having", "limits", "norm") and _is_of_results(s):
        return [word.but(kind="across", name="count"), *(between or []), column]
    return [*(between or []), measure(Aggregate(function="distinct", of=column.name), word, column)]


def _is_of_results(s: Sentence) -> bool:
    return s.after().kind not in ("by", "edge", "stop")


@COUNTS.rule("count grain")
def how_many_periods(s: Sentence, word: Span, grain: Span) -> Outcome:
    asked = word.name == "many" and not grain.lead and s.all("limits", "norm")
    return [word.but(kind="across", name="count"), grain] if asked else None


@COUNTS.rule("count:many number_column")
def how_many_units(s: Sentence, word: Span, column: Span) -> Outcome:
    if column.lead:
        return None
    return measure(parts.aggregate("sum", column.value, s.lexicon), word, column)


@COUNTS.rule("stat:sum? count rows?", "stat:sum? rows count:count", "stat:sum|stat:distinct all? rows")
def how_many(s: Sentence, *spans: Span | None) -> Outcome:
    rows = next((span for span in spans if span and span.kind == "rows"), None)
    counts = any(span and span.kind == "count" for span in spans)
    if not counts and (not rows or rows.lead or s.all("number_column", "money")):
        return None
    made = measure(parts.COUNT, *spans)
    return made.marked("rows") if rows else made


@COUNTS.rule("rows measure:loan_count")
def rows_counted(s: Sentence, rows: Span, count: Span) -> Outcome:
    return measure(parts.COUNT, rows, count) if count.adjoins else None


@FIGURES.rule("stat:sum cond rows")
def total_of_a_kind(s: Sentence, word: Span, cond: Span, rows: Span) -> Outcome:
    if cond.lead or s.all("number_column", "money", "measure"):
        return None
    return [measure(parts.COUNT, word), cond, rows]


@FIGURES.rule("cond rows? rate:rate|rate:ratio|share:percent")
def rate_of_an_event(s: Sentence, cond: Span, _: Span | None, word: Span) -> Outcome:
    event = not cond.marks.isdisjoint(("segment", "event")) or cond.name in ("status", "dpd")
    if word.lead or s.before().kind == "to" or not (event or word.name == "rate"):
        return None
    if word.kind == "share" and s.after().led_by("of") and s.after().kind != "cond":
        return None
    if "period" in cond.marks:
        return None
    return measure(_rate(s, cond), cond, word)


def _rate(s: Sentence, cond: Span) -> Measure:
    made = cond.value
    if isinstance(made, Compare) and made.left == "dpd" and made.op == ">":
        name = f"par{made.right}"
        return Named(name=name) if s.lexicon.catalogue.measure(name) else Share(where=made)
    return parts.rate_of(made, s.lexicon)


@FIGURES.rule("rate:rate|rate:likely cond")
def rate_then_event(s: Sentence, word: Span, cond: Span) -> Outcome:
    event = not cond.marks.isdisjoint(("segment", "event")) or cond.name == "status"
    if "period" in cond.marks or not (cond.led_by("of") if word.name == "rate" else event):
        return None
    return measure(_rate(s, cond), word, cond)


@FIGURES.rule("number_column rate:rate")
def rate_of_a_flag(s: Sentence, column: Span, word: Span) -> Outcome:
    held = s.lexicon.column(column.name)
    if word.lead or not held or (held.low, held.high) != (0, 1):
        return None
    return measure(Aggregate(function="mean", of=column.name), column, word)


@FIGURES.rule("measure rate:rate|rate:ratio|share:percent")
def as_a_rate(s: Sentence, what: Span, word: Span) -> Outcome:
    if not (word.adjoins or word.led_by("in")) or s.before().kind == "to":
        return None
    if parts.is_fraction(what.value, s.lexicon) or what.name == "yield":
        return measure(what.value, what, word)
    name = parts.rate_behind(what.name)
    return measure(Named(name=name), what, word) if name else None


@FIGURES.rule("cond number_column:loan_amnt|money", "number_column:loan_amnt|money cond")
def amount_of_a_segment(s: Sentence, first: Span, second: Span) -> Outcome:
    """In a live book "the amount in SMA-2" is what is outstanding, and not what was lent."""
    cond, amount = (first, second) if first.kind == "cond" else (second, first)
    if not s.lexicon.is_live or amount.text not in ("amount", "amt", "money", "value"):
        return None
    if not s.lexicon.is_a_balance(cond.name):
        return None
    made = measure(Named(name="outstanding"), amount)
    return [cond, made] if cond is first else [made, cond]


@FIGURES.rule(f"{_NUMERIC} by:per rows")
def per_row(s: Sentence, what: Span, per: Span, rows: Span) -> Outcome:
    total = parts.as_measure(what, s.lexicon)
    term = what.value if what.kind == "number_column" else parts.column_behind(total, s.lexicon)
    if term is not None:
        return measure(parts.aggregate("mean", term, s.lexicon), what, rows)
    if not parts.adds_up(total, s.lexicon):
        return measure(total, what, rows)
    return measure(Combined(left=total, op="/", right=parts.COUNT), what, rows)


@FIGURES.rule(
    f"rate:ratio {_NUMERIC}|cond to|slash|vs|and|bound {_NUMERIC}|cond rate:ratio?",
    f"rate:ratio? {_NUMERIC}|cond to|slash {_NUMERIC}|cond rate:ratio",
    f"rate:ratio? {_NUMERIC}|cond arithmetic:of|arithmetic:/ {_NUMERIC}|book|rows rate:ratio?",
    "rate:ratio? number_column|measure slash|by:per number_column|measure rate:ratio?",
)
def ratio(
    s: Sentence, word: Span | None, left: Span, link: Span, right: Span, after: Span | None
) -> Outcome:
    one, other = (_side(s, side) for side in (left, right))
    if left.kind == "cond" and right.kind != "cond":
        one = other and parts.restricted(other, left.value, s.lexicon)
    if link.kind == "by" and not (other and parts.adds_up(other, s.lexicon) and right.name != "term"):
        return None
    if link.kind == "by" and right.kind == "number_column":
        if parts.usual_function(right, s.lexicon) != "sum":
            return None
    if link.kind == "slash" and one and parts.is_fraction(one, s.lexicon):
        return None
    if one is None or other is None or one == other:
        return None
    if right.kind in ("book", "rows") and left.kind != "cond" and not s.lexicon.lends:
        return None
    return measure(Combined(left=one, op="/", right=other), word, left, right, after)


def _side(s: Sentence, span: Span) -> Measure | None:
    if span.kind == "cond":
        return parts.restricted(parts.COUNT, span.value, s.lexicon)
    if span.kind == "number_column":
        return parts.aggregate("sum", span.value, s.lexicon)
    return parts.as_measure(span, s.lexicon)


@FIGURES.rule(
    f"compare:difference? {_NUMERIC} arithmetic:-|arithmetic:+ {_NUMERIC}",
    f"compare:difference {_NUMERIC} and|vs {_NUMERIC}",
)
def difference(s: Sentence, word: Span | None, left: Span, sign: Span, right: Span) -> Outcome:
    one, other = (parts.as_measure(it, s.lexicon) for it in (left, right))
    made = Combined(left=one, op="+" if sign.name == "+" else "-", right=other)
    return measure(made, word, left, right)


@FIGURES.rule(f"periodic? {_NUMERIC} periodic? step:growth", f"periodic? step:growth periodic? {_NUMERIC}")
def growth_held_to_a_limit(s: Sentence, *spans: Span | None) -> Outcome:
    """ "Branches with AUM growth over 20%". Any other step waits for the question's periods."""
    if s.after().kind != "limits":
        return None
    what = next(it for it in spans if it and it.kind in _NUMERIC.split("|"))
    made = OverTime(of=parts.as_measure(what, s.lexicon), step="growth")
    words = [it for it in spans if it and it.kind in ("periodic", "step")]
    return [*words, measure(made, what)]
