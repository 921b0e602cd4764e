"""Roll rates, vintage curves, ECL, the monthly review, and "why"."""

import re
from datetime import timedelta

from core.loans.language import parts, periods
from core.loans.language.assembly.draft import Draft, Unreadable
from core.loans.language.grammar.analyses import ROLLING
from core.loans.language.grammar.groupings import by_period
from core.loans.language.rules import Parse
from core.loans.language.spans import Span
from core.query import CohortQuery
from core.query.analyses import BUCKETS, Assumptions, Roll, Vintage
from core.query.expressions import Compare, During, Listing, Named, Side, Sides, conjuncts

_DAY = timedelta(days=1)


def read_analysis(s: Parse, draft: Draft) -> None:
    earlier = s.last.analysis if s.last else None
    if s.named("analysis", *ROLLING) or s.all("bucket"):
        _roll(s, draft)
    elif s.named("analysis", "ecl", "stress") or s.all("assumed"):
        _ecl(s, draft)
    elif s.named("analysis", "curve") or s.all("on_book") or _by_months_on_book(s):
        _curve(s, draft)
    elif words := s.named("analysis", "review"):
        draft.settings["analysis"] = "review"
        s.use(*words)
        _between_snapshots(s, draft, opening=False)
    elif s.named("analysis", "gap", "mix_or_rate") or (
        s.named("analysis", "drivers") and s.all("step")
    ):
        _why(s, draft)
    elif words := s.named("analysis", "drivers"):
        draft.settings["analysis"] = "drivers"
        s.use(*words, *s.all("top"))
    elif earlier == "roll" and not s.all("measure"):
        _between_snapshots(s, draft)
    elif earlier == "curve" and (days := _threshold(s)) is not None and s.last:
        draft.settings["vintage"] = (s.last.vintage or Vintage()).but(days=days)


def _between_snapshots(s: Parse, draft: Draft, *, opening: bool = True) -> None:
    dated = [it for it in s.all("cond") if it.periods and "on issue_d" not in it.marks]
    if not dated or not s.lexicon.model.snapshots:
        return
    named = [period for span in dated for period in span.periods]
    first, last = named[0], named[-1]
    if len(named) > 2 or not first.start or not first.end:
        raise Unreadable(*dated)
    if len(named) == 2:
        if not last.end:
            raise Unreadable(*dated)
        draft.settings |= {"since": min(first.end, last.end), "as_of": max(first.end, last.end)}
    elif (
        "since" in dated[0].marks or dated[0].led_by("from") or s.beside(dated[0], -1).kind == "vs"
    ):
        draft.settings |= {"since": first.end, "as_of": None}
    else:
        longer = opening and first.grain not in ("day", "month")
        latest = s.lexicon.model.snapshots[-1]
        end = latest if first.start <= latest < first.end else first.end
        draft.settings |= {"since": first.start - _DAY if longer else None, "as_of": end}
    s.use(*dated, *s.all("vs"))


