"""Follow-ups that only point: "more", "the second one", "yes", "as csv"."""

import re

from core.query import CohortQuery, Memory, Query, SparqlQuery, UnknownQuery
from core.routing.message import Message

_MANNERS = frozenset(
    """a again ah ahead an and any are can cool could display do expand fine full get give go good
    great have hey i id in is it just kindly let lets like look me mean meant now of oh ok okay on
    open pick please pls plz read results see send show sir so some tell text thank thanks that the
    them there this thx to u up us want we what with would you about at detail details""".split()
)
_LISTED = frozenset(
    "one case option provision section result item judgment match number no reading".split()
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_POSITIONS = {word: n for n, word in enumerate(_ORDINALS)} | {
    "last": -1,
    "latter": 1,
    "former": 0,
    "top": 0,
    "closest": 0,
}
_NUMBERED = re.compile(
    r"(?i)(?:#|\bno\.?\s?|\bnumber\s|\boption\s|\bresult\s|\bitem\s)(\d{1,2})\b|\b(\d{1,2})(?:st|nd|rd|th)\b"
)
_FORWARD = re.compile(
    r"(?:(?:few |\d+ |load |lot )?more(?: (?:cases?|rows|provisions|sections|excerpts|judgments|matches|ones))?|next(?: (?:page|\d+|few|ones|lot|batch))?|continue|keep going|carry|rest|remaining(?: ones| rows)?|others|anything else|else)"
)
_BACK = re.compile(r"(?:previous|prev|back)(?: page)?")
_YES = frozenset(
    "yes yeah yep yup sure ok okay anyway ignore without skip drop leave out forget answer run then condition part bit".split()
)


def pointed_at(message: Message, memory: Memory) -> Query | None:
    last = memory.query
    rest = [word for word in message.words if word not in _MANNERS]
    said = " ".join(rest)
    if _FORWARD.fullmatch(said) or message.words == ["go", "on"]:
        return last.but(page=last.page + 1, remarks=()) if last.area else None
    if _BACK.fullmatch(said):
        return last.but(page=max(0, last.page - 1), remarks=())
    if page := re.fullmatch(r"page (\d{1,4})", said):
        return last.but(page=max(0, int(page[1]) - 1), remarks=())
    agrees = (
        set(rest) <= _YES and (rest or "ahead" in message.words) and "thanks" not in message.words
    )
    if last.unsupported and agrees:
        return last.but(unsupported=())
    if isinstance(last, CohortQuery | SparqlQuery) and (view := _view(message, rest)):
        return (
            last.but(view=view, page=0, remarks=())
            if isinstance(last, CohortQuery) or view == "csv"
            else None
        )
    position = position_in(message)
    if position is None and said.isdecimal() and len(said) < 3 and memory.items:
        position = int(said) - 1 if 0 < int(said) <= len(memory.items) else None
    only_points = all(
        word in _POSITIONS
        or word in _LISTED
        or word.isdecimal()
        or word in ("st", "nd", "rd", "th", "more")
        for word in rest
    )
    if position is None or not only_points:
        return None
    return item(memory, position)


def position_in(message: Message) -> int | None:
    """Counted from 0, or -1 for the last."""
    if numbered := _NUMBERED.search(message.text):
        return max(0, int(numbered[1] or numbered[2]) - 1)
    words = message.words
    for index, word in enumerate(words):
        following = words[index + 1] if index + 1 < len(words) else "one"
        if word in _POSITIONS and (following in _LISTED or following in ("please", "pls")):
            return _POSITIONS[word]
    return None


def item(memory: Memory, position: int) -> Query:
    count = len(memory.items)
    if -count <= position < count:
        return memory.items[position]
    listed = f"only {count}" if count else "nothing to pick from"
    return UnknownQuery(reason=f"My last answer listed {listed}.")


def _view(message: Message, rest: list[str]) -> str | None:
    views = [span.name for span in message.spans if span.kind == "view"]
    views += ["query" for word in rest if word in ("query", "sparql", "sql")]
    other = any(
        span.kind not in ("view", "filler", "mark", "link", "lead", "word")
        for span in message.spans
    )
    return views[0] if views and not other and len(message.strange) <= 1 else None
