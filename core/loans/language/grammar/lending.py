"""A lender's shorthand: "30+", "gross and net", "fresh disbursals", "was current, is overdue"."""

from dataclasses import replace

from core.loans.language import parts, periods
from core.loans.language.grammar.analyses import ROLLING
from core.loans.language.grammar.statistics import measure
from core.loans.language.grammar.values import condition
from core.loans.language.rules import Grammar, Outcome, Parse
from core.loans.language.spans import Span, joined
from core.query.analyses import NPA_DAYS
from core.query.expressions import Aggregate, Combined, Compare, Named

VERBS, WORDS, BUCKETS, EVER, FIGURES = (Grammar() for _ in range(5))
_SIDES = (("gnpa", "net_npa"), ("gnpa_amount", "net_npa_amount"), ("gross_loss", "net_loss"))
_LINKS = ("and", "vs", "comma", "slash", "to", "arithmetic")
_CLASSES = ("dpd_bucket", "sma_class", "asset_class")
_STATES = ("npa", "delinquent", "slipped", "performing", "sma")
_THRESHOLDS = (0, 30, 60, 90, 120, 150, 180, 360, 365)


@VERBS.rule("shortfall")
def shortfall(s: Parse, word: Span) -> Outcome:
    if word.name == "provision":
        held, least = (Named(name=it) for it in ("provision_held", "minimum_provision"))
        return joined("measure", "", Combined(left=least, op="-", right=held), word)
    if not s.lexicon.model.has("demand", "collection"):
        return None
    due, paid = (Aggregate(function="sum", of=name) for name in ("demand", "collection"))
    return joined("measure", "", Combined(left=due, op="-", right=paid), word)


@WORDS.rule("side")
def gross_or_net(s: Parse, word: Span) -> Outcome:
    """ "Gross and net NPA", and "net?" after the gross."""
    as_it_is = word.name == "gross" and s.after().name in ("yield", "disbursement", "outstanding")
    if s.after().kind == "step" or as_it_is:
        return []
    named = [it.name for it in s.all("measure")] or [
        getattr(it, "name", "") for it in (s.last.measures if s.last else ())
    ]
    pair = next((pair for name in named for pair in _SIDES if name in pair), None)
    if pair is None or s.after().kind not in (*_LINKS, "edge", "stop", "by", "period", "month"):
        return word.but(kind="unknown")
    return measure(Named(name=pair[word.name == "net"]), word)


@WORDS.rule("measure comma? not:not|not:instead by? money")
def by_count_and_not_value(s: Parse, what: Span, *_: Span | None) -> Outcome:
    return what if what.name.endswith("_count") else None


@WORDS.rule("arithmetic:- number_column:recoveries")
def net_of_recoveries(s: Parse, word: Span, recoveries: Span) -> Outcome:
    gross = s.last is not None and s.last.measures == (Named(name="gross_loss"),)
    alone = len(s.all("measure", "number_column")) == 1
    return measure(Named(name="net_loss"), word, recoveries) if gross and alone else None


@WORDS.rule("when:before number_column:recoveries")
def before_recoveries(s: Parse, word: Span, _: Span) -> Outcome:
    losses = s.named("measure", "net_loss", "gross_loss")
    for loss in losses:
        loss.name, loss.value = "gross_loss", Named(name="gross_loss")
    return [] if losses else None


@WORDS.rule("analysis:without")
def what_would_go(s: Parse, word: Span) -> Outcome:
    """ "If we dropped grade G, what would we lose" asks about grade G, and not about the rest."""
    verbs = [it for it in s.spans if it.text in ("lose", "lost", "saved", "save", "forgo")]
    verbs = [it for it in verbs if "would" in s.text[: it.start].lower()]
    if not verbs:
        return None
    figures = [it for it in s.all("measure", "count", "number_column") if it not in verbs]
    for verb in verbs:
        verb.kind = "comma" if figures else "unknown"
    return []


@VERBS.rule("when:end")
def loans_that_we_closed(s: Parse, word: Span) -> Outcome:
    verb = word.text == "close" and word.lead[-1:] == ("person",)
    return word.but(kind="segment", name="repaid", text="closed") if verb else None


