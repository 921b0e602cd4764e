"""Every way of naming a day, a month, a quarter or a year."""

from dataclasses import replace
from datetime import timedelta

from core.loans.language import periods
from core.loans.language.periods import MONTHS_IN, YEARS, month_number
from core.loans.language.rules import Grammar, Outcome, Parse
from core.loans.language.spans import Period, Quantity, Span, joined

GRAMMAR = Grammar()
rule = GRAMMAR.rule
_UNITS = "grain:day|grain:week|grain:month|grain:quarter|grain:year"


def period_span(period: Period, *parts: Span | None) -> Span:
    return joined("period", "", period, *parts)


def _year_of(number: Span | None) -> int | None:
    """Of four digits or two."""
    if number is None or not number.value.plain:
        return None
    year = int(number.value.value) + (2000 if len(number.text) == 2 else 0)
    return year if year in YEARS else None


def first_month_of(s: Parse) -> int:
    """A bare quarter or year-to-date follows the financial year in a rupee book."""
    model = s.lexicon.model
    return model.fiscal_start if model.currency == "INR" and "calendar" not in s.said else 1


@rule("grain:calendar")
def by_the_calendar(s: Parse, word: Span) -> Outcome:
    """ "Calendar quarters", "by year (calendar)"."""
    remark = s.before().kind == "stop" and s.after().kind in ("edge", "stop") and s.all("periodic")
    if (word.text != "calendar" and not remark) or s.after().kind == "number":
        return None
    s.said |= {"calendar"}
    return (
        [] if len(s.all("grain", "periodic", "part", "to_date")) > 1 else word.but(kind="unknown")
    )


@rule("number when:end")
def so_many_month_ends(s: Parse, number: Span, end: Span) -> Outcome:
    counted = end.text == "month end" and s.before().kind == "when"
    return [number, end.but(kind="grain", name="month")] if counted else None


@rule("grain:financial number dash|slash number")
def financial_span(s: Parse, word: Span | None, first: Span, mark: Span, second: Span) -> Outcome:
    opens, closes = _year_of(first), _year_of(second)
    if not opens or closes != opens + 1:
        return None
    year = periods.financial_year(closes, s.lexicon.model.fiscal_start)
    return period_span(year, word, first, second)


@rule("grain:financial|grain:calendar number")
def named_year(s: Parse, word: Span, number: Span) -> Outcome:
    if not (year := _year_of(number)) or not number.adjoins:
        return None
    if word.name == "calendar":
        return period_span(periods.calendar_year(year), word, number)
    return period_span(periods.financial_year(year, s.lexicon.model.fiscal_start), word, number)


@rule("number dash number")
def year_and_two_digits(s: Parse, first: Span, dash: Span, second: Span) -> Outcome:
    """ "2025-26" is a financial year, "2011-06" a month, and "2008-10" three years."""
    year, later = _year_of(first), _year_of(second)
    if not year or not later or (len(first.text), len(second.text)) != (4, 2):
        return None
    month = later - 2000
    is_month = 1 <= month <= 12 and (later <= year or s.before().name == "month")
    if later == year + 1 and not is_month:
        found = periods.financial_year(later, s.lexicon.model.fiscal_start)
        s.notes.append(f"I read “{first.text}-{second.text}” as a financial year.")
    elif is_month:
        found = periods.months(year * 12 + month - 1, 1)
    elif later > year:
        found = periods.months(year * 12, 12 * (later - year + 1))
    else:
        return None
    return period_span(found, first, second)


