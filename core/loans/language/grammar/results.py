"""Conditions on results: "states with over 500 loans", "above the book's average"."""

from core.loans.language import parts
from core.loans.language.grammar.numbers import has_groups, is_about_groups
from core.loans.language.rules import Grammar, Outcome, Parse
from core.loans.language.spans import Span, joined
from core.query.expressions import Aggregate, Having, Measure, Share

GRAMMAR = Grammar()
rule = GRAMMAR.rule
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def _having(s: Parse, measure: Measure, limit: Span, *spans: Span | None) -> Outcome:
    tests: list[tuple[str, str | float]] = []
    if limit.kind == "norm":
        worse = parts.higher_is_worse(measure, s.lexicon)
        op = limit.name
        if op in ("worse", "better"):
            if worse is None:
                return None
            op = ">" if worse == (op == "worse") else "<"
        of_groups = parts.adds_up(measure, s.lexicon) or "of_groups" in limit.marks
        if limit.value != "mean":
            return None
        tests.append((op, "average" if of_groups else "overall"))
    for op, quantity in limit.value.tests if limit.kind == "limits" else ():
        value: float | None = quantity.value
        if parts.is_fraction(measure, s.lexicon):
            as_percent = quantity.unit == "percent" or quantity.value >= 1
            as_percent &= quantity.unit == "percent" or measure.kind != "combined"
            value = (
                None if quantity.unit == "money" else quantity.value / (100 if as_percent else 1)
            )
        elif isinstance(measure, Aggregate) and isinstance(measure.of, str):
            value = parts.in_units(quantity, measure.of, s.lexicon)
        elif quantity.unit == "percent" and parts.adds_up(measure, s.lexicon):
            value = None
        if value is None or (
            quantity.unit in ("day", "month", "year") and not isinstance(measure, Aggregate)
        ):
            return None
        if quantity.unit == "money" and quantity.scale > 1000 and measure == parts.COUNT:
            return None
        tests.append((op, parts.whole(value)))
    made = tuple(
        Having.model_validate({"measure": measure, "op": op, "value": v}) for op, v in tests
    )
    return joined("having", "", made, limit, *spans)


@rule("limits rows|book? cond rows?")
def with_such_a_share(
    s: Parse, limits: Span, whole: Span | None, cond: Span, rows: Span | None
) -> Outcome:
    """ "Grades where over 30% of loans defaulted"."""
    if limits.value.unit != "percent" or not is_about_groups(s) or "period" in cond.marks:
        return None
    if s.before().kind in ("measure", "number_column") or (not whole and cond.led_by("in", "for")):
        return None
    of_money = whole is not None and whole.kind == "book"
    share = Share(of=parts.book_size(s.lexicon), where=cond.value)
    return _having(
        s, share if of_money else parts.rate_of(cond.value, s.lexicon), limits, cond, rows
    )


@rule("share? limits rows|book|measure")
def with_such_a_part(s: Parse, word: Span | None, limits: Span, whole: Span) -> Outcome:
    """ "States that make up over 5% of the book"."""
    total = parts.as_measure(whole, s.lexicon)
    if limits.value.unit != "percent" or not whole.led_by("of") or not is_about_groups(s):
        return None
    if s.before().kind in ("measure", "number_column") or not parts.adds_up(total, s.lexicon):
        return None
    return _having(s, Share(of=total), limits, word, whole)


@rule("limits rows|cond rows?")
def with_so_many(s: Parse, limits: Span, noun: Span, rows: Span | None) -> Outcome:
    """ "With over 500 loans", "with at least 50 defaults"."""
    quantity = limits.value.tests[0][1]
    counted = quantity.unit == "" or (quantity.scale == 1000 and is_about_groups(s))
    if (
        noun.lead
        or not counted
        or not has_groups(s)
        or ("plus" in limits.marks and noun.kind == "cond")
    ):
        return None
    if "plus" in limits.marks and quantity.value in (0, 30, 60, 90, 180) and s.lexicon.is_live:
        return None
    measure: Measure | None = parts.COUNT
    if noun.kind == "cond":
        measure = parts.restricted(parts.COUNT, noun.value, s.lexicon)
    made = measure and _having(s, measure, limits, noun, rows)
    return made.marked("count") if isinstance(made, Span) else None


@rule("measure|number_column limits|norm measure|number_column?")
def result_then_limit(s: Parse, what: Span, limit: Span, again: Span | None) -> Outcome:
    if not has_groups(s) or limit.led_by("for", "with"):
        return None
    if what.kind == "number_column" and not is_about_groups(s):
        return None
    measure = parts.as_measure(what, s.lexicon)
    repeated = again is not None and limit.kind == "norm" and not again.lead
    made = _having(s, measure, limit, what, again if repeated else None)
    if not isinstance(made, Span):
        return None
    return [made, again] if again and not repeated else made


@rule("limits|norm measure|number_column")
def limit_then_result(s: Parse, limit: Span, what: Span) -> Outcome:
    if not has_groups(s) or (what.lead and not what.led_by("of", "in", "hindi", "on")):
        return None
    return _having(s, parts.as_measure(what, s.lexicon), limit, what)


@rule("measure|number_column bound measure|number_column")
def result_against_result(s: Parse, left: Span, bound: Span, right: Span) -> Outcome:
    if not has_groups(s) or bound.name in ("worse", "better"):
        return None
    one, other = (parts.as_measure(it, s.lexicon) for it in (left, right))
    made = Having.model_validate({"measure": one, "op": bound.name, "value": other})
    return joined("having", "", (made,), left, right)


@rule("norm|limits")
def limit_on_the_result(s: Parse, limit: Span) -> Outcome:
    """ "Default rate by state, only those above 15%"."""
    said = [span.value for span in s.all("measure")]
    asked = said or (list(s.last.measures) if s.last else [])
    if not asked and limit.name in ("worse", "better") and (usual := parts.risk(s.lexicon)):
        asked = [usual]
    of_loans = s.before().kind in ("rows", "cond") and s.before().name != "one"
    if len(asked) != 1 or not has_groups(s) or of_loans:
        return None
    if limit.kind == "limits":
        rate = limit.value.unit == "percent" and parts.is_fraction(asked[0], s.lexicon)
        those = is_about_groups(s) or limit.led_by("those") or s.before().name == "one"
        if not (rate or those):
            return None
    return _having(s, asked[0], limit)


@rule("not:except|not:drop all|vague? column|rows having")
def left_out(s: Parse, word: Span, _: Span | None, noun: Span, having: Span) -> Outcome:
    """ "Ignore states with under 200 loans"."""
    test, *more = having.value
    if more or test.op not in _OPPOSITE:
        return None
    made = joined("having", "", (test.but(op=_OPPOSITE[test.op]),), word, having)
    again = noun.kind == "rows" or any(
        it.name == noun.name for it in s.all("column") if it is not noun
    )
    return [made] if again else [noun, made]