@WORDS.rule("segment:defaulted|segment:repaid")
def good_and_bad_while_running(s: Parse, word: Span) -> Outcome:
    """In a book of running loans the bad ones are its NPAs."""
    name = "npa" if word.name == "defaulted" else "performing"
    if not s.lexicon.is_live or {"bad", "good"}.isdisjoint(word.text.split()):
        return None
    if s.after().kind == "rate" or name not in s.lexicon.catalogue.segments:
        return None
    s.notes.append(f"I read “{s.typed(word)}” as {s.lexicon.catalogue.segments[name].label}.")
    rows = [word.but(kind="rows", name="loan", lead=())] * word.text.endswith("loan")
    return [word.but(name=name), *rows]


@WORDS.rule("when:this|value rows:person")
def present_customers(s: Parse, word: Span, rows: Span) -> Outcome:
    present = word.text == "current" and s.lexicon.is_live and not rows.lead
    return [word.but(kind="segment", name="live"), rows] if present else None


@WORDS.rule("not:except measure:write_offs")
def write_offs_left_out(s: Parse, word: Span, what: Span) -> Outcome:
    return [word, what.but(kind="segment", name="defaulted")]


@WORDS.rule("measure:slippage|measure:disbursement step:change")
def newly_added(s: Parse, what: Span, word: Span) -> Outcome:
    """ "Fresh NPA added" is the slippage itself."""
    return what if word.text.endswith("added") else None


@WORDS.rule("number_column:annual_inc")
def what_we_earned(s: Parse, word: Span) -> Outcome:
    """What "we earned" is no borrower's income."""
    ours = s.text[: word.start].lower().split()[-1:] == ["we"] and word.text.startswith("earn")
    if not ours:
        return None
    return [] if len(s.all("number_column", "measure")) > 1 else word.but(kind="unknown")


@WORDS.rule("fresh")
def newly_made(s: Parse, word: Span) -> Outcome:
    """Loans are "new" only in a period."""
    noun = s.after(2) if s.after().kind == "value" else s.after()
    if noun.name in ("disbursement", "slipped") or noun.kind == "made":
        noun.lead = word.lead
        return []
    dated = s.all("period", "grain", "periodic") and noun.name == "loan"
    return word.but(kind="made", name="made") if dated else word.but(kind="unknown")


@WORDS.rule("by absent:mob")
def as_loans_age(s: Parse, by: Span, months: Span) -> Outcome:
    """A book of finished loans has no such column, but its defaults can be followed by age."""
    return (
        joined("analysis", "curve", None, by, months) if s.named("segment", "defaulted") else None
    )


@WORDS.rule("measure:default_rate")
def risk_of_a_running_book(s: Parse, word: Span) -> Outcome:
    vague = "default" not in word.text and ("risk" in word.text or "quality" in word.text)
    usual = parts.risk(s.lexicon)
    return measure(usual, word) if vague and usual else None


@WORDS.rule("unknown|made top? number_column:int_rate")
def interest_as_money(s: Parse, verb: Span, top: Span | None, word: Span) -> Outcome:
    """What borrowers "paid" in interest is an amount."""
    paid = verb.text in ("paid", "received", "generated") and word.text == "interest"
    if not paid or "total_rec_int" not in s.lexicon.model.by_name:
        return None
    return [*filter(None, [top]), word.but(name="total_rec_int", value="total_rec_int")]


@WORDS.rule("degree rows:loan")
def bigger_loans(s: Parse, word: Span, rows: Span) -> Outcome:
    """In "do richer people take bigger loans" one number is held against another."""
    sized = word.text in ("bigger", "larger", "smaller") and not rows.lead
    if not sized or len(s.all("degree", "ranked")) < 2:
        return None
    return [word, rows.but(kind="number_column", name="loan_amnt", value="loan_amnt", text="size")]


@WORDS.rule("ranked rows:person")
def richer_people(s: Parse, word: Span, rows: Span) -> Outcome:
    if word.name != "more avg_income" or not (s.all("degree") or len(s.all("ranked")) > 1):
        return None
    income = rows.but(kind="number_column", name="annual_inc", value="annual_inc", lead=())
    return [word.but(kind="degree", name="more"), income]


@WORDS.rule("measure:total_amount")
def lending_as_loans(s: Parse, word: Span) -> Outcome:
    """ "The default rate on our Texas lending"."""
    others = [it for it in s.all("measure", "count", "segment") if it is not word]
    described = s.before().kind == "value" and not word.lead
    return (
        word.but(kind="rows", name="loan")
        if word.text == "lending" and others and described
        else None
    )


