"""Counts, rates, ratios and differences."""

from core.loans.language import parts
from core.loans.language.grammar.statistics import NUMERIC, measure
from core.loans.language.rules import Grammar, Outcome, Parse
from core.loans.language.spans import Span
from core.query.expressions import Aggregate, Combined, Measure, Named, OverTime, Share

COUNTS, FIGURES = Grammar(), Grammar()


@COUNTS.rule("count|stat:sum? count measure", "count:many measure")
def count_of_a_count(s: Parse, *spans: Span | None) -> Outcome:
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
def count_after(s: Parse, what: Span, word: Span) -> Outcome:
    if word.lead or s.after().kind == "rows":
        return None
    return count_of_a_count(s, word, what.but(lead=()))


@COUNTS.rule("count stat:distinct? cond+ column", "count stat:distinct? column? column")
def how_many_values(s: Parse, word: Span, *rest: Span | list[Span] | None) -> Outcome:
    _, between, column = rest
    assert isinstance(column, Span)
    if isinstance(between, Span) or column.lead or not isinstance(column.value, str):
        return None
    holds = s.after().led_by("has", "with") and not s.all("having", "limits", "norm", "top")
    describes = s.after().kind == "wise" or (s.after().kind == "rows" and not holds)
    if describes or (word.text in ("count", "cnt") and not word.lead and s.before().kind == "rows"):
        return None
    if s.all("having", "limits", "norm") and _is_of_results(s):
        return [word.but(kind="across", name="count"), *(between or []), column]
    return [*(between or []), measure(Aggregate(function="distinct", of=column.name), word, column)]


def _is_of_results(s: Parse) -> bool:
    return s.after().kind not in ("by", "edge", "stop")


@COUNTS.rule("column count:count")
def values_counted(s: Parse, column: Span, word: Span) -> Outcome:
    """ "Customer count", where "branch count" may be of each branch's loans."""
    held = s.lexicon.column(column.name)
    if word.lead or not held or held.type != "id" or s.before().kind in ("by", "top", "which"):
        return None
    return measure(Aggregate(function="distinct", of=column.name), column, word)


@COUNTS.rule("count grain")
def how_many_periods(s: Parse, word: Span, grain: Span) -> Outcome:
    asked = word.name == "many" and not grain.lead and s.all("limits", "norm")
    return [word.but(kind="across", name="count"), grain] if asked else None


@COUNTS.rule("count:many number_column")
def how_many_units(s: Parse, word: Span, column: Span) -> Outcome:
    function = parts.stated_function(column, s.lexicon)
    if column.lead or (function == "mean" and not s.lexicon.lends):
        return None
    return measure(parts.aggregate("sum", column.value, s.lexicon), word, column)


@COUNTS.rule(
    "stat:sum? count rows?", "stat:sum? rows count:count", "stat:sum|stat:distinct all? rows"
)
def how_many(s: Parse, *spans: Span | None) -> Outcome:
    rows = next((span for span in spans if span and span.kind == "rows"), None)
    counts = any(span and span.kind == "count" for span in spans)
    plural = rows is not None and (s.typed(rows).lower()[-1] == "s" or s.lexicon.lends)
    if not counts and (
        not rows
        or rows.lead
        or not (plural or rows.text in ("people", "staff"))
        or s.all("number_column", "money")
    ):
        return None
    unique = any(span and span.name == "distinct" for span in spans)
    if unique and rows and rows.name == "person" and s.lexicon.is_live:
        return None  # with no borrower's id, nothing says whose loans are whose
    made = measure(parts.COUNT, *spans)
    return made.marked("rows") if rows else made


@COUNTS.rule("rows measure:loan_count")
def rows_counted(s: Parse, rows: Span, count: Span) -> Outcome:
    return measure(parts.COUNT, rows, count) if count.adjoins else None


@FIGURES.rule("vague:size number_column rows? comma? cond")
def said_in_figures_too(
    s: Parse, size: Span, column: Span, rows: Span | None, _: Span | None, cond: Span
) -> Outcome:
    """ "Low income (under 30k)"."""
    return [*filter(None, [rows]), cond] if cond.name == column.name else None


@FIGURES.rule("rows and measure|number_column", "measure and rows")
def rows_in_a_list(s: Parse, first: Span, link: Span, second: Span) -> Outcome:
    """ "Accounts and POS by branch" asks how many."""
    rows = first if first.kind == "rows" else second
    opens = all(
        it.kind == "cond" and not it.led_by("for", "of", "in") for it in s.spans[: s.matched[0]]
    )
    closes = s.after().kind in ("edge", "stop", "by", "cond") and not rows.lead
    if not (opens and not second.lead if rows is first else closes) or s.named(
        "measure", "loan_count"
    ):
        return None
    if s.all("list", "top", "which") or s.after().kind == "limits":
        return None
    count = measure(parts.COUNT, rows).marked("rows")
    return [count, link, second] if rows is first else [first, link, count]


