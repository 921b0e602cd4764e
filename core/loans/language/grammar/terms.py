"""Settles which words name a number of each row, and joins numbers into bands and arithmetic."""

from core.loans.language import parts
from core.loans.language.rules import Grammar, Outcome, Parse
from core.loans.language.spans import Span, joined
from core.query.expressions import Arithmetic, Banded, Named

GRAMMAR = Grammar()
rule = GRAMMAR.rule
_AMOUNTS = {"lent": "loan_amnt", "sanctioned": "loan_amnt", "disbursed": "funded_amnt"}
_MEASURED = ("measure", "count", "number_column", "share", "analysis", "rate", "ranked", "stat")


@rule("compare:difference between")
def difference_between(s: Parse, word: Span, between: Span) -> Outcome:
    return joined(word.kind, word.name, None, word, between)


@rule("made:lent|made:sanctioned|made:disbursed")
def amount_or_verb(s: Parse, word: Span) -> Outcome:
    """ "Disbursed" is an amount, except in "loans disbursed in May"."""
    left, right = s.before(), s.after()
    compared = "bound" in (left.kind, right.kind) or left.kind in ("arithmetic", "vs", "slash")
    describes = left.kind in ("rows", "value", "segment") or (
        right.kind == "rows" and not right.lead
    )
    listed = left.kind in ("stat", "much", "by", "top", "money", "step", "to")
    listed &= not (left.text == "money" and word.led_by("person"))  # "the money we lent"
    listed |= left.kind == "share" and word.led_by("of")
    if left.kind in ("and", "comma") and s.before(2).kind in (*_MEASURED, "made", "rows"):
        listed = not word.led_by("person", "is") and right.kind != "rows"
    listed |= right.kind in ("vs", "and", "comma", "arithmetic", "slash", "to") and (
        s.after(2).kind in (*_MEASURED, "made") and not describes and left.kind != "period"
    )
    asked = s.all(*_MEASURED) or (describes and s.all("list", "which", "top"))
    compared |= right.kind == "stat" and right.text.startswith("on ")
    compared |= right.kind == "degree" and len(s.all("degree")) > 1
    if not (compared or listed) and (asked or describes) and not _only_much(s):
        return None
    name = _AMOUNTS[word.name] if s.lexicon.column(_AMOUNTS[word.name]) else "loan_amnt"
    name = name if name in s.lexicon.model.by_name else "loan_amnt"
    made = joined("number_column", name, name, word).marked("made")
    return made if word.text.startswith("borrow") else made.marked("total")


def _only_much(s: Parse) -> bool:
    return bool(s.all("much")) and not s.all("measure", "number_column", "count", "rate")


@rule("number_column|money rows? made:disbursed|made:sanctioned|made:lent")
def amount_lent(s: Parse, amount: Span, rows: Span | None, word: Span) -> Outcome:
    """ "The amount that we disbursed"."""
    if amount.text not in ("amount", "amt", "money", "loan amount", "principal", "paisa", "value"):
        return None
    name = _AMOUNTS[word.name] if _AMOUNTS[word.name] in s.lexicon.model.by_name else "loan_amnt"
    return joined("number_column", name, name, amount, word).marked("total", "made")


@rule("number_column number_column", "measure number_column", "number_column measure")
def named_twice(s: Parse, first: Span, second: Span) -> Outcome:
    """ "Recoveries amount", "POS balance", "DTI ratio"."""
    if second.kind == "number_column" and second.lead and first.name != second.name:
        return None
    if first.name == second.name or (second.text in ("amount", "amt") and _is_money(s, first)):
        return joined(first.kind, first.name, first.value, first, second)
    return None


def _is_money(s: Parse, span: Span) -> bool:
    held = s.lexicon.column(span.name) if span.kind == "number_column" else None
    defined = held or s.lexicon.catalogue.measure(span.name)
    return defined is not None and defined.unit == "money"


@rule("number_column rate:ratio|rate:rate|share:percent")
def with_its_unit(s: Parse, column: Span, word: Span) -> Outcome:
    held = s.lexicon.column(column.name)
    if word.lead or not held or s.before().kind == "to" or s.after().led_by("of"):
        return None
    fraction = held.unit == "none" and (held.high or 2) <= 1 and len(held.values) != 2
    if held.unit != "percent" and not fraction:
        return None
    return joined("number_column", column.name, column.value, column, word)