@WORDS.rule("measure:loan_count")
def how_big_a_running_book_is(s: Parse, word: Span) -> Outcome:
    owed = word.text.startswith("how big") and s.lexicon.is_live
    return measure(parts.book_size(s.lexicon), word) if owed else None


@WORDS.rule("column:stage wise")
def ecl_by_stage(s: Parse, column: Span, word: Span) -> Outcome:
    alone = column.text.startswith("ecl") and not s.all("measure", "number_column", "count", "rows")
    return joined("analysis", "ecl", None, column, word) if alone else None


@WORDS.rule("number_column:overdue bound|between number")
def overdue_for_a_time(s: Parse, word: Span, bound: Span, number: Span) -> Outcome:
    if number.value.unit not in ("day", "month") or "dpd" not in s.lexicon.model.by_name:
        return None
    return [word.but(name="dpd", value="dpd"), bound.but(lead=()), number]


@BUCKETS.rule("top measure:slippage|measure:upgrades|measure:outstanding")
def the_loans_behind_a_total(s: Parse, top: Span, what: Span) -> Outcome:
    """ "The top 5 slippages" are loans, as are "the top 10 exposures, as a % of AUM"."""
    if not top.value or what.lead or s.all("column", "grain") or (s.last and s.last.group_by):
        return None
    rows, segment = what.but(kind="rows", name="loan"), parts.segment_behind(what.name)
    if segment:
        return [top, what.but(kind="segment", name=segment), rows]
    return [top, rows] if s.all("share") or s.named("arithmetic", "of") else None


@WORDS.rule("measure:disbursement")
def disbursals_as_loans(s: Parse, word: Span) -> Outcome:
    """ "The yield on June's disbursals" asks for no amount."""
    left, right = s.before(), s.after()
    figures = [it for it in s.all("measure", "number_column", "analysis") if it is not word]
    described = word.led_by("on", "of", "for") or left.kind in ("period", "value")
    listed = left.kind in (*_LINKS, "share", "stat", "top", "step") or (
        right.kind in _LINKS and s.after(2).kind in ("measure", "number_column", "count", "stat")
    )
    if not (figures and described and s.typed(word).lower().endswith("s")) or listed:
        return None
    return [word.but(kind="rows", name="loan"), word.but(kind="made", name="made", lead=())]


@WORDS.rule("measure|number_column vs:vs segment|value")
def held_against_loans(s: Parse, what: Span, link: Span, loans: Span) -> Outcome:
    """ "The provision against NPAs" compares nothing."""
    rivals = [it for it in s.all("segment", "value") if it is not loans]
    held = what.name.startswith(("provision", "collection", "security", "recover", "overdue"))
    if link.text != "against" or rivals or not held:
        return None
    return [what, loans.but(lead=("for",))]


def _is_a_state(s: Parse, span: Span) -> bool:
    if span.kind == "number":
        following, days = s.beside(span, 1), span.value.value
        return (following.text == "+" and days in _THRESHOLDS) or (following.name, days) == (
            "dpd",
            0,
        )
    if span.kind == "value" and span.text == "current":
        return True
    return span.name in (_CLASSES if span.kind == "value" else _STATES * (span.kind == "segment"))


def _is_standard(state: Span) -> bool:
    return state.name == "performing" or (state.kind == "value" and state.value == ("Standard",))


