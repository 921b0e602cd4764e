"""The clause that sets a rule's period, from the loaded text."""

import re

from core.law.deadlines.rules import DeadlineRule
from core.law.statutes.answers.excerpts import Emphasis, excerpt
from core.law.statutes.answers.sources import source_of
from core.law.statutes.clauses import parse_clauses
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.results import Source
from core.law.statutes.search.passages import Passage

_EXCERPT_CHARS = 600


def source_for(rule: DeadlineRule, library: StatuteLibrary, rank: int = 1) -> Source | None:
    """None if the provision is not loaded, or no longer has the rule's words."""
    provision = library.get(rule.act, rule.section)
    words = r"[\s-]*".join(map(re.escape, re.split(r"[\s-]+", rule.words)))
    found = provision and re.search(words, provision.text, re.IGNORECASE)
    if not (provision and found):
        return None
    clause = parse_clauses(provision.text).at(found.start())
    quote = excerpt([Passage(clause, clause.own)], Emphasis(wants="period"), limit=_EXCERPT_CHARS)
    return source_of(library, provision, quote, rank=rank, relevance=1.0, part=clause.path)
