"""Why a figure differs between two sets of loans, or between two dates.

A rate is split by Kitagawa's method. Each effect is weighted by the average of the two sides, so
the two add up to the gap exactly, whichever side comes first.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from core.loans.analyses.cohorts import tabulate
from core.loans.analyses.ranking import contenders
from core.loans.engine.axes import Axis
from core.loans.engine.fetching import Slice
from core.loans.engine.figures import Leaf, is_about_time
from core.loans.engine.inquiry import Inquiry
from core.loans.engine.ontology import ancestors
from core.loans.engine.over_time import period_before
from core.loans.engine.refusals import Unanswerable
from core.loans.engine.results import Gap, GapPart
from core.loans.model.calendars import Calendar, day_words
from core.query import expressions as x

_USUAL_MIXES = ("grade", "sub_grade", "rate_band", "product", "fico_band", "term", "purpose")
_SET_BY_GRADE = {"grade", "sub_grade", "rate_band"}
_MOST_VALUES = 60


@dataclass(frozen=True)
class Contrast:
    sliced: Slice
    """Its one axis has the two sides."""
    names: tuple[str, str]
    fields: frozenset[str]
    """What sets the sides apart, and so cannot explain them."""
    mix: Axis | None
    """What the asker wants it explained by."""


def explainable(inquiry: Inquiry) -> Leaf:
    measure = inquiry.measures[0]
    if not isinstance(measure, Leaf) or "top" not in inquiry.figure(measure).sql:
        label = inquiry.words.measure(measure)
        raise Unanswerable(f"I can explain a rate, an average or a total, but not the {label}.")
    return measure


def between_groups(inquiry: Inquiry, measure: Leaf) -> Contrast:
    """Two named groups; one against the rest; or of more, the highest against the lowest."""
    sliced = inquiry.slice
    picked = {it.field: it for it in sliced.where if isinstance(it, x.OneOf)}
    pairs = [name for name, it in picked.items() if len(it.values) > 1]
    axes = [*sliced.axes] or [inquiry.axis(name) for name in (pairs or [*picked])[:1]]
    if len(axes) > 2 or not (axes or sliced.where):
        reason = "Name two cohorts of one kind to compare, as in “why is 2007 worse than 2009?”"
        raise Unanswerable(reason, "needs_input")
    if not axes:
        own = next((it for it in sliced.where if not is_about_time(it)), sliced.where[0])
        return _against_the_rest(inquiry, own, inquiry.words.condition(own), None)
    axes.sort(key=lambda it: not (it.sides or it.dimension in pairs or it.dimension in picked))
    compared, mix = axes[0], next(iter(axes[1:]), None)
    table = tabulate(inquiry, sliced.but(axes=(compared,)), [measure])
    held = [it for it in table.cohorts if it.figure is not None and None not in it.code]
    chosen = picked.get(compared.dimension or "")
    if len(held) == 1 and chosen and len(chosen.values) == 1:
        return _against_the_rest(inquiry, chosen, table.name_of(held[0]), mix)
    held = contenders(table) if len(held) > 2 else sorted(held, key=lambda it: -it.figure)
    if len(held) < 2:
        reason = f"There are not two cohorts here whose {table.lead.label} can be compared."
        raise Unanswerable(" ".join((*inquiry.notes, reason)), "not_found")
    ends = (held[0], held[-1])
    sides = [compared.condition(it.code[0]) for it in ends]
    keys = [it.key[compared.name] or 0 for it in ends]
    names = (table.name_of(ends[0]), table.name_of(ends[1]))
    return _contrast(inquiry, sliced, compared.name, sides, keys, names, mix)


def between_dates(inquiry: Inquiry, measure: Leaf) -> Contrast:
    """The later period first. It is the one named or else the latest, against the one before."""
    sliced, model = inquiry.slice, inquiry.model
    timed = next((axis for axis in sliced.axes if axis.calendar or axis.sides), None)
    mix = next((axis for axis in sliced.axes if axis is not timed), None)
    if timed:
        codes = [code for (code,) in inquiry.values(measure, sliced.but(axes=(timed,)))]
        codes = sorted((it for it in codes if it is not None), key=lambda it: _start(timed, it))
        if len(codes) > 1:
            ends = (codes[-1], codes[-2] if timed.calendar else codes[0])
            keys = [timed.value(code) or 0 for code in ends]
            sides = [timed.condition(code) for code in ends]
            return _contrast(inquiry, sliced, timed.name, sides, keys, None, mix)
    sliced = sliced.but(axes=())
    dated = not inquiry.is_fact(measure, sliced)
    periods = {it.name for it in model.derived if it.grain}
    named = [it for it in sliced.where if (is_about_time(it) if dated else _is_period(it, periods))]
    if not (named or dated) and model.latest:
        calendar = Calendar("month" if model.snapshots else "year")
        named = [calendar.period(calendar.number(sliced.as_of or model.latest))]
    step = x.OverTime(of=measure, step="change")
    earlier, _ = period_before(sliced.but(where=tuple(named)), model, step, dated=dated)
    if named:
        sides = [x.AllOf(conditions=tuple(named)), x.AllOf(conditions=earlier.where)]
        keys = [_period_name(inquiry, side) for side in sides]
    else:
        days = [sliced.as_of or model.snapshots[-1], earlier.as_of or date.min]
        sides = [x.During(start=day, end=day, column="as_of") for day in days]
        keys = [day_words(day) for day in days]
    rest = sliced.but(
        where=tuple(it for it in sliced.where if it not in named), as_of=None, since=None
    )
    return _contrast(inquiry, rest, "period", sides, keys, None, mix)


def candidates(inquiry: Inquiry, sliced: Slice, fields: frozenset[str]) -> list[str]:
    """The facts of a loan that could explain a figure, the usual ones first."""
    model = inquiry.model
    held = {**inquiry.book.dimensions}
    for part in sliced.where:
        held |= (
            {part.field: part.values} if isinstance(part, x.OneOf) and part.field in held else {}
        )
    known = [it.name for it in model.columns if it.role and it.type == "category"]
    related = {*fields, *(name for field in fields for name in ancestors(field))}
    related |= _SET_BY_GRADE if fields & _SET_BY_GRADE else set()

    def is_usable(name: str) -> bool:
        derived = model.dimension(name)
        column = model.by_name[derived.column if derived else name]
        apart = related.isdisjoint({name, column.name, *ancestors(name)})
        finer = derived and derived.grain in ("quarter", "month")
        # A number that is not recognised may be an outcome, as a recovery fee is.
        unknown = derived and not column.role and model.has("loan_amnt", "status")
        return apart and column.kind == "fact" and not (finer or unknown)

    names = dict.fromkeys((*_USUAL_MIXES, *known, *(it.name for it in model.derived), *held))
    return [
        name for name in names if 1 < len(held.get(name, ())) <= _MOST_VALUES and is_usable(name)
    ]


def decompose(inquiry: Inquiry, contrast: Contrast, measure: Leaf, mix: Axis) -> Gap:
    sliced = contrast.sliced.but(axes=(*contrast.sliced.axes, mix))
    tops, bottoms = inquiry.parts(sliced, [(measure, "top"), (measure, "bottom")])
    codes = sorted({code for _, code in tops}, key=mix.place)
    summed = [[tops.get((side, code)) or 0 for code in codes] for side in (0, 1)]
    weights = [[bottoms.get((side, code)) or 0 for code in codes] for side in (0, 1)]
    is_ratio = inquiry.figure(measure).is_ratio
    sizes = [sum(side) for side in (weights if is_ratio else summed)]
    if is_ratio and not all(sizes):
        empty = contrast.names[bool(sizes[0])]
        raise Unanswerable(f"There are no loans to compare for {empty}.", "not_found")
    levels = [sum(summed[side]) / (sizes[side] if is_ratio else 1) for side in (0, 1)]
    parts = []
    effects: tuple[float, float, float]
    for n, code in enumerate(codes):
        ours, theirs = summed[0][n], summed[1][n]
        if not is_ratio:
            shares = (ours / (sizes[0] or 1), theirs / (sizes[1] or 1))
            effects, rates = (0, ours - theirs, ours - theirs), [ours, theirs]
        elif weights[0][n] or weights[1][n]:
            shares = (weights[0][n] / sizes[0], weights[1][n] / sizes[1])
            rates = [summed[it][n] / weights[it][n] if weights[it][n] else None for it in (0, 1)]
            # Where only one side has such loans there is no rate to compare, so it is all mix.
            known = [rate for rate in rates if rate is not None]
            # Measured from the overall level, more of a safe kind of loan shows as a fall.
            riskiness = sum(known) / len(known) - sum(levels) / 2
            within = (known[0] - known[-1]) * sum(shares) / 2
            effects = (
                (shares[0] - shares[1]) * riskiness,
                within,
                ours / sizes[0] - theirs / sizes[1],
            )
        else:
            continue
        named = dict(zip(("mix_effect", "rate_effect", "contribution"), effects, strict=True))
        parts.append(
            GapPart(value=mix.value(code), shares=shares, rates=(rates[0], rates[1]), **named)
        )
    return Gap(
        sides=contrast.names,
        levels=(levels[0], levels[1]),
        mix=mix.name,
        total=levels[0] - levels[1],
        mix_effect=sum(part.mix_effect for part in parts),
        rate_effect=sum(part.rate_effect for part in parts),
        parts=tuple(parts),
    )


def excess(gap: Gap, part: GapPart) -> float:
    """How far a segment pushed the figure its way, beyond its share of the book."""
    return (part.contribution - gap.total * sum(part.shares) / 2) * (1 if gap.total >= 0 else -1)


def _contrast(
    inquiry: Inquiry,
    sliced: Slice,
    name: str,
    sides: Sequence[x.Condition],
    keys: Sequence[x.Scalar],
    names: tuple[str, str] | None,
    mix: Axis | None,
) -> Contrast:
    axis = Axis(name, name.replace("_", " "), inquiry.model, labels=keys, sides=tuple(sides))
    fields = x.fields_in(axis.sides)
    fields |= {"year"} if any(isinstance(it, x.During) for it in x.walk(axis.sides)) else set()
    if inquiry.query.explain_by:
        mix = inquiry.axis(inquiry.query.explain_by)
    names = names or (str(keys[0]), str(keys[1]))
    return Contrast(sliced.but(axes=(axis,)), names, frozenset(fields), mix)


def _against_the_rest(inquiry: Inquiry, own: x.Condition, name: str, mix: Axis | None) -> Contrast:
    sliced = inquiry.slice.but(where=tuple(it for it in inquiry.slice.where if it != own))
    field, key = (own.field, own.values[0]) if isinstance(own, x.OneOf) else ("segment", name)
    sides = [own, x.Not(condition=own)]
    return _contrast(inquiry, sliced, field, sides, [key, "the rest"], (name, "the rest"), mix)


def _is_period(condition: x.Condition, periods: set[str]) -> bool:
    named = isinstance(condition, x.OneOf) and condition.field in periods
    return named or isinstance(condition, x.During)


def _start(axis: Axis, code: int) -> tuple[date, int]:
    periods = (it for it in x.walk(axis.sides[code : code + 1]) if isinstance(it, x.During))
    return next((it.start or date.min for it in periods), date.min), code


def _period_name(inquiry: Inquiry, side: x.Condition) -> x.Scalar:
    """Its usual name if it is one whole period, and else its dates."""
    found = [it for it in x.walk(side) if isinstance(it, x.During | x.OneOf)]
    if len(found) == 1 and isinstance(only := found[0], x.OneOf) and len(only.values) == 1:
        return only.values[0]
    if len(found) == 1 and isinstance(only := found[0], x.During) and only.start:
        fiscal = inquiry.model.fiscal_start
        calendars = [Calendar("month"), Calendar("year"), Calendar("year", fiscal, financial=True)]
        calendars.append(
            Calendar("quarter", *(fiscal, True) if inquiry.model.currency == "INR" else ())
        )
        for calendar in calendars:
            number = calendar.number(only.start)
            if (calendar.start(number), calendar.end(number)) == (only.start, only.end):
                return calendar.name(number)
    return inquiry.words.condition(side)