@rule("measure band|wise:distribution", "measure limits", "limits measure", "measure number")
def total_of_one_row(s: Parse, first: Span, second: Span) -> Outcome:
    """In "POS band" and "loans with POS over 5 lakh", the total's word means its column."""
    measure = first if first.kind == "measure" else second
    column = parts.column_behind(measure.value, s.lexicon)
    if not column or (not second.adjoins and not second.led_by("is", "of")):
        return None
    made = joined("number_column", column, column, measure).marked("total")
    return [made, second] if measure is first else [first, made]


@rule("measure:par30 number|limits")
def par_at(s: Parse, par: Span, days: Span) -> Outcome:
    tests = days.value.tests if days.kind == "limits" else (("=", days.value),)
    (op, quantity), *more = tests
    if any(map(str.isdigit, par.text)) or more or op[0] == "<" or quantity.unit not in ("", "day"):
        return None
    name = f"par{quantity.value:g}"
    known = s.lexicon.catalogue.measure(name)
    return joined("measure", name, Named(name=name), par, days) if known else None


@rule("measure and|comma|vs|slash number")
def par_at_another(s: Parse, par: Span, link: Span, days: Span) -> Outcome:
    """ "PAR 30, 60 and 90"."""
    if not par.name.startswith("par") or not days.value.plain or days.value.value % 30:
        return None
    made = par_at(s, days.but(text="par"), days)
    return [par, link.but(kind="and"), made] if isinstance(made, Span) else None


@rule("measure onward:}=")
def par_plus(s: Parse, par: Span, plus: Span) -> Outcome:
    return joined("measure", par.name, par.value, par, plus) if par.name[:3] == "par" else None


@rule("number_column number? band", "band number_column")
def in_bands(s: Parse, *spans: Span | None) -> Outcome:
    found = {span.kind: span for span in spans if span}
    column, word, width = found["number_column"], found["band"], found.get("number")
    reversed_ = word.start < column.start
    if not isinstance(column.value, str) or (reversed_ and not column.led_by("of")):
        return None
    if (s.before().kind == "limits" and not column.lead) or (
        s.after().kind in ("limits", "number")
        and not s.after().led_by("of")
        and word.name == "band"
        and s.after(2).kind != "comma"
    ):
        return joined(
            "number_column", column.name, column.value, *spans
        )  # "the under-30k income band"
    if not reversed_ and word.lead and not word.led_by("in", "article"):
        return None
    if word.text == "range" and not (
        s.before().kind in ("by", "which") or s.after().kind == "wise"
    ):
        return [word.but(kind="stat", name="range", lead=column.lead), column.but(lead=())]
    grouping = parts.banded(column.name, s.lexicon)
    if word.name != "band":
        grouping = Banded(column=column.name, quantiles=int(word.name))
    elif width:
        step = parts.in_units(width.value, column.name, s.lexicon)
        if not step or step < 0:
            return None
        grouping = Banded(column=column.name, width=step)
    elif grouping == column.name and len(s.lexicon.values_of(column.name)) > 8:
        bands = s.lexicon.model.bands_of(column.name)
        grouping = bands.name if bands else Banded(column=column.name)
    name = grouping if isinstance(grouping, str) else grouping.key
    return joined("column", name, grouping, *spans).marked(f"of {column.name}")


def banded_column(span: Span) -> str | None:
    return next((mark[3:] for mark in span.marks if mark.startswith("of ")), None)


@rule("column")
def range_of_a_number(s: Parse, bands: Span) -> Outcome:
    """ "The rate range by grade" is from the least to the most, and no set of bands."""
    name = getattr(s.lexicon.model.dimension(bands.name), "column", None)
    grouped = s.before().kind in ("by", "which", "top", "and") or s.after().kind == "wise"
    if not name or not bands.text.endswith(" range") or grouped or s.all("measure", "count"):
        return None
    return [bands.but(kind="stat", name="range"), joined("number_column", name, name, bands)]


