"""Makes and inspects the parts of a query, for the grammar and the assembly alike."""

import re
from collections.abc import Iterable

from core.loans.language.lexicon import BookLexicon
from core.loans.language.spans import Quantity, Span
from core.loans.language.tokens import key_of_phrase
from core.loans.language.vocabularies import vocabulary, word_set
from core.query.expressions import (
    Aggregate,
    AllOf,
    AnyOf,
    Arithmetic,
    Banded,
    Blank,
    ByPeriod,
    Combined,
    Compare,
    Condition,
    During,
    Function,
    Grouping,
    InSegment,
    InTop,
    Measure,
    Named,
    Not,
    OneOf,
    OverTime,
    Scalar,
    Share,
    Term,
    all_of,
)

TIME = "time"
"""The field of every condition and grouping on the book's main date."""
CALENDAR = ("year", "quarter", "month")
ARREARS = (
    *("dpd", "dpd_bucket", "sma_class", "asset_class"),
    *("is npa", "is sma", "is delinquent", "is performing"),
)
"""The fields that tell how far behind a loan is, each in its own words."""
COUNT = Named(name="loan_count")
_IN_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_IN_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}


def whole(number: float) -> int | float:
    number = round(number, 9)
    return int(number) if number == int(number) else number


def field_of(part: Condition | Grouping) -> str:
    """What a condition or a grouping is about. Empty where that is several things."""
    match part:
        case str():
            return TIME if part in CALENDAR else part
        case OneOf() | Blank() | InTop():
            return field_of(part.field)
        case Compare(left=str(column)) | Banded(column=column):
            return column
        case During() | ByPeriod():
            return part.column if part.column not in (None, "issue_d") else TIME
        case InSegment():
            return "status" if part.name in ("defaulted", "repaid") else f"is {part.name}"
        case Not():
            return field_of(part.condition)
        case AllOf() | AnyOf():
            fields = set(map(field_of, part.conditions))
            return fields.pop() if len(fields) == 1 else ""
    return ""


def values_in(condition: Condition) -> OneOf | None:
    """The same condition as a set of values, if it is one."""
    match condition:
        case OneOf():
            return condition
        case Compare(left=str(column), op="=", right=int(value) | float(value)):
            return OneOf(field=column, values=(value,))
    return None


def any_of(conditions: Iterable[Condition]) -> Condition:
    parts = [p for it in conditions for p in (it.conditions if isinstance(it, AnyOf) else (it,))]
    sets = [found for part in parts if (found := values_in(part))]
    if len(parts) > 1 and len(sets) == len(parts) and len({it.field for it in sets}) == 1:
        return sets[0].but(values=tuple(dict.fromkeys(v for it in sets for v in it.values)))
    return AnyOf(conditions=tuple(parts)) if len(parts) > 1 else parts[0]


def both(*conditions: Condition) -> Condition:
    return all_of(*conditions) or conditions[0]


def negated(condition: Condition, lexicon: BookLexicon) -> Condition:
    if isinstance(condition, Not):
        return condition.condition
    if isinstance(condition, OneOf):
        rest = (it for it in lexicon.values_of(condition.field) if it not in condition.values)
        return Not(condition=condition, rest=tuple(rest))
    return Not(condition=condition)


def flagged(name: str, lexicon: BookLexicon, *, yes: bool = True) -> Condition:
    column = lexicon.model.by_name[name]
    true: Scalar = 1 if column.yes is None else column.yes
    others = tuple(value for value in column.values if value != true)
    if yes or not others:
        held = OneOf(field=name, values=(true,))
        return held if yes else Not(condition=held)
    return OneOf(field=name, values=others)


def in_units(quantity: Quantity, name: str, lexicon: BookLexicon) -> int | float | None:
    """A typed quantity in a column's own unit. None if the two cannot be the same thing."""
    column, value, typed = lexicon.column(name), quantity.value, quantity.unit
    unit = column.unit if column else "none"
    if quantity.per_year:
        periods = {"annual_inc": 1, "monthly_inc": 12}.get(name, quantity.per_year)
        value = value * quantity.per_year / periods
    if typed == "percent" and unit != "percent":
        fraction = column is None or (column.high is not None and column.high <= 2)
        return whole(value / 100 if fraction else value) if unit == "none" else None
    if typed in _IN_MONTHS and unit in ("months", "years"):
        return whole(value * _IN_MONTHS[typed] / (12 if unit == "years" else 1))
    if typed in _IN_DAYS and unit == "days":
        return whole(value * _IN_DAYS[typed])
    if typed == "money" and unit not in ("money", "none", "count"):
        return None
    clashes = typed in (*_IN_DAYS, "quarter") and unit in ("money", "percent")
    return None if clashes else whole(value)


