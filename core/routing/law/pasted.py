"""Facts pasted after "cases similar to:". They are not read, so they cannot sway the route."""

import re

from core.query import CaseOutcomeQuery, SimilarCasesQuery
from core.routing.lexicon import Lexicon
from core.routing.message import ParsedMessage

_PASTED = re.compile(r"(?s)(?P<ask>[^:\n]{4,240})[:\n]\s*(?P<facts>\S.*)")
_PARTIES = re.compile(r"(?i)\sv(?:s|ersus)?\.?\s")
_LONGEST_NAME = 80


def read_pasted(text: str, lexicon: Lexicon) -> SimilarCasesQuery | CaseOutcomeQuery | None:
    found = _PASTED.match(text)
    if not found or not _are_facts(facts := found["facts"].strip(), lexicon):
        return None
    ask = ParsedMessage(found["ask"], lexicon)
    of_loans = any(
        span.kind in ("metric", "field", "defaulted") for span in ask.spans if span.name != "share"
    )
    if ask.case_ids or of_loans or ask.has("credit.decide"):
        return None
    similar = ask.has("cases.similar")
    if ask.has("cases.outcome") and not (similar and ask.words[-1] in ("like", "to")):
        return CaseOutcomeQuery(text=facts)
    if similar and (ask.has("cases.noun", "cases.one", "role.Facts") or len(ask.words) <= 3):
        from core.routing.law.filters import read_filters

        return SimilarCasesQuery(text=facts, limit=read_filters(ask).limit)
    return None


def _are_facts(text: str, lexicon: Lexicon) -> bool:
    """Not just a case's id or name, nor the fields of an application."""
    if len(text) > 4 * _LONGEST_NAME:
        return True
    message = ParsedMessage(text, lexicon)
    named = len(text) < _LONGEST_NAME and (message.case_ids or _PARTIES.search(text))
    figures = sum(bool(span.quantity) for span in message.spans)
    return len(message.words) >= 2 and not named and not (figures and len(message.strange) < 2)
