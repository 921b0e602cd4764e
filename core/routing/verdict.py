"""Which route a message takes when it stands alone."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

from core.query import Job, Route
from core.routing.classifier import classifier
from core.routing.message import Message

FindCases = Callable[[str], list[str]]
CASE_ROUTES: tuple[Route, ...] = ("case_search", "similar_cases", "case_outcome")
_ROUTES_OF: dict[Job, tuple[Route, ...]] = {
    "cohort": ("cohort",),
    "predict": ("predict",),
    "law": ("statute",),
    "case": CASE_ROUTES,
}
_SURE = 0.7
_CLOSE = 0.9
"""A runner-up with this share of the winner's probability is a rival."""


@dataclass(frozen=True)
class Verdict:
    route: Route
    sure: bool
    runner_up: Route | None = None
    close: bool = False


def judge(message: Message, features: set[str], job: Job | None) -> Verdict:
    odds = classifier("routes").probabilities(features)
    allowed = _ROUTES_OF[job] if job else _possible(message)
    ranked = sorted(allowed, key=lambda route: -odds[route])
    best = odds[ranked[0]]
    sure = best >= _SURE * sum(odds[route] for route in allowed)
    if len(ranked) == 1:
        return Verdict(ranked[0], sure)
    return Verdict(ranked[0], sure, ranked[1], close=odds[ranked[1]] > _CLOSE * best > _CLOSE / 3)


def _possible(message: Message) -> tuple[Route, ...]:
    if message.case_ids:
        return (*CASE_ROUTES, "unknown") if message.opens_with("elsewhere.action") else CASE_ROUTES
    others = cast(tuple[Route, ...], ("predict", "statute", "help", "unknown"))
    rates = any(
        span.name == "default_rate" and span.text.endswith(" rate") for span in message.spans
    )
    if rates and not message.has("elsewhere.action", "law.term", "cases.noun"):
        return ("cohort", "predict")
    about_loans = any(
        span.kind not in ("filler", "word", "mark", "link", "lead", "by", "condition")
        or span.text in ("portfolio", "book", "loan book")
        for span in message.spans
    )
    return (*CASE_ROUTES, *others, "cohort") if about_loans else (*CASE_ROUTES, *others)
