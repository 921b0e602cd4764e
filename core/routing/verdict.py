"""Which route a message takes when it stands alone."""

from dataclasses import dataclass

from core.query import Job, Route
from core.routing.applications.asides import SLOTS
from core.routing.classifier import classifier
from core.routing.law.rules import (
    asks_for_a_rule,
    is_worded_as_law,
    legal_odds,
    names_a_legal_subject,
)
from core.routing.message import ParsedMessage
from core.routing.phrases import words

CASE_ROUTES: tuple[Route, ...] = ("case_search", "similar_cases", "case_outcome")
ROUTES_OF: dict[Job, tuple[Route, ...]] = {
    "cohort": ("cohort",),
    "predict": ("predict",),
    "law": ("statute",),
    "case": CASE_ROUTES,
}
_SURE = 0.7
_CLOSE = 0.9
"""A runner-up with this share of the winner's probability is a rival."""
_LEGAL, _LEGAL_IF_OFF_TOPIC = 0.27, 0.4
"""Under a half: the statute search can still say no, and a refusal here is final."""
_SHAPELESS: tuple[Route, ...] = ("statute", "unknown")
_OF_CASES = (
    *("cases.noun", "cases.court", "cases.one", "cases.similar", "cases.outcome", "cases.winning"),
    *("role.arguing", "role.petitioner", "role.respondent", "role.Facts", "role.Reasoning"),
)


@dataclass(frozen=True)
class Verdict:
    route: Route
    sure: bool
    rival: Route | None = None


def judge(message: ParsedMessage, features: set[str], job: Job | None) -> Verdict:
    odds = classifier("routes").probabilities(features)
    ranked = sorted(ROUTES_OF[job] if job else _possible(message), key=lambda route: -odds[route])
    best, total = odds[ranked[0]], sum(odds[route] for route in ranked)
    looks_up = message.has("elsewhere.lookup") and not message.has("law.term", "law.lay")
    if ranked[0] in _SHAPELESS and set(_SHAPELESS) <= set(ranked) and not looks_up:
        return _law_or_nothing(message, sum(odds[route] for route in _SHAPELESS) / total)
    close = len(ranked) > 1 and odds[ranked[1]] > _CLOSE * best > _CLOSE * total / 3
    # An answer about one case offers the other two kinds as buttons anyway.
    close = close and not set(ranked[:2]) <= set(CASE_ROUTES)
    return Verdict(ranked[0], best >= _SURE * total, ranked[1] if close else None)


def _law_or_nothing(message: ParsedMessage, share: float) -> Verdict:
    """A legal matter in lay words has no shape of its own, so a model of words decides."""
    legal = legal_odds(message)
    off_topic = message.has("elsewhere.subject", "elsewhere.lookup")
    is_law = legal > (_LEGAL_IF_OFF_TOPIC if off_topic else _LEGAL)
    is_law = is_law or (
        not off_topic and message.has("law.asking") and names_a_legal_subject(message)
    )
    return Verdict("statute" if is_law else "unknown", min(share, max(legal, 1 - legal)) >= _SURE)


def _possible(message: ParsedMessage) -> tuple[Route, ...]:
    """The routes for which a message has anything to go on."""
    if message.case_ids:
        return (*CASE_ROUTES, "unknown") if message.opens_with("elsewhere.action") else CASE_ROUTES
    if _asks_if_a_rate_is_lawful(message) or asks_for_a_rule(message):
        return ("statute",)
    if _names_a_metric(message) and not message.has("elsewhere.action", "law.term", "cases.noun"):
        return ("cohort", "predict")
    if _slices_the_default_rate(message):
        return ("cohort", "predict")
    spans, strange = message.spans, message.strange
    routes: list[Route] = (
        ["statute"] if _tells_of_a_legal_matter(message) else ["predict", "statute"]
    )
    telling = sum(span.kind in (*SLOTS, "statistic") for span in spans)
    if strange or telling < 2 or message.covered_by("elsewhere.", "help.ask"):
        routes += ["help", "unknown"]
    of_the_book = any(span.kind in SLOTS and not (span.quantity and strange) for span in spans)
    orders = message.opens_with("elsewhere.action") and spans[0].kind == "word"
    if not orders and (of_the_book or (message.has("credit.many") and len(strange) < 2)):
        routes.append("cohort")
    brief_or_future = len(message.words) <= 8 or message.has("cases.future")
    decided = message.has("role.Decision") and brief_or_future
    if decided or message.has(*_OF_CASES) or {"case", "v"} & set(message.words):
        routes += CASE_ROUTES
    return tuple(routes)


def _tells_of_a_legal_matter(message: ParsedMessage) -> bool:
    """A promoter who is "eligible" to bid is no applicant, as he has no figures to be scored by."""
    figures = sum(bool(span.quantity) for span in message.spans)
    legal = message.is_legal and figures < 2 and is_worded_as_law(message)
    return legal and not message.has("credit.score") and names_a_legal_subject(message)


def _names_a_metric(message: ParsedMessage) -> bool:
    """A "default rate" is the book's, whatever else is said. Other phrases are when alone."""
    for span in message.spans:
        phrased = span.kind == "ranked" or (span.kind == "metric" and span.text.count(" ") > 1)
        rated = span.name == "default_rate" and span.text.endswith((" rate", " rates"))
        if rated or (phrased and not message.strange):
            return True
    return False


def _slices_the_default_rate(message: ParsedMessage) -> bool:
    """In "default rate for borrowers with a guarantor", the legal word is only a condition."""
    sliced = any(
        span.name == "default_rate"
        and span.text.endswith((" rate", " rates"))
        and (link.kind == "by" or link.means("filler", "preposition", "restrict"))
        and not (rest.quantity or rest.text == "interest")
        for span, link, rest in zip(*(message.spans[n:] for n in range(3)), strict=False)
    )
    if not sliced or message.has("elsewhere.action", "cases.noun", "cases.court", "law.frame"):
        return False
    return words("of_legality").isdisjoint(message.words) and not message.cites_law


def _asks_if_a_rate_is_lawful(message: ParsedMessage) -> bool:
    """To a lawyer, a "default rate" is the interest that runs after a default."""
    if {"is", "can", "may", "are"}.isdisjoint(message.words[:1]) or message.has("cases.noun"):
        return False
    said = " ".join(message.words)
    lawful = any(span.text in words("of_legality") for span in message.strange)
    return "default rate" in said and (lawful or "default rate of interest" in said)
