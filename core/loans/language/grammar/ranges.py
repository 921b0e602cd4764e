"""Stretches of time: "YTD", "April to June", "since 2010", "as on 31 March"."""

from datetime import date, timedelta

from core.loans.language import periods
from core.loans.language.grammar.dates import first_month_of, from_the_thread, period_span
from core.loans.language.periods import MONTHS_IN, month_number
from core.loans.language.rules import Grammar, Outcome, Parse
from core.loans.language.spans import Period, Span

GRAMMAR = Grammar()
rule = GRAMMAR.rule
_DAY = timedelta(days=1)


@rule("to_date period?")
def to_date(s: Parse, word: Span, year: Span | None) -> Outcome:
    if not (today := s.lexicon.today):
        return None
    financial = word.name == "financial"
    first_month = s.lexicon.model.fiscal_start if financial else first_month_of(s)
    found = periods.containing(today, "year" if financial else word.name, first_month)
    end = periods.containing(today, "month").end
    if year and year.value.grain == "year" and end:
        found = year.value
        end = periods.months(
            month_number(found.start) + (month_number(end) - month_number(found.start)) % 12, 1
        ).end
    elif year:
        return None
    made = period_span(found, word, year)
    made.value = Period(found.start, end, s.typed(made).upper(), financial=found.financial)
    return made


@rule("period to_date")
def year_to_date(s: Parse, year: Span, word: Span) -> Outcome:
    return to_date(s, word, year)


@rule("period grain:quarter")
def quarter_ending(s: Parse, month: Span, word: Span) -> Outcome:
    """ "The March quarter"."""
    end = month.value.end
    if month.value.grain != "month" or end.month % 3 or word.lead or s.after().kind == "wise":
        return None
    return period_span(periods.containing(end, "quarter"), month, word)


@rule("when:next")
def the_one_after(s: Parse, word: Span) -> Outcome:
    return from_the_thread(s, next(n for it, n in MONTHS_IN.items() if it in word.text), word)


@rule("when:same")
def a_year_before(s: Parse, word: Span) -> Outcome:
    if moved := from_the_thread(s, -12, word):
        return moved
    others = [span.value for span in s.all("period")]
    today = s.lexicon.today
    base = (
        others[0]
        if others
        else today and s.lexicon.model.snapshots and periods.containing(today, "month")
    )
    if not base or not base.start or not base.end:
        return None
    first, last = month_number(base.start), month_number(base.end)
    found = periods.months(first - 12, last - first + 1, financial=base.financial)
    return period_span(found, word).marked("previous")


@rule("grain dash period")
def as_in_a_form(s: Parse, grain: Span, _: Span, period: Span) -> Outcome:
    opens = s.before().kind in ("edge", "stop") and period.value.grain == grain.name
    return period if opens else None


@rule("grain period", "period grain")
def with_its_grain(s: Parse, first: Span, second: Span) -> Outcome:
    """ "The year 2011", "the 2011 vintage", "the month of March"."""
    grain, period = (first, second) if first.kind == "grain" else (second, first)
    governed = s.before().kind in ("by", "which", "top") or s.after().kind == "wise"
    if (
        period.value.grain != grain.name
        or (governed and first is grain)
        or second.led_by("in", "for")
    ):
        return None
    if first is period and s.after().kind == "wise":
        return None
    return period_span(period.value, first, second)


@rule("when:as_of|when:end|date:as_of+ period when:end?", "when:end? period when:end|date:as_of")
def as_of(s: Parse, words: list[Span] | Span | None, period: Span, end: Span | None) -> Outcome:
    first = words[0] if isinstance(words, list) else words
    return _on_the_day(s, period.value.end, period.value.start, first, period, end)


@rule("when:as_of|date:as_of? when:start period")
def at_the_opening(s: Parse, words: Span | None, word: Span, period: Span) -> Outcome:
    start = period.value.start
    return _on_the_day(s, start and start - _DAY, None, words, word, period)


@rule("when:start measure period")
def opening_balance(s: Parse, word: Span, what: Span, period: Span) -> Outcome:
    made = at_the_opening(s, None, word.but(start=period.start), period)
    return [what, made] if isinstance(made, Span) else None


def _on_the_day(s: Parse, day: date | None, start: date | None, *words: Span | None) -> Outcome:
    snapshots = s.lexicon.model.snapshots
    if not snapshots or not day:
        return None
    day = snapshots[-1] if (start or day) <= snapshots[-1] < day else day
    made = Period(day.replace(day=1), day, f"{day:%b %Y}", "month")
    return period_span(made, *words).but(periods=()).marked("as_of")


@rule("between? period to|dash|when:until|bound:{= period", "between period and period")
def from_to(s: Parse, word: Span | None, first: Span, link: Span, last: Span) -> Outcome:
    start, end = first.value.start, last.value.end
    if link.kind == "and" and s.all("compare") and not s.all("step"):
        return [first.but(lead=()), link.but(kind="vs"), last]
    if s.all("compare") and s.before().kind == "compare" and link.kind == "to":
        return [first, link.but(kind="vs"), last]
    if not start or not end or start > end:
        return None
    made = period_span(Period(start, end, financial=first.value.financial), word, first, last)
    made.periods = (first.value, last.value)
    closed = "as_of" in first.marks or first.value.grain == "day"
    return made.marked("range", *["from_a_close"] * closed)


@rule("period bound:} period")
def one_over_another(s: Parse, first: Span, word: Span, second: Span) -> Outcome:
    return [first, word.but(kind="vs", name="vs"), second] if word.text == "over" else None


@rule("when:since|when:after|when:before|when:until|bound period")
def open_ended(s: Parse, word: Span, period: Span) -> Outcome:
    start: date | None = period.value.start
    end: date | None = period.value.end
    if word.text in ("over", "within") or not start or not end:
        return None
    names = {">": "after", ">=": "since", "<": "before", "<=": "until"}
    ends = {
        **dict.fromkeys(("since", "onward"), (start, None)),
        **dict.fromkeys(("after", "baad"), (end + _DAY, None)),
        **dict.fromkeys(("before", "pehle"), (None, start - _DAY)),
        **dict.fromkeys(("until", "earlier"), (None, end)),
    }.get(names.get(word.name, word.name))
    if not ends:
        return None
    made = period_span(Period(*ends, financial=period.value.financial), word, period)
    made.periods = (period.value,)
    return made.marked("since" if word.name == "since" else "open")


@rule("period when:onward|when:earlier|when:baad|when:pehle|onward:}=|onward:{=")
def open_ended_after(s: Parse, period: Span, word: Span) -> Outcome:
    return open_ended(s, word, period)
