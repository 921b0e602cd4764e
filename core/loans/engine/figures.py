"""A named measure or an aggregate, as the SQL of its value and of what helps to judge it."""

from dataclasses import dataclass, replace
from typing import Literal

from core.loans.engine.compiler import Compiler, Typed
from core.loans.engine.refusals import Unanswerable
from core.loans.model.formats import FigureUnit
from core.loans.model.measures import Kind, MeasureDefinition
from core.loans.model.sql import OPENING, names_in
from core.query import expressions as x

Part = Literal["value", "top", "bottom", "size", "error"]
"""`size` counts the loans that the value rests on, and `error` is its standard error."""
Leaf = x.Named | x.Aggregate

_PLAIN = {"median": "MEDIAN({})", "stddev": "STDDEV_SAMP({})", "range": "MAX({0}) - MIN({0})"}


@dataclass(frozen=True)
class Figure:
    sql: dict[Part, str]
    unit: FigureUnit
    form: Literal["tally", "proportion", "ratio", "estimate", "exact"]
    """A tally adds up across groups. Only proportions, ratios and estimates need many loans."""
    kind: Kind = "fact"
    date: str | None = None
    """The column that dates a fact, if the measure has one of its own."""
    periods: tuple[x.Condition, ...] = ()
    """The measure's own conditions on time."""
    definition: MeasureDefinition | None = None
    lifelong: bool = False
    """It is about loans made or how they ended, and so is never narrowed to the live ones."""

    @property
    def reads(self) -> set[str]:
        return names_in(self.sql["value"])

    @property
    def is_ratio(self) -> bool:
        return self.form in ("proportion", "ratio")


def is_about_time(condition: x.Condition) -> bool:
    """Whether it is made of nothing but periods that go by the measure's own date."""
    return all(
        isinstance(it, x.AllOf | x.AnyOf | x.Not)
        or (isinstance(it, x.During) and it.column in (None, "as_of"))
        for it in x.walk(condition)
    )


def figure_of(measure: Leaf, compiler: Compiler) -> Figure:
    parts = x.conjuncts(measure.where)
    periods = tuple(filter(is_about_time, parts))
    among = [compiler.condition(part) for part in parts if part not in periods]
    if isinstance(measure, x.Named):
        found = compiler.catalogue.measure(measure.name)
        compiler.require(found, measure.name)
        assert found is not None
        figure = replace(_defined(found, among), definition=found, date=found.date or None)
        own = names_in(" ".join((found.sum, found.mean, found.over, found.where, found.among)))
        kind = found.kind
    else:
        figure = _aggregate(measure, _all(among), compiler)
        terms = (measure.of, measure.weight, measure.against)
        own = names_in(" ".join(compiler.term(it).sql for it in terms if it is not None))
        kind = "fact"
    if kind == "fact" and not figure.date:
        kind = kind_of(own, compiler, summed=True)
    lifelong = kind == "fact" and bool(figure.date or own & compiler.catalogue.life_to_date)
    kind = narrowed_kind(kind, kind_of(names_in(" ".join(among)), compiler), lifelong=lifelong)
    return replace(figure, kind=kind, periods=periods, lifelong=lifelong)


def kind_of(names: set[str], compiler: Compiler, *, summed: bool = False) -> Kind:
    """What reading these columns makes of a figure. A flow that only picks loans is a balance."""
    if any(name.startswith(OPENING) for name in names):
        return "movement"
    changing = names - compiler.catalogue.life_to_date
    kinds = {it.kind for name in changing if (it := compiler.model.column(name))} - {"fact"}
    return "flow" if summed and kinds == {"flow"} else "balance" if kinds else "fact"


def narrowed_kind(kind: Kind, condition: Kind, *, lifelong: bool) -> Kind:
    """A count of loans is a fact, but a count of NPAs is a balance."""
    if condition == "movement" and kind != "flow":
        return "movement"
    return "balance" if (kind, condition, lifelong) == ("fact", "balance", False) else kind


def _defined(measure: MeasureDefinition, conditions: list[str]) -> Figure:
    among = _all([measure.among, *conditions])
    if measure.mean:
        return _mean(_only(measure.mean, _all([among, measure.where])), measure.unit)
    if measure.over:
        return _ratio(measure.sum, measure.where, measure.over, among, measure.unit)
    counted = _all([among, measure.where])
    if measure.sum == "1":
        return _tally(_count(counted), measure.unit)
    total = f"SUM({_only(measure.sum, counted)})"
    return _tally(f"COALESCE({total}, 0)" if counted else total, measure.unit)


