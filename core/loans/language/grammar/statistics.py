"""Statistics of a column: "median income", "min and max rate", "weighted by amount"."""

from typing import cast

from core.loans.language import parts
from core.loans.language.rules import Grammar, Outcome, Parse
from core.loans.language.spans import Span, joined
from core.query.expressions import Aggregate, Combined, Function, Measure, Named

GRAMMAR = Grammar()
rule = GRAMMAR.rule
NUMERIC = "number_column|measure|money"
_EXTREMES = {"min": "min", "max": "max", "highest": "max", "lowest": "min"}


def measure(made: Measure, *spans: Span | None) -> Span:
    return joined("measure", made.name if isinstance(made, Named) else "", made, *spans)


def statistic(s: Parse, stat: Span, what: Span) -> Measure | None:
    function = cast("Function", _EXTREMES.get(stat.name, stat.name))
    lexicon = s.lexicon
    if what.kind in ("column", "date", "grain"):
        extreme = what.kind == "date" and function in ("min", "max")
        wanted = function == "distinct" or extreme
        return (
            Aggregate(function=function, of=what.name) if wanted and what.kind != "grain" else None
        )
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


@rule("ranked")
def ranked_in_a_word(s: Parse, word: Span) -> Outcome:
    """ "Riskiest" names a measure and a direction."""
    direction, name = word.name.split()
    made = parts.risk(s.lexicon) if name == "default_rate" else Named(name=name)
    kind = {"more": "degree", "trend": "periodic"}.get(direction, "top")
    if made is None:
        return None
    own = [] if s.all("measure") else [measure(made, word).but(lead=())]
    return own if direction == "any" else [word.but(kind=kind, name=direction), *own]


@rule("top:highest|top:lowest|top:min|top:max and|comma|slash top|stat")
def extreme_in_a_list(s: Parse, first: Span, link: Span, second: Span) -> Outcome:
    if first.value or (second.value and second.kind == "top") or s.all("which"):
        return None
    if second.name not in _EXTREMES and second.kind == "top":
        return None
    return [first.but(kind="stat"), link, second.but(kind="stat")]


@rule("stat comma? and|comma|slash|vs top:highest|top:lowest|top:min|top:max")
def extreme_after_a_list(
    s: Parse, first: Span, comma: Span | None, link: Span, second: Span
) -> Outcome:
    return None if second.value else [first, link, second.but(kind="stat")]


@rule("stat stat")
def said_twice(s: Parse, first: Span, second: Span) -> Outcome:
    """ "Average total payment", "total sum"."""
    if second.name not in ("sum", first.name):
        return None
    return joined("stat", first.name, first.value, first, second)


@rule(f"weighted by:by? {NUMERIC}")
def weighted_by(s: Parse, word: Span, by: Span | None, weight: Span) -> Outcome:
    """ "The rate by grade, weighted by amount": the figure may stand well before its weight."""
    earlier = [it for it in s.spans[: s.matched[0]] if it.kind in ("number_column", "measure")]
    linked = by or word.text.endswith((" by", " on", " with", " using", " of"))
    if not (linked and earlier and (made := _weighted(s, earlier[-1], weight))):
        return None
    what = earlier[-1]
    if (stat := s.beside(what, -1)).name == "mean":
        stat.kind = "comma"
    what.kind, what.name, what.value = "measure", getattr(made, "name", ""), made
    return []


