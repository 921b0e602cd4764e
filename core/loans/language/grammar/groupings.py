"""What the rows of the answer are: "by grade and term", "state-wise", "monthly"."""

from core.loans.language import parts
from core.loans.language.rules import Grammar, Outcome, Parse
from core.loans.language.spans import Span, joined
from core.query.expressions import ByPeriod, Grouping

EARLY, GRAMMAR = Grammar(), Grammar()
rule = GRAMMAR.rule
_FINANCIAL = {"financial": "year", "financial_quarter": "quarter"}


def by_period(
    s: Parse, grain: str, column: str | None = None, *, financial: bool | None = None
) -> Grouping | None:
    """None where the book has no such periods."""
    lexicon, model = s.lexicon, s.lexicon.model
    if lexicon.year_column:
        return lexicon.year_column.name if grain in ("year", "calendar") else None
    dated = lexicon.date_column
    if not (dated or column or model.snapshots):
        return grain if grain in model.by_name else None
    financial = _is_financial(s, grain) if financial is None else financial
    grain = _FINANCIAL.get(grain, "year" if grain == "calendar" else grain)
    if not model.snapshots:
        derived = model.dimension(grain)
        if derived and not financial and column in (None, derived.column):
            return grain
        column = None if lexicon.lends and column == "issue_d" else column
        column = column or (dated.name if dated and not lexicon.lends else None)
    return ByPeriod.model_validate({"grain": grain, "financial": financial, "column": column})


def _is_financial(s: Parse, grain: str) -> bool:
    """Quarters follow the year that the question names, and else the book's country."""
    named = [period for span in s.spans for period in span.periods]
    in_fy = any(period.financial for period in named)
    in_cy = any(period.grain == "year" and not period.financial for period in named)
    rupees = s.lexicon.model.currency == "INR" and s.lexicon.lends and "calendar" not in s.said
    if grain in ("quarter", "half"):
        return in_fy or (rupees and not in_cy)
    return grain in _FINANCIAL or (grain == "year" and in_fy and not in_cy)


def group(grouping: Grouping, *spans: Span | None) -> Span:
    return joined("group", parts.field_of(grouping), grouping, *spans)


@EARLY.rule(
    "made|vintage|date|measure:disbursement grain", "grain made|vintage|date|measure:disbursement"
)
def period_of_a_date(s: Parse, first: Span, second: Span) -> Outcome:
    """ "Disbursal quarter", "year of issue"."""
    grain, word = (first, second) if first.kind == "grain" else (second, first)
    if second.lead and not (grain is first and second.led_by("of")):
        return None
    if word.text.startswith("vol") or (grain is first and s.after().kind == "and"):
        return None
    if word.kind == "measure" or word.name in ("lent", "disbursed", "sanctioned"):
        others = [
            it for it in s.all("measure", "count", "analysis", "number_column") if it is not word
        ]
        governed = s.before().kind in ("by", "which", "top")
        if not (others or (governed and (grain is second or s.last))) or s.before().kind in (
            "and",
            "comma",
        ):
            return None
    column = word.name if word.kind == "date" else "issue_d"
    return joined("grain", grain.name, column, first, second)


@EARLY.rule("periodic vintage")
def periodic_vintages(s: Parse, word: Span, vintage: Span) -> Outcome:
    plain = word.name in ("month", "quarter", "year", "half")
    return joined("grain", word.name, "issue_d", word, vintage).marked("by") if plain else None


