"""Whether a message changes the thread's last application, or starts afresh (None)."""

from itertools import pairwise

from core.query import PredictQuery, Query
from core.routing.applications.reading import ApplicationReading
from core.routing.message import ParsedMessage
from core.routing.phrases import words
from core.routing.tagging.spans import holds
from core.routing.verdict import Verdict


def follow_application(
    message: ParsedMessage, verdict: Verdict, last: PredictQuery, *, awaiting_reply: bool
) -> Query | None:
    supposing = _supposes(message)
    legal = message.is_legal and verdict.route != "predict" and not supposing
    if legal or _is_about_the_book(message, verdict) or message.has("model.card", "model.drift"):
        return None
    reading = ApplicationReading(message, last)
    if not (reading.given or reading.dropped):
        if last.features and "why" in message.words[:3] and not message.strange:
            return last.but(before=None, remarks=(), unsupported=())
        about_law = verdict.route == "statute" and verdict.sure and len(message.words) > 8
        follows = last.features and supposing and reading.unread and not about_law
        return reading.query() if follows else None
    elsewhere = verdict.route not in ("predict", "cohort") and verdict.sure
    if elsewhere and len(message.strange) > 2 and not message.leans:
        return None
    tied = supposing or awaiting_reply or "loan_amnt" not in last.features
    return reading.query() if tied or not _is_another_applicant(message, reading, last) else None


def _supposes(message: ParsedMessage) -> bool:
    opening = message.words[:4]
    return "if" in opening or not {"suppose", "assume", "say", "with"}.isdisjoint(opening[:2])


def _is_about_the_book(message: ParsedMessage, verdict: Verdict) -> bool:
    spans = message.spans
    pooled = any(
        span.kind in ("statistic", "grouping", "ranked")
        or span.name in ("wise", "loan_count")
        or (span.kind == "metric" and span.text.endswith((" rate", " rates")))
        for span in spans
    )
    split = any(
        span.text in ("by", "per", "across") and column.kind in ("dimension", "field")
        for span, column in pairwise(spans)
    )
    measured = holds(spans, "metric") or holds(spans, "defaulted") or not message.leans
    return verdict.route == "cohort" and (
        pooled or split or (message.has("credit.many") and measured)
    )


def _is_another_applicant(
    message: ParsedMessage, reading: ApplicationReading, last: PredictQuery
) -> bool:
    given, said = reading.given, message.words
    if "loan_amnt" not in given or len(given) < 2:
        return False
    if said[0] in words("correcting") or not {"same", "instead"}.isdisjoint(said):
        return False
    introduced = message.has("credit.one") and {"he", "she", "his", "her"}.isdisjoint(said)
    restated = len(given.keys() & last.features.keys()) >= 3 and not message.leans
    return restated or message.has("credit.decide", "credit.score") or len(given) >= 4 - introduced
