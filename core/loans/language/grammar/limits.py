"""What numbers do: they set limits ("over 20k", "10 to 20") and count the rows of a ranking."""

import re
from dataclasses import replace

from core.loans.language.rules import Grammar, Outcome, Parse
from core.loans.language.spans import Limits, Quantity, Rank, Span, joined

GRAMMAR = Grammar()
rule = GRAMMAR.rule
LINK = "and|or|comma|vs|slash"
_MOST_ROWS = 10_000


def _limits(*tests: tuple[str, Quantity], parts: tuple[Span | None, ...]) -> Span:
    return joined("limits", "", Limits(tests), *parts)


def _is_a_count(number: Span) -> bool:
    quantity: Quantity = number.value
    return quantity.unit == "" and quantity.value % 1 == 0 and 0 < quantity.value <= _MOST_ROWS


@rule("number every", "number by:per grain:month|grain:year")
def for_a_period(s: Parse, number: Span, word: Span, grain: Span | None = None) -> Outcome:
    """ "50k a month"."""
    if number.value.value < 100:
        return None
    per_year = int(word.name) if grain is None else 12 if grain.name == "month" else 1
    return joined("number", "", replace(number.value, per_year=per_year), number, word, grain)


@rule("number periodic:month|periodic:year")
def for_a_period_in_a_word(s: Parse, number: Span, word: Span) -> Outcome:
    if word.text not in ("monthly", "yearly", "annually") or number.value.value < 1000:
        return None
    return for_a_period(s, number, word.but(name="12" if word.name == "month" else "1"))


@rule("number by:by|arithmetic:*")
def multiple(s: Parse, number: Span, word: Span) -> Outcome:
    if word.text not in ("x", "time", "×", "guna") or s.after().kind != "number_column":
        return None
    return joined("times", "", number.value.value, number, word)


@rule("number? step:moving_average")
def over_so_many_periods(s: Parse, number: Span | None, word: Span) -> Outcome:
    if number is None or number.value.unit not in ("month", "quarter", "year", "week", "day"):
        return None
    return joined("step", word.name, number.value, number, word)


@rule("step:moving_average number stat:mean?")
def rolling_so_many(s: Parse, word: Span, number: Span, stat: Span | None) -> Outcome:
    return over_so_many_periods(s, number, joined("step", word.name, None, word, stat))


@rule("top:min|top:max number")
def at_least(s: Parse, word: Span, number: Span) -> Outcome:
    op = ">=" if word.name == "min" else "<="
    return _limits((op, number.value), parts=(word, number))


@rule("top:min|top:max number_column number")
def column_at_least(s: Parse, word: Span, column: Span, number: Span) -> Outcome:
    """ "Min loan amount: 10000"."""
    made = at_least(s, word, number)
    return (
        [column, made] if isinstance(made, Span) and number.lead in ((), ("is",), ("of",)) else None
    )


@rule("top|ordinal:1 number")
def top_so_many(s: Parse, word: Span, number: Span) -> Outcome:
    if not number.adjoins or not 0 < number.value.value <= _MOST_ROWS:
        return None
    name = "top" if word.kind == "ordinal" else word.name
    if word.text in ("most", "fewest", "least") or (number.value.unit and s.after().kind == "rows"):
        return None  # "the most 60-month loans"
    if number.value.unit in ("month", "quarter", "year", "day", "week") and word.kind == "top":
        top = joined("top", name, Rank(int(number.value.value)), word, number)
        return [top, number.but(kind="grain", name=number.value.unit, value=None, lead=())]
    if not _is_a_count(number) or s.after().kind == "onward":
        return None
    return joined("top", name, Rank(int(number.value.value)), word, number)


@rule("number top|ranked")
def so_many_top(s: Parse, number: Span, word: Span) -> Outcome:
    named = s.before().kind in ("bound", "column", "number_column") and number.adjoins
    if not _is_a_count(number) or named or not word.adjoins or word.value:
        return None
    return joined(word.kind, word.name, Rank(int(number.value.value)), number, word)


@rule("number value|segment? column|rows|grain")
def so_many_of_them(s: Parse, number: Span, kind: Span | None, noun: Span) -> Outcome:
    """ "Which 3 states", "the 5 loans with the highest"."""
    opens = s.before().kind in ("edge", "which", "list", "stop", "comma")
    if not (opens and _is_a_count(number) and noun.adjoins and s.all("top", "ranked", "list")):
        return None
    top = joined("top", "any", Rank(int(number.value.value)), number)
    return [top, *filter(None, (kind, noun))]


@rule("which|list number")
def which_so_many_periods(s: Parse, word: Span, number: Span) -> Outcome:
    if word.kind == "which" and _is_a_count(number) and s.after().lead:
        return [word, joined("top", "any", Rank(int(number.value.value)), number)]
    if number.value.unit not in ("month", "quarter", "year") or s.after().kind == "rows":
        return None
    made = top_so_many(s, number.but(kind="top", name="any"), number)
    return [word, *made] if isinstance(made, list) else None


@rule("ordinal top|ranked")
def runner_up(s: Parse, place: Span, word: Span) -> Outcome:
    return joined(word.kind, word.name, Rank(1, max(int(place.name) - 1, 0)), place, word)