@rule("grain|vintage|date")
def periods(s: Parse, word: Span) -> Outcome:
    if word.kind == "date" and not (s.before().kind in ("by", "which") or s.after().kind == "wise"):
        return None
    if word.kind == "grain" and word.led_by("that") and not s.all("top"):
        return []  # "that year"
    asked = s.all("top", "ranked", "which", "having", "compare") or s.after().kind == "wise"
    if (
        word.kind == "grain"
        and not asked
        and (
            s.before().kind == "when"
            or (word.lead[-1:] == ("article",) and s.before().kind != "by")
        )
    ):
        return None
    governed = s.before().kind in ("by", "and", "comma", "vs", "slash", "all", "across", "edge")
    if word.kind == "grain" and not (governed or asked or word.value or word.marks or s.last):
        return None
    if word.kind == "grain" and word.led_by("in") and s.before().kind == "comma":
        return [] if word.name == "day" and s.lexicon.is_live else None  # ", in days"
    grain = word.name if word.kind == "grain" else "year"
    column = word.value if word.kind == "grain" else "issue_d"
    if word.kind == "date":
        grain, column = ("month" if s.lexicon.lends else "day"), word.name
    made = by_period(s, grain, column)
    if made is None:
        return None
    return group(made, word)


@rule("column")
def values_of_a_column(s: Parse, column: Span) -> Outcome:
    governed = s.all("top", "which", "who", "having", "sort", "wise", "across", "share", "list")
    if column.name == "borrower_id" and not (governed or s.before().kind in ("by", "and")):
        return column.but(kind="rows", name="person")
    return group(column.value, column).but(name=parts.field_of(column.value) or column.name)


@rule("by by", "wise:split|wise:distribution by:by", "by all", "by:by wise:split")
def said_twice(s: Parse, first: Span, second: Span) -> Outcome:
    name = "each" if "each" in (first.name, second.name) else "by"
    made = joined("by", name, None, first, second)
    return [first, second] if first.kind == "wise" and s.before().kind != "edge" else made


@rule("group by:by group")
def one_by_one(s: Parse, first: Span, word: Span, second: Span) -> Outcome:
    """ "Grade by grade"."""
    same = first.value == second.value
    return joined("group", first.name, first.value, first, second).marked("by") if same else None


@rule("group|number_column wise:wise")
def wise(s: Parse, what: Span, word: Span) -> Outcome:
    if what.kind == "number_column" and what.text in ("amount", "amt") and s.all("share", "top"):
        return joined("basis", what.name, what, what, word)
    made = _as_group(s, what)
    return made and joined("group", made.name, made.value, what, word).marked("by")


def _as_group(s: Parse, span: Span) -> Span | None:
    if span.kind == "group":
        return span
    return group(parts.banded(span.name, s.lexicon), span) if span.name else None


@rule("by cond? group")
def by_group(s: Parse, word: Span, cond: Span | None, what: Span) -> Outcome:
    made = joined("group", what.name, what.value, word, what)
    made = made.marked("by", "each") if word.name != "by" else made.marked("by")
    return [made, cond] if cond else made


@rule("group")
def vintages_of_a_length(s: Parse, vintage: Span) -> Outcome:
    """In "vintage-wise, by financial year" the years are the vintages."""
    other = next((it for it in s.named("group", parts.TIME) if it is not vintage), None)
    if "vintage" not in vintage.text.split() or vintage.name != parts.TIME or other is None:
        return None
    if s.lexicon.model.snapshots and other.value.grain == "month":
        return None  # each vintage, followed month by month
    if s.lexicon.model.snapshots:
        other.value = other.value.but(column="issue_d")
    return []


def _is_a_quantity(s: Parse, column: Span) -> bool:
    held = s.lexicon.column(column.name)
    labels = held is not None and held.unit == "none" and 0 < len(held.values) <= 12
    return not (s.lexicon.lends or labels or held is s.lexicon.year_column)


@rule("measured")
def measured_in(s: Parse, word: Span) -> Outcome:
    inner = word.but(kind="money") if word.name == "money" else word.but(kind="rows", name="loan")
    return joined("basis", inner.name, inner, word).marked("weighs")