def _aggregate(measure: x.Aggregate, among: str, compiler: Compiler) -> Figure:
    function = measure.function
    if measure.of is None:
        if function != "count":
            raise Unanswerable(f"The {function} of what? Name a column.", "needs_input")
        return _tally(_count(among), "count")
    if function in ("count", "distinct", "min", "max", "mode"):
        return _of_any_type(function, compiler.term(measure.of), among)
    term = compiler.number(measure.of)
    value = _only(term.sql, among)
    if function == "sum":
        total = f"COALESCE(SUM({value}), 0)" if among else f"SUM({value})"
        return _tally(total, "count" if term.unit == "fraction" else term.unit)
    if function == "mean" and measure.weight is not None:
        weight = compiler.number(measure.weight).sql
        return _ratio(f"CAST({term.sql} AS DOUBLE) * {weight}", "", weight, among, term.unit)
    if function == "mean":
        return _mean(value, term.unit)
    size = f"COUNT({value})"
    if function == "correlation":
        other = compiler.number(measure.against or "").sql
        sql: dict[Part, str] = {"value": f"CORR({value}, {other})"}
        return Figure(sql | {"size": f"COUNT({value} + {other})"}, "none", "estimate")
    if function == "percentile":
        rank = (50 if measure.percentile is None else measure.percentile) / 100
        return Figure(
            {"value": f"QUANTILE_CONT({value}, {rank})", "size": size}, term.unit, "estimate"
        )
    form: Literal["exact", "estimate"] = "exact" if function == "range" else "estimate"
    return Figure({"value": _PLAIN[function].format(value), "size": size}, term.unit, form)


def _of_any_type(function: str, term: Typed, among: str) -> Figure:
    value = _only(term.sql, among)
    if function == "count":
        return _tally(f"COUNT({value})", "count")
    if function == "distinct":
        return Figure({"value": f"COUNT(DISTINCT {value})"}, "count", "exact")
    if function == "mode":  # found by counting each value, so that ties can be named
        return Figure({"value": f"COUNT({value})"}, term.unit, "exact")
    value = f"CAST({value} AS VARCHAR)" if term.type == "text" else value
    return Figure({"value": f"{function.upper()}({value})"}, term.unit, "exact")


def _tally(sql: str, unit: FigureUnit) -> Figure:
    return Figure({"value": sql, "top": sql}, unit, "tally")


def _mean(value: str, unit: FigureUnit) -> Figure:
    size = f"COUNT({value})"
    sql: dict[Part, str] = {"value": f"AVG({value})", "top": f"SUM({value})", "bottom": size}
    error = f"STDDEV_SAMP({value}) / SQRT(NULLIF({size}, 0))"
    return Figure(sql | {"size": size, "error": error}, unit, "ratio")


def _ratio(summed: str, where: str, over: str, among: str, unit: FigureUnit) -> Figure:
    sql: dict[Part, str]
    if summed == over == "1":
        events, trials = _count(_all([among, where])), _count(among)
        sql = {"value": f"{events} / NULLIF({trials}, 0)", "top": events, "bottom": trials}
        return Figure(sql | {"size": trials}, unit, "proportion")
    part = f"CASE WHEN {where} THEN {summed} ELSE 0 END" if where else f"({summed})"
    # A loan counts in both sums or in neither.
    top = _only(part, _all([among, f"({over}) IS NOT NULL"]))
    bottom = _only(over, _all([among, "" if summed == over else f"{part} IS NOT NULL"]))
    value, size = f"SUM({top}) / NULLIF(SUM({bottom}), 0)", f"COUNT({bottom})"
    variance = (
        f"VAR_SAMP({top}) - 2 * ({value}) * COVAR_SAMP({top}, {bottom}) "
        f"+ POWER({value}, 2) * VAR_SAMP({bottom})"
    )
    error = f"SQRT(ABS({size} * ({variance}))) / NULLIF(ABS(SUM({bottom})), 0)"  # the delta method
    sql = {"value": value, "top": f"SUM({top})", "bottom": f"SUM({bottom})"}
    return Figure(sql | {"size": size, "error": error}, unit, "ratio")


def _count(condition: str) -> str:
    return f"COALESCE(SUM(CAST({condition} AS INTEGER)), 0)" if condition else "COUNT(*)"


def _only(value: str, condition: str) -> str:
    return f"CASE WHEN {condition} THEN {value} END" if condition else value


def _all(conditions: list[str]) -> str:
    held = list(dict.fromkeys(filter(None, conditions)))
    return f"({' AND '.join(held)})" if len(held) > 1 else "".join(held)
