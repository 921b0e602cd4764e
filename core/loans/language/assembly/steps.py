"""Time: trends, growth on an earlier period, running totals and moving averages."""

import re
from datetime import date

from core.loans.language import parts, periods
from core.loans.language.assembly.draft import Draft, Unreadable
from core.loans.language.grammar.groupings import by_period
from core.loans.language.rules import Parse
from core.loans.language.spans import Period, Quantity, Span
from core.query.expressions import ByPeriod, During, Grouping, Having, Measure, OverTime

_ASKS_HOW = re.compile(
    r"(?i)\bhow(?:'s| (?:has|have|did|does|do|is|are|our|the))\b|\bkaise\b|\bkaisa\b"
)
_A_WAY = re.compile(
    r"increas|decreas|r[io]s|f[ae]ll|jump|declin|drop|up|down|improv|worse|better|deterior|gr[eo]w"
    r"(?!th)|shr|reduc|dip"
)
_IN_MONEY = re.compile(
    r"(?i)\bin (?:rupees?|rs|inr|dollars?|usd|crores?|cr|lakhs?|absolute|(?:value|money) terms)\b"
)
_SHORT = 24
"""In months. A trend over no more than this goes by month."""


def is_time(grouping: Grouping, s: Parse) -> bool:
    years = s.lexicon.year_column
    named = grouping in parts.CALENDAR or (years is not None and grouping == years.name)
    return named or isinstance(grouping, ByPeriod)


def _time_groups(s: Parse, draft: Draft) -> list[Grouping]:
    return [it for it in (*draft.groups, *(g.value for g in s.all("group"))) if is_time(it, s)]


def _usual_grain(s: Parse) -> str:
    named = [it for span in s.all("cond") for it in span.periods]
    if (
        len(named) == 2
        and named[0].grain == named[1].grain
        and named[0].grain in ("year", "quarter")
    ):
        return (
            "financial" if named[0].financial and named[0].grain == "year" else str(named[0].grain)
        )
    dated = s.lexicon.date_column
    whole = (periods.period_of(span.value) for span in s.all("cond"))
    ends = next(((it.start, it.end or s.lexicon.today) for it in whole if it), None)
    start, end = ends or ((dated.first, dated.last) if dated else (None, None))
    short = start and end and periods.month_number(end) - periods.month_number(start) < _SHORT
    return "month" if s.lexicon.model.snapshots or short else "year"


def _group_by_time(s: Parse, word: Span, grain: str) -> None:
    grouping = by_period(s, grain)
    if grouping is None:
        raise Unreadable(word)
    s.spans.insert(
        s.index(word),
        word.but(
            kind="group", name=parts.TIME, value=grouping, marks=frozenset(("by",)), periods=()
        ),
    )


