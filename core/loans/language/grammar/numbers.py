"""Conditions on the numbers of each row: "DTI over 20", "above the average amount"."""

from core.loans.language import parts
from core.loans.language.glossary import main_amount
from core.loans.language.grammar.limits import LINK
from core.loans.language.grammar.values import condition
from core.loans.language.rules import Grammar, Outcome, Parse
from core.loans.language.spans import Limits, Span
from core.query.expressions import (
    Aggregate,
    Arithmetic,
    BookWide,
    Compare,
    Condition,
    OneOf,
    Term,
    conjuncts,
)

ROWS, UNNAMED = Grammar(), Grammar()
_NUMBER = "limits|number"


def limits_of(span: Span) -> Limits:
    return span.value if span.kind == "limits" else Limits((("=", span.value),))


def held_against(term: Term, number: Span, s: Parse) -> Condition | None:
    name, factor = term if isinstance(term, str) else "", 1.0
    if isinstance(term, Arithmetic) and isinstance(term.right, int) and isinstance(term.left, str):
        name, factor = term.left, term.right  # a monthly income, kept yearly
        term = name
    tests: list[Condition] = []
    for op, quantity in limits_of(number).tests:
        value = parts.in_units(quantity, name, s.lexicon)
        if value is None:
            return None
        value = value if quantity.per_year else parts.whole(value * factor)
        if name == "dpd" and "plus" in number.marks and value % 30 == 0:
            op = ">"  # to a lender, "30+" is more than 30 days
        if op == "=" and name == "term":
            tests.append(OneOf(field=name, values=(value,)))
        else:
            tests.append(Compare.model_validate({"left": term, "op": op, "right": value}))
    return parts.both(*tests)


def is_about_groups(s: Parse) -> bool:
    """Whether the nearest subject is "states", in "states with...", and not "loans"."""
    for index in range(s.matched[0] - 1, -1, -1):
        span = s.spans[index]
        if span.kind == "stop" and span.text == "\n":
            return False
        if span.kind == "rows" and s.beside(span, -1).kind not in ("limits", "count", "having"):
            return False
        if span.kind in ("column", "grain", "vintage"):
            left, right = s.beside(span, -1), s.beside(span, 1)
            return (left.kind != "by" and right.kind != "wise") or right.led_by("has")
    return False


def has_groups(s: Parse) -> bool:
    named = s.all("column", "grain", "periodic", "vintage", "by")
    return bool(named or (s.last and s.last.group_by))


def _is_claimed(s: Parse) -> bool:
    """Whether a statistic has the column: "average income over 50k" is a condition on results."""
    left = s.before()
    return left.kind == "stat" or (left.kind == "top" and left.name in ("min", "max"))


@ROWS.rule("number_column rate:ratio? bound times number_column")
def against_a_multiple(
    s: Parse, left: Span, _: Span | None, bound: Span, factor: Span, right: Span
) -> Outcome:
    times = factor.value or float(factor.name)
    if bound.name in ("worse", "better"):
        return None
    term = Arithmetic(left=right.value, op="*", right=parts.whole(times))
    made = Compare.model_validate({"left": left.value, "op": bound.name, "right": term})
    return condition(made, left, right)


@ROWS.rule("limits rows:person number_column")
def part_of_what_they_have(s: Parse, limits: Span, rows: Span, column: Span) -> Outcome:
    """ "Over 15% of the borrower's income"."""
    owned = limits.value.unit == "percent" and rows.led_by("of") and not column.lead
    return [limits, column.but(lead=rows.lead)] if owned else None


@ROWS.rule("number_column limits number_column")
def against_a_part(s: Parse, left: Span, limits: Span, right: Span) -> Outcome:
    """ "An instalment over 10% of income"."""
    (op, quantity), *more = limits.value.tests
    if more or quantity.unit != "percent" or not right.led_by("of"):
        return None
    if getattr(s.lexicon.column(left.name), "unit", "") == "percent":  # "a DTI over 20% of income"
        made = held_against(left.value, limits, s)
        return condition(made, left, right) if made else None
    factor = limits.but(kind="times", value=quantity.value / 100)
    return against_a_multiple(s, left, None, limits.but(name=op), factor, right)


@ROWS.rule("number_column|date rows? bound|when:after|when:before number_column|date")
def against_another(s: Parse, left: Span, _: Span | None, bound: Span, right: Span) -> Outcome:
    op = {"after": ">", "before": "<"}.get(bound.name, bound.name)
    if op in ("worse", "better") or left.kind != right.kind or left.value == right.value:
        return None
    if bound.text == "over" and not s.all("rows", "count"):
        return [left, bound.but(kind="arithmetic", name="/"), right]
    if s.all("much") and bound.text.startswith("exceed") and not s.all("rows"):
        return [left, bound.but(kind="arithmetic", name="-"), right]
    if is_about_groups(s):
        return None
    made = Compare.model_validate({"left": left.value, "op": op, "right": right.value})
    return condition(made, left, right)