@rule("number|ordinal dash? month dash|comma? number?")
def day_of_month(
    s: Parse, day: Span, _: Span | None, month: Span, gap: Span | None, year: Span | None
) -> Outcome:
    number = int(day.name) if day.kind == "ordinal" else day.value.plain and int(day.value.value)
    if not 1 <= number <= 31 or s.before().kind in ("top", "month") or month.led_by("in", "for"):
        return None
    known = _year_of(year)
    later = (_year_of(s.after(n)) for n in range(1, 6) if s.after(n).kind == "number")
    shared = known or next((it for it in later if it and str(it) in s.text), None)
    whole = periods.months(shared * 12 + int(month.name) - 1, 1) if shared else _latest(s, month)
    if not whole or not whole.end or number > whole.end.day:
        return None
    found = whole.end.replace(day=number)
    made = period_span(Period(found, found, grain="day"), day, month, year if known else None)
    return [made] if known else [made, *filter(None, (gap, year))]


@rule("month number|ordinal comma? number")
def month_then_day(s: Parse, month: Span, day: Span, _: Span | None, year: Span) -> Outcome:
    return (
        day_of_month(s, day, None, month.but(lead=()), None, year) if len(year.text) == 4 else None
    )


@rule("month dash|comma? number")
def month_of_year(s: Parse, month: Span, _: Span | None, number: Span) -> Outcome:
    if not (year := _year_of(number)) or (len(number.text) == 2 and not number.adjoins):
        return None
    return period_span(periods.months(year * 12 + int(month.name) - 1, 1), month, number)


@rule(f"number dash? {_UNITS}")
def with_unit(s: Parse, number: Span, _: Span | None, unit: Span) -> Outcome:
    quantity = number.value
    if quantity.unit or quantity.value >= YEARS[0] or unit.lead or s.after().kind == "wise":
        return None
    return joined("number", "", Quantity(quantity.value, unit.name), number, unit)


@rule("number unknown")
def months_in_short(s: Parse, number: Span, letter: Span) -> Outcome:
    if letter.text not in ("m", "y") or number.value.unit:
        return None
    unit = "month" if letter.text == "m" else "year"
    return joined("number", "", Quantity(number.value.value, unit), number, letter)


@rule("number")
def bare_year(s: Parse, number: Span) -> Outcome:
    """2011 is a year, unless it stands where an amount would."""
    if len(number.text) == 2 and number.text[0] == "0" and s.after().kind == "vintage":
        return period_span(periods.calendar_year(2000 + int(number.text)), number)
    if len(number.text) != 4 or not (year := _year_of(number)) or not 1950 <= year <= 2050:
        return None
    left, further, right = s.before(), s.before(2), s.after()
    joiners = ("comma", "and", "or", "to", "dash")
    if left.kind in joiners and further.kind == "number" and _is_an_amount(further):
        return None
    if right.kind in joiners and s.after(2).kind == "number" and _is_an_amount(s.after(2)):
        return None
    if (
        left.kind == "bound"
        and (further.kind != "grain" and left.text != "up to")
        and further.kind not in ("date", "made", "period")
        and not s.all("step")
    ):
        return None
    column = further if left.kind == "between" else left
    held = s.lexicon.column(column.name) if column.kind == "number_column" else None
    dated = s.lexicon.date_column or s.lexicon.year_column or s.lexicon.lends
    if held and not s.lexicon.lends and held is not s.lexicon.year_column and not dated:
        return None
    if held and number.led_by("is") and held is not s.lexicon.year_column:
        return None
    return period_span(periods.calendar_year(year), number) if dated else None


def _is_an_amount(number: Span) -> bool:
    value = number.value.value
    return number.value.unit in ("", "money") and value >= 500 and not 1950 <= value <= 2050


@rule("ordinal|when:last|when:latest grain:quarter|grain:half")
def ordinal_part(s: Parse, which: Span, grain: Span) -> Outcome:
    parts = 12 // MONTHS_IN[grain.name]
    of_a_year = s.after().kind == "period" and s.after().led_by("of")
    number = int(which.name) if which.kind == "ordinal" else parts if of_a_year else 0
    return (
        joined("part", f"{grain.name[0]}{number}", None, which, grain)
        if 0 < number <= parts
        else None
    )


@rule("this")
def this_one(s: Parse, word: Span) -> Outcome:
    return [word.but(kind="when", name="this"), word.but(kind="grain", lead=())]


