"""Puts every span of a sentence in its place, and makes the query."""

from typing import Any

from core.loans.language import parts
from core.loans.language.assembly import figures, guards, rankings, steps
from core.loans.language.assembly.analyses import read_analysis
from core.loans.language.assembly.bases import on_bases, read_bases
from core.loans.language.assembly.comparisons import read_comparisons, spelled_out
from core.loans.language.assembly.draft import Draft, Unreadable
from core.loans.language.assembly.endings import over_every_month, read_endings
from core.loans.language.assembly.follow_ups import FollowUp
from core.loans.language.assembly.margins import as_a_margin, margin_asked
from core.loans.language.assembly.references import read_references
from core.loans.language.assembly.shares import read_shares
from core.loans.language.rules import Parse
from core.loans.language.spans import Span
from core.query import CohortQuery
from core.query.analyses import Roll, Vintage
from core.query.expressions import (
    Having,
    Measure,
    Named,
    OneOf,
    OverTime,
    Share,
    all_of,
    conjuncts,
    fields_in,
    key_of,
)

_MOST_GROUPS = 4
_RANKING = ("top", "sort", "quality", "ranked")
_CARRIED = ("analysis", "roll", "vintage", "assumptions", "since", "explain_by")


def read_message(s: Parse, shown: tuple[CohortQuery, ...]) -> Draft:
    draft = Draft(dropped=s.all("dropped"))
    s.use(*draft.dropped)
    read_references(s, draft, shown)
    draft.margin = margin_asked(s)
    read_analysis(s, draft)
    guards.require_one_state_a_date(s)
    guards.require_a_change_of_figure(s)
    figures.read_segments_as_figures(s)
    steps.read_trends(s, draft)
    steps.read_two_periods(s, draft)
    steps.read_stretches(s, draft)
    read_endings(s)
    read_comparisons(s, draft)
    if draft.margin == "percent" and draft.sides:
        s.use(*s.named("share", "percent"))
    read_shares(s, draft)
    figures.read_bands(s, draft)
    figures.read_extremes(s)
    if not draft.settings.get("analysis"):
        rankings.read_listing(s, draft)
    rankings.read_ranking(s, draft)
    read_bases(s, draft)
    figures.read_figures(s, draft)
    for span in s.all("group"):
        draft.group(span.value)
        if (
            s.beside(span, -1).kind == "all"
            or (s.last and "apart" in s.said and "by" not in span.marks and _has_two(s, span))
            or span.text.startswith(("any ", "all "))
        ):
            draft.widened.append(span.name or span.value)
        if draft.as_shares and "by" in span.marks:
            draft.outer += [span.value] if _is_outer(s, span.value, "each" in span.marks) else []
    for span in s.all("cond"):
        if (
            "as_of" in span.marks
            and len(span.periods) == 1
            and not any(steps.is_time(it, s) for it in draft.groups)
        ):
            draft.settings["as_of"] = span.periods[0].end
            continue
        if "from_a_close" in span.marks and _moves(s, draft):
            draft.settings |= {"since": span.periods[0].end, "as_of": span.periods[-1].end}
            continue
        draft.conditions.append(spelled_out(span.value, s))
        draft.periods += span.periods
    for span in s.all("having"):
        draft.having += span.value
    subjects = [it for it in s.all("group") if "by" not in it.marks]
    draft.picks_groups = bool(subjects)
    if draft.having and subjects and draft.measures == [parts.COUNT] and _ends_on_how_many(s):
        draft.settings["across"] = "count"
    s.use(*s.all("group", "cond"))
    return draft


def _has_two(s: Parse, group: Span) -> bool:
    """ "Both terms" is all of them. "Both years" would need a question before the last."""
    if group.name == parts.TIME and not (s.last and s.last.group_by == (group.value,)):
        raise Unreadable(group)
    return group.name != parts.TIME


def _ends_on_how_many(s: Parse) -> bool:
    """ "Customers with two loans: how many?" counts the customers."""
    words = [it for it in s.tagged if it.kind not in ("filler", "stop")]
    return words[-1].kind == "count" and words[-1].name == "many"


def _moves(s: Parse, draft: Draft) -> bool:
    """Whether it is about what changed between two month ends."""
    picks = (*(it.value for it in s.all("cond")), *map(parts.picked_by, draft.measures))
    moved = any(getattr(it, "name", "") in ("slipped", "upgraded") for it in picks)
    return moved and not any(steps.is_time(it, s) for it in draft.groups)


def _is_outer(s: Parse, grouping: Any, each: bool) -> bool:
    """In "grade mix by year" and "share by grade in each year" the shares are within the year."""
    groups = s.all("group")
    if any("by" not in it.marks for it in groups):
        return True
    marked = [it for it in groups if "each" in it.marks]
    if len(groups) < 2:
        return False
    if len(marked) == 1:
        return each
    timed = [it for it in groups if steps.is_time(it.value, s)]
    return grouping == (timed or marked[-1:] or groups)[0].value if timed or marked else False