@FIGURES.rule("cond? rows", "cond:status")
def rows_among_figures(s: Parse, kind: Span | None, noun: Span | None = None) -> Outcome:
    """ "Gold loans: live accounts, POS and NPA %" asks how many, and only the count is of those."""
    rows = noun or kind  # a status may be known by both words: "live accounts"
    if rows is None or not (noun or rows.text.endswith((" account", " loan"))):
        return None
    first, links, figures = kind or rows, ("comma", "and"), ("measure", "number_column")
    state = kind is None or "segment" in kind.marks or kind.name == "status"
    if not state or (kind and noun and noun.lead) or not s.typed(rows).lower().endswith("s"):
        return None
    if s.all("list", "top", "which") or s.named("measure", "loan_count"):
        return None
    goes_on = s.after().kind in links and s.after(2).kind in figures
    if s.before().kind in links and s.before(2).kind in figures and not first.lead:
        closes = s.before().kind == "and" and s.after().kind in ("edge", "stop", "by")
        listed = goes_on or closes
    else:
        opens = s.before().kind == "edge" and not first.led_by("for", "of", "in", "on", "only")
        opens &= kind is None or kind.text.startswith(("live", "active", "running"))
        listed = goes_on and (opens or s.text[: first.start].rstrip().endswith(":"))
        listed &= s.after(3).kind in links
    made = parts.restricted(parts.COUNT, kind.value, s.lexicon) if kind else parts.COUNT
    return measure(made, kind, noun).marked("rows") if listed and made else None


@FIGURES.rule("measure and rate:ratio|rate:rate|share:percent")
def and_its_rate(s: Parse, what: Span, link: Span, word: Span) -> Outcome:
    """ "NPA amount and ratio"."""
    name = parts.rate_behind(what.name)
    bare = not word.lead and not s.after().led_by("of")
    return [what, link, measure(Named(name=name), word)] if name and bare else None


@FIGURES.rule("cond rows? arithmetic:of all? cond rows")
def as_a_share_of_others(s: Parse, part: Span, *rest: Span | None) -> Outcome:
    """ "Overdue accounts as a % of live accounts"."""
    word, whole, rows = rest[1], rest[3], rest[4]
    assert whole and rows
    return [measure(Share(where=part.value), part, word), whole.but(lead=("for",)), rows]


@FIGURES.rule("stat:sum cond rows")
def total_of_a_kind(s: Parse, word: Span, cond: Span, rows: Span) -> Outcome:
    if cond.lead or s.all("number_column", "money", "measure"):
        return None
    return [measure(parts.COUNT, word), cond, rows]


@FIGURES.rule("cond rows? rate:rate|rate:ratio|share:percent")
def rate_of_an_event(s: Parse, cond: Span, _: Span | None, word: Span) -> Outcome:
    event = not cond.marks.isdisjoint(("segment", "event")) or cond.name in ("status", "dpd")
    if word.lead or s.before().kind == "to" or not (event or word.name == "rate"):
        return None
    if word.kind == "share" and s.after().led_by("of") and s.after().kind != "cond":
        return None
    if "period" in cond.marks:
        return None
    return measure(parts.rate_of(cond.value, s.lexicon), cond, word)


@FIGURES.rule("rate:rate|rate:likely cond")
def rate_then_event(s: Parse, word: Span, cond: Span) -> Outcome:
    event = not cond.marks.isdisjoint(("segment", "event")) or cond.name == "status"
    if "period" in cond.marks or not (cond.led_by("of") if word.name == "rate" else event):
        return None
    return measure(parts.rate_of(cond.value, s.lexicon), word, cond)


@FIGURES.rule("number_column rate:rate")
def rate_of_a_flag(s: Parse, column: Span, word: Span) -> Outcome:
    held = s.lexicon.column(column.name)
    if word.lead or not held or (held.low, held.high) != (0, 1):
        return None
    return measure(Aggregate(function="mean", of=column.name), column, word)


@FIGURES.rule("measure rate:rate|rate:ratio|share:percent")
def as_a_rate(s: Parse, what: Span, word: Span) -> Outcome:
    if not (word.adjoins or word.led_by("in")) or s.before().kind == "to":
        return None
    if parts.is_fraction(what.value, s.lexicon) or what.name == "yield":
        return measure(what.value, what, word)
    name = parts.rate_behind(what.name)
    return measure(Named(name=name), what, word) if name else None