@rule("when:last|when:previous|when:this|when:latest when:end")
def end_of_a_period(s: Parse, when: Span, end: Span) -> Outcome:
    """ "Last month end"."""
    grain = end.text.split()[0]
    if grain not in MONTHS_IN:
        return None
    return [] if when.name == "latest" else [when, end.but(kind="grain", name=grain), end]


@rule("grain:financial|grain:quarter|grain:month|grain:year")
def the_present_one(s: Parse, grain: Span) -> Outcome:
    """ "Disbursement for the month", "at the start of the year"."""
    placed = grain.lead[-2:-1] in (("for",), ("in",)) or s.before().name in ("start", "as_of")
    alone = s.after().kind not in ("period", "month", "part", "number", "wise", "when", "made")
    if not (placed and grain.lead[-1:] == ("article",) and alone and s.lexicon.model.snapshots):
        return None
    return None if s.all("top", "which") else [grain.but(kind="when", name="this"), grain]


@rule("grain when:before")
def the_one_before(s: Parse, grain: Span, word: Span) -> Outcome:
    """ "And the FY before that?"."""
    if not (s.last and grain.led_by("article") and s.after().kind in ("edge", "stop")):
        return None
    return [word.but(name="previous"), grain]


@rule("when:last|when:previous|when:this|when:latest grain")
def relative(s: Parse, when: Span, grain: Span) -> Outcome:
    name = {"financial": "year", "calendar": "year", "financial_quarter": "quarter"}
    unit, today = name.get(grain.name, grain.name), s.lexicon.today
    if not today or unit not in MONTHS_IN:
        return None
    first_month = {"financial": s.lexicon.model.fiscal_start, "calendar": 1}
    back = int(when.name in ("last", "previous"))
    if when.name == "previous" and (moved := from_the_thread(s, -MONTHS_IN[unit], when, grain)):
        return moved
    found = periods.containing(today, unit, first_month.get(grain.name, first_month_of(s)), back)
    made = period_span(found, when, grain)
    made.value = replace(found, label=s.typed(made).lower())
    return made.marked("previous") if back else made


@rule("when:last|when:previous|when:latest|ordinal:1 number period?")
def stretch(s: Parse, when: Span, number: Span, year: Span | None) -> Outcome:
    """ "The last 6 months", "the first 9 months of 2011"."""
    quantity, today = number.value, s.lexicon.today
    days = int(quantity.value) * {"day": 1, "week": 7}.get(quantity.unit, 0)
    if today and 0 < days <= 3660 and when.kind == "when" and not year:
        label = f"last {quantity.value:g} {quantity.unit}s"
        return period_span(Period(today - timedelta(days - 1), today, label), when, number)
    length = int(quantity.value) * MONTHS_IN.get(quantity.unit, 0)
    if not today or not 0 < length <= 1200:
        return None
    whole = year.value if year and year.led_by("of") else None
    if when.kind == "ordinal":
        if not whole:
            return None
        found = periods.months(month_number(whole.start), length)
        return period_span(replace(found, grain=None), when, number, year)
    end = whole.end if whole else today
    label = f"last {quantity.value:g} {quantity.unit}s" * (not whole)
    found = replace(periods.months(month_number(end) - length + 1, length, label), grain=None)
    return [
        period_span(found, when, number, year if whole else None),
        *([year] if year and not whole else []),
    ]


@rule("number when:ago")
def ago(s: Parse, number: Span, word: Span) -> Outcome:
    quantity, today = number.value, s.lexicon.today
    back = int(quantity.value) * MONTHS_IN.get(quantity.unit, 0)
    if not today or not 0 < back <= 1200:
        return None
    return period_span(periods.containing(today, "month", back=back), number, word)


@rule("part to|dash|vs|and|comma part period", "month to|dash|vs|and|comma month period")
def sharing_a_year(s: Parse, first: Span, link: Span, second: Span, year: Span) -> Outcome:
    return [first, year.but(start=first.start, end=first.end), link, second, year]