def _roll(s: Parse, draft: Draft) -> None:
    words, buckets = s.named("analysis", *ROLLING), s.all("bucket")
    names = {it.name for it in words}
    earlier = s.last.roll if s.last and s.last.roll else Roll()
    origin: list[str] = []
    to: list[str] = []
    for bucket in buckets:
        left = s.beside(bucket, -1)
        arrives = (
            left.kind == "to" or (bucket.led_by("in") and left in words) or left.kind == "bound"
        )
        arrives |= (
            bool(origin) and left.kind not in ("and", "or", "comma") and not bucket.led_by("from")
        )
        arrives |= bool(to) and left.kind in ("and", "or", "comma")
        (to if arrives else origin).extend(bucket.value)
    if "cured" in names and not to:
        origin, to = origin or list(BUCKETS[1:]), ["0"]
    if to and not origin and (to == ["0"] or s.all("rows", "much", "measure")):
        worsens = "back" not in names and to[0] in BUCKETS[1:]
        others = BUCKETS[: BUCKETS.index(to[0])] if worsens else BUCKETS
        origin = [it for it in others if it not in to]
    if "stayed" in names and not to:
        to = origin
    direction = None if to else next((it for it in ("forward", "back") if it in names), None)
    if not to and (word := next(iter(s.named("degree", "worse", "more", "better", "less")), None)):
        direction = "forward" if word.name in ("worse", "more") else "back"
        s.use(word, *s.named("column", "dpd_bucket"))
    if not set(origin) <= set(BUCKETS):
        raise Unreadable(*buckets)
    dated = [it for it in s.all("cond") if it.periods and "on issue_d" not in it.marks]
    if len(dated) == 1 and buckets and words:
        stood = "as_of" in dated[0].marks and buckets[0].start < dated[0].start < words[0].start
        dated[0].marks |= {"since"} if stood or words[0].text.startswith("what") else set()
    s.use(*(it for it in s.all("by") if s.beside(it, 1).periods))  # "by September"
    valued = [
        it for it in s.all("measure", "number_column", "money", "much") if it.name != "loan_count"
    ]
    of_money = [it for it in valued if it.name in ("outstanding", "loan_amnt", "money", "much")]
    fields = {"origin": origin, "to": to, "direction": direction}
    kept = {} if names else {k: v for k, v in earlier.model_dump().items() if not fields.get(k)}
    roll = Roll.model_validate(fields | kept).but(by_value=bool(of_money) or earlier.by_value)
    draft.settings |= {"analysis": "roll", "roll": roll}
    rated = s.all("share", "rate") or "roll" in names
    if of_money and not rated:
        draft.measure(Named(name="outstanding"))
    elif s.all("rows") and not rated and not s.all("measure") and names == {"rolled"} and to:
        draft.measure(parts.COUNT)
    asks = s.all("list") or any(s.beside(it, 1).kind == "rows" for it in s.all("which"))
    if asks or ("show" in s.said and s.all("rows") and not rated and not s.all("measure")):
        draft.listing = Listing()
    buckets_shown = [it for it in s.all("group") if it.value == "dpd_bucket"]
    s.use(*words, *buckets, *of_money, *s.all("share", "rate", "step"), *buckets_shown)
    s.use(*s.named("number_column", "dpd"), *(it for it in s.all("bound") if it.text == ">"))
    _between_snapshots(s, draft)


def _ecl(s: Parse, draft: Draft) -> None:
    given = {it.name: it.value for it in s.all("assumed")}
    stress = s.named("analysis", "stress")
    if stress and not given:
        raise Unreadable(*stress)
    if lender := s.named("analysis", "bank", "nbfc"):
        given["lender"] = lender[0].name
    earlier = s.last.assumptions if s.last and s.last.assumptions else Assumptions()
    draft.settings |= {
        "analysis": "ecl",
        "assumptions": earlier.but(**given) if given or s.last else None,
    }
    about = ("net_loss", "provision_held", "provision", "minimum_provision_nbfc", "loss_rate")
    s.use(*(it for it in s.all("measure", "number_column") if it.name in about))
    s.use(*s.all("analysis", "assumed", "relate", "step", "degree"), *s.named("stat", "sum"))
    s.use(*(it for it in s.all("group") if it.value == "stage"))
    _between_snapshots(s, draft, opening=False)


def _by_months_on_book(s: Parse) -> bool:
    by_age = [it for it in s.all("basis", "group") if it.name == "mob"]
    cumulative = s.named("step", "running_total") or any(
        it.name == parts.TIME for it in s.all("group")
    )
    return bool(by_age) and bool(cumulative or not s.lexicon.is_live)


def _threshold(s: Parse) -> int | None:
    for span in s.all("cond", "measure"):
        made = span.value
        if isinstance(made, Compare) and made.left == "dpd" and isinstance(made.right, int):
            s.use(span)
            return made.right
        if found := re.fullmatch(r"par(\d+)(_count)?", span.name):
            s.use(span)
            return int(found[1])
    return None


