"""Readings in which every word has a place, and which are still not the question that was put."""

import operator
import re

from core.loans.language import parts
from core.loans.language.assembly.draft import Unreadable
from core.loans.language.rules import Parse
from core.loans.language.vocabularies import word_set
from core.query import CohortQuery
from core.query.analyses import NPA_DAYS
from core.query.expressions import (
    Aggregate,
    AllOf,
    AnyOf,
    Arithmetic,
    Compare,
    Condition,
    InSegment,
    Not,
    OneOf,
    Share,
    conjuncts,
)

_OPS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le, "=": operator.eq}
_DAYS = frozenset(range(1000))
_DAYS_OF = {
    **dict.fromkeys(("standard", "performing"), range(NPA_DAYS + 1)),
    **{"sma-0": range(1, 31), "sma-1": range(31, 61), "sma-2": range(61, NPA_DAYS + 1)},
    "sma": range(1, NPA_DAYS + 1),
    "npa": range(NPA_DAYS + 1, len(_DAYS)),
    "delinquent": range(1, len(_DAYS)),
}
_FEWEST_SERIALS = 20


def require_one_state_a_date(s: Parse) -> None:
    """As one filter, "overdue in May, NPA in June" would hold both states against both months."""
    conds = [it for it in s.all("cond") if it.periods or it.name in parts.ARREARS]
    dated = [bool(it.periods) for it in conds]
    alternate = ([False, True] * 2, [True, False] * 2)
    for first in range(len(conds) - 3):
        if dated[first : first + 4] in alternate:
            states = [it for it in conds[first : first + 4] if not it.periods]
            if states[0].value != states[1].value or not s.all("vs"):
                raise Unreadable(*conds[first : first + 4])


def require_a_change_of_figure(s: Parse) -> None:
    """In "how many crates did we move" and "how many pupils dropped" no figure rises or falls."""
    if s.lexicon.lends:
        return
    opens = [it.name for it in s.tagged if it.kind in ("count", "by", "which")][:1]
    counts = opens == ["many"] and not s.all("periodic", "having", "vs")
    for verb in s.named("step", "change"):
        ours = s.text[: verb.start].lower().split()[-1:] in (["we"], ["they"], ["i"], ["you"])
        if counts or (ours and verb.text.startswith("mov")):
            raise Unreadable(verb)


def require_a_real_question(s: Parse, query: CohortQuery) -> None:
    shares = (it.where for it in query.measures if isinstance(it, Share) and it.where)
    if query.where and any(_is_certain(it, query.where) for it in shares):
        raise Unreadable(*(it for it in s.tagged if it.kind == "share"))
    summed = (it.of for it in query.measures if isinstance(it, Aggregate) and it.function == "sum")
    if any(isinstance(it, Arithmetic) and it.op == "/" for it in summed):
        # The total of each row's ratio means nothing.
        raise Unreadable(*(it for it in s.tagged if it.kind == "number_column"))
    # "The top 3 tickets" does not say by what, where "the highest ticket number" does.
    vague = [it for it in s.tagged if it.kind == "top" and it.name in ("top", "bottom")]
    if vague and query.listing and _numbers_the_rows(s, query.listing.by):
        raise Unreadable(*vague)


def _is_certain(part: Condition, whole: Condition) -> bool:
    """Whether a share can only be 100%."""
    # An NPA stays one until all its arrears are paid, so its days past due may be any.
    given = [it for it in conjuncts(whole) if it != InSegment(name="npa")]
    days = _DAYS.intersection(*filter(None, map(_days, given)))

    def follows(test: Condition) -> bool:
        wanted = _days(test)
        of_days = wanted is not None and days != _DAYS and days <= wanted
        return of_days or any(_implies(it, test) for it in conjuncts(whole))

    tests = conjuncts(part)
    return all(map(follows, tests)) or not set(tests).isdisjoint(conjuncts(whole))


def _implies(given: Condition, test: Condition) -> bool:
    match given, test:
        case OneOf() as few, OneOf() as many if few.field == many.field:
            return set(few.values) <= set(many.values)
        case (Compare(right=int(a) | float(a)) as one, Compare(right=int(b) | float(b)) as other):
            alike = one.left == other.left and one.op[0] in ("=", other.op[0])
            return one == other or (alike and other.op in _OPS and bool(_OPS[other.op](a, b)))
    return given == test


def _days(condition: Condition) -> frozenset[int] | None:
    """The days past due that a condition stands for, if it is about arrears alone."""
    match condition:
        case Compare(left="dpd", op=op, right=int(limit) | float(limit)) if op in _OPS:
            return frozenset(day for day in _DAYS if _OPS[op](day, limit))
        case InSegment(name=name) if name in _DAYS_OF:
            return frozenset(_DAYS_OF[name])
        case OneOf(field=field, values=values) if field in parts.ARREARS:
            each = [_days_named(str(it).lower()) for it in values]
            return frozenset().union(*each) if all(each) else None
        case Not(condition=inner):
            return _DAYS - days if (days := _days(inner)) else None
        case AllOf(conditions=members) | AnyOf(conditions=members):
            known = [days for it in members if (days := _days(it)) is not None]
            join = frozenset.intersection if isinstance(condition, AllOf) else frozenset.union
            return join(*known) if len(known) == len(members) else None
    return None


def _days_named(value: str) -> range:
    if found := re.fullmatch(r"(\d+)(?:-(\d+))?", value):
        return range(int(found[1]), int(found[2] or found[1]) + 1)
    return _DAYS_OF.get(value, range(0))


def _numbers_the_rows(s: Parse, term: object) -> bool:
    """Whether a column only counts up, a row at a time, as bibs and slip numbers do."""
    column, rows = s.lexicon.column(term) if isinstance(term, str) else None, s.lexicon.model.rows
    if not column or column.low is None or column.high is None or column is s.lexicon.year_column:
        return False
    placed = not word_set("tables", "headings", "places").isdisjoint(column.name.split("_"))
    serial = column.distinct == rows == column.high - column.low + 1
    return serial and rows >= _FEWEST_SERIALS and not placed
