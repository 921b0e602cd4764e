"""How Acts word a definition, a punishment and a period, and how a question asks for them."""

import re

from core.search.keywords import stems
from core.statutes import wording

_PATTERNS = {
    name: re.compile(pattern, re.IGNORECASE | re.VERBOSE)
    for name, pattern in wording.table("cues")["patterns"].items()
}
DEFINITION = _PATTERNS["definition"]
PUNISHMENT = _PATTERNS["punishment"]
PERIOD = _PATTERNS["period"]
ASKS_PUNISHMENT = _PATTERNS["asks_punishment"]
_QUOTED_TERM = _PATTERNS["quoted_term"]
_FILLER = frozenset(stems(wording.table("cues")["filler"]))


def topic_stems(text: str) -> list[str]:
    """Without the words that only frame a question: "explain", "meaning", "section"."""
    return [stem for stem in stems(text) if stem not in _FILLER]


def term_key(words: str) -> str:
    return " ".join(topic_stems(words))


def quoted_terms(line: str) -> set[str]:
    found = _QUOTED_TERM.finditer(line)
    return {term_key(match["term"] or match["bare"]) for match in found} - {""}


def defined_terms(title: str, text: str) -> set[str]:
    """What a provision can be said to define: its title, and the terms in quotation marks."""
    return ({term_key(title)} | quoted_terms(text)) - {""}