def _curve(s: Parse, draft: Draft) -> None:
    days, months = _threshold(s), s.all("on_book")
    bad = ("default_rate", "status", "is npa", "gnpa", "delinquency_rate", "is delinquent")
    said = [it for it in s.all("measure", "cond") if it.name in bad and "value" not in it.marks]
    if days is None and any("delinq" in it.name for it in said) and s.lexicon.is_live:
        days = 30
    earlier = s.last.vintage if s.last and s.last.vintage else Vintage()
    month = months[0].value if months else None
    vintage = earlier.but(days=earlier.days if days is None else days, month=month)
    draft.settings |= {"analysis": "curve", "vintage": vintage if vintage != Vintage() else None}
    if any(it.name == "default_rate" for it in said):
        draft.measure(Named(name="default_rate"))
    s.use(*said, *months[:1], *s.named("analysis", "curve"), *s.named("step", "running_total"))
    s.use(*s.all("share", "rate"), *(it for it in s.all("basis", "group") if it.name == "mob"))
    for span in s.all("group", "cond") if s.lexicon.model.snapshots else ():
        if span.name == parts.TIME and getattr(span.value, "column", "") is None:
            span.value = span.value.but(column="issue_d")
    if (
        "vintage" in s.text.lower()
        and not s.all("group", "periodic", "vs")
        and not s.last
        and not any(it.periods for it in s.all("cond"))
        and (grouping := by_period(s, "year", "issue_d"))
    ):
        draft.group(grouping)


def _why(s: Parse, draft: Draft) -> None:
    steps = s.all("step") + s.named("periodic", "trend")
    conds = [it for it in s.all("cond") if "segment" not in it.marks]
    plain = [it for it in conds if not it.periods]
    contrast = s.all("vs") and len(plain) > 1
    changed = bool(steps) and not contrast
    changed |= not plain and s.lexicon.is_live and not (s.last and _shows_two_sides(s.last))
    draft.settings["analysis"] = "change" if changed else "gap"
    s.use(*s.all("analysis"), *steps, *s.all("vague", "relate"))
    if not changed:
        s.use(*s.all("top"))
        if not s.all("vs") and conds:
            _slice_against_the_rest(s, draft, (plain or conds)[0])
        return
    s.use(*s.all("degree", "top", "share"), *s.named("periodic", "on_month"))
    for group in [
        it for it in s.all("group") if isinstance(it.value, str) and it.name != parts.TIME
    ][:1]:
        draft.settings["explain_by"] = group.value
        s.use(group, *s.all("which"))
    dated = [it for it in conds if it.periods]
    if s.lexicon.model.snapshots:
        _between_snapshots(s, draft)
    elif dated:
        named = sorted(
            (it for span in dated for it in span.periods), key=lambda it: (it.start, it.end)
        )
        first, last = named[0], named[-1]
        s.use(*dated, *s.all("vs"))
        if len(named) == 1 or (first.end and first.end + _DAY == last.start):
            draft.conditions.append(During(start=last.start, end=last.end, label=last.label))
            return
        sides = (
            Side(label=it.label, where=periods.as_condition(it, None, s.lexicon))
            for it in (last, first)
        )
        draft.group(Sides(sides=tuple(sides)))
        draft.settings["analysis"] = "gap"


def _shows_two_sides(query: CohortQuery) -> bool:
    fields = {parts.field_of(it) for it in conjuncts(query.where)} - {parts.TIME}
    return any(isinstance(it, Sides) or parts.field_of(it) in fields for it in query.group_by)


def _slice_against_the_rest(s: Parse, draft: Draft, cond: Span) -> None:
    values = parts.values_in(cond.value)
    rivals = [it for it in s.all("cond") if it.name == cond.name]
    if values and len(values.values) == len(rivals) == 1:
        draft.group(values.field)