@WORDS.rule("segment|value|number")
def then_and_now(s: Parse, later: Span) -> Outcome:
    """Loans that were in one state on one date and in another on a later one have rolled."""
    states = [it for it in s.spans if _is_a_state(s, it)]
    dates, today = s.all("period"), s.lexicon.today
    if len(states) != 2 or states[1] is not later or s.named("analysis", *ROLLING):
        return None
    link = s.before()
    turns = not {"but", "still"}.isdisjoint(s.text[link.end : later.start].lower().split())
    verb = later.led_by("is", "has") or later.name == "slipped"
    verb |= link.kind == "to" and link.led_by("is", "has")  # "are back to standard"
    verb |= turns and not s.all("vs", "or")
    ends_now = len(dates) == 1 and ("now" in s.said or "currently" in s.text or "today" in s.text)
    if not (today and verb and (ends_now or len(dates) == 2) and dates[0].start < later.start):
        return None
    earlier = states[0]
    slips = _is_standard(earlier) and later.name in ("npa", "slipped")
    if not slips and not (earlier.name == "npa" and _is_standard(later)):
        dates[0].marks |= {"since"} if ends_now else set()
        arrives = later.but(name="npa") if later.name == "slipped" else later
        return [later.but(kind="analysis", name="rolled"), later.but(kind="to"), arrives]
    first, last = dates[0].value, periods.containing(today, "month") if ends_now else dates[1].value
    for used in dates[1:]:
        used.kind = "comma"
    dates[0].value, dates[0].periods = replace(first, end=last.end, grain=None), (first, last)
    dates[0].marks = frozenset(("range", "from_a_close"))
    earlier.kind, earlier.name, earlier.lead = "segment", "carried_over", ("for",)
    return joined("segment", "slipped" if slips else "upgraded", None, later)


@BUCKETS.rule("number_column:dpd? limits number_column:dpd|column:dpd_bucket?")
def days_plus(s: Parse, before: Span | None, limits: Span, after: Span | None) -> Outcome:
    """To a lender "30+" is more than 30 days past due, and with nothing else asked it is PAR 30."""
    quantity, left, right = limits.value.tests[0][1], s.before(), s.after()
    days = 0 if quantity.value == 1 and (before or after) else int(quantity.value)
    plain = quantity.unit in ("", "day") and days in _THRESHOLDS
    if "plus" not in limits.marks or not plain or "dpd" not in s.lexicon.model.by_name:
        return None
    near = [it for it, gap in ((left, limits), (right, right)) if gap.adjoins or gap.led_by("is")]
    columns = [s.lexicon.column(it.name) for it in near if it.kind == "number_column"]
    if not (before or after) and any(it and it.unit != "money" for it in columns):
        return None
    if left.name == "par30" and not limits.lead:
        return None
    made = Compare(left="dpd", op=">", right=days)
    return condition(made, before, limits, after).marked("event")


@EVER.rule("cond")
def at_any_time(s: Parse, cond: Span) -> Outcome:
    """What has "ever been 30+" goes by a loan's worst month, and not by its last."""
    said = [it for it in s.tagged if it.text in ("ever", "never") and it.start < cond.start]
    curves = s.all("on_book") or s.named("analysis", "curve") or s.named("number_column", "mob")
    days = {"is npa": NPA_DAYS, "is slipped": NPA_DAYS, "is delinquent": 0}
    if not said or curves or not s.lexicon.is_live or cond.name not in ("dpd", *days):
        return None
    test = cond.value if cond.name == "dpd" else Compare(left="dpd", op=">", right=days[cond.name])
    if not isinstance(test, Compare) or "peak_dpd" not in s.lexicon.model.by_name:
        return cond.but(kind="unknown")
    return condition(test.but(left="peak_dpd"), cond)


@FIGURES.rule("cond:dpd measure:delinquency_rate", "measure:delinquency_rate cond:dpd")
def delinquency_past(s: Parse, first: Span, second: Span) -> Outcome:
    """ "30+ delinquency"."""
    days = first if first.kind == "cond" else second
    return None if second.lead else measure(parts.rate_of(days.value, s.lexicon), first, second)


@FIGURES.rule("cond book:book")
def size_of_a_part(s: Parse, cond: Span, book: Span) -> Outcome:
    """ "How big is the unsecured book"."""
    asked = s.all("measure", "number_column", "share", "rows", "list", "analysis", "rate", "vs")
    if asked or book.lead or s.last or not s.lexicon.is_live or "performance" in s.said:
        return None
    return [cond, measure(parts.book_size(s.lexicon), book)]


def _describes(s: Parse, cond: Span) -> bool:
    noun = s.beside(cond, 1)
    return noun.kind == "rows" and not noun.lead


@FIGURES.rule("dash|comma number_column:int_rate")
def rate_of_what_was_said(s: Parse, mark: Span, word: Span) -> Outcome:
    """ "Defaults among renters: rate?" is no interest rate."""
    opens = s.spans[0]
    if word.text != "rate" or "segment" not in opens.marks or _describes(s, opens):
        return None
    opens.kind, opens.value = "measure", parts.rate_of(opens.value, s.lexicon)
    return mark