def aggregate(function: Function, term: Term, lexicon: BookLexicon) -> Measure:
    """The book's own measure where it has one, so that its definition and its dates apply."""
    names = vocabulary("lending").get(function, {}) if lexicon.lends else {}
    if isinstance(term, str) and term in names and term in lexicon.model.by_name:
        (name,) = names[term]
        if name in lexicon.catalogue.measures:
            return Named(name=name)
    return Aggregate(function=function, of=term)


def column_behind(measure: Measure, lexicon: BookLexicon) -> str | None:
    """The column that a total adds up: "median disbursement" is of the disbursed amount."""
    if isinstance(measure, Aggregate) and measure.function == "sum":
        return measure.of if isinstance(measure.of, str) else None
    if not isinstance(measure, Named):
        return None
    totals = vocabulary("lending")["sum"].items()
    column = next((column for column, (name,) in totals if name == measure.name), None)
    if column in ("funded_amnt", "outstanding") and column not in lexicon.model.by_name:
        column = "loan_amnt"
    return column if column in lexicon.model.by_name else None


def term_behind(measure: Measure, lexicon: BookLexicon) -> Term | None:
    """What a total or a statistic is of."""
    if isinstance(measure, Aggregate):
        return measure.of
    means = vocabulary("lending")["mean"].items()
    averaged = (column for column, (name,) in means if measure == Named(name=name))
    return next(averaged, None) or column_behind(measure, lexicon)


def is_a_balance(measure: Measure, lexicon: BookLexicon) -> bool:
    defined = lexicon.catalogue.measure(measure.name) if isinstance(measure, Named) else None
    return defined is not None and defined.kind == "balance"


def usual_function(span: Span, lexicon: BookLexicon) -> Function:
    return stated_function(span, lexicon) or "mean"


def stated_function(span: Span, lexicon: BookLexicon) -> Function | None:
    """What a number's name alone asks for: sales are added up, and ages are averaged."""
    if "total" in span.marks or span.text.startswith("total ") or span.name.startswith("total_rec"):
        return "sum"
    column = lexicon.column(span.name)
    if column is None or isinstance(span.value, Arithmetic):
        return "mean"
    summed, averaged = (word_set("tables", "usual", kind) for kind in ("sum", "mean"))
    said = [span.text.split(), key_of_phrase(column.name.replace("_", " ")).split()]
    for words in said if lexicon.lends else reversed(said):
        if not averaged.isdisjoint(words):
            return "mean"
        if not summed.isdisjoint(words):
            return "sum" if column.unit != "percent" else "mean"
    if lexicon.lends or column.unit == "percent":
        return "sum" if column.unit == "money" else "mean"
    return None


def as_measure(span: Span, lexicon: BookLexicon) -> Measure:
    """Of a span that is a measure, a number, money, or the rows themselves."""
    if span.kind == "number_column":
        return aggregate(usual_function(span, lexicon), span.value, lexicon)
    if span.kind in ("money", "book"):
        return book_size(lexicon)
    measure: Measure = span.value if span.kind == "measure" else COUNT
    return measure


def book_size(lexicon: BookLexicon) -> Measure:
    if not lexicon.lends:
        return COUNT
    name = "outstanding" if lexicon.is_live else "total_amount"
    return Named(name=name) if name in lexicon.catalogue.measures else COUNT


def risk(lexicon: BookLexicon) -> Measure | None:
    """What "worst" goes by when nothing says."""
    usual = ("gnpa", "par30", "default_rate") if lexicon.is_live else ("default_rate",)
    held = (name for name in usual if lexicon.lends and name in lexicon.catalogue.measures)
    return next((Named(name=name) for name in held), None)


def figure(segment: str, asked: str, lexicon: BookLexicon) -> Measure | None:
    """A segment's own `alone`, `rate`, `count` or `amount`, if the trade has a name for it."""
    names = vocabulary("lending")["figures"].get(segment)
    name = names[("alone", "rate", "count", "amount").index(asked)] if names else "-"
    return Named(name=name) if lexicon.catalogue.measure(name) else None


def segment_behind(measure: str) -> str | None:
    """The segment whose figure a measure is: "slipped" for "slippage"."""
    figures = vocabulary("lending")["figures"].items()
    return next((segment for segment, names in figures if measure in names), None)