def read_trends(s: Parse, draft: Draft) -> None:
    """Words that group by time."""
    for word in s.named("step", "change", "grew") if not draft.settings.get("analysis") else ():
        dated = any(it.periods for it in s.all("cond")) or bool(s.all("top", "vs"))
        describes = bool(
            _ASKS_HOW.search(s.text)
            and not s.all("much", "share")
            and not (dated and word.name == "grew")
        )
        describes = describes or bool(
            word.name == "change"
            and s.all("periodic")
            and word.text.endswith("ed")
            and not s.all("much", "top")
        )
        # "Has it gone up over the years?" is answered by the years themselves.
        whether = s.tagged[0].name in ("has", "is", "do") and not s.all("much", "top", "share")
        if whether and not dated and (s.named("periodic", "trend") or _time_groups(s, draft)):
            s.use(word)
        elif s.last and not dated and word.led_by("person") and s.all("cond"):
            s.use(word)  # "does it change for renters?"
        elif describes or not (
            dated or s.all("periodic", "much") or _time_groups(s, draft) or s.lexicon.is_live
        ):
            word.kind, word.name = "periodic", "trend"
    for word in s.named("step", "running_total"):
        to_date = any("TD" in it.periods[0].label for it in s.all("cond") if it.periods)
        to_date |= any("open" in it.marks for it in s.all("cond"))
        if to_date and not (s.all("periodic") or _time_groups(s, draft)):
            s.use(word)  # a year to date is cumulative already
    steps = s.all("step")
    one_period = [
        it
        for it in s.all("cond")
        if len(it.periods) == 1 and it.marks.isdisjoint(("since", "open"))
    ]
    for word in sorted(s.all("periodic"), key=lambda it: it.name == "trend"):
        grain = word.name.removeprefix("on_")
        looks_back = word.name.startswith("on_") and bool(steps)
        own_grain = one_period and one_period[0].periods[0].grain
        finer = (own_grain and grain == "year") or own_grain == grain
        latest = (
            s.lexicon.is_live and not one_period and s.all("top") and not _time_groups(s, draft)
        )
        thread = s.last and any(is_time(it, s) for it in s.last.group_by) and looks_back
        grouped = (_time_groups(s, draft) or thread) and (looks_back or grain == "trend")
        if not (
            grouped
            or (looks_back and (finer or latest))
            or (grain == "trend" and draft.compared[:1] == [parts.TIME])
        ):
            _group_by_time(s, word, _usual_grain(s) if grain == "trend" else grain)
        if looks_back:
            steps[0].marks |= {word.name}
        s.use(word)
    peaks = [it for it in s.named("top", "highest", "lowest") if not it.value and not s.last]
    what = s.beside(peaks[0], 1) if peaks and len(s.lexicon.model.snapshots) > 1 else None
    rate = what and what.kind == "measure" and parts.is_fraction(what.value, s.lexicon)
    if what and (rate or what.text == "aum") and not s.all("group", "rows", "which", "unknown"):
        _group_by_time(s, what, "month")  # "the peak GNPA"
    for step in steps:
        timed = _time_groups(s, draft) or (s.last and any(is_time(it, s) for it in s.last.group_by))
        dated = any(it.periods for it in s.all("cond")) or s.lexicon.is_live
        if not timed and (step.name in ("running_total", "moving_average") or not dated):
            unit = step.value.unit if step.value else _usual_grain(s)
            _group_by_time(s, step, unit)


def read_stretches(s: Parse, draft: Draft) -> None:
    """A balance has no one value "for the last 3 months", so each month is shown."""
    figures = s.all("measure")
    if (
        not figures
        or _time_groups(s, draft)
        or s.all("step", "vs")
        or draft.settings.get("analysis")
    ):
        return
    for span in (
        s.all("cond") if all(parts.is_a_balance(it.value, s.lexicon) for it in figures) else ()
    ):
        runs = (
            "range" in span.marks
            or "since" in span.marks
            or (span.periods and span.periods[0].label[:5] == "last " and not span.periods[0].grain)
        )
        moved = any(it.name in ("is slipped", "is upgraded") for it in s.all("cond"))
        if (
            runs
            and not moved
            and span.periods
            and "on issue_d" not in span.marks
            and len(s.lexicon.model.snapshots) > 1
        ):
            _group_by_time(s, span, "quarter" if "quarter" in span.text else "month")