def _part_of(year: Period, part: Span) -> Period | None:
    if year.grain != "year" or not year.start:
        return None
    first = month_number(year.start)
    if part.kind == "month":
        return periods.months(first + (int(part.name) - 1 - first) % 12, 1)
    length = 3 if part.name[0] == "q" else 6
    named = f"FY{year.end:%y}" if year.financial else year.start.year
    first += length * (int(part.name[1]) - 1)
    return periods.months(first, length, f"{part.name.upper()} {named}", financial=year.financial)


@rule("part|month dash|comma? period")
def part_of_year(s: Parse, part: Span, _: Span | None, year: Span) -> Outcome:
    found = _part_of(year.value, part)
    return period_span(found, part, year).but(marks=frozenset()) if found else None


@rule("period dash? part|month")
def year_then_part(s: Parse, year: Span, dash: Span | None, part: Span) -> Outcome:
    return part_of_year(s, part, dash, year)


@rule("month|part to|dash|vs|and|comma period")
def year_of_the_other_end(s: Parse, part: Span, link: Span, other: Span) -> Outcome:
    """ "April to June 2011"."""
    end = other.value.end
    first_month = s.lexicon.model.fiscal_start if other.value.financial else 1
    found = _part_of(periods.containing(end, "year", first_month), part) if end else None
    if found and found.start and found.start > end and link.kind in ("to", "dash"):
        found = _part_of(periods.containing(end, "year", first_month, back=1), part)
    return [period_span(found, part), link, other] if found else None


def _latest(s: Parse, part: Span) -> Period | None:
    """A month or quarter with no year is the latest such, or that of the thread's year."""
    today = s.lexicon.today
    if not today:
        return None
    first_month = 1 if part.kind == "month" else first_month_of(s)
    found = (
        _part_of(periods.containing(today, "year", first_month, back), part) for back in (0, 1)
    )
    return next((it for it in found if it and it.start and it.start <= today), None)


def _in_the_threads_year(s: Parse, part: Span) -> Period | None:
    earlier = _period_of_the_thread(s)
    if not earlier or not earlier.end or (part.kind == "month" and s.lexicon.model.snapshots):
        return None
    first_month = s.lexicon.model.fiscal_start if earlier.financial else first_month_of(s)
    first_month = 1 if earlier.grain == "year" and not earlier.financial else first_month
    return _part_of(periods.containing(earlier.end, "year", first_month), part)


@rule("when:last|when:this month")
def the_last_such_month(s: Parse, word: Span, month: Span) -> Outcome:
    found = _latest(s, month)
    past = found and found.end and s.lexicon.today and found.end < s.lexicon.today
    return period_span(found, word, month) if found and (past or word.name == "this") else None


@rule("month|part")
def part_alone(s: Parse, part: Span) -> Outcome:
    model, dated = s.lexicon.model, s.lexicon.date_column
    years = [span for span in s.all("period") if span.value.grain == "year"]
    if len(years) == 1:
        found = _part_of(years[0].value, part)
        return period_span(found, part) if found else None
    if found := _in_the_threads_year(s, part):
        return period_span(found, part)
    one_year = dated and dated.first and dated.last and (dated.last - dated.first).days < 366
    found = _latest(s, part) if model.snapshots or one_year or part.kind == "part" else None
    return period_span(found, part) if found else None


def _period_of_the_thread(s: Parse) -> Period | None:
    return periods.period_asked(s.last) if s.last else None


def from_the_thread(s: Parse, months: int, *words: Span) -> Span | None:
    """The last question's period, moved."""
    base = _period_of_the_thread(s)
    if not base or not base.start or not base.end or s.all("period"):
        return None
    length = month_number(base.end) - month_number(base.start) + 1
    moved = periods.months(month_number(base.start) + months, length, financial=base.financial)
    return period_span(moved, *words).marked("previous")