@rule(f"number {LINK}|to|dash number")
def sharing_a_unit(s: Parse, first: Span, link: Span, last: Span) -> Outcome:
    """ "10-20k", "36 vs 60 months"."""
    one, other = first.value, last.value
    if one.unit or not other.unit or (link.kind == "comma" and other.unit == "money"):
        return None
    scale = other.scale if one.value * other.scale <= other.value else 1
    shared = replace(other, value=one.value * scale)
    return [first.but(value=shared), link, last]


@rule("between? number to|dash|when:until number", "between number and number")
def from_to(s: Parse, word: Span | None, low: Span, link: Span, high: Span) -> Outcome:
    if low.value.value > high.value.value:
        return None
    bounds = (">=", replace(low.value, per_year=high.value.per_year)), ("<=", high.value)
    return _limits(*bounds, parts=(word, low, high)).marked("range")


@rule("bound and|vs|or bound number")
def on_both_sides(s: Parse, first: Span, link: Span, second: Span, number: Span) -> Outcome:
    """ "Above and below 50k"."""
    if {first.name, second.name} != {"<", ">"}:
        return None
    one, other = (_limits((it.name, number.value), parts=(it, number)) for it in (first, second))
    return [one, link.but(kind="vs", name="vs"), other]


@rule("limits band")
def in_that_range(s: Parse, limits: Span, word: Span) -> Outcome:
    return _limits(*limits.value.tests, parts=(limits, word)) if not word.lead else None


@rule("bound|when:until number")
def bounded(s: Parse, word: Span, number: Span) -> Outcome:
    if word.name in ("worse", "better"):
        return None
    return _limits(("<=" if word.kind == "when" else word.name, number.value), parts=(word, number))


@rule("number onward")
def and_onward(s: Parse, number: Span, word: Span) -> Outcome:
    if word.name in ("worse", "better"):
        return None
    made = _limits((word.name, number.value), parts=(number, word))
    return made.marked("plus") if word.text == "+" else made


@rule("number arithmetic")
def and_plus(s: Parse, number: Span, word: Span) -> Outcome:
    return and_onward(s, number, word.but(name=">=", text="+")) if word.name == "+" else None


@rule("limits grain:day|grain:month|grain:year")
def unit_after(s: Parse, limits: Span, grain: Span) -> Outcome:
    """ "10+ years"."""
    if limits.value.unit or grain.lead or s.after().kind == "wise":
        return None
    tests = ((op, replace(it, unit=grain.name)) for op, it in limits.value.tests)
    return _limits(*tests, parts=(limits, grain))


@rule("number number_column onward")
def onward_after_its_column(s: Parse, number: Span, column: Span, word: Span) -> Outcome:
    """ "2 inquiries or more"."""
    made = and_onward(s, number, word)
    return [made, column] if isinstance(made, Span) else None


@rule("limits and? limits")
def both_ends(s: Parse, first: Span, link: Span | None, second: Span) -> Outcome:
    ops = [op[0] for span in (first, second) for op, _ in span.value.tests]
    units = {first.value.unit, second.value.unit} - {""}
    following = s.after()
    another = following.kind == "number_column" and not following.lead
    if sorted(ops) != ["<", ">"] or len(units) > 1 or (another and s.before().kind != "rows"):
        return None
    if second.led_by("on", "with", "for", "in"):
        return None
    ends = {op[0]: it.value for span in (first, second) for op, it in span.value.tests}
    if ends[">"] > ends["<"] or (ends[">"] < 100 and ends["<"] >= 1000):
        return None
    return _limits(*first.value.tests, *second.value.tests, parts=(first, second))


@rule("unknown number", "number|ordinal percentile:word", "percentile:word number")
def percentile(s: Parse, first: Span, second: Span) -> Outcome:
    number = second if second.kind == "number" else first
    if first.kind == "unknown" and not (first.text == "p" and first.end == second.start):
        return None
    rank = float(number.name if number.kind == "ordinal" else number.value.value)
    return joined("stat", "percentile", rank, first, second) if 0 <= rank <= 100 else None


@rule("number|ordinal and|comma stat:percentile")
def several_percentiles(s: Parse, first: Span, link: Span, last: Span) -> Outcome:
    made = percentile(s, first, last.but(kind="percentile", end=first.end, start=first.start))
    return [made, link, last] if isinstance(made, Span) else None


@rule("percentile:25|percentile:75")
def quartile(s: Parse, word: Span) -> Outcome:
    return joined("stat", "percentile", float(word.name), word)


@rule("bound book|rest? stat:mean|stat:median book?", "bound book? stat:mean|stat:median? book")
def above_average(
    s: Parse, word: Span, whole: Span | None, stat: Span | None, also: Span | None
) -> Outcome:
    following = s.after()
    if word.text in ("within", "over") and not stat:
        return None
    of_groups = following.kind == "column" and following.led_by("of")
    made = joined("norm", word.name, stat.name if stat else "mean", word, whole, stat, also)
    return made.marked("of_groups") if of_groups else made


@rule("degree|ranked measure|number_column? vs:than book|stat:mean stat:mean|book?")
def more_than_average(
    s: Parse, word: Span, what: Span | None, than: Span, norm: Span, more: Span | None
) -> Outcome:
    op = {"more": ">", "less": "<"}.get(word.name, word.name)
    if word.kind == "ranked":
        if not word.name.startswith("more "):
            return None
        op = "<" if re.match("safer|cheaper|less", word.text) else ">"
        what = word.but(kind="ranked", name=f"any {word.name.split()[1]}")
    return [*filter(None, [what]), joined("norm", op, "mean", than, norm, more)]