@FIGURES.rule("cond number_column:loan_amnt|money", "number_column:loan_amnt|money cond")
def amount_of_a_segment(s: Parse, first: Span, second: Span) -> Outcome:
    """In a live book "the amount in SMA-2" is what is outstanding, and not what was lent."""
    cond, amount = (first, second) if first.kind == "cond" else (second, first)
    if not s.lexicon.is_live or amount.text not in ("amount", "amt", "money", "value"):
        return None
    if not s.lexicon.is_a_balance(cond.name):
        return None
    made = measure(Named(name="outstanding"), amount)
    return [cond, made] if cond is first else [made, cond]


@FIGURES.rule(f"{NUMERIC} by:per cond+ rows")
def per_row_of_a_kind(s: Parse, what: Span, per: Span, conds: list[Span], rows: Span) -> Outcome:
    """ "The loss per defaulted loan"."""
    return [*(it.but(lead=("for",)) for it in conds), rows, what, per, rows]


@FIGURES.rule(f"stat:mean? {NUMERIC} by:per rows")
def per_row(s: Parse, stat: Span | None, what: Span, per: Span, rows: Span) -> Outcome:
    total = parts.as_measure(what, s.lexicon)
    term = what.value if what.kind == "number_column" else parts.column_behind(total, s.lexicon)
    if term is not None:
        return measure(parts.aggregate("mean", term, s.lexicon), what, rows)
    if not parts.adds_up(total, s.lexicon):
        return measure(total, what, rows)
    return measure(Combined(left=total, op="/", right=parts.COUNT), what, rows)


@FIGURES.rule(f"{NUMERIC} rows arithmetic")
def of_the_rows(s: Parse, what: Span, _: Span, sign: Span) -> Outcome:
    """ "Received from borrowers, divided by"."""
    return [what, sign]


@FIGURES.rule("rate:ratio cond rows to|vs|slash cond rows?")
def ratio_of_counts(s: Parse, word: Span, *rest: Span | None) -> Outcome:
    left, _, link, right, rows = rest
    assert left and link and right
    return ratio(s, word, left, link, right, rows)


@FIGURES.rule(
    f"rate:ratio {NUMERIC}|cond to|slash|vs|and|bound {NUMERIC}|cond rate:ratio?",
    f"rate:ratio? {NUMERIC}|cond to|slash {NUMERIC}|cond rate:ratio",
    f"rate:ratio? {NUMERIC}|cond arithmetic:of|arithmetic:/ {NUMERIC}|book|rows rate:ratio?",
    "rate:ratio? number_column|measure slash|by:per number_column|measure rate:ratio?",
)
def ratio(
    s: Parse, word: Span | None, left: Span, link: Span, right: Span, after: Span | None
) -> Outcome:
    one, other = (_side(s, side) for side in (left, right))
    if left.kind == "cond" and right.kind != "cond":
        one = other and parts.restricted(other, left.value, s.lexicon)
    if link.kind == "by" and not (
        other and parts.adds_up(other, s.lexicon) and right.name != "term"
    ):
        return None
    if (
        link.kind == "by"
        and right.kind == "number_column"
        and parts.usual_function(right, s.lexicon) != "sum"
    ):
        return None
    if link.kind == "slash" and one and parts.is_fraction(one, s.lexicon):
        return None
    if one is None or other is None or one == other:
        return None
    if right.kind in ("book", "rows") and left.kind != "cond" and not s.lexicon.lends:
        return None
    return measure(Combined(left=one, op="/", right=other), word, left, right, after)


def _side(s: Parse, span: Span) -> Measure | None:
    if span.kind == "cond":
        return parts.restricted(parts.COUNT, span.value, s.lexicon)
    if span.kind == "number_column":
        return parts.aggregate("sum", span.value, s.lexicon)
    return parts.as_measure(span, s.lexicon)


@FIGURES.rule(
    f"compare:difference? {NUMERIC} arithmetic:+|arithmetic:- {NUMERIC}",
    f"compare:difference {NUMERIC} and|vs {NUMERIC}",
)
def difference(s: Parse, word: Span | None, left: Span, sign: Span, right: Span) -> Outcome:
    one, other = (parts.as_measure(it, s.lexicon) for it in (left, right))
    made = Combined(left=one, op="+" if sign.name == "+" else "-", right=other)
    return measure(made, word, left, right)


@FIGURES.rule(
    f"periodic? {NUMERIC} periodic? step:growth", f"periodic? step:growth periodic? {NUMERIC}"
)
def growth_held_to_a_limit(s: Parse, *spans: Span | None) -> Outcome:
    """ "Branches with AUM growth over 20%". Any other step waits for the question's periods."""
    if s.after().kind != "limits":
        return None
    what = next(it for it in spans if it and it.kind in NUMERIC.split("|"))
    made = OverTime(of=parts.as_measure(what, s.lexicon), step="growth")
    words = [it for it in spans if it and it.kind in ("periodic", "step")]
    return [*words, measure(made, what)]
