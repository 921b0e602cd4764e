"""Everyday ways of speaking about the columns of any table."""

from core.loans.language import parts
from core.loans.language.glossary import title_words
from core.loans.language.grammar.numbers import is_about_groups
from core.loans.language.grammar.statistics import measure
from core.loans.language.grammar.values import condition
from core.loans.language.rules import Grammar, Outcome, Parse
from core.loans.language.spans import Span, joined
from core.loans.language.tokens import key_of_phrase, singular
from core.loans.language.vocabularies import word_set
from core.query.expressions import Aggregate, BookWide, Compare, Function, conjuncts

WORDS, CONDITIONS = Grammar(), Grammar()


@WORDS.rule("quality")
def named_by_a_superlative(s: Parse, word: Span) -> Outcome:
    """ "The wettest day" is the one with the most rain."""
    direction, *signs = word.name.split()
    numbers = [it.name for it in s.lexicon.model.columns if it.type == "number"]
    found = [name for name in numbers if not set(signs).isdisjoint(name.split("_"))]
    extreme = "max" if direction == "highest" else "min"
    found = [name for name in found if extreme in name] or found
    if len(found) != 1:
        return word.but(kind="unknown")
    top = word.but(kind="top", name=direction)
    named = any(it.name == found[0] for it in s.all("number_column"))
    column = word.but(kind="number_column", name=found[0], value=found[0], lead=())
    return [top] if named else [top, column]


@WORDS.rule("number_column unknown|ambiguous|rows|band")
def with_a_plain_noun(s: Parse, column: Span, noun: Span) -> Outcome:
    """ "The science score", "AQI readings"."""
    if noun.lead or noun.text not in word_set("tables", "headings", "measures") or s.lexicon.lends:
        return None
    if noun.kind == "band" and s.before().kind in ("by", "which"):
        return None
    return joined(column.kind, column.name, column.value, column, noun)


@WORDS.rule("number_column ambiguous")
def with_more_of_its_heading(s: Parse, column: Span, word: Span) -> Outcome:
    """ "Happy with their commute", of the heading How Happy Are You With Your Commute."""
    own = word.text in key_of_phrase(s.lexicon.label_of(column.name)).split()
    tied = word.adjoins or word.led_by("with")
    limited = s.after().kind in ("bound", "number", "between")
    if s.lexicon.lends or limited or not (own and tied):
        return None
    return joined(column.kind, column.name, column.value, column, word)


@WORDS.rule("value unknown", "unknown number_column")
def what_the_table_is_of(s: Parse, first: Span, second: Span) -> Outcome:
    """In a file of milk collections, "cow milk" and "milk quantity" say no more than the rest."""
    word, named = (second, first) if second.kind == "unknown" else (first, second)
    if s.lexicon.lends or second.lead or word.text not in title_words(s.lexicon.book):
        return None
    figured = s.all("number_column") or s.all("rows")
    return joined(named.kind, named.name, named.value, first, second) if figured else None


@WORDS.rule("bound number")
def older_or_younger(s: Parse, word: Span, number: Span) -> Outcome:
    """ "Cats older than 10", of a table whose only age is a Pet Age."""
    ages = [it for it in s.lexicon.model.columns if "age" in it.name.split("_")]
    aged = word.text.startswith(("older", "younger")) and len(ages) == 1
    if not aged or s.lexicon.lends or ages[0].name == "age" or s.before().name == ages[0].name:
        return None
    if ages[0].type != "number" or not {"months", "days", "weeks"}.isdisjoint(
        ages[0].name.split("_")
    ):
        return None
    age = word.but(kind="number_column", name=ages[0].name, value=ages[0].name)
    return [age, word.but(lead=()), number]


@WORDS.rule("count number_column", "number_column count:count")
def counted_not_summed(s: Parse, first: Span, second: Span) -> Outcome:
    """ "How many sales" counts rows, and "how many matches" the values of a Match column."""
    word, column = (first, second) if first.kind == "count" else (second, first)
    held = s.lexicon.column(column.name)
    if s.lexicon.lends or second.lead or not held or s.before().kind == "stat":
        return None
    if column.text in ("sale", "bill"):
        return [word, column.but(kind="rows", name="row", lead=())]
    plural = s.typed(column).lower().endswith("s")
    labels_rows = plural and held.label.lower() == column.text and word is first
    return [word, column.but(kind="column")] if labels_rows else None


@WORDS.rule("count value|wise")
def counted_as_goods(s: Parse, word: Span, what: Span) -> Outcome:
    """With a quantity on each row, "how many kettles" is no count of rows."""
    if s.lexicon.lends or what.lead or s.after().kind == "rows":
        return None
    if what.kind == "wise":
        return [word, what.but(kind="unknown")] if word.text.endswith(" of") else None
    goods, amounts = (word_set("tables", "headings", it) for it in ("goods", "quantities"))
    numbers = (it.name for it in s.lexicon.model.columns if it.type == "number")
    held = [it for it in numbers if not amounts.isdisjoint(map(singular, it.split("_")))]
    if held and any(it.text in ("own", "owned") for it in s.tagged):
        return [word.but(kind="unknown"), what]  # quantities that changed hands are no stock
    if not held or goods.isdisjoint(what.name.split("_")):
        return None
    if len(held) > 1:
        return [word.but(kind="unknown"), what]
    return [measure(Aggregate(function="sum", of=held[0]), word), what]


