"""The engine's SQL, which is DuckDB's, as PostgreSQL's or Trino's, with its values bound.

SQLGlot translates the syntax. The rewrites here are for what would run, and mean something else.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

import sqlglot
from sqlglot import exp

from core.loans.warehouse.address import Dialect

Node = Any
_MARK = re.compile("\0([0-9]+)\0")
_COMPARISONS = (exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.In, exp.Between)
_ORDERINGS = (exp.Ordered, exp.Min, exp.Max, exp.LT, exp.LTE, exp.GT, exp.GTE)
_PATTERNS = (exp.Interval, exp.StrToTime, exp.RegexpReplace)
_SORTED = "ARRAY_SORT(ARRAY_AGG(CAST(:value AS DOUBLE)) FILTER (WHERE (:value) IS NOT NULL))"
_PLACE = "(CAST(:rank AS DOUBLE) * (COUNT(:value) - 1))"
_BELOW, _ABOVE = (
    f"ELEMENT_AT({_SORTED}, CAST(GREATEST({end}({_PLACE}), 0) AS BIGINT) + 1)"
    for end in ("FLOOR", "CEIL")
)
_QUANTILE = {
    "postgres": "PERCENTILE_CONT(:rank) WITHIN GROUP (ORDER BY :value)",
    "trino": f"({_BELOW} + ({_ABOVE} - {_BELOW}) * ({_PLACE} - FLOOR({_PLACE})))",
    "approximate": "APPROX_PERCENTILE(CAST(:value AS DOUBLE), CAST(:rank AS DOUBLE))",
}


class Statement(NamedTuple):
    sql: str
    """With a placeholder for each value, in the driver's style."""
    values: dict[str, object] | tuple[object, ...]


@dataclass(frozen=True)
class Translator:
    dialect: Dialect
    texts: Collection[str] = ()
    """The columns of text, which must sort as they do in DuckDB, whatever the server's locale."""
    approximate: bool = False

    def bound(self, statement: str) -> Statement:
        tree = self._rewritten(statement)
        values = _bind(tree)
        sql = tree.sql(self.dialect, unsupported_level=sqlglot.ErrorLevel.RAISE, copy=False)
        if self.dialect == "trino":
            return Statement(_MARK.sub("?", sql), tuple(values[int(n)] for n in _MARK.findall(sql)))
        named = {f"v{number}": value for number, value in enumerate(values)}
        return Statement(_MARK.sub(r"%(v\1)s", sql.replace("%", "%%")), named)

    def shown(self, statement: str) -> str:
        """With the values written in, so that it can be pasted into a client."""
        return str(self._rewritten(statement).sql(self.dialect, pretty=True))

    def _rewritten(self, statement: str) -> Node:
        tree = sqlglot.parse_one(statement, read="duckdb", into=exp.Select)
        for node in reversed(list(tree.walk())):  # the innermost first
            if (changed := self._changed(node)) is not None:
                node.replace(changed)
        for select in list(tree.find_all(exp.Select)):
            _name_grouping_sets(select)
            _rank_in_a_subquery(select)
        return tree

    def _changed(self, node: Node) -> Node | None:
        match node:
            case exp.DataType(this=exp.DataType.Type.TINYINT):
                return exp.DataType.build("INT")  # PostgreSQL casts a boolean to no other number
            case exp.Coalesce() if not node.expressions:
                return exp.paren(node.this)  # Trino wants two operands
            case exp.RegexpReplace() if self.dialect == "trino":
                node.set("modifiers", None)  # it replaces every match, and takes no flags
            case exp.DateDiff():
                return self._date_difference(node)
            case exp.Median() | exp.PercentileCont():
                method = "approximate" if self.approximate else self.dialect
                rank = node.args.get("expression") or exp.Literal.number(0.5)
                return self._filled(_QUANTILE[method], value=node.this, rank=rank)
            case exp.Least() | exp.Greatest() if self.dialect == "trino":
                # Trino's are blank if any one operand is.
                given = [node.this, *node.expressions]
                first, *rest = (exp.func("COALESCE", it, *given) for it in given)
                return type(node)(this=first, expressions=rest, ignore_nulls=False)
            case exp.Literal() if self.dialect == "trino" and node.is_number and not node.is_int:
                return exp.cast(node.copy(), "DOUBLE")  # or it would round as a decimal does
        if self.dialect == "postgres" and isinstance(node, _ORDERINGS):
            operand = _selected(node) if isinstance(node, exp.Ordered) else node.this
            if self._is_text(operand):
                bytewise = exp.column("C", quoted=True)
                node.set("this", exp.Collate(this=operand.copy(), expression=bytewise))
        return None

    def _date_difference(self, node: Node) -> Node:
        """DuckDB counts the ends of months that are passed, and the others count whole months."""
        if node.text("unit").lower() == "month":
            months = "(EXTRACT(YEAR FROM {0}) * 12 + EXTRACT(MONTH FROM {0}))"
            template = f"CAST({months.format(':late')} - {months.format(':early')} AS BIGINT)"
        elif self.dialect == "postgres":
            template = "(CAST(:late AS DATE) - CAST(:early AS DATE))"
        else:
            template = "DATE_DIFF('day', :early, :late)"
        return self._filled(template, late=node.this, early=node.expression)

    def _filled(self, template: str, **operands: Node) -> Node:
        tree = sqlglot.parse_one(template, read=self.dialect)
        for place in list(tree.find_all(exp.Placeholder)):
            place.replace(operands[place.name].copy())
        return tree

    def _is_text(self, node: Node) -> bool:
        if isinstance(node, exp.Cast):
            return node.to.is_type(*exp.DataType.TEXT_TYPES)
        return isinstance(node, exp.Column) and node.name in self.texts