@rule("number_column:loan_amnt")
def ticket_as_disbursed(s: Parse, size: Span) -> Outcome:
    """The ticket size of "loans disbursed" is what was disbursed."""
    said = s.named("made", "disbursed") and "ticket" in size.text
    if not said or "funded_amnt" not in s.lexicon.model.by_name:
        return None
    return size.but(name="funded_amnt", value="funded_amnt")


@rule("column number", "number column")
def of_a_width(s: Parse, first: Span, second: Span) -> Outcome:
    """ "Income bands of 20k", "5-year age bands"."""
    bands, number = (first, second) if first.kind == "column" else (second, first)
    name = banded_column(bands) or getattr(s.lexicon.model.dimension(bands.name), "column", None)
    if not name or (bands is first and not number.led_by("of")) or s.after().kind == "comma":
        return None
    width = parts.in_units(number.value, name, s.lexicon)
    if not width or width < 0 or (bands is second and bands.lead):
        return None
    return joined("column", bands.name, Banded(column=name, width=width), first, second)


@rule("column|number_column comma? limits|comma|and|slash+")
def with_edges(s: Parse, bands: Span, _: Span | None, listed: list[Span]) -> Outcome:
    """ "By score: under 650, 650-749, 750+"."""
    limits = [span for span in listed if span.kind == "limits"]
    name = banded_column(bands) or getattr(s.lexicon.model.dimension(bands.name), "column", None)
    if len(limits) < 2 or not (name or s.before().kind == "by"):
        return None
    name = name or bands.name
    if not (column := s.lexicon.column(name)) or column.type != "number":
        return None
    links = [span.but(kind="vs", name="vs") for span in limits]
    sides = [each for pair in zip(links, limits, strict=True) for each in pair][1:]
    return [joined("number_column", name, name, bands), *sides]


@rule("column band", "band column", "grain band", "flag band")
def of_a_kind(s: Parse, first: Span, second: Span) -> Outcome:
    """ "Purpose category", "type of channel"."""
    column, word = (second, first) if first.kind == "band" else (first, second)
    if word.name != "band" or (second.lead and not (word is first and second.led_by("of"))):
        return None
    return joined(column.kind, column.name, column.value, first, second)


def _is_of_each_row(s: Parse, left: Span) -> bool:
    """The zone with the highest "total paid over lent" is ranked by one total over another."""
    word = s.before()
    if word.kind == "top" and left.text.startswith("total ") and s.all("column", "grain"):
        return False
    return word.kind in ("stat", "top") and word.name != "sum"


@rule("number_column arithmetic:-|arithmetic:+|arithmetic:*|arithmetic:/|slash number_column")
def arithmetic(s: Parse, left: Span, sign: Span, right: Span) -> Outcome:
    op = "/" if sign.kind == "slash" else sign.name
    if op == "/" and not (_is_of_each_row(s, left) or s.after().kind == "limits"):
        return None
    term = Arithmetic.model_validate({"left": left.value, "op": op, "right": right.value})
    made = joined("number_column", "", term, left, right)
    summed = op != "/" and parts.usual_function(left, s.lexicon) == "sum"
    return made.marked("total") if summed else made.but(marks=frozenset())


@rule(
    "rate:ratio? number_column to|arithmetic:of number_column rate:ratio?",
    "compare:difference number_column|date and|vs|to number_column|date rate:ratio?",
)
def ratio_of_each_row(
    s: Parse, word: Span | None, left: Span, link: Span, right: Span, after: Span | None
) -> Outcome:
    """ "Average instalment to income", "the average gap between sanctioned and disbursed"."""
    if not (_is_of_each_row(s, left) or s.after().kind == "limits") or left.kind != right.kind:
        return None
    op = "-" if word and word.kind == "compare" else "/"
    term = Arithmetic.model_validate({"left": left.value, "op": op, "right": right.value})
    return joined("number_column", "", term, word, left, right, after).but(marks=frozenset())


@rule("grain:day between? date and|to date")
def days_between(
    s: Parse, days: Span, _: Span | None, first: Span, __: Span, last: Span
) -> Outcome:
    term = Arithmetic(left=last.name, op="-", right=first.name)
    return joined("number_column", "", term, days, last)
