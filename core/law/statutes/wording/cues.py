"""How Acts word a definition, a punishment and a period, and how a question asks for them."""

import re
from functools import lru_cache

from core.law.statutes import wording
from core.retrieval.keywords import stems

_TABLE = wording.table("cues")
_PATTERNS = {
    name: re.compile(pattern, re.IGNORECASE | re.VERBOSE)
    for name, pattern in _TABLE["patterns"].items()
}
DEFINITION = _PATTERNS["definition"]
PUNISHMENT = _PATTERNS["punishment"]
ASKS_PERIOD = _PATTERNS["asks_period"]
OPEN_PERIOD = _PATTERNS["open_period"]
SAID_PERIOD = _PATTERNS["said_period"]
ASKED_EVENT = _PATTERNS["asked_event"]
WORDED_EVENT = _PATTERNS["worded_event"]
ASKS_ANEW = _PATTERNS["asks_anew"]
PERIOD_FRAME = _PATTERNS["period_frame"]
NEGATION = _PATTERNS["negation"]
ASPECT = _PATTERNS["aspect"]
ASKS_PUNISHMENT = _PATTERNS["asks_punishment"]
AMOUNT = _PATTERNS["amount"]
ASKS_AMOUNT = _PATTERNS["asks_amount"]
FORMAL_TITLE = _PATTERNS["formal_title"]
_QUOTED_TERM = _PATTERNS["quoted_term"]
_KIND_OF = re.compile(r"(?i)^(?:contract|doctrine|right) of ")
FAINT = frozenset(stems(_TABLE["faint"]))
_FILLER = frozenset(stems(_TABLE["filler"])) | FAINT
_ASKED, _WORDED, _MATTERS_ASKED, _MATTERS_TITLED = (
    {name: re.compile(rf"(?i)\b(?:{cues[side]})\b") for name, cues in _TABLE[table].items()}
    for table in ("steps", "matters")
    for side in ("asked", "worded")
)
ONLY_IF_ASKED = frozenset(name for name, step in _TABLE["steps"].items() if "only_if_asked" in step)


def matters_asked(question: str) -> frozenset[str]:
    return frozenset(name for name, cue in _MATTERS_ASKED.items() if cue.search(question))


@lru_cache(maxsize=4096)
def matters_titled(title: str) -> frozenset[str]:
    return frozenset(name for name, cue in _MATTERS_TITLED.items() if cue.search(title))


def steps_asked(question: str) -> frozenset[str]:
    """In "how long to pay after the notice", the step is paying, and not the notice."""
    words = ASKED_EVENT.sub(" ", question)
    return frozenset(name for name, cue in _ASKED.items() if cue.search(words))


def steps_worded(clause: str) -> frozenset[str]:
    words = WORDED_EVENT.sub(" ", clause)
    steps = frozenset(name for name, cue in _WORDED.items() if cue.search(words))
    # The application that a court must decide in time is not thereby one to be filed in time.
    return steps - {"file"} if "decide" in steps else steps


def topic_stems(text: str) -> list[str]:
    """Without the words that only frame a question: "explain", "meaning", "section"."""
    return [stem for stem in stems(text) if stem not in _FILLER]


def term_key(words: str) -> str:
    return " ".join(topic_stems(words))


def quoted_terms(line: str) -> set[str]:
    found = _QUOTED_TERM.finditer(line)
    return {term_key(match["term"] or match["bare"]) for match in found} - {""}


def headwords(phrase: str) -> set[str]:
    """What a description opens by naming: "Pledge or pawn: …", "Contract of guarantee: …"."""
    head, colon, _ = phrase.partition(":")
    names = re.split(r", | or | and ", head) if colon else []
    return {term_key(form) for name in names for form in (name, _KIND_OF.sub("", name))} - {""}
