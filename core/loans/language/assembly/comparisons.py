"""One thing against another: the sides of "vs" become the rows of the answer."""

from itertools import pairwise

from core.loans.language import parts, periods
from core.loans.language.assembly.draft import Draft, Unreadable
from core.loans.language.grammar.groupings import by_period
from core.loans.language.grammar.values import condition
from core.loans.language.rules import Parse
from core.loans.language.spans import Span
from core.query.expressions import AnyOf, Condition, InSegment, Not, OneOf, Side, Sides, conjuncts

_BETWEEN = ("rows", "made", "measure", "number_column", "degree", "stat", "comma", "step", "all")
_MOST_SIDES = 24


def spelled_out(part: Condition, s: Parse) -> Condition:
    """The statuses in place of "defaulted" and "repaid", which is how a reading names them."""
    if isinstance(part, InSegment) and part.name in ("defaulted", "repaid"):
        statuses = getattr(s.lexicon.model.outcomes, part.name)
        return OneOf(field="status", values=statuses) if statuses else part
    if isinstance(part, Not) and isinstance(part.condition, InSegment):
        inner = spelled_out(part.condition, s)
        return part if inner is part.condition else parts.negated(inner, s.lexicon)
    if isinstance(part, AnyOf):
        return parts.any_of(spelled_out(each, s) for each in part.conditions)
    return part


def read_comparisons(s: Parse, draft: Draft) -> None:
    grouped = {it.name for it in s.all("group") if "by" in it.marks}
    if s.all("degree") and not s.all("vs"):  # "is the night shift worse? show by shift"
        s.use(*(it for it in s.all("cond") if it.name in grouped and _one_value(it.value)))
    for chain in _chains(s):
        _set_against(s, draft, chain)
    for span in _wanted_apart(s):
        _set_against(s, draft, [[each] for each in _members(span, s)])
        draft.outer += draft.groups[-1:] if "each" in span.marks else []
        s.use(span)


def _run(s: Parse, link: Span, step: int) -> list[Span]:
    """The conditions on one side of "vs" that stand together, the nearest first."""
    span = s.beside(link, step)
    while span.kind in _BETWEEN:
        span = s.beside(span, step)
    if span.kind == "book" and step > 0:
        return [span]
    run = []
    while span.kind == "cond":
        run.append(span)
        following = s.beside(span, step)
        if following.kind == "rows":
            following = s.beside(following, step)
        later = following if step > 0 else span
        if later.lead and not later.led_by("in", "with"):
            break
        span = following
    return run


def _chains(s: Parse) -> list[list[list[Span]]]:
    """Each comparison, as its sides."""
    chains: list[list[list[Span]]] = []
    used = []
    for link in s.all("vs"):
        left, right = _run(s, link, -1), _run(s, link, 1)
        between = {s.beside(link, step).kind for step in (-1, 1)}
        if between <= {"measure", "number_column"} and not (left and right):
            continue  # "demand vs collection in May"
        if not left and s.beside(link, 1).kind == "rest":
            left, right = _the_thread_and_the_rest(s, s.beside(link, 1))
        if right and not left:
            left = _from_the_thread(s, right[0]) or _said_earlier(s, link, right[0])
        if not left and right and "period" in right[0].marks:
            left = _present(s, right[0])
        if not (left and right) or (
            s.beside(link, -1).kind == s.beside(link, 1).kind == "measure"
            and left[0].name != right[0].name
        ):
            continue
        left, right = _matched(s, link, left, right)
        if chains and chains[-1][-1][0] is left[0]:
            chains[-1].append(right)
        else:
            chains.append([left, right])
        used += [link, *left, *right]
    s.use(*used)
    return chains + _unlinked(s)


def _matched(
    s: Parse, link: Span, left: list[Span], right: list[Span]
) -> tuple[list[Span], list[Span]]:
    """What only one side says holds for both: "A vs B in Texas"."""
    shared = {it.name for it in left} & {it.name for it in right}
    if shared:
        return [it for it in left if it.name in shared], [it for it in right if it.name in shared]
    earlier = _said_earlier(s, link, right[0])
    return earlier or left[:1], right[:1]