@rule("by:by|by:each|by:per number_column|measure|money|rows")
def by_a_number(s: Parse, word: Span, what: Span) -> Outcome:
    """Bands, or what a ranking or a share goes by: the assembly knows which."""
    if word.name == "per" and what.kind == "number_column" and _is_a_quantity(s, what):
        return None  # "the bill per day of stay" is a ratio
    if word.name != "by" and what.kind == "number_column":
        made = _as_group(s, what)
        return made and by_group(s, word, None, made)
    if word.name != "by" or (what.kind == "rows" and (what.name != "loan" or word.text != "by")):
        return None
    return joined("basis", what.name, what, word, what)


@rule("group|basis comma? and|comma|slash|vs|arithmetic:* group|number_column")
def listed(s: Parse, first: Span, _: Span | None, link: Span, second: Span) -> Outcome:
    if not second.adjoins or (second.kind == "number_column" and _is_asked_for(s, first, link)):
        return None
    if link.kind == "comma" and second.led_by("article"):
        return None
    if first.kind == "basis" and second.kind == "number_column":
        return [first, joined("basis", second.name, second, second)]
    made = _as_group(s, second)
    marks = first.marks & {"by", "each"} | ({"by"} if first.kind == "basis" else set())
    return made and [first, made.marked(*marks)]


def _is_asked_for(s: Parse, first: Span, link: Span) -> bool:
    """In "by grade, income" the income is the figure, if no other is named."""
    governed = "by" in first.marks or first.kind == "basis"
    if s.spans[s.matched[1] - 1].name == "term":
        return False
    return (
        not governed
        or not (s.all("measure", "rows", "cond", "analysis") or s.last)
        or (link.kind == "comma" and not s.last)
    )


GRAMMAR.again(2)


@rule("basis comma? and? not:except|not:not|not:instead basis|measure|money?")
def by_this_not_that(s: Parse, basis: Span, *rest: Span | None) -> Outcome:
    """ "By amount, not by count"."""
    word, other = rest[2], rest[3]
    assert word
    named = other is not None and other.name in ("loan_count", "loan", "money", "loan_amnt")
    if not (named or word.text.endswith("count")):
        return None
    return [basis.marked("weighs"), *([other] if other and not named else [])]


@rule("basis and measure:loan_count|money")
def by_both(s: Parse, basis: Span, link: Span, other: Span) -> Outcome:
    """ "By value and count"."""
    weighs = basis.value.kind == "money" or basis.name == "loan_count"
    return [basis, joined("basis", other.name, other, other)] if weighs and not other.lead else None


@rule("group and|comma cond")
def and_by_its_values(s: Parse, first: Span, link: Span, cond: Span) -> Outcome:
    """ "By zone and secured/unsecured"."""
    named, held = parts.values_in(cond.value), s.lexicon.values_of(cond.name)
    if "by" not in first.marks or cond.lead or not named or {*named.values} != {*held}:
        return None
    return [first, group(cond.name, cond).marked("by")]


def _names_rows(s: Parse, cond: Span) -> bool:
    """ "By education level" asks for a column, though "education" is a purpose too."""
    return not cond.text.endswith((" level", " type", " category", " band", " group"))


@rule("by cond")
def by_its_values(s: Parse, word: Span, cond: Span) -> Outcome:
    """ "By renters and owners", "for each of grades A to C"."""
    if s.after().kind == "vs" or (s.after().kind == "rows" and s.after(2).kind == "vs"):
        return cond
    several = parts.values_in(cond.value)
    if "listed" in cond.marks or (several and len(several.values) > 1):
        return cond.marked("apart", *["each"] * (word.name == "each"))
    if "period" in cond.marks and word.name == "each":
        return cond.marked("apart")
    if not _names_rows(s, cond):
        return [word, cond.but(kind="unknown")]
    if "segment" in cond.marks or "event" in cond.marks:
        return joined("basis", cond.name, cond, word, cond)
    return (
        cond.but(lead=("for",))
        if word.text in ("across", "by") and "period" not in cond.marks
        else None
    )
