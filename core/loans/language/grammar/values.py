"""Conditions on a column's values: named, listed or in a range; flags, blanks, ids and periods."""

import re
from dataclasses import replace

from core.loans.language import parts, periods
from core.loans.language.grammar.limits import LINK
from core.loans.language.rules import Grammar, Outcome, Parse
from core.loans.language.spans import Quantity, Span, joined
from core.loans.language.tokens import key_of_phrase
from core.loans.language.vocabularies import vocabulary
from core.loans.model.semantic import Cell
from core.query.expressions import Blank, Compare, Condition, InSegment, Not, OneOf, conjuncts

NUMBERED, GRAMMAR = Grammar(), Grammar()
rule = GRAMMAR.rule
_ANY_COLUMN = "column|number_column|date|flag"


def condition(made: Condition, *spans: Span | None) -> Span:
    return joined("cond", parts.field_of(made), made, *spans)


def is_governed(s: Parse) -> bool:
    """Whether the matched column is what the rows are to be."""
    return s.before().kind in ("by", "which", "top") or s.after().kind == "wise"


def is_grouped(s: Parse) -> bool:
    return s.before().kind in ("by", "which") or s.after().kind == "wise"


def _numbered(s: Parse, field: str, number: Span) -> Cell | None:
    """The value that a number stands for: 3 for "Stage 3"."""
    if number.value.unit:
        return None
    held, wanted = s.lexicon.values_of(field), f"{number.value.value:g}"
    exact = [it for it in held if str(it).removesuffix(".0") == wanted]
    found = exact or [it for it in held if re.findall(r"\d+", str(it)) == [wanted]]
    return found[0] if len(found) == 1 else None


@NUMBERED.rule("column|flag number", "ordinal column|number_column")
def by_its_number(s: Parse, first: Span, second: Span) -> Outcome:
    column, number = (second, first) if first.kind == "ordinal" else (first, second)
    if number.kind == "ordinal":
        number = number.but(value=Quantity(int(number.name)))
    if not (second.adjoins or second.led_by("is")):
        return None
    value = (
        _numbered(s, column.name, number) if len(s.lexicon.values_of(column.name)) < 50 else None
    )
    return None if value is None else joined("value", column.name, (value,), first, second)


@NUMBERED.rule(f"value {LINK}|to? number")
def and_its_like(s: Parse, value: Span, link: Span | None, number: Span) -> Outcome:
    """ "SMA 0 1 2", "stage 2 and 3"."""
    if not value.text[-1].isdigit() or number.lead or s.after().kind == "number_column":
        return None
    other = _numbered(s, value.name, number)
    if other is None:
        return None
    made = joined("value", value.name, (other,), number)
    return [value, link or number.but(kind="comma"), made]


@rule("column by:by value")
def named_by_a_verb(s: Parse, column: Span, _: Span, value: Span) -> Outcome:
    """ "Shipped by air"."""
    return (
        joined("value", value.name, value.value, column, value)
        if column.name == value.name and s.after().kind not in ("vs", "and")
        else None
    )


@rule("column dash|comma value", "column|number_column comma? all")
def as_in_a_form(s: Parse, column: Span, mark: Span | None, value: Span) -> Outcome:
    """ "State - Ohio", "grade in (A, B)", "grades: all"."""
    if value.kind == "all":
        ends = s.after().kind in ("edge", "stop") and value.led_by("is") and s.last is None
        return [] if ends else None
    opens = mark is not None and (mark.kind == "dash" or mark.led_by("in"))
    return value if opens and column.name == value.name and not is_governed(s) else None


@rule("column value", "number_column:term|number_column:dpd value")
def named_before(s: Parse, column: Span, value: Span) -> Outcome:
    own = column.name == value.name or (column.name, value.name) in _NAMES_ALSO
    if not own or (value.led_by("for", "in", "from", "on") and is_governed(s)):
        return None
    if value.led_by("for") or (s.before().kind in ("which", "top") and value.led_by("is")):
        return None
    return joined("value", value.name, value.value, column, value)


_NAMES_ALSO = {("grade", "sub_grade"), ("dpd", "dpd_bucket"), ("dpd_bucket", "sma_class")}