@WORDS.rule("which number_column|grain")
def which_value(s: Parse, word: Span, column: Span) -> Outcome:
    """ "Which week", of a table that numbers its weeks."""
    held = s.lexicon.model.by_name.get(column.name)
    labels = held is not None and held.type == "number" and (held.values or held.distinct <= 200)
    if s.lexicon.lends or column.lead or not labels or s.after().kind == "band":
        return None
    return [word, column.but(kind="column", value=column.name)]


@WORDS.rule("top:highest|top:lowest|top:best|top:worst number_column")
def highest_place(s: Parse, word: Span, column: Span) -> Outcome:
    """The highest rank is the first."""
    if s.lexicon.lends or column.name not in word_set("tables", "headings", "places"):
        return None
    return [word.but(name="lowest" if word.name in ("highest", "best") else "highest"), column]


@CONDITIONS.rule("top:highest|top:lowest|top:max|top:min number_column")
def at_the_extreme(s: Parse, word: Span, column: Span) -> Outcome:
    """ "How many have the highest rating"."""
    if word.value or not word.led_by("has", "with") or not s.named("count", "many"):
        return None
    function: Function = "max" if word.name in ("highest", "max") else "min"
    extreme = BookWide(measure=Aggregate(function=function, of=column.value))
    return condition(Compare(left=column.value, op="=", right=extreme), word, column)


@WORDS.rule("number_column by:by number_column")
def one_by_one(s: Parse, first: Span, by: Span, second: Span) -> Outcome:
    """ "Season by season"."""
    return [by, second] if first.name == second.name and first.text == second.text else None


@WORDS.rule("rows unknown")
def volume_of_rows(s: Parse, rows: Span, word: Span) -> Outcome:
    counts = word.text == "volume" and not word.lead and not s.lexicon.lends
    return [rows, word.but(kind="count", name="count")] if counts else None


@WORDS.rule("date by? grain|periodic")
def periods_of_a_date(s: Parse, date: Span, by: Span | None, grain: Span) -> Outcome:
    """ "How many joined each year"."""
    if date.name != getattr(s.lexicon.date_column, "name", "") and grain.kind == "periodic":
        return None
    if grain.kind == "periodic":
        return grain
    return [by, grain.but(value=date.name)] if by else None


@WORDS.rule("grain:day")
def days_as_rows(s: Parse, word: Span) -> Outcome:
    """In a table of daily readings, which has no ids, a day is a row."""
    model, left = s.lexicon.model, s.before()
    if s.lexicon.lends or not s.lexicon.date_column or any(it.type == "id" for it in model.columns):
        return None
    counted = left.kind in ("count", "share") or word.led_by("on")
    summed = any(parts.usual_function(it, s.lexicon) == "sum" for it in s.all("number_column"))
    of_totals = s.all("rows") or (summed and left.kind == "count")
    return word.but(kind="rows", name="row") if counted and not of_totals else None


@WORDS.rule("top number_column", "much number_column")
def most_of_a_quantity(s: Parse, word: Span, column: Span) -> Outcome:
    """Whoever has "the most runs" has the largest total."""
    many = word.kind == "much" or word.text in ("most", "fewest", "least")
    if not many or s.lexicon.lends or parts.stated_function(column, s.lexicon):
        return None
    return [word, column.marked("total")]


@CONDITIONS.rule("limits arithmetic:*")
def so_many_times(s: Parse, limits: Span, word: Span) -> Outcome:
    """ "Customers who ordered more than 5 times"."""
    ends = s.after().kind not in ("number_column", "measure") and word.text == "time"
    return [limits, word.but(kind="rows", name="row")] if ends else None


@CONDITIONS.rule("degree number_column vs:than number_column")
def more_of_one(s: Parse, word: Span, left: Span, _: Span, right: Span) -> Outcome:
    """ "Students who did better in maths than in English"."""
    worse = parts.higher_is_worse(Aggregate(function="mean", of=left.value), s.lexicon)
    higher = {"more": True, "less": False}.get(word.name)
    if higher is None and worse is not None:
        higher = worse == (word.name == "worse")
    if higher is None or left.value == right.value:
        return None
    op = ">" if higher else "<"
    if is_about_groups(s):
        return [left, word.but(kind="bound", name=op), right]
    picks = s.all("count", "share", "list", "who") or s.before().kind == "rows"
    made = Compare.model_validate({"left": left.value, "op": op, "right": right.value})
    return condition(made, word, right) if picks else None


@CONDITIONS.rule("cond and|or number_column", "number_column and|or cond")
def sharing_a_limit(s: Parse, first: Span, link: Span, second: Span) -> Outcome:
    """ "Over 90 in both maths and science"."""
    cond, column = (first, second) if first.kind == "cond" else (second, first)
    held, other = s.lexicon.column(cond.name), s.lexicon.column(column.name)
    tests = [it for it in conjuncts(cond.value) if isinstance(it, Compare)]
    if not (tests and held and other and held.unit == other.unit) or s.lexicon.lends:
        return None
    named_last = cond.text.split()[-1] in held.label.lower()
    outer = s.after() if column is second else s.before()
    if named_last != (cond is first) or outer.kind in ("limits", "number", "stat") or second.lead:
        return None
    same = condition(parts.both(*(it.but(left=column.value) for it in tests)), column)
    return [cond, link, same] if cond is first else [same, link, cond]