def _selected(ordered: Node) -> Node:
    """What `ORDER BY 1` stands for."""
    if not ordered.this.is_int:
        return ordered.this
    return ordered.parent_select.expressions[int(ordered.this.name) - 1]


def _name_grouping_sets(select: Node) -> None:
    """Trino's sets hold only columns, so each key is worked out first."""
    sets = select.args.get("group") and select.args["group"].find(exp.GroupingSets)
    if not sets:
        return
    used = [it for each in sets.expressions for it in each.iter_expressions()]
    used += [it for each in select.find_all(exp.Grouping) for it in each.iter_expressions()]
    names = {key: f"_key{n}" for n, key in enumerate(dict.fromkeys(it.copy() for it in used))}
    for key in (*used, *(it for it in select.expressions if it in names)):
        key.replace(exp.column(names[key]))
    _select_first(select, [exp.alias_(key, name) for key, name in names.items()])


def _rank_in_a_subquery(select: Node) -> None:
    """Neither has QUALIFY, and SQLGlot's stand-in would apply LIMIT before the ranking."""
    if qualify := select.args.get("qualify"):
        window = qualify.pop().find(exp.Window)
        _select_first(select, [exp.alias_(window.copy(), "_rank")])
        window.replace(exp.column("_rank"))
        select.where(qualify.this, copy=False)


def _select_first(select: Node, added: list[Node]) -> None:
    inner = exp.select("*", *added)
    for clause in ("from_", "joins", "where"):
        inner.set(clause, select.args.get(clause))
        select.set(clause, None)
    select.from_(inner.subquery("prepared", copy=False), copy=False)


def _bind(tree: Node) -> list[object]:
    """Every text and date, and every number that something is compared with."""
    numbers: dict[tuple[type, object], int] = {}
    for node in list(tree.find_all(exp.Literal)):
        holder, value = node.parent, node.to_py()
        if isinstance(holder, _PATTERNS):
            continue
        if node.is_string and isinstance(holder, exp.Cast) and holder.to.is_type("date"):
            value = date.fromisoformat(value)
        elif not node.is_string:
            while isinstance(holder, exp.Paren | exp.Neg | exp.Cast):
                holder = holder.parent
            if not isinstance(holder, _COMPARISONS):
                continue
            value = value if node.is_int else float(value)
        # Equal values share a placeholder, so that the server can tell equal expressions.
        mark = exp.var(f"\0{numbers.setdefault((type(value), value), len(numbers))}\0")
        node.replace(exp.cast(mark, "VARCHAR") if isinstance(value, str) else mark)
    return [value for _, value in numbers]