def assemble(s: Parse, draft: Draft) -> CohortQuery:
    last = s.last or CohortQuery()
    own_groups = list(draft.groups)
    follow_up = FollowUp(s, draft, last)
    if s.last:
        follow_up.merge()
    fields = _carried(s, draft, last) | draft.settings
    same_rows = bool(draft.groups) and draft.groups == list(last.group_by)
    keeps_rank = (same_rows or not own_groups or "same" in s.said) and not follow_up.lifts_ranking
    listing = draft.listing
    if last.listing and not (listing or own_groups or draft.names_a_figure):
        listing = last.listing
    elif last.listing and listing and listing.by is None and not draft.direction:
        listing = listing.but(by=last.listing.by)
    keeps_rank &= bool(listing) == bool(last.listing) and bool(draft.groups or listing)
    having = draft.having or (
        list(last.having) if same_rows and not follow_up.lifts_ranking else []
    )
    measures = [] if listing else _measures(s, draft, fields)
    if draft.margin and not listing:
        measures = as_a_margin(s, draft, measures, draft.margin)
    having = having or steps.moved_that_way(s, draft, measures)
    if any(it.name == "mean" for it in s.all("across")) and len(draft.groups) != 1:
        raise Unreadable(*s.all("across"))
    if len(draft.groups) > _MOST_GROUPS or (draft.having and not draft.groups):
        raise Unreadable(*s.all("having"))
    s.use(*s.all("having"))
    if draft.direction:
        fields |= _ranking(s, draft, measures, last if keeps_rank else CohortQuery())
    elif keeps_rank and last.order:
        fields |= _same_ranking(last, measures)
        fields |= {"order_by": None} if draft.bases else {}
    where = all_of(*draft.conditions)
    picked = {it.field for it in conjuncts(where) if isinstance(it, OneOf) and len(it.values) == 1}
    if draft.direction and not listing and own_groups and picked.issuperset(own_groups):
        raise Unreadable(*(it for it in s.tagged if it.kind == "top"))  # one row is no ranking
    of_nothing = (it for it in measures if isinstance(it, Share) and not it.where)
    dated = s.lexicon.is_live and all(parts.field_of(it) == parts.TIME for it in draft.conditions)
    if any(of_nothing) and not draft.groups and (dated or not where):  # always 100%
        raise Unreadable(*(it for it in s.tagged if it.kind == "share"))
    fields |= over_every_month(s, draft, measures, fields)
    ids = {it.name for it in s.lexicon.model.columns if it.type == "id"}
    if ids & (fields_in(where) | set(map(key_of, draft.groups))):
        fields["names_accounts"] = True
    for across in s.all("across"):
        fields["across"] = across.name
        s.use(across)
    fields["implied"] = (
        not draft.names_a_figure
        and measures == [parts.COUNT]
        and not draft.having
        and (last.implied or not last.measures)
    )
    views = [name for name in ("xlsx", "csv", "query") if name in s.said]
    fields["view"] = views[0] if views else "table"
    query = CohortQuery(
        measures=tuple(measures),
        group_by=tuple(draft.groups),
        where=where,
        having=tuple(_stepped_alike(it, measures) for it in having),
        listing=listing,
        **fields,
    )
    guards.require_a_real_question(s, query)
    return query


def _stepped_alike(having: Having, measures: list[Measure]) -> Having:
    same = (
        it for it in measures if isinstance(it, OverTime) and isinstance(having.measure, OverTime)
    )
    return having.but(measure=next(same, having.measure))


def _carried(s: Parse, draft: Draft, last: CohortQuery) -> dict[str, Any]:
    """An analysis goes on until another figure or analysis is asked for."""
    other = draft.settings.get("analysis", last.analysis) != last.analysis
    explained = last.analysis in ("gap", "drivers") and len(draft.groups) != len(last.group_by)
    figure = draft.names_a_figure and last.analysis not in ("gap", "change")
    if last.analysis == "roll" and draft.measures == [parts.COUNT]:
        figure = False
    timed = any(
        parts.field_of(it) == parts.TIME and getattr(it, "column", "") is None
        for it in (*draft.conditions, *draft.groups)
    )
    dated = {"as_of": None if timed else last.as_of}
    if last.analysis == "table" and last.since and not (timed or other):
        dated["since"] = last.since
    if other or explained or figure or (draft.listing and last.analysis != "roll"):
        return dated
    return {name: getattr(last, name) for name in _CARRIED} | dated