@ROWS.rule("number_column bound rows:person number_column")
def against_what_they_had(s: Parse, left: Span, bound: Span, _: Span, right: Span) -> Outcome:
    """ "Less than the customer applied for"."""
    return against_another(s, left, None, bound, right)


@ROWS.rule("measure|number_column bound measure|number_column")
def totals_of_one_row(s: Parse, left: Span, bound: Span, right: Span) -> Outcome:
    """ "Accounts where POS exceeds the security"."""
    sides = [
        parts.column_behind(it.value, s.lexicon) if it.kind == "measure" else it.value
        for it in (left, right)
    ]
    if None in sides or not s.all("rows") or left.kind == right.kind == "number_column":
        return None
    one, other = (
        it.but(kind="number_column", value=name)
        for it, name in zip((left, right), sides, strict=True)
    )
    return against_another(s, one, None, bound, other)


@ROWS.rule("number_column norm number_column?")
def against_the_average(s: Parse, column: Span, norm: Span, again: Span | None) -> Outcome:
    if _is_claimed(s) or is_about_groups(s) or norm.name in ("worse", "better"):
        return None
    other = again if again and not again.lead else column
    usual = BookWide(measure=Aggregate(function=norm.value, of=other.value))
    made = Compare.model_validate({"left": column.value, "op": norm.name, "right": usual})
    kept = [again] if again and other is column else []
    return [condition(made, column, norm, None if kept else again), *kept]


@ROWS.rule("top number rows|by:by+ number_column", "top number rows? number_column")
def in_the_top_part(
    s: Parse, word: Span, size: Span, _: list[Span] | Span | None, column: Span
) -> Outcome:
    """ "The top 10% by income"."""
    low = word.name in ("bottom", "lowest")
    if size.value.unit != "percent" or not 0 < size.value.value < 100 or s.all("share"):
        return None
    rank = size.value.value if low else 100 - size.value.value
    edge = BookWide(measure=Aggregate(function="percentile", of=column.value, percentile=rank))
    return condition(Compare(left=column.value, op="<=" if low else ">=", right=edge), word, column)


@ROWS.rule("norm number_column")
def above_average_column(s: Parse, norm: Span, column: Span) -> Outcome:
    return (
        None if s.before().kind == "number_column" else against_the_average(s, column, norm, None)
    )


@ROWS.rule(f"number_column not:not? {_NUMBER}")
def column_then_limit(s: Parse, column: Span, denied: Span | None, number: Span) -> Outcome:
    following = s.after()
    counts_rows = following.kind == "rows" and not following.lead and has_groups(s)
    held = s.lexicon.column(column.name)
    lasts = held is not None and held.unit in ("years", "months", "days") and limits_of(number).unit
    apart = number.led_by("with") or (
        number.led_by("for") and not (lasts and following.kind != "rows")
    )
    if _is_claimed(s) or apart or (counts_rows and number.led_by("has")):
        return None
    if is_about_groups(s) and number.kind == "limits":
        return None
    if (
        following.kind == "number_column"
        and not following.lead
        and s.after(2).kind not in ("limits", "number")
        and s.before().kind not in ("rows", "cond")
        and not column.led_by("with", "for")
        and not number.led_by("is")
    ):
        return None  # "interest rate 36 month term"
    if number.kind == "number" and number.led_by("in", "on") and not column.led_by("with", "for"):
        return None
    made = held_against(column.value, number, s)
    if made is None:
        return None
    made = parts.negated(made, s.lexicon) if denied else made
    return condition(made, column, number).marked(*number.marks)


@ROWS.rule(f"{_NUMBER} number_column")
def limit_then_column(s: Parse, number: Span, column: Span) -> Outcome:
    if column.lead and not column.led_by("of", "in", "hindi", "on", "article", "plain"):
        return None
    if (
        s.before().kind in ("measure", "number_column")
        and number.kind == "limits"
        and not number.lead
        and has_groups(s)
        and s.before().kind == "measure"
        and is_about_groups(s)
    ):
        return None
    if is_about_groups(s) and number.kind == "limits" and column.name != "dpd":
        return None
    made = held_against(column.value, number, s)
    return condition(made, number, column) if made else None


@ROWS.rule(f"cond rows? {LINK} {_NUMBER}")
def same_column(s: Parse, first: Span, rows: Span | None, link: Span, number: Span) -> Outcome:
    """ "DTI under 10 or over 30"."""
    column = s.lexicon.column(first.name)
    following = s.after()
    if not column or column.type != "number" or (following.kind == "rows" and link.kind != "vs"):
        return None
    sizes = [quantity.value for _, quantity in limits_of(number).tests]
    if column.high is not None and max(sizes) > 10 * max(column.high, 1):
        return None
    if column.unit == "money" and 0 < min(sizes) < 100:
        return None
    made = held_against(first.name, number, s)
    return [first, *filter(None, [rows]), link, condition(made, number)] if made else None


