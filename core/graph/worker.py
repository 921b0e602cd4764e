"""Runs one SPARQL query, as a script in a process of its own: JSON in, JSON out.

Only a process can be stopped in the middle of a query, or overflow its stack on one and harm
nobody. It imports nothing of Munshi's, so that it starts in a few hundredths of a second.
"""

import json
import math
import os
import re
import secrets
import string
import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import Any

from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions, Store

MAX_MEMORY = 1 << 30
MAX_RESULT_CHARS = 20_000_000
_XSD = "http://www.w3.org/2001/XMLSchema#"
_ESCAPED_LETTER = re.compile(r"\\(?:u00|U000000)([46][1-9a-fA-F]|[57][0-9aA])")
_UPDATE = re.compile(r"\b(INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|COPY|MOVE|ADD)\b", re.IGNORECASE)
_FORBIDDEN = {
    "service": "SERVICE is not allowed: a query cannot reach a network.",
    "from": "FROM is not allowed: a query reads Munshi's own graph, and no file or address.",
}


class Refusal(Exception):
    pass


def checked(query: str, prefixes: dict[str, str]) -> str:
    """The query, if the parser finds no forbidden keyword in it.

    A scanner of our own could split a query differently from the parser that runs it. So each
    forbidden word is overwritten, everywhere, with random letters. In a string, name, IRI or
    comment that is harmless, and as a keyword it is a syntax error.
    """
    while (plain := _ESCAPED_LETTER.sub(lambda match: chr(int(match[1], 16)), query)) != query:
        query = plain
    masked = query
    for word in _FORBIDDEN:
        masked = _overwrite(word, masked)
    try:
        Store().query(masked, prefixes=prefixes)
    except SyntaxError as error:
        raise Refusal(_explain(query, masked, error)) from None
    return query


def _overwrite(word: str, query: str) -> str:
    # Consonants after q spell no keyword, and are not hexadecimal digits.
    letters = "q" + "".join(secrets.choice("ghjkmpqvwxz") for _ in range(11))

    def same_case(match: re.Match[str]) -> str:
        cased = zip(letters, match[0].ljust(len(letters)), strict=True)
        return "".join(new.upper() if old in string.ascii_uppercase else new for new, old in cased)

    return re.sub(word, same_case, query, flags=re.IGNORECASE | re.ASCII)


def _explain(query: str, masked: str, error: SyntaxError) -> str:
    """Only the wording rests on these patterns. The query is refused in any case."""
    bare = re.sub(r"\"[^\"\n]*\"|'[^'\n]*'|<[a-z]+:[^<>\s]*>|#.*|[?$:]\w+", " ", query)
    if update := _UPDATE.search(bare):
        return f"{update[1].upper()} is not allowed: the graph is read-only."
    for word, reason in _FORBIDDEN.items():
        if word in bare.lower():
            return reason
    where = ""
    if place := re.match(r"error at (\d+):(\d+)", str(error)):
        where = f" on line {place[1]}" + f", near column {place[2]}" * (masked == query)
    hint = " A prefix is not defined." * ("Prefix not found" in str(error))
    return f"That is not valid SPARQL{where}.{hint}"


def run(request: dict[str, Any]) -> dict[str, Any]:
    prefixes = request["prefixes"]
    query = checked(request["query"], prefixes)
    results = Store.read_only(request["store"]).query(query, prefixes=prefixes)
    if isinstance(results, QueryBoolean):
        return {"columns": ["answer"], "rows": [[bool(results)]]}
    columns = ["subject", "predicate", "object"]
    if isinstance(results, QuerySolutions):
        columns = [variable.value for variable in results.variables]
    found: Iterable[Any] = results
    rows, size = [], 0
    for terms in islice(found, request["rows"]):
        rows.append([_cell(term, prefixes) for term in terms])
        size += sum(len(str(cell)) for cell in rows[-1])
        if size > MAX_RESULT_CHARS:
            raise Refusal(f"The result is over the limit of {MAX_RESULT_CHARS:,} characters.")
    return {"columns": columns, "rows": rows}


def _cell(term: object, prefixes: dict[str, str]) -> object:
    if isinstance(term, NamedNode):
        known = (name for name, iri in prefixes.items() if term.value.startswith(iri))
        prefix = next(known, None)
        return f"{prefix}:{term.value.removeprefix(prefixes[prefix])}" if prefix else term.value
    if not isinstance(term, Literal):
        return None if term is None else str(term)
    kind = term.datatype.value.removeprefix(_XSD)
    with suppress(ValueError):
        if kind == "integer":
            return int(term.value)
        if kind in ("double", "float", "decimal") and math.isfinite(number := float(term.value)):
            return number
    return term.value == "true" if kind == "boolean" else term.value


def _confine(seconds: float) -> None:
    """The parent enforces the time limit. This one holds even if the parent is killed."""
    with suppress(ImportError, ValueError, OSError):  # Windows has no such limits
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(seconds) + 2,) * 2)
        stacks = (os.cpu_count() or 1) * (16 << 20)  # the store starts threads for every core
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY + stacks,) * 2)


def main() -> None:
    request = json.load(sys.stdin)
    _confine(request["seconds"])
    try:
        reply = run(request)
    except Refusal as refusal:
        reply = {"refusal": str(refusal)}
    except (SyntaxError, RuntimeError, ValueError) as error:
        reply = {"refusal": f"That query cannot be run: {str(error)[:200]}"}
    except OSError:
        reply = {"unreadable": True}
    json.dump(reply, sys.stdout)


if __name__ == "__main__":
    main()