def _measures(s: Parse, draft: Draft, fields: dict[str, Any]) -> list[Measure]:
    measures, analysis = draft.measures, fields.get("analysis", "table")
    if draft.bases and analysis in ("roll", "curve"):
        name, plain = ("roll", Roll()) if analysis == "roll" else ("vintage", Vintage())
        fields[name] = (fields.get(name) or plain).but(by_value=draft.bases[0] != parts.COUNT)
    elif draft.bases:
        measures = on_bases(measures, draft, s)
    tested = [it.measure for it in draft.having]
    if not draft.names_a_figure and tested and not (s.last and s.last.measures):
        measures = list(dict.fromkeys(tested))
    if not measures and (analysis == "table" or s.all("degree")):
        measures = _implied(s, draft)
    measures = steps.stepped(measures, s)
    within = (
        tuple(key_of(it) for it in draft.outer if it in draft.groups) if draft.as_shares else None
    )
    if draft.as_shares and not any(isinstance(it, Share) for it in measures):
        rates = [parts.rate_behind(getattr(it, "name", "")) for it in measures]
        if all(rates) and rates and not draft.names_a_figure and "%" in s.text:
            return [Named(name=str(name)) for name in rates]
        whole = [it for it in measures if parts.adds_up(it, s.lexicon)]
        measures = [Share(of=it) if it in whole else it for it in measures] or [Share()]
    keys = set(map(key_of, draft.groups))
    return [_within(it, within, keys) for it in measures]


def _within(measure: Measure, within: tuple[str, ...] | None, keys: set[str]) -> Measure:
    if not isinstance(measure, Share) or measure.where:
        return measure
    held = tuple(key for key in (measure.within if within is None else within) if key in keys)
    return measure.but(within=held if len(held) < len(keys) else ())


def _implied(s: Parse, draft: Draft) -> list[Measure]:
    """With no figure named, loans are counted, and things compared are compared by their risk."""
    usual = parts.risk(s.lexicon)
    figured = s.all("step", "degree", "much") + s.named("compare", "difference")
    if not s.lexicon.lends and figured and not s.all("rows"):
        raise Unreadable(*figured)
    judged = ("improv", "wors", "deterior", "got")
    if usual and any(it.text.startswith(judged) for it in s.all("step")):
        return [usual]
    if s.all("step"):
        return [parts.COUNT if s.all("rows") else parts.book_size(s.lexicon)]
    if (
        any(it.text.startswith(("large", "big", "small")) for it in s.all("degree"))
        and s.lexicon.lends
    ):
        return [Named(name="avg_loan_amount")]
    if s.all("degree") and usual:
        return [usual]
    if "performance" in s.said and s.lexicon.is_live:
        held = s.lexicon.catalogue.measures
        return [Named(name=name) for name in ("outstanding", "par30", "gnpa") if name in held]
    if s.lexicon.is_live and s.named("book", "book") and not s.all("rows", "list"):
        return [parts.book_size(s.lexicon)]
    performs = "performance" in s.said or draft.compared
    counts = (s.all("rows", "list") and not performs) or (
        s.all("wise") and "performance" not in s.said
    )
    return [parts.COUNT] if counts or not s.lexicon.lends else []


def _ranking(s: Parse, draft: Draft, measures: list[Measure], last: CohortQuery) -> dict[str, Any]:
    by = draft.order_by
    by = next((it for it in measures if isinstance(it, OverTime) and by in (None, it.of)), by)
    by = next(
        (it for it in measures if isinstance(it, Share) and it.of == by and by not in measures), by
    )
    by = next((it for it in measures if isinstance(it, Share) and isinstance(by, Share)), by)
    by = by if by in measures or len(measures) > 1 or s.last else None
    direction = draft.direction
    ranked = by or last.order_by or next(iter(measures), None)
    if direction in ("worst", "best"):
        worse = parts.higher_is_worse(ranked, s.lexicon) if ranked else True
        if worse is None:
            raise Unreadable(*(it for it in s.tagged if it.kind in ("top", "sort", "degree")))
        direction = "highest" if worse == (direction == "worst") else "lowest"
    elif isinstance(ranked, OverTime) and steps.falls(s, ranked):
        direction = "lowest" if direction == "highest" else "highest"
    elif (
        last.order
        and by is None
        and all(it.name in ("top", "any") for it in s.tagged if it.kind in _RANKING)
    ):
        direction = last.order
    outer = tuple(key_of(it) for it in draft.outer if it in draft.groups)
    within = outer if draft.limit and (draft.listing or len(outer) < len(draft.groups)) else ()
    sorts_only = any(it.kind == "sort" for it in s.tagged)
    return {
        "order": direction,
        "order_by": by if measures and by != measures[0] else None,
        "limit": draft.limit or (last.limit if sorts_only else None),
        "skip": draft.skip,
        "limit_within": within or (last.limit_within if draft.limit else ()),
    }


def _same_ranking(last: CohortQuery, measures: list[Measure]) -> dict[str, Any]:
    """After a "top 5", another figure is of the same five."""
    by = last.order_by or next(iter(last.measures), None)
    kept = by if last.limit and measures and by != measures[0] else None
    return {
        "order": last.order,
        "order_by": kept,
        "limit": last.limit,
        "skip": last.skip,
        "limit_within": last.limit_within,
    }


def names_nothing(query: CohortQuery) -> bool:
    plain = query.analysis == "table" and not query.listing
    return plain and not (query.measures or query.group_by or conjuncts(query.where))