def picked_by(measure: Measure) -> Condition | None:
    """The loans that a figure counts, which "list them" then means."""
    name = getattr(measure, "name", "")
    if days := re.fullmatch(r"par(\d+)(_count|_amount)?", name):
        return Compare(left="dpd", op=">", right=int(days[1]))
    segment = segment_behind(name)
    return InSegment(name=segment) if segment else getattr(measure, "where", None)


def amount_behind(measure: Measure) -> Measure | None:
    """What a rate has on top: the gross NPA, for GNPA %."""
    name = getattr(measure, "name", "")
    if re.fullmatch(r"par\d+", name):
        return Named(name=f"{name}_amount")
    rates = vocabulary("lending")["rates"].items()
    return next((Named(name=amount) for amount, (rate,) in rates if rate == name), None)


def counted(segment: str, lexicon: BookLexicon) -> Measure | None:
    return restricted(COUNT, InSegment(name=segment), lexicon)


def rate_behind(measure: str) -> str | None:
    """The rate that goes with an amount: "loss_rate" for "net_loss"."""
    return next(iter(vocabulary("lending")["rates"].get(measure, ())), None)


def segment_of(condition: Condition, lexicon: BookLexicon) -> str:
    if isinstance(condition, OneOf) and condition.field == "status":
        return "defaulted" * (set(condition.values) == set(lexicon.model.outcomes.defaulted))
    return condition.name if isinstance(condition, InSegment) else ""


def rate_of(condition: Condition, lexicon: BookLexicon) -> Measure:
    """The share of rows that meet a condition. Of days past due, it is the PAR."""
    if isinstance(condition, Compare) and (condition.left, condition.op) == ("dpd", ">"):
        par = f"par{condition.right}"
        return Named(name=par) if lexicon.catalogue.measure(par) else Share(where=condition)
    return figure(segment_of(condition, lexicon), "rate", lexicon) or Share(where=condition)


def restricted(measure: Measure, condition: Condition, lexicon: BookLexicon) -> Measure | None:
    """The measure of only those rows that meet a condition."""
    asked = "count" if measure == COUNT else "amount" * (measure == Named(name="outstanding"))
    if asked and (named := figure(segment_of(condition, lexicon), asked, lexicon)):
        return named
    if isinstance(measure, Named | Aggregate):
        return measure.but(where=all_of(measure.where, condition))
    return None


def is_fraction(measure: Measure, lexicon: BookLexicon) -> bool:
    if isinstance(measure, Named):
        defined = lexicon.catalogue.measure(measure.name)
        return defined is not None and defined.unit == "fraction"
    if isinstance(measure, OverTime):
        return measure.step == "growth" or is_fraction(measure.of, lexicon)
    return isinstance(measure, Share) or (isinstance(measure, Combined) and measure.op == "/")


def adds_up(measure: Measure, lexicon: BookLexicon) -> bool:
    """Whether the groups' figures sum to the whole's."""
    if isinstance(measure, Named):
        defined = lexicon.catalogue.measure(measure.name)
        return defined is not None and bool(defined.sum) and not defined.over
    return isinstance(measure, Aggregate) and measure.function in ("sum", "count")


def higher_is_worse(measure: Measure, lexicon: BookLexicon) -> bool | None:
    if isinstance(measure, OverTime):
        return higher_is_worse(measure.of, lexicon)
    defined = lexicon.catalogue.measure(measure.name) if isinstance(measure, Named) else None
    if defined and defined.worse:
        return defined.worse == "higher"
    about = measure.where if isinstance(measure, Share | Named) else None
    name = (
        field_of(about) if about else getattr(measure, "of", None) or getattr(measure, "name", "")
    )
    named = f"{name} {' '.join(map(str, getattr(about, 'values', ())))}"
    words = set(key_of_phrase(named.replace("_", " ")).split()) if isinstance(name, str) else set()
    if not words.isdisjoint(word_set("tables", "usual", "bad")):
        return True
    good = not words.isdisjoint(word_set("tables", "usual", "good"))
    return False if good or adds_up(measure, lexicon) else None


def banded(name: str, lexicon: BookLexicon) -> Grouping:
    """A number as a grouping: in the book's own bands, or by its values where they are few."""
    if name == "dpd" and "dpd_bucket" in lexicon.model.by_name:
        return "dpd_bucket"
    if 0 < len(lexicon.values_of(name)) <= (60 if name == "term" or not lexicon.lends else 15):
        return name
    bands = lexicon.model.bands_of(name)
    return bands.name if bands else Banded(column=name)