def _said_earlier(s: Parse, link: Span, right: Span) -> list[Span]:
    before = [it for it in s.all("cond") if it.start < link.start]
    if right.kind == "book":
        return [it for it in before if "period" not in it.marks][-1:]
    return [it for it in before if it.name == right.name][-1:]


def _from_the_thread(s: Parse, right: Span) -> list[Span]:
    """A bare "vs Ohio?" takes its other side from the last question."""
    earlier = conjuncts(s.last.where) if s.last else ()
    same = [it for it in earlier if right.kind == "book" or parts.field_of(it) == right.name]
    if not same or any(it.name == right.name and it.start < right.start for it in s.all("cond")):
        return []
    found = periods.period_of(same[-1])
    made = condition(same[-1], right).but(marks=frozenset(), periods=(found,) if found else ())
    return [made.marked("period") if found else made]


def _the_thread_and_the_rest(s: Parse, rest: Span) -> tuple[list[Span], list[Span]]:
    """A bare "vs the rest?", after a question with one condition."""
    earlier = conjuncts(s.last.where) if s.last else ()
    plain = [it for it in earlier if parts.field_of(it) != parts.TIME]
    if len(plain) != 1:
        return [], []
    s.use(rest)
    others = condition(parts.negated(plain[0], s.lexicon), rest).marked("rest")
    return [condition(plain[0], rest)], [others]


def _present(s: Parse, earlier: Span) -> list[Span]:
    """ "PAR 30 vs last month" sets it against this one."""
    today, then = s.lexicon.today, earlier.periods[0]
    if not today or not then.grain or not ("previous" in earlier.marks or s.lexicon.is_live):
        return []
    first_month = s.lexicon.model.fiscal_start if then.financial else 1
    now = periods.containing(today, then.grain if then.grain != "day" else "month", first_month)
    made = periods.as_condition(now, getattr(earlier.value, "column", None), s.lexicon)
    return [condition(made, earlier).but(periods=(now,))] if made else []


def _unlinked(s: Parse) -> list[list[list[Span]]]:
    """Two values of one column cannot both hold, so "compare A with B" needs no "vs"."""
    chains = []
    conds = [it for it in s.all("cond") if it.marks.isdisjoint(("open", "since"))]
    conds = [it for it in conds if "negated" not in it.marks or isinstance(it.value, OneOf)]
    for name in dict.fromkeys(it.name for it in conds):
        own = [it for it in conds if it.name == name and it.marks & {"value", "period", "unnamed"}]
        if len(own) > 1 and all(_exclude(a, b) for a, b in pairwise(own)):
            chains.append([[it] for it in own])
            s.use(*own)
    if (
        not chains
        and s.last
        and s.all("compare")
        and len(conds) == 1
        and "listed" not in conds[0].marks
        and (left := _from_the_thread(s, conds[0]))
    ):
        chains.append([left, conds])
        s.use(*conds)
    if (
        not chains
        and s.all("compare")
        and len(conds) == 2
        and not s.all("group", "basis")
        and (s.beside(conds[1], -1).kind in ("and", "to") or conds[1].led_by("with"))
    ):
        chains.append([[it] for it in conds])
        s.use(*conds)
    plain = [it for it in conds if "period" not in it.marks]
    asks = s.all("degree") and s.tagged[0].name in ("is", "do") and not s.last
    asks = asks and not any(it.kind == "stop" for it in s.spans[:-1])
    asks = asks and not any("listed" in it.marks for it in plain)
    if not chains and asks and len(plain) == 1 and not s.all("group", "basis", "vs"):
        (one,) = plain  # "are renters riskier?"
        rest = condition(parts.negated(one.value, s.lexicon), one).marked("rest")
        chains.append([[one], [rest]])
        s.use(one)
    return chains


def _exclude(first: Span, second: Span) -> bool:
    if first.periods and second.periods:
        one, other = first.periods[0], second.periods[0]
        ends = (one.start, one.end, other.start, other.end)
        return all(ends) and (ends[1] < ends[2] or ends[3] < ends[0])  # type: ignore[operator]
    these, those = parts.values_in(first.value), parts.values_in(second.value)
    return bool(these and those and set(these.values).isdisjoint(those.values))


