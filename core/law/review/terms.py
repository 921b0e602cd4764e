"""An agreement's key terms, each with the clause that provides for it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from core.law.review.results import DocumentExcerpt, KeyTerm
from core.law.review.text import DocumentClause, DocumentSentence
from core.law.review.topics import Topic, topics
from core.law.review.words import words
from core.text.amounts import find_amounts

CARD = (
    "amount",
    "rate",
    "repayment",
    "security",
    "guarantee",
    "default",
    "arbitration",
    "jurisdiction",
)
PROVIDES = 3
"""The strength from which a sentence provides for a topic."""
QUOTED_CHARS = 1500

_OPENING_CLAUSES = 30
_ROLE = f"(?P<role>{words('parties', 'role').pattern})"
_DEFINED = re.compile(
    rf"(?i){words('parties', 'defining').pattern}{_ROLE}(?:[\"”'’]|(?=[),]| which))"
)
_LISTED = re.compile(rf"(?i)(?:name of (?:the )?)?{_ROLE}(?: name)? ?[:|–-]? (?-i:(?=[A-Z]))")
_NAME = words("parties", "name")
_ADDRESSEE = re.compile(r"(?i)to\b[,:]? ?")


def key_terms(clauses: Sequence[DocumentClause]) -> list[KeyTerm]:
    return [parties(clauses), *(_term(topics()[name], clauses) for name in CARD)]


def parties(clauses: Sequence[DocumentClause]) -> KeyTerm:
    """Those whom the opening defines or lists. A letter's are its sender and its addressee."""
    named: dict[str, str] = {}
    excerpts: list[DocumentExcerpt] = []
    for clause in clauses[:_OPENING_CLAUSES]:
        for sentence in clause.sentences:
            found = [(role, name) for role, name in _parties_in(sentence) if name not in named]
            named |= {name: role for role, name in found if name}
            excerpts += [sentence.excerpt()] * bool(found)
    if len(excerpts) < 2 and len(named) < 2:
        excerpts = [*_letter_heading(clauses), *excerpts]
    value = "; ".join(f"{name} ({role})" for name, role in named.items())
    return KeyTerm(term="parties", label="Parties", value=value or None, excerpts=tuple(excerpts))


def provisions_for(
    topic: Topic, clauses: Sequence[DocumentClause]
) -> list[tuple[int, DocumentSentence, DocumentClause]]:
    """Each clause that provides for it, with its plainest sentence: the plainest first."""
    found = []
    for clause in clauses:
        if clause.opening.is_heading and len(clause.text.split()) < 4:
            continue
        strengths = [topic.strength(sentence, clause) for sentence in clause.sentences]
        if (best := max(strengths)) >= PROVIDES:
            found.append((best, clause.sentences[strengths.index(best)], clause))
    return sorted(found, key=lambda each: -each[0])


def _term(topic: Topic, clauses: Sequence[DocumentClause]) -> KeyTerm:
    found = provisions_for(topic, clauses)
    if not found:
        return KeyTerm(term=topic.name, label=topic.label)
    # Security is often primary and collateral, and a rate may be set in a schedule.
    close = [each for each in found if each[0] >= found[0][0] - 1][:2]
    excerpts = tuple(clause.excerpt(best, limit=QUOTED_CHARS) for _, best, clause in close)
    value = _sole_figure([best.text for _, best, _ in close], topic.name)
    return KeyTerm(term=topic.name, label=topic.label, value=value, excerpts=excerpts)


def _sole_figure(texts: list[str], term: str) -> str | None:
    """With two figures, such as a spread and a rate, the clause must speak for itself."""
    if term not in ("amount", "rate"):
        return None
    figures = {
        match.amount.value: text[match.start : match.end]
        for text in texts
        for match in find_amounts(text)
        if (match.amount.percent if term == "rate" else match.amount.currency)
    }
    if len(figures) != 1:
        return None
    [figure] = figures.values()
    if term == "amount":
        return figure
    whole = " ".join(texts)
    rate = re.search(rf"{re.escape(figure)} ?(?:per annum|p\.? ?a\b\.?|per month|a year)", whole)
    is_spread = re.search(r"(?i)\+|\b(?:plus|above|over|below|spread|margin)\b", whole)
    return rate[0] if rate and not is_spread else None


def _parties_in(sentence: DocumentSentence) -> Iterator[tuple[str, str]]:
    """Each role, with its name where that can be made out."""
    text, start = sentence.text, 0
    listed = _LISTED.match(text)
    if listed and (name := _NAME.match(text, listed.end())) and len(text) < 250:
        yield listed["role"].title(), name["name"]
    for defined in _DEFINED.finditer(text):
        stretch = text[start : defined.start()].rstrip("( ")
        names = (
            _NAME.match(stretch, each.end())
            for each in words("parties", "before_a_name").finditer(stretch)
        )
        found = [name["name"] for name in names if name and not re.match(r"(?i)this\b", name[0])]
        only = re.sub(r"(?i)^(?:and|between|by) ", "", found[0]) if found else ""
        yield defined["role"].title(), only
        start = defined.end()


def _letter_heading(clauses: Sequence[DocumentClause]) -> Iterator[DocumentExcerpt]:
    opening = [clause.sentences[0] for clause in clauses[:12]]
    if opening and re.search(r"(?i)\b(?:bank|limited|ltd|finance)\b", opening[0].text[:80]):
        yield opening[0].excerpt()
    for sentence, following in pairwise(opening):
        if to := _ADDRESSEE.match(sentence.text):
            yield (sentence if sentence.text[to.end() :] else following).excerpt()
            return
