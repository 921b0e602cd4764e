"""What the classifiers see of a message: its words, and its shape with the values taken out."""

from collections import Counter
from itertools import combinations, pairwise

from core.routing.message import CASE_ID, ParsedMessage
from core.routing.phrases import words
from core.routing.sentence_roles import PARTS
from core.routing.tagging.spans import EDGE, TaggedSpan

_FRAMES = ("frame.", "case.", "bench.", "thread.")
_BROAD = ("law.", "cases.", "credit.", "help.", "elsewhere.", "model.")
_LOAN_TALK = frozenset(
    ["metric", "field", "dimension", "grouping", "defaulted", "value", "ranked", "contrast"]
)


def features(message: ParsedMessage) -> set[str]:
    """Names that start with `w` or `b` are particular words. The rest generalise."""
    cues = Counter(cue.name for cue in message.cues if not cue.name.startswith(_FRAMES))
    shape = _shape(message)
    kinds = Counter(_kind(span) for span in message.spans if span.kind not in ("filler", "mark"))
    found = {f"w {token.singular}" for token in message.tokens if token.kind != "number"}
    found |= {f"b {left} {right}" for left, right in pairwise(["^", *shape, "$"])}
    found |= {f"c {name} {n}" for name, count in cues.items() for n in range(min(count, 3))}
    found |= {f"k {kind} {n}" for kind, count in kinds.items() for n in range(min(count, 3))}
    signs = _signs(message, cues, kinds)
    found |= {f"s {sign}" for sign in signs}
    found |= {f"p {first} {second}" for first, second in combinations(sorted(signs), 2)}
    return found


def law_features(message: ParsedMessage) -> set[str]:
    """For telling a legal matter from anything else, where only the words themselves help."""
    cues = Counter(cue.name for cue in message.cues if cue.name.startswith(("law.", "elsewhere.")))
    found = {f"w {token.singular}" for token in message.tokens if token.kind == "word"}
    found |= {f"b {left} {right}" for left, right in pairwise(["^", *message.words])}
    found |= {f"c {name} {n}" for name, count in cues.items() for n in range(min(count, 2))}
    return found | ({"s cites"} if message.cites_law else set())


def _kind(span: TaggedSpan) -> str:
    if span.quantity:
        return f"{'exact' if span.quantity.exact else 'range'}:{span.quantity.unit}"
    named = span.kind in ("metric", "value", "lead", "by", "link", "analysis")
    return f"{span.kind}:{span.name}" if named else span.kind


def _is_the_books(span: TaggedSpan, following: TaggedSpan) -> bool:
    """Nobody says "default rate" or "how many loans" of the law, or of one applicant."""
    rated = span.kind == "metric" and span.text.endswith(("rate", "rates", "%", "loans", "ratio"))
    counted = span.name == "loan_count" and following.text in ("loans", "borrowers", "accounts")
    return rated or counted or (span.kind == "statistic" and following.kind in ("field", "hint"))


def _shape(message: ParsedMessage) -> list[str]:
    topics = {
        message.tokens[cue.first].start: cue.name
        for cue in reversed(message.cues)
        if cue.name in ("law.term", "law.lay", "elsewhere.subject", "cases.noun")
    }
    shape = []
    for span in message.spans:
        if span.text == CASE_ID:
            shape.append("CASE")
        elif span.kind in ("word", "condition"):
            shape.append(topics.get(span.start, span.kind.upper()))
        elif span.kind in _LOAN_TALK:
            shape.append(span.kind.upper())
        elif span.kind != "mark" or span.text in ":=":
            shape.append(_kind(span) if span.quantity else span.text)
    return shape


def _signs(message: ParsedMessage, cues: Counter[str], kinds: Counter[str]) -> set[str]:
    """The few broad facts about a message. They are also taken in pairs."""
    spans = message.spans
    signs = {name for name in cues if name.startswith(_BROAD)}
    talk = sum(span.kind in _LOAN_TALK for span in spans)
    exact = sum(bool(s.quantity and s.quantity.exact and not s.quantity.like_a_year) for s in spans)
    strange = len(message.strange)
    facts = {
        "role": message.has(*PARTS, "role.arguing"),
        "party": "role.petitioner" in cues or "role.respondent" in cues,
        "case_id": bool(message.case_ids),
        "cites": message.cites_law,
        "cases_on": any(
            cue.name == "cases.noun" and token.text in words("topic_opener")
            for cue in message.cues
            for token in message.tokens[cue.stop : cue.stop + 1]
        ),
        "metric": any(span.kind in ("metric", "statistic", "ranked", "contrast") for span in spans),
        "split": any(span.kind in ("dimension", "grouping") for span in spans)
        and any(span.kind in ("by", "order", "ranked", "grouping") for span in spans),
        "book_metric": any(
            _is_the_books(span, following) for span, following in pairwise([*spans, EDGE])
        ),
        "value": any(span.kind == "value" for span in spans),
        "range": any(kind.startswith("range") for kind in kinds),
        "money": "exact:money" in kinds,
        f"exact{min(exact, 3)}": True,
        f"talk{min(talk, 3)}": True,
        "accounted": not strange,
        "mostly_strange": strange > talk + exact,
        "no_law": not ("law.term" in cues or "law.lay" in cues),
        "much_law": cues["law.term"] + cues["law.lay"] > 2,
        "short": len(message.words) <= 3,
        "long": len(message.words) > 18,
    }
    return signs | {name for name, holds in facts.items() if holds}