@ROWS.rule(f"{_NUMBER} {LINK} cond")
def same_column_as_the_next(s: Parse, number: Span, link: Span, other: Span) -> Outcome:
    column = s.lexicon.column(other.name)
    named_after = other.text[:1].isdigit() or not other.text[-1].isdigit()
    if not column or column.type != "number" or not named_after or link.kind not in ("vs", "or"):
        return None
    made = held_against(other.name, number, s)
    return [condition(made, number), link, other] if made else None


def _by_its_unit(s: Parse, number: Span) -> str | None:
    """The column that a number is of when none is named, where its unit leaves one choice."""
    limits, held = limits_of(number), s.lexicon.model.by_name
    unit, quantity = limits.unit, limits.tests[-1][1]
    earlier = conjuncts(s.last.where) if s.last and not s.all("rows") else ()
    for name in (parts.field_of(it) for it in reversed(earlier)):
        column = s.lexicon.column(name)
        if column and column.type == "number" and held_against(name, number, s):
            large = unit == "money" or quantity.value >= 1000
            if large == (column.unit == "money") and (name == "term" or not limits.exact or large):
                return name
    if not s.lexicon.lends:
        aged = unit in ("", "year", "money") and not number.led_by("with", "has", "for")
        aged &= s.before().kind in ("rows", "cond") or "rows" in s.before().marks
        if limits.exact or not aged:
            return None
        if quantity.value < 110:
            return "age" if "age" in held else None
        amount = main_amount(s.lexicon.model)
        return amount.name if amount and s.before().kind != "cond" else None
    earns = s.before().text in ("make", "made") and s.before(2).name == "person"
    earns |= s.before().name == "person" and number.led_by("on") and unit != "percent"
    if quantity.per_year or earns:
        return "annual_inc" if s.lexicon.column("annual_inc") else None
    if unit == "money" or (unit == "" and quantity.value >= 1000):
        fields = (*(it.name for it in s.all("cond")), *map(parts.field_of, earlier))
        owing = any(map(s.lexicon.is_a_balance, fields))
        return "outstanding" if owing and s.lexicon.is_live else "loan_amnt"
    if unit in ("month", "year"):
        if "is delinquent" in (s.before().name, s.after().name) and "dpd" in held:
            return "dpd"
        lasted = s.lexicon.is_a_balance(s.before().name) and not limits.exact
        if lasted or (s.before().name != "person" and "older" in number.text):
            return None
        of_people = s.before().name == "person" and s.after().kind != "rows" and not limits.exact
        return ("age" if unit == "year" and quantity.value > 17 else None) if of_people else "term"
    if unit == "day" or ("plus" in number.marks and quantity.value % 30 == 0 and "dpd" in held):
        return "dpd" if "dpd" in held else None
    if unit == "percent":
        of_loans = "rows" in (s.before().kind, s.after().kind) or number.led_by("pays")
        of_loans &= not s.after().led_by("of")
        return "int_rate" if of_loans else None
    terms = s.lexicon.values_of("term")
    return "term" if limits.exact and len(terms) <= 3 and quantity.value in terms else None


def _counts_snapshots(s: Parse, number: Span) -> bool:
    """ "All 12 months" are the book's own, where "all 12 month loans" have that term."""
    words = s.text[: number.start].lower().split()
    definite = bool(words) and words[-1] in ("all", "the", "these", "those", "across")
    describes = s.after().kind in ("rows", "cond", "book") and not s.after().lead
    plural = s.typed(number).lower().endswith("months")
    return bool(s.lexicon.model.snapshots) and definite and plural and not describes


@UNNAMED.rule(_NUMBER)
def of_no_named_column(s: Parse, number: Span) -> Outcome:
    name = _by_its_unit(s, number)
    if name == "term" and _counts_snapshots(s, number):
        every = number.kind == "number" and number.value.value == len(s.lexicon.model.snapshots)
        monthly = s.named("periodic", "month", "on_month") or s.named("grain", "month")
        return [] if every and monthly else number.but(kind="unknown")
    if name and number.kind == "number" and s.last and not s.all("rows"):
        # "Make that 5k" moves the limit, and keeps its direction.
        limits = [
            it for it in conjuncts(s.last.where) if isinstance(it, Compare) and it.left == name
        ]
        if len(limits) == 1:
            number = number.but(kind="limits", value=Limits(((limits[0].op, number.value),)))
    if not name or not s.lexicon.column(name) or not (made := held_against(name, number, s)):
        return None
    return condition(made, number).marked("unnamed")


@UNNAMED.rule("cond number_column", "number_column cond")
def named_after_all(s: Parse, first: Span, second: Span) -> Outcome:
    cond, column = (first, second) if first.kind == "cond" else (second, first)
    if cond.name != column.name or second.lead or s.before().kind in ("stat", "top", "by"):
        return None
    return condition(cond.value, first, second)
