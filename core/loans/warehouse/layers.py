"""A book's columns as steps of SQL over a table, of which a statement takes only what it needs."""

from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum
from functools import lru_cache

import sqlglot
from sqlglot import exp

from core.loans.model.sql import quoted
from core.value import Value


class Reach(IntEnum):
    """Which reporting dates a column is worked out from."""

    OWN_DATE = 0
    NEIGHBOURS = 1
    HISTORY = 2


class Layer(Value):
    """Adds or replaces columns, each written over those of the layers before it."""

    columns: dict[str, str] = {}
    where: str | None = None
    reach: Reach = Reach.OWN_DATE


def needed(layers: Sequence[Layer], names: Iterable[str]) -> list[tuple[Layer, set[str]]]:
    """The layers that these columns depend on, in order, each with what it must give."""
    wanted, used = set(names), []
    for layer in reversed(layers):
        own = wanted & layer.columns.keys()
        if own or layer.where:
            used.append((layer, wanted))
            wanted = (wanted - own) | inputs(layer, own)
    return used[::-1]


def inputs(layer: Layer, names: Collection[str]) -> set[str]:
    written = [sql for name, sql in layer.columns.items() if name in names]
    return {name for sql in (*written, layer.where) if sql for name in _columns_in(sql)}


def select_through(table: str, layers: Sequence[Layer], names: Iterable[str]) -> str:
    """There is no `*`, so a column that no layer names is never read."""
    source, sql = table, f"SELECT 1 AS one FROM {table}"
    for layer, given in needed(layers, names):
        picked = [
            f"{layer.columns[it]} AS {quoted(it)}" if it in layer.columns else quoted(it)
            for it in sorted(given)
        ]
        where = f" WHERE {layer.where}" if layer.where else ""
        sql = f"SELECT {', '.join(picked) or '1 AS one'} FROM {source}{where}"
        source = f"({sql}) AS step"
    return sql


def layers_of(query: str) -> tuple[str, list[Layer]]:
    """The Parquet file under a part's nested `SELECT *`, and what each of them does to it."""
    select: exp.Expr = sqlglot.parse_one(query, read="duckdb")
    layers = []
    while True:
        star, *added = select.expressions
        named = (*(star.args.get("replace") or ()), *added)
        where = select.args.get("where")
        layers.append(
            Layer(
                columns={it.alias: it.this.sql("duckdb") for it in named},
                where=where.this.sql("duckdb") if where else None,
            )
        )
        source = select.args["from_"].this
        if not isinstance(source, exp.Subquery):
            return source.find(exp.Literal).name, layers[::-1]
        select = source.unnest()


@lru_cache(maxsize=1024)
def _columns_in(sql: str) -> frozenset[str]:
    return frozenset(it.name for it in sqlglot.parse_one(sql, read="duckdb").find_all(exp.Column))