@rule("value column|number_column:term|number_column:dpd|band")
def named_after(s: Parse, value: Span, column: Span) -> Outcome:
    own = column.name in (value.name, "band") or (column.name, value.name) in _NAMES_ALSO
    if not own or not (column.adjoins or column.led_by("on")) or s.after().kind == "wise":
        return None
    return joined("value", value.name, value.value, value, column)


@rule("value stat|unknown|ambiguous")
def named_in_part(s: Parse, value: Span, word: Span) -> Outcome:
    """ "Cash mode", of a Repayment Mode."""
    own = not word.lead and word.text in key_of_phrase(s.lexicon.label_of(value.name)).split()
    return joined("value", value.name, value.value, value, word) if own else None


def _ordered(s: Parse, field: str) -> tuple[Cell, ...]:
    column = s.lexicon.column(field)
    return s.lexicon.values_of(field) if column is None or column.ordered else ()


@rule("between? value to|dash|when:until value", "between value and value")
def through(s: Parse, word: Span | None, first: Span, link: Span, last: Span) -> Outcome:
    held = _ordered(s, first.name)
    ends = [held.index(it) for it in (*first.value, *last.value) if it in held]
    if first.name != last.name or len(ends) < 2 or (link.kind != "dash" and s.all("compare")):
        return None
    if link.kind == "to" and s.named("rate", "ratio"):
        return None
    return joined("value", first.name, held[min(ends) : max(ends) + 1], word, first, last)


@rule("bound value", "value rows? onward")
def and_beyond(s: Parse, *spans: Span | None) -> Outcome:
    value = next(span for span in spans if span and span.kind == "value")
    word = next(span for span in spans if span and span.kind in ("bound", "onward"))
    if word.name in ("=", "!="):
        made = joined("value", value.name, value.value, *spans)
        return [word.but(kind="not", name="not"), made] if word.name == "!=" else made
    held = _ordered(s, value.name)
    if not held or value.value[0] not in held or word.text == "within":
        return None
    if (
        word.kind == "bound"
        and s.before().kind in ("value", "rows", "measure")
        and word.led_by("is")
        and any(span.name == value.name for span in s.all("value") if span is not value)
    ):
        return None
    # A grade that is "below C" is a later letter, where a bucket "above 30" is a later one too.
    of_grades = value.name in ("grade", "sub_grade")
    later = word.name == "worse" or (word.name != "better" and (word.name[0] == "<") == of_grades)
    inclusive = word.name.endswith("=") or (word.kind == "onward" and word.name not in "<>")
    at = held.index(value.value[0])
    chosen = held[at + (not inclusive) :] if later else held[: at + inclusive]
    return joined("value", value.name, chosen, *spans) if chosen else None


@rule("column value")
def named_with_its_range(s: Parse, column: Span, value: Span) -> Outcome:
    """ "Grades below C"."""
    return None if is_governed(s) else named_before(s, column, value)


@rule("share:percent rows? column")
def said_yes(s: Parse, share: Span, rows: Span | None, column: Span) -> Outcome:
    """ "What % would renew" is of those who said yes, though some may have said "maybe"."""
    answers = {str(it).lower(): it for it in s.lexicon.values_of(column.name)}
    if not (column.led_by("do") and {"yes", "no"} <= answers.keys()) or is_grouped(s):
        return None
    if s.after().kind in ("value", "not", "vs"):
        return None
    return [share, *filter(None, [rows]), column.but(kind="value", value=(answers["yes"],))]


@rule("value")
def one_of(s: Parse, value: Span) -> Outcome:
    return condition(OneOf(field=value.name, values=value.value), value).marked("value")


@rule("segment")
def in_segment(s: Parse, segment: Span) -> Outcome:
    return condition(InSegment(name=segment.name), segment).marked("segment")


