"""The cohort graph's terms, shared by what writes the graph and what reads it."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from core.graph.namespace import EX
from core.loans.engine.compiler import Compiler
from core.loans.engine.figures import Figure, figure_of
from core.loans.model.book import Book
from core.loans.model.sql import quoted
from core.query import Scalar
from core.query.expressions import Named

PREFIX = f"PREFIX ex: <{EX}>\n"
PREDICATES = {
    "grade": "grade",
    "sub_grade": "subGrade",
    "term": "term",
    "purpose": "purpose",
    "home_ownership": "homeOwnership",
    "state": "state",
    "status": "loanStatus",
    "year": "year",
    "quarter": "quarter",
    "month": "month",
    "emp_length": "empLength",
    "verification": "verification",
    "income_band": "incomeBand",
    "amount_band": "amountBand",
    "dti_band": "dtiBand",
    "rate_band": "rateBand",
    "fico_band": "ficoBand",
}
"""In the order in which a pair's type names its dimensions."""
PARENTS = {"sub_grade": "grade", "quarter": "year", "month": "quarter"}
_FIRST_OF_ITS_OWN = ("region", "branch", "product", "channel")
_MOST_DIMENSIONS = 60


class Property(NamedTuple):
    term: str
    figure: Figure
    sql: str
    whole: bool
    """Its values are integers."""


def predicate(dimension: str) -> str:
    return PREDICATES.get(dimension) or "by" + dimension.title().replace("_", "")


def ancestors(dimension: str) -> list[str]:
    parent = PARENTS.get(dimension)
    return [parent, *ancestors(parent)] if parent else []


def graph_dimensions(book: Book) -> list[str]:
    """Facts of a loan only: a bucket or a class is true of one date."""
    own = [
        it.name
        for it in book.model.columns
        if it.type in ("category", "flag") and it.kind == "fact" and it.name in book.dimensions
    ]
    names = dict.fromkeys((*PREDICATES, *_FIRST_OF_ITS_OWN, *own))
    by_term = {predicate(name): name for name in reversed(names) if book.dimensions.get(name)}
    return list(reversed(by_term.values()))[:_MOST_DIMENSIONS]


def properties(book: Book) -> dict[str, Property]:
    """The precomputed figures, by the SQL that a question would otherwise run."""
    compiler = Compiler(book)
    found: dict[str, Property] = {}
    for measure in compiler.catalogue.measures.values():
        if measure.graph:
            figure, term = figure_of(Named(name=measure.name), compiler), measure.graph
            parts = {term: figure.sql["value"]}
            if figure.form == "ratio":
                parts |= {f"{term}Count": figure.sql["size"], f"{term}Error": figure.sql["error"]}
            for name, sql in parts.items():
                found[sql] = Property(name, figure, sql, name.endswith("Count"))
    for column in book.model.columns:  # with no blanks, an average is over every loan
        if not column.blanks and (sql := f"COUNT({quoted(column.name)})") in found:
            found[sql] = found["COUNT(*)"]
    return found


def cohort_type(dimensions: Iterable[str]) -> str:
    """ "all", "grade", or "grade_term"."""
    return "_".join(dimensions) or "all"


def literal(value: Scalar) -> str:
    """The same in Turtle and in SPARQL. JSON's string escapes are all valid in both."""
    if isinstance(value, float):
        digits = repr(value)
        return digits if "e" in digits else f"{digits}e0"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else str(value)
