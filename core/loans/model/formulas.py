"""A mapping file's formula, checked: arithmetic and conditions over the book's own columns."""

from collections.abc import Callable
from datetime import date

import sqlglot
from sqlglot import exp

from core.errors import InputError
from core.loans.model.sql import literal

Lookup = Callable[[str], tuple[str, str] | None]
"""From a name to its SQL and its type: number, text, date or condition."""

_LONGEST = 1_000
_ARITHMETIC = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/"}
_COMPARISONS = {exp.EQ: "=", exp.NEQ: "<>", exp.GT: ">", exp.GTE: ">=", exp.LT: "<", exp.LTE: "<="}
_CONNECTIVES: dict[type, str] = {exp.And: "AND", exp.Or: "OR"}
_FUNCTIONS = {
    exp.Coalesce: "COALESCE",
    exp.Least: "LEAST",
    exp.Greatest: "GREATEST",
    exp.Abs: "ABS",
}


def checked_formula(text: str, lookup: Lookup, *, condition: bool) -> str:
    """The SQL is written afresh from the parse, so nothing but what is allowed gets through."""
    if len(text) > _LONGEST:
        raise InputError(f"a formula may have {_LONGEST:,} characters.")
    try:
        (tree,) = sqlglot.parse(text, read="duckdb")
        return _Checker(lookup).typed(tree, "condition" if condition else "number")
    except (sqlglot.errors.SqlglotError, ValueError, RecursionError) as error:
        raise InputError(f"“{text}” is not a formula that I can read.") from error


class _Checker:
    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup

    def typed(self, node: object, wanted: str) -> str:
        if wanted == "date" and isinstance(node, exp.Literal) and node.is_string:
            return literal(date.fromisoformat(node.name))
        sql, found = self._sql(node)
        if found != wanted:
            raise InputError(f"“{node}” is a {found} value, where a {wanted} is needed.")
        return sql

    def _sql(self, node: object) -> tuple[str, str]:
        match node:
            case exp.Column() if not node.table:
                if found := self._lookup(node.name):
                    return found
                raise InputError(f"the book has no column “{node.name}”.")
            case exp.Literal():
                return (literal(node.name), "text") if node.is_string else (node.name, "number")
            case exp.Paren():
                return self._sql(node.this)
            case exp.Neg():
                return f"(- {self.typed(node.this, 'number')})", "number"
            case exp.Not():
                return f"(NOT COALESCE({self.typed(node.this, 'condition')}, FALSE))", "condition"
            case exp.Is(expression=exp.Null()):
                return f"({self._sql(node.this)[0]} IS NULL)", "condition"
            case exp.In() if node.expressions:
                sql, kind = self._sql(node.this)
                values = ", ".join(self.typed(each, kind) for each in node.expressions)
                return f"({sql} IN ({values}))", "condition"
            case exp.Between():
                sql, kind = self._sql(node.this)
                low, high = (self.typed(node.args[end], kind) for end in ("low", "high"))
                return f"({sql} BETWEEN {low} AND {high})", "condition"
            case exp.Binary():
                return self._binary(node)
            case exp.Func() if type(node) in _FUNCTIONS:
                given = (self.typed(each, "number") for each in (node.this, *node.expressions))
                return f"{_FUNCTIONS[type(node)]}({', '.join(given)})", "number"
        raise _not_allowed(node)

    def _binary(self, node: exp.Binary) -> tuple[str, str]:
        if sign := _ARITHMETIC.get(type(node)):
            left, right = self.typed(node.left, "number"), self.typed(node.right, "number")
            return f"({left} {sign} {f'NULLIF({right}, 0)' if sign == '/' else right})", "number"
        if sign := _COMPARISONS.get(type(node)):
            left, kind = self._sql(node.left)
            return f"({left} {sign} {self.typed(node.right, kind)})", "condition"
        if sign := _CONNECTIVES.get(type(node)):
            left, right = self.typed(node.left, "condition"), self.typed(node.right, "condition")
            return f"({left} {sign} {right})", "condition"
        raise _not_allowed(node)


def _not_allowed(node: object) -> InputError:
    return InputError(
        f"“{node}” is not allowed. A formula has columns, numbers, 'text', + - * /, comparisons, "
        "and, or, not, in, between, is null, coalesce, least, greatest and abs."
    )