@rule(f"{_ANY_COLUMN} not? blank", f"not? blank rows? {_ANY_COLUMN}")
def blank(s: Parse, *spans: Span | None) -> Outcome:
    found = {span.kind: span for span in spans if span}
    word, denied = found.pop("blank"), found.pop("not", None)
    found.pop("rows", None)
    (column,) = found.values()
    if not isinstance(column.value, str) or (denied and denied.name in ("except", "drop")):
        return None
    if (
        column.start < word.start
        and (is_governed(s) or s.before().kind == "stat")
        and (s.before().kind == "stat" or word.led_by("with", "for"))
    ):
        return None
    made: Condition = Blank(field=column.name)
    return condition(
        Not(condition=made) if (word.name == "filled") != bool(denied) else made, *spans
    )


@rule("cond vs not? blank")
def blank_or_not(s: Parse, first: Span, link: Span, denied: Span | None, word: Span) -> Outcome:
    held = first.value.condition if isinstance(first.value, Not) else first.value
    if not isinstance(held, Blank):
        return None
    return [first, link, condition(parts.negated(first.value, s.lexicon), denied, word)]


@rule(f"blank {_ANY_COLUMN}")
def blank_after_an_exception(s: Parse, word: Span, column: Span) -> Outcome:
    return blank(s, word, column)


@rule("not:no|not:not all? column|date blank:filled?")
def with_none(
    s: Parse, word: Span, every: Span | None, column: Span, filled: Span | None
) -> Outcome:
    has = word.name == "no" or column.led_by("has") or bool(every and every.text == "any")
    held = s.lexicon.column(column.name)
    drops = s.last is not None and (not s.all("rows", "count") or not (held and held.blanks))
    if not has or not held or drops or s.after().kind in ("filters", "wise"):
        return None
    return condition(Blank(field=column.name), word, column, filled)


@rule("flag not:no|not:nahi")
def flag_is_no(s: Parse, flag: Span, word: Span) -> Outcome:
    if s.after().kind not in ("edge", "stop", "comma", "and", "by", "vs"):
        return None
    return condition(parts.flagged(flag.name, s.lexicon, yes=False), flag, word).marked("value")


@rule("flag|unflagged")
def flag_is_set(s: Parse, flag: Span) -> Outcome:
    paired = s.before().name == flag.name or flag.name in (s.after().name, s.after(2).name)
    if flag.kind == "flag" and not paired and is_grouped(s):
        return flag.but(kind="column", value=flag.name)
    if flag.kind == "flag" and (s.after().name in ("status", "mix") and not s.after().lead):
        return flag.but(kind="column", value=flag.name)
    made = parts.flagged(flag.name, s.lexicon, yes=flag.kind == "flag")
    return condition(made, flag).marked("value", "event")


@rule("rows|column? count:count? code", "rows|column count:count? number")
def by_its_id(s: Parse, noun: Span | None, word: Span | None, code: Span) -> Outcome:
    ids = [it.name for it in s.lexicon.model.columns if it.type == "id"]
    typed = s.typed(code)
    named = noun.name if noun and noun.kind == "column" else None
    if named and named not in ids:
        return None
    if code.kind == "number":
        singular = noun is not None and not s.typed(noun).lower().endswith("s")
        alone = s.after().kind not in ("number_column", "rows", "comma", "to", "onward")
        if not (code.value.plain and singular and alone and code.adjoins):
            return None
        if not named and (s.all("measure", "stat", "by") or s.named("count", "many")):
            return None
    for name in [named] if named else ids:
        if (held := s.lexicon.id_spelled(name, typed)) is not None:
            return condition(OneOf(field=name, values=(held,)), noun, word, code).marked("id")
    field = named or (ids[0] if ids else "row" if code.kind == "number" else None)
    if field is None:
        return None
    value = int(typed) if field == "row" else typed
    return condition(OneOf(field=field, values=(value,)), noun, word, code).marked("id")


@rule("date period", "period vintage", "vintage period")
def on_a_date(s: Parse, first: Span, second: Span) -> Outcome:
    date, period = (second, first) if first.kind == "period" else (first, second)
    if date.kind == "vintage" and (second.lead or (date is first and is_governed(s))):
        return None
    column = date.name if date.kind == "date" else "issue_d"
    if date.kind == "date" and is_governed(s) and period.led_by("in", "for"):
        return None
    return joined("period", column, period.value, first, second).but(periods=period.periods)


