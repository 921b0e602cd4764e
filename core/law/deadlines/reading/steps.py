"""Which rule a message asks about."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.law.deadlines.counting import count
from core.law.deadlines.reading.tags import best_match
from core.law.deadlines.rules import DeadlineRule, event_types, procedures, rules
from core.law.statutes.periods import StatutoryPeriod
from core.query import DatedEvent

_BLOCKING = ("other_step", "dispose")
_STEPS = ("sale_notice", "notice", "auction", "appeal", "complaint", "claim", "suit", "challenge")
_GENERAL = {"filed", "limitation", "notice", "order", "award", "cirp", "drt", "nclt", "ibc"}
"""Words that point to a step only when nothing more exact is asked."""


@dataclass(frozen=True)
class StepRequest:
    """A message as the names of its tags."""

    said: set[str]
    asked: set[str]
    """Those in the question itself that tell of no dated event."""
    spare: set[str]
    """Those anywhere that tell of no dated event."""
    periods: Sequence[StatutoryPeriod]
    events: Sequence[DatedEvent]
    earlier: DeadlineRule | None
    """The rule of the thread's last answer."""


def rules_in_topic(request: StepRequest) -> list[DeadlineRule]:
    return [rule for rule in rules().values() if not rule.extends and _in_topic(rule, request)]


def choose(request: StepRequest) -> list[DeadlineRule]:
    """One rule; several if the message could mean any of them; none if no rule covers it."""
    candidates = rules_in_topic(request)
    if blocking := request.asked.intersection(_BLOCKING):
        candidates = [r for r in candidates if blocking <= best_match(r.asked, request.asked)]
    chosen = _choose(candidates, request)
    by_period = [
        rule
        for base in candidates
        for rule in (base, *base.extensions)
        if rule.period in request.periods and count(rule, request.events)
    ]
    if by_period and chosen not in by_period and not (chosen and _score(chosen, request)[0]):
        return by_period[:1]
    if chosen:
        return [chosen]
    # "Order dated 1 May, by when can we appeal?" names no forum.
    unplaced = [
        rule
        for rule in rules().values()
        if best_match(rule.asked, request.asked - _GENERAL) and count(rule, request.events)
    ]
    return [] if blocking else unplaced


def _choose(candidates: Sequence[DeadlineRule], request: StepRequest) -> DeadlineRule | None:
    best = max(candidates, key=lambda rule: _score(rule, request), default=None)
    exact, matched, countable, *_ = _score(best, request) if best else (False, False, False)
    if best and (exact or (matched and countable)):
        return as_asked(best, request)
    usual = _usual(candidates, request)
    if usual and not _asks_about_something_else(usual, request):
        return as_asked(usual, request)
    return best if matched else None


def _asks_about_something_else(rule: DeadlineRule, request: StepRequest) -> bool:
    said = (way for e in request.events if e.name for way in event_types()[e.name].said)
    own = {tag for tags in (*rule.asked, *rule.topic, *said) for tag in tags.split()}
    return bool(request.asked.intersection(_STEPS) - own)


def _in_topic(rule: DeadlineRule, request: StepRequest) -> bool:
    said, earlier, procedure = request.said, request.earlier, procedures()[rule.procedure]
    if best_match((*rule.unless, *procedure.unless), said):
        return False
    if earlier and rule.name in (earlier.name, earlier.extends):
        return True
    if rule.topic:
        return bool(best_match(rule.topic, said))
    goes_on = earlier is not None and earlier.procedure == rule.procedure
    return goes_on or bool(best_match(procedure.topic, said))


def _score(rule: DeadlineRule, request: StepRequest) -> tuple[bool, bool, bool, bool, int]:
    asked = best_match(rule.asked, request.asked)
    exact = best_match(rule.asked, request.asked - _GENERAL) or asked - _GENERAL
    counted = count(rule, request.events)
    wants_first = "earliest" in request.said and "last" not in request.said
    return (
        bool(exact),
        bool(asked),
        counted is not None,
        rule.first == wants_first,
        len(asked),
    )


def _usual(candidates: Sequence[DeadlineRule], request: StepRequest) -> DeadlineRule | None:
    """The step that the latest event took, if it is checked, or else the one that it starts."""
    counted = [found for rule in candidates if (found := count(rule, request.events))]
    told = [
        found.rule for found in counted if best_match(found.rule.asked, request.spare - _GENERAL)
    ]
    if request.earlier and not told and count(request.earlier, request.events):
        return request.earlier
    latest = max(request.events, key=lambda event: event.day, default=None)
    usual = [found.rule for found in counted if found.rule.usual]
    checked = [r for r in usual if latest and r.done == latest.name and "in_time" in request.said]
    started = [r for r in usual if latest and latest.name in r.starts]
    return next(iter([*checked, *(r for r in started if r in told), *started, *told, *usual]), None)


def as_asked(rule: DeadlineRule, request: StepRequest) -> DeadlineRule:
    """Its extension, if that is what is asked for."""
    if rule.first and rule.also and "last" in request.asked and "earliest" not in request.asked:
        return rules()[rule.also[0]]
    extensions = (rules()[rule.extends] if rule.extends else rule).extensions
    named = [each for each in extensions if each.period in request.periods]
    if named or not extensions:
        return named[0] if named else rule
    if "outermost" in request.asked:
        return extensions[-1]
    return extensions[0] if "extended" in request.asked or "missed" in request.said else rule
