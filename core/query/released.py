"""Between the first format of a cohort query (`filters`, `ranges`, `metric`) and the present one.

Stored queries are upgraded as they are parsed, and `reading` still speaks the first format.
"""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from core.query.expressions import (
    Aggregate,
    AnyOf,
    Banded,
    Compare,
    Condition,
    During,
    Grouping,
    Measure,
    Named,
    Not,
    OneOf,
    Scalar,
    Share,
    all_of,
    key_of,
)

FIRST_FORMAT = frozenset({"filters", "ranges", "strict", "metric"})
_METRICS = {
    ("count", None): "loan_count",
    ("sum", "loan_amnt"): "total_amount",
    ("mean", "int_rate"): "avg_interest_rate",
    ("mean", "loan_amnt"): "avg_loan_amount",
    ("mean", "dti"): "avg_dti",
    ("mean", "annual_inc"): "avg_income",
}
_BANDS = {"annual_inc": "income_band", "loan_amnt": "amount_band", "int_rate": "rate_band"}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def upgraded(stored: dict[str, Any]) -> dict[str, Any]:
    conditions: list[Condition] = [
        OneOf(field=name, values=values) for name, values in stored.get("filters", {}).items()
    ]
    for name, (low, high) in stored.get("ranges", {}).items():
        strict = stored.get("strict", {}).get(name, ())
        if low is not None:
            conditions.append(Compare(left=name, op=">" if "low" in strict else ">=", right=low))
        if high is not None:
            conditions.append(Compare(left=name, op="<" if "high" in strict else "<=", right=high))
    metric = stored.get("metric")
    measures = [Share() if metric == "share" else Named(name=metric)] if metric else []
    kept = {key: value for key, value in stored.items() if key not in FIRST_FORMAT}
    return kept | {"where": all_of(*conditions), "measures": measures}


def metric_name(measure: Measure) -> str:
    """A measure's name in `values`, and as the reading's `metric`."""
    match measure:
        case Named():
            return measure.name
        case Aggregate(function=function, of=term):
            column = term if isinstance(term, str) else None if term is None else "value"
            if measure.weight is not None:
                return f"weighted_mean_{column}"
            if function == "percentile":
                return f"p{measure.percentile:g}_{column}"
            return _METRICS.get((function, column), f"{function}_{column}")
        case Share():
            whole = metric_name(measure.of)
            return "share" if whole == "loan_count" else f"share_of_{whole}"
    if measure.kind == "combined":
        word = {"/": "over", "-": "less", "+": "plus", "*": "times"}[measure.op]
        return f"{metric_name(measure.left)}_{word}_{metric_name(measure.right)}"
    if measure.kind == "over_time":
        return f"{metric_name(measure.of)}_{measure.step}"
    return f"hhi_{measure.field}"


def grouping_name(grouping: Grouping) -> str:
    if isinstance(grouping, Banded):
        return _BANDS.get(grouping.column, grouping.key)
    return key_of(grouping)


def flat_reading(conditions: Iterable[Condition]) -> dict[str, Any]:
    """`filters`, `ranges` and `strict`, and under `conditions` whatever they cannot say."""
    filters: dict[str, list[Scalar]] = {}
    ranges: dict[str, list[float | None]] = {}
    strict: dict[str, list[str]] = {}
    others = []
    for condition in conditions:
        plain = simplified(condition)
        if isinstance(plain, OneOf):
            held = filters.get(plain.field, plain.values)
            filters[plain.field] = [value for value in held if value in plain.values]
        elif (ends := _ends(plain)) and not _taken(ranges, ends):
            for name, end, value, is_strict in ends:
                ranges.setdefault(name, [None, None])[end == "high"] = value
                if is_strict:
                    strict[name] = sorted([*strict.get(name, []), end], reverse=True)
        else:
            others.append(condition.model_dump(mode="json"))
    extra = {"strict": strict, "conditions": others}
    return {"filters": filters, "ranges": ranges} | {k: v for k, v in extra.items() if v}


_End = tuple[str, str, float, bool]


def _ends(condition: Condition) -> list[_End]:
    match condition:
        case Compare(left=str(name), op=op, right=int(value) | float(value)) if op != "!=":
            ends = {"<": ["high"], ">": ["low"], "=": ["low", "high"]}[op[0]]
            return [(name, end, value, op in ("<", ">")) for end in ends]
    return []


def _taken(ranges: dict[str, list[float | None]], ends: list[_End]) -> bool:
    return any(ranges.get(name, [None, None])[end == "high"] is not None for name, end, *_ in ends)


def simplified(condition: Condition) -> Condition:
    """The same as a set of values or a comparison, where it can be put so."""
    match condition:
        case Not(condition=OneOf(field=name), rest=rest) if rest:
            return OneOf(field=name, values=rest)
        case Not(condition=Compare(op=op) as inner) if op in _OPPOSITE:
            return inner.but(op=_OPPOSITE[op])
        case AnyOf():
            parts = [simplified(part) for part in condition.conditions]
            sets = [part for part in parts if isinstance(part, OneOf)]
            if len(sets) == len(parts) and len({part.field for part in sets}) == 1:
                return sets[0].but(values=tuple(value for part in sets for value in part.values))
        case During(column=None | "issue_d"):
            return _calendar(condition)
    return condition


def _calendar(period: During) -> Condition:
    start, end = period.start, period.end
    if not start or not end or start.day != 1 or (end + timedelta(days=1)).day != 1:
        return period
    first, last = start.year * 12 + start.month - 1, end.year * 12 + end.month
    if first % 12 == last % 12 == 0:
        return OneOf(field="year", values=tuple(range(start.year, end.year + 1)))
    if first % 3 == last % 3 == 0:
        quarters = (f"{n // 12}-Q{n % 12 // 3 + 1}" for n in range(first, last, 3))
        return OneOf(field="quarter", values=tuple(quarters))
    months = (f"{n // 12}-{n % 12 + 1:02}" for n in range(first, last))
    return OneOf(field="month", values=tuple(months))