@rule(f"{NUMERIC}|count? weighted stat:mean? {NUMERIC} by:by? {NUMERIC}?")
def weighted_before(
    s: Parse,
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
    kept_after = [] if weight and weight is after else [by, after]
    spans = (None if own else before, measure(made, word, what, weight), *kept_after)
    return list(filter(None, spans))


def _is_a_weight(s: Parse, span: Span | None) -> bool:
    return span is not None and span.name in ("loan_amnt", "funded_amnt", "outstanding", "money")


@rule(f"stat:mean? {NUMERIC} comma? weighted by:by? {NUMERIC}?")
def weighted_after(
    s: Parse,
    stat: Span | None,
    what: Span,
    _: Span | None,
    word: Span,
    by: Span | None,
    weight: Span | None,
) -> Outcome:
    made = _weighted(s, what, weight)
    if made is None:
        return None
    return [measure(made, stat, what, word, weight), *([by] if by and not weight else [])]


def _weighted(s: Parse, what: Span, weight: Span | None) -> Measure | None:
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


@rule(f"stat:mean {NUMERIC} by:per column|grain")
def of_each_groups_total(s: Parse, stat: Span, what: Span, per: Span, group: Span) -> Outcome:
    """ "Average AUM per branch" and "average sales per month" are of the groups' totals."""
    total, held = parts.as_measure(what, s.lexicon), s.lexicon.column(group.name)
    of_people = (
        group.kind == "column"
        and held is not None
        and (held.type == "id" or held.name.endswith("_id"))
    )
    if not parts.adds_up(total, s.lexicon):
        return None
    if of_people:
        people = Aggregate(function="distinct", of=group.name)
        return measure(Combined(left=total, op="/", right=people), stat, group)
    if what.kind == "number_column" and (group.kind != "grain" or "value" in what.text):
        return None
    if what.kind == "number_column" and what.name == "loan_amnt" and "made" not in what.marks:
        return None
    return [stat.but(kind="across"), measure(total, what), per, group]


@rule("stat:mean measure:outstanding")
def of_the_month_ends(s: Parse, stat: Span, what: Span) -> Outcome:
    """One loan has an outstanding, and only the book has an AUM."""
    if what.text not in ("aum", "book size", "portfolio size", "loan book"):
        return None
    return [stat.but(kind="across"), stat.but(kind="periodic", name="month"), what]


@rule(f"stat periodic:year|periodic:quarter|periodic:month|periodic:week|periodic:day {NUMERIC}")
def of_a_periodic_figure(s: Parse, stat: Span, word: Span, what: Span) -> Outcome:
    """ "Total monthly disbursement" is by month, and "average monthly" is of those months."""
    if stat.name == "sum":
        return [word.but(lead=stat.lead), stat.but(lead=()), what]
    total = parts.as_measure(what, s.lexicon)
    if stat.name != "mean" or not parts.adds_up(total, s.lexicon):
        return None
    return [stat.but(kind="across"), word, measure(total, what)]


@rule(f"stat cond|rows|made+ {NUMERIC}")
def statistic_apart(s: Parse, stat: Span, between: list[Span], what: Span) -> Outcome:
    """ "Average grade A loan amount", "what does the typical borrower earn"."""
    if what.led_by("with", "for", "in") or stat.name == "distinct":
        return None
    if s.before().kind in ("number_column", "measure") and between[0].lead:
        return None
    return [*between, stat, what]


@rule(f"stat {NUMERIC}|column|date")
def of_a_column(s: Parse, stat: Span, what: Span) -> Outcome:
    if what.led_by("in", "for", "with") and s.before().kind in ("number_column", "measure"):
        return None
    made = statistic(s, stat, what)
    if made is None:
        return None
    return measure(made, stat, what).but(senses=(), stat=(stat, what))


@rule(f"{NUMERIC} comma|dash? stat")
def of_a_column_before(s: Parse, what: Span, mark: Span | None, stat: Span) -> Outcome:
    """ "Income, on average", "amount ka average"."""
    if what.stat or s.after().kind in ("rows", "count"):
        return None
    made = statistic(s, stat, what)
    if made is None:
        return None
    return measure(made, what, stat).but(stat=(stat, what))


@rule("stat comma? and|comma|slash|vs? measure")
def sharing_a_column(
    s: Parse, stat: Span, _: Span | None, link: Span | None, other: Span
) -> Outcome:
    """ "Mean and median income"."""
    made = statistic(s, stat, other.stat[1]) if other.stat else None
    if made is None or not other.stat:
        return None
    return [measure(made, stat).but(stat=(stat, other.stat[1])), stat.but(kind="and"), other]


GRAMMAR.again(3)


@rule("measure comma? and|comma|slash|vs number_column|stat")
def sharing_a_statistic(s: Parse, first: Span, _: Span | None, link: Span, second: Span) -> Outcome:
    """ "Average income and DTI", "income: average and median"."""
    if not first.stat or not second.adjoins or s.after().kind in ("wise", "rows", "count", "rate"):
        return None
    stat, what = first.stat
    stat, what = (second, what) if second.kind == "stat" else (stat, second)
    usual = parts.usual_function(what, s.lexicon) if what.kind == "number_column" else "sum"
    if second.kind != "stat" and ("total" in what.marks or (stat.name, usual) == ("sum", "mean")):
        return None
    made = statistic(s, stat, what)
    if made is None:
        return None
    return [first, link, measure(made, second).but(stat=(stat, what))]


GRAMMAR.again(3)


@rule("stat:mean|stat:median|stat:sum cond+ rows", "stat:mean|stat:median made? rows")
def of_the_loan(s: Parse, stat: Span, between: list[Span] | Span | None, rows: Span) -> Outcome:
    """ "The average loan" is its amount."""
    if rows.name != "loan" or stat.name == "sum" or s.all("measure", "number_column"):
        return None
    made = statistic(s, stat, rows.but(kind="number_column", value="loan_amnt"))
    if made is None:
        return None
    return [*(between if isinstance(between, list) else []), measure(made, stat, rows)]


@rule("relate:correlation between? number_column and|vs|to? number_column")
def correlation(
    s: Parse, word: Span, _: Span | None, one: Span, __: Span | None, other: Span
) -> Outcome:
    made = Aggregate(function="correlation", of=one.value, against=other.value)
    return measure(made, word, one, other)


@rule("number_column and|vs? number_column? relate:correlation to|vs? number_column?")
def correlated(s: Parse, *spans: Span | None) -> Outcome:
    columns = [span for span in spans if span and span.kind == "number_column"]
    word = next(span for span in spans if span and span.kind == "relate")
    return correlation(s, word, None, columns[0], None, columns[1]) if len(columns) == 2 else None
