"""Follow-ups that only point: "more", "the second one", "yes", "as csv"."""

import re

from core.query import (
    CohortQuery,
    Memory,
    ProvisionQuery,
    Query,
    RecoveryListQuery,
    SparqlQuery,
    StatuteQuery,
    UnknownQuery,
)
from core.routing.message import ParsedMessage
from core.routing.phrases import words

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_POSITIONS = {word: n for n, word in enumerate(_ORDINALS.split())} | {
    "top": 0,
    "closest": 0,
    "former": 0,
    "latter": 1,
    "last": -1,
}
_POSITION = re.compile(
    r"(?i)(?:\bthe\s)?(?:(?:#|\b(?:no\.?|number|option|result|item)\s?)(?P<number>\d{1,2})\b"
    rf"|\b(?:(?P<ordinal>\d{{1,2}})(?:st|nd|rd|th)|(?P<word>{'|'.join(_POSITIONS)}))"
    r"(?:\s(?:one|case|option|provision|section|result|item|judgment|match|reading)\b"
    r"|(?=\W*(?:please|pls)?\W*$)))"
)
_FORWARD = re.compile(
    r"(?:(?:few|\d+|load|lot) )?more"
    r"(?: (?:cases?|rows|provisions|sections|excerpts|judgments|ones))?"
    r"|next(?: (?:page|\d+|few|ones|lot|batch))?|continue|keep going|carry|rest|others"
    r"|remaining(?: ones| rows)?|anything else"
)
_BARE_POINTER = 2
"""Words in "open second"."""
_BACK = re.compile(r"(?:previous|prev|back)(?: page)?")
_PAGE = re.compile(r"page (\d{1,4})")


def pointed_at(message: ParsedMessage, memory: Memory) -> Query | None:
    last = memory.query
    rest = [word for word in message.words if word not in words("manners")]
    if last.area and (page := _page(" ".join(rest), message, last.page)) is not None:
        paged = last.but(page=max(0, page), remarks=())
        if isinstance(paged, RecoveryListQuery):
            return paged.but(book=paged.book.but(view="table"))
        return paged.but(view="table") if isinstance(paged, CohortQuery | SparqlQuery) else paged
    agrees = set(rest) <= words("agreeing") and (rest or message.words[-1] in ("ahead", "ok"))
    if last.unsupported and agrees:
        return last.but(unsupported=())
    view = _view(message, rest)
    if view == "csv" and isinstance(last, CohortQuery | RecoveryListQuery):
        view = "xlsx" if not {"excel", "xlsx", "spreadsheet"}.isdisjoint(rest) else view
    if view and isinstance(last, RecoveryListQuery):
        return last.but(book=last.book.but(view=view), page=0, remarks=())
    if (view and isinstance(last, CohortQuery)) or (
        view == "csv" and isinstance(last, SparqlQuery)
    ):
        return last.but(view=view, page=0, remarks=())
    if len(rest) == 1 and rest[0] in map(str, range(1, len(memory.items) + 1)):
        return memory.items[int(rest[0]) - 1]
    position = position_in(message)
    only_points = all(w in _POSITIONS or w in words("listed") or w.isdecimal() for w in rest)
    return item(memory, position) if position is not None and only_points else None


def position_in(message: ParsedMessage) -> int | None:
    """Counted from 0, or -1 for the last."""
    if not (found := _POSITION.search(message.text)):
        return None
    # In "must we sue the borrower first?" the word points at nothing.
    if found["word"] == found[0] and len(set(message.words) - words("manners")) > _BARE_POINTER:
        return None
    number = found["number"] or found["ordinal"]
    return max(0, int(number) - 1) if number else _POSITIONS.get(found["word"].lower())


def without_position(message: ParsedMessage) -> ParsedMessage:
    return ParsedMessage(_POSITION.sub("it", message.text, count=1), message.lexicon)


def item(memory: Memory, position: int) -> Query:
    count = len(memory.items)
    if -count <= position < count:
        return memory.items[position]
    listed = f"only {count}" if count else "nothing to pick from"
    return UnknownQuery(reason=f"My last answer listed {listed}.")


def _page(said: str, message: ParsedMessage, page: int) -> int | None:
    if message.has("cases.similar"):
        return None
    if _FORWARD.fullmatch(said) or message.words in (["go", "on"], ["what", "else"]):
        return page + 1
    if numbered := _PAGE.fullmatch(said):
        return int(numbered[1]) - 1
    return page - 1 if _BACK.fullmatch(said) else None


def _view(message: ParsedMessage, rest: list[str]) -> str | None:
    views = [span.name for span in message.spans if span.kind == "view"]
    views += ["query" for word in rest if word in ("sparql", "sql") or rest == ["query"]]
    plain = ("view", "filler", "mark", "link", "lead", "word")
    alone = all(span.kind in plain for span in message.spans) and len(message.strange) <= 1
    return views[0] if views and alone else None


def after_last_provision(query: Query, memory: Memory | None) -> Query:
    """A legal question in a thread is told which provision was last shown first."""
    last = memory.items[0] if memory and memory.items and not memory.awaiting_reply else None
    if isinstance(query, StatuteQuery) and isinstance(last, ProvisionQuery):
        return query.but(follows=(last.act, last.section))
    return query
