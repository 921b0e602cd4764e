"""Whether a message changes the thread's last application, or starts afresh (None)."""

from itertools import pairwise

from core.query import PredictQuery, Query
from core.routing.applications.asking import Asked, asked_in, cues
from core.routing.applications.figures import WHICH_PERIOD
from core.routing.applications.reading import ApplicationReading
from core.routing.applications.several import pasted_table
from core.routing.message import ParsedMessage
from core.routing.phrases import words
from core.routing.tagging.spans import holds
from core.routing.verdict import Verdict

_WHICH = "That message had several applicants. Open one in full, and then ask about it."


def follow_application(
    message: ParsedMessage, verdict: Verdict, last: PredictQuery, *, awaiting_reply: bool
) -> Query | None:
    supposing, asked = _supposes(message), asked_in(message)
    if asked and (asked.plainly or not _asks_of_the_book(message, asked)):
        return _asked_of(message, last)
    if pasted_table(message):
        return None
    repeats = (it.stop - it.first for it in cues("again", message.tokens))
    if last.features and max(repeats, default=0) >= max(len(message.words) - 1, 1):
        return last.but(before=None, remarks=(), unsupported=(), asking="decision")
    legal = message.is_legal and verdict.route != "predict" and not supposing
    if legal or _is_about_the_book(message, verdict) or message.has("model.card", "model.drift"):
        return None
    reading = ApplicationReading(message, last)
    if not (reading.given or reading.dropped):
        if last.doubt and (settled := _period_of_income(message, last)):
            return settled
        if last.features and "why" in message.words[:3] and not message.strange:
            return last.but(before=None, remarks=(), unsupported=())
        about_law = verdict.route == "statute" and verdict.sure and len(message.words) > 8
        # "Can he get it with a longer tenure?" supposes something too.
        supposing |= message.has("credit.one") and any(it.name == "term" for it in message.spans)
        if not (last.features and supposing) or about_law:
            return None
        if reading.unread:
            return reading.query()
        strange = tuple(span.text for span in message.strange)
        personal = strange and message.has("credit.one") and not message.has("law.term", "law.lay")
        return last.but(before=None, remarks=(), unsupported=strange) if personal else None
    elsewhere = verdict.route not in ("predict", "cohort") and verdict.sure
    if elsewhere and len(message.strange) > 2 and not message.leans:
        return None
    tied = supposing or awaiting_reply or "loan_amnt" not in last.features
    if (reading.repeated and len(reading.given) > 1) or (last.others and not supposing):
        return None
    if last.others:
        return last.but(doubt=_WHICH, remarks=())
    if last.doubt and message.has("credit.decide") and len(reading.given) > 2:
        return None
    return reading.query() if tied or not _is_another_applicant(message, reading, last) else None


def _asked_of(message: ParsedMessage, last: PredictQuery) -> Query | None:
    if message.cites_law:
        return None
    if last.others:
        return last.but(doubt=_WHICH, remarks=())
    reading = ApplicationReading(message, last)
    return None if len(reading.given) >= 3 and not message.leans else reading.query()


def _period_of_income(message: ParsedMessage, last: PredictQuery) -> Query | None:
    """The reply to "is that a month's income or a year's?"."""
    income = last.features.get("annual_inc")
    periods = {word[:4] for word in message.words} & {"mont", "year", "annu"}
    if len(periods) != 1 or not isinstance(income, int | float) or WHICH_PERIOD not in last.doubt:
        return None
    features = last.features | {"annual_inc": income * (12 if periods == {"mont"} else 1)}
    return last.but(features=features, doubt="", remarks=())


def _asks_of_the_book(message: ParsedMessage, asked: Asked) -> bool:
    """ "Largest loan in Pune" does, and "and the largest loan?" is still about the applicant."""
    rest = [span for span in message.spans if not asked.start <= span.start < asked.end]
    pooled = message.has("credit.many") or any(span.kind in ("by", "metric") for span in rest)
    narrowed = any(span.kind in ("value", "word", "condition") for span in rest)
    return pooled or (narrowed and not (message.has("credit.one") or _supposes(message)))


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