def read_two_periods(s: Parse, draft: Draft) -> None:
    """A change from one period to another is a step back from the later."""
    steps = s.named("step", "growth", "grew", "change")
    dated = [it for it in s.all("cond") if it.periods]
    if not steps or not dated or _time_groups(s, draft):
        return
    named = sorted((it for span in dated for it in span.periods), key=lambda it: (it.start, it.end))
    first, last = named[0], named[-1]
    since = (
        "since" in dated[0].marks
        or dated[0].led_by("from")
        or s.text[dated[0].end :].lower().split()[:1] == ["se"]
        or s.beside(dated[0], -1).kind in ("vs", "bound")
    )
    asked = periods.period_asked(s.last) if s.last and not s.all("measure") else None
    if len(named) == 1 and since and asked and asked.start and asked.start != first.start:
        first, last = sorted((first, asked), key=lambda it: it.start or date.min)
    elif len(named) == 1 and since and s.lexicon.today:
        last = _now(s, first)
    if len(named) > 2 or "open" in dated[0].marks or not (first.start and last.start and last.end):
        raise Unreadable(*dated)
    apart = periods.month_number(last.start) - periods.month_number(first.start)
    if s.lexicon.model.snapshots and last.grain == "day":
        last = periods.containing(last.start, "month")
    assert last.start and last.end
    length = periods.month_number(last.end) - periods.month_number(last.start) + 1
    if apart % length and apart != 12:
        raise Unreadable(*dated)
    if apart == 12 and length != 12:
        steps[0].marks |= {"on_year"}
    elif apart:
        steps[0].value = Quantity(apart // length)
    column = getattr(dated[0].value, "column", None)
    during = During(start=last.start, end=last.end, column=column, label=last.label)
    if years := s.lexicon.year_column:
        draft.group(years.name)
    draft.conditions.append(
        periods.as_condition(last, None, s.lexicon) or during if years else during
    )
    s.use(*dated, *s.all("vs", "compare"), *(it for it in s.all("bound") if it.text == "over"))


def _now(s: Parse, then: Period) -> Period:
    assert s.lexicon.today
    grain = then.grain if then.grain in periods.MONTHS_IN else "month"
    first_month = s.lexicon.model.fiscal_start if then.financial else 1
    return periods.containing(s.lexicon.today, str(grain), first_month)


def stepped(measures: list[Measure], s: Parse) -> list[Measure]:
    """The figures after "growth in" or "cumulative". Those listed apart stay as they are."""
    steps = s.all("step")
    if not steps:
        return measures
    word = next((it for it in steps if it.name == "growth"), steps[0])
    percent = bool(s.named("share", "percent"))
    absolute = "points" in s.said or (not percent and _IN_MONEY.search(s.text))
    figures = (it for it in s.tagged if it.kind in ("measure", "number_column", "count", "made"))
    listed = s.beside(word, -1).kind in ("and", "comma") and any(
        it.start < word.start for it in figures
    )
    beside = listed or word.led_by("with") or "also" in s.said
    dated = any(it.kind in ("periodic", "month", "part", "when", "number") for it in s.tagged)
    made: list[Measure] = []
    for measure in measures:
        plain = measure.of if isinstance(measure, OverTime) else measure
        name = {"grew": "growth"}.get(word.name, word.name)
        rate = parts.is_fraction(plain, s.lexicon)
        if word.name == "change" and percent and not rate:
            name = "growth"
        elif (word.name == "grew" and rate) or (name == "growth" and absolute):
            name = "change"
        count = (
            int(steps[0].value.value) if steps[0].value else 3 if name == "moving_average" else 1
        )
        if not 1 <= count <= 1000 or (
            name == "running_total" and not parts.adds_up(plain, s.lexicon)
        ):
            raise Unreadable(word)
        yearly = any("on_year" in it.marks for it in steps)
        step = {"of": plain, "step": name, "periods": count, "yearly": yearly}
        if isinstance(measure, OverTime) and not dated and measure.step in ("growth", "change"):
            step |= {"periods": measure.periods, "yearly": measure.yearly}
        made += [*([plain] if beside else []), OverTime.model_validate(step)]
    s.use(*steps, *s.named("share", "percent"))
    return list(dict.fromkeys(made))


def falls(s: Parse, step: OverTime) -> bool:
    """Whether the step is downward, so that "fell the most" ranks the lowest first."""
    words = (
        "fall",
        "fell",
        "drop",
        "declin",
        "decreas",
        "down",
        "ghata",
        "shr",
        "reduc",
        "dip",
        "slid",
        "eased",
        "gir",
    )
    said = " ".join(it.text for it in s.tagged if it.kind in ("step", "periodic"))
    if any(word in said for word in ("improv", "better", "worse", "deteriorat")):
        improves = "improv" in said or "better" in said
        return improves == bool(parts.higher_is_worse(step.of, s.lexicon))
    return any(word in said for word in words)


def moved_that_way(s: Parse, draft: Draft, measures: list[Measure]) -> list[Having]:
    """ "Which branches got worse" keeps those that did."""
    step = next((it for it in measures if isinstance(it, OverTime)), None)
    verbs = [it for it in s.tagged if it.kind in ("step", "periodic") and _A_WAY.search(it.text)]
    if not (step and verbs and draft.picks_groups) or draft.direction:
        return []
    return [Having(measure=step, op="<" if falls(s, step) else ">", value=0)]