def _wanted_apart(s: Parse) -> list[Span]:
    lists = [it for it in s.all("cond") if "negated" not in it.marks and len(_members(it, s)) > 1]
    marked = [it for it in lists if "apart" in it.marks]
    for span in lists if s.named("measure", "loan_count") else ():
        if s.text[: span.start].lower().split()[-1:] == ["both"] and not span.led_by("for"):
            raise Unreadable(span)  # the same loans in both, which one slice cannot say
    if "combined" in s.said:
        return marked
    compares = s.all("compare", "degree", "who") or s.named("analysis", "gap")
    plural = any(s.typed(it).endswith("rates") for it in s.all("measure"))
    several = plural or s.all("which", "wise") or s.named("by", "each")
    asks = compares or "apart" in s.said or (several and not s.all("group"))
    listed = [it for it in lists if "listed" in it.marks]
    if asks and not marked:
        marked = (listed or [it for it in lists if "period" not in it.marks])[:1]
    # Nobody adds up two financial years or two month ends.
    dated = [it for it in listed if isinstance(it.value, AnyOf) and it.periods]
    return marked + [it for it in dated if it not in marked and not s.all("share", "step")]


def _members(span: Span, s: Parse) -> list[Span]:
    whole = spelled_out(span.value, s)
    members: list[Condition] = [whole]
    if isinstance(whole, AnyOf):
        members = list(whole.conditions)
    elif isinstance(whole, OneOf):
        members = [whole.but(values=(value,)) for value in whole.values]
    dated = len(span.periods) == len(members)
    return [
        span.but(value=each, periods=span.periods[n : n + 1] if dated else ())
        for n, each in enumerate(members)
    ]


def _set_against(s: Parse, draft: Draft, chain: list[list[Span]]) -> None:
    spans = [span for side in chain for span in side]
    sides = [
        None if side[0].kind == "book" else parts.both(*(spelled_out(it.value, s) for it in side))
        for side in chain
    ]
    draft.periods += [period for span in spans for period in span.periods]
    days = [(it.periods[0].start, it.periods[-1].end) for it in spans if it.periods]
    if len(set(sides)) < len(sides) or (len(days) == len(spans) > len(set(days))):
        raise Unreadable(*spans)
    draft.sides.append(sides)
    draft.compared += [span.name for span in spans]
    single = [value for side in sides if side and (value := _one_value(side))]
    if len(single) == len(sides) and len({it.field for it in single}) == 1:
        draft.group(single[0].field)
        draft.conditions.append(parts.any_of(single))
        return
    grains = {
        (it.periods[0].grain, it.periods[0].financial) if it.periods else None for it in spans
    }
    shared = grains.pop() if len(grains) == 1 and len(spans) == len(sides) else None
    whole_periods = all(
        len(it.periods) == 1 and it.marks.isdisjoint(("open", "since")) for it in spans
    )
    if shared and shared[0] and whole_periods:
        grain = "month" if shared[0] == "day" and s.lexicon.model.snapshots else shared[0]
        grouping = by_period(s, grain, getattr(sides[0], "column", None), financial=shared[1])
        if grouping:
            draft.group(grouping)
            draft.conditions.append(parts.any_of(side for side in sides if side))
            return
    if len(sides) > _MOST_SIDES or any(isinstance(it, Sides) for it in draft.groups):
        raise Unreadable(*spans[-1:])
    labels = [_label(side) for side in chain]
    draft.group(
        Sides(sides=tuple(Side(label=a, where=b) for a, b in zip(labels, sides, strict=True)))
    )


def _one_value(side: Condition) -> OneOf | None:
    if isinstance(side, Not) and isinstance(side.condition, OneOf) and len(side.rest) == 1:
        return side.condition.but(values=side.rest)
    found = parts.values_in(side)
    return found if found and len(found.values) == 1 else None


def _label(side: list[Span]) -> str:
    first = side[0]
    if first.kind == "book":
        return "Whole book"
    if "rest" in first.marks:
        return "The rest"
    return (
        first.periods[0].label
        if len(side) == len(first.periods) == 1 and "range" not in first.marks
        else ""
    )