def _dated_by(s: Parse, period: Span) -> str | None:
    """The date that a period is of, by the verb before it: "closed in May", "made in 2011"."""
    if period.name:
        return period.name
    left, held = s.before(), s.lexicon.model.by_name
    if left.kind in ("and", "or", "comma", "vs") and s.before(2).periods:
        return next((it[3:] for it in s.before(2).marks if it.startswith("on ")), None)
    if left.kind == "cond" and "as_of" not in period.marks and s.lexicon.is_live:
        for column, verbs in vocabulary("lending")["dated"].items():
            if column in held and left.text in map(key_of_phrase, verbs):
                return column
    near = [s.before(n) for n in (1, 2, 3)] + [s.after(), s.after(2)]
    verb = next((n for n, it in enumerate(near) if it.kind == "made" or "made" in it.marks), None)
    owns = s.after().kind == "rows" and not s.after().lead and s.after().name != "one"
    if "as_of" in period.marks or (verb is None and not owns):
        return None
    return "issue_d" if s.lexicon.model.snapshots and "issue_d" in held else None


@rule("period")
def during(s: Parse, period: Span) -> Outcome:
    column = _dated_by(s, period)
    if column == "issue_d" and not s.lexicon.model.snapshots:
        column = None
    if not (made := periods.as_condition(period.value, column, s.lexicon)):
        return None
    span = condition(made, period).marked("period", *([f"on {column}"] if column else ()))
    label = period.value.label or s.typed(period)
    return span.but(periods=period.periods or (replace(period.value, label=label),))


@rule("not:no|not:not all? number_column")
def with_no_amount(s: Parse, word: Span, _: Span | None, column: Span) -> Outcome:
    held = s.lexicon.column(column.name)
    follows = s.after().kind in ("limits", "number", "filters", "wise", "bound", "norm")
    if (
        s.last is not None
        and s.before().kind == "edge"
        and s.after().kind == "edge"
        and column.name
        in {parts.field_of(it) for it in (*s.last.group_by, *conjuncts(s.last.where))}
    ):
        return None
    if not held or follows or (word.name == "not" and not column.led_by("has")):
        return None
    if (held.low is not None and held.low > 0) or (
        held.blanks and held.unit in ("percent", "months")
    ):
        if s.last is not None and not s.all("rows", "count"):
            return None
        return condition(Blank(field=column.name), word, column)
    if held.unit == "count":
        return condition(Compare(left=column.name, op="<", right=1), word, column)
    return condition(Compare(left=column.name, op="=", right=0), word, column)


@rule("all? number_column")
def with_some(s: Parse, word: Span | None, column: Span) -> Outcome:
    """ "Borrowers with a bankruptcy", "loans that had any late fee"."""
    held, first, left = s.lexicon.column(column.name), word or column, s.before()
    following = s.after()
    if word and word.name == "all" and s.last and not s.all("rows"):
        return joined("column", column.name, column.value, word, column)  # "all incomes"
    if not held or following.kind in ("limits", "bound", "norm", "arithmetic", "to", "times"):
        return None
    if following.kind == "number" or (
        following.kind in ("top", "degree") and following.led_by("is")
    ):
        return None
    often_none = held.unit == "count" if held.median is None else held.median == 0 == held.low
    counted = left.kind in ("count", "share") and left.name != "count"
    indefinite = s.text[: first.start].lower().split()[-1:] in (["a"], ["an"])
    had = first.led_by("with", "has") and (left.kind in ("rows", "cond", "vs", "and") or counted)
    had |= column.text.startswith(("paid ", "pay ", "incur")) and (
        counted or left.kind in ("rows", "measure")
    )
    had |= left.kind in ("and", "or") and "event" in s.before(2).marks and indefinite
    often_none |= held.low == 0 and first.lead[-2:] == ("has", "article") and not s.all("stat")
    had |= first.lead[-2:] == ("has", "article") and bool(s.all("count"))
    some = word is not None and (word.name == "some" or (word.text == "any" and held.low == 0))
    described = following.kind == "rows" and not following.lead and held.unit == "count"
    if not (some or (often_none and (had or described))):
        return None
    made = Compare(left=column.name, op=">", right=0)
    return condition(made, word, column).marked("event")
