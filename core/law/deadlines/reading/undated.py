"""Which rules a question without dates may be about. Statute search weighs this with the rest."""

from core.law.deadlines.reading.steps import Request, choose, rules_in_topic
from core.law.deadlines.reading.tags import best_match, tags_in
from core.law.deadlines.rules import DeadlineRule, rules
from core.law.statutes.questions.question import Question
from core.law.statutes.search.known_limits import KnownLimit, LimitFit


def known_limits(question: Question) -> list[KnownLimit]:
    """Every rule's limit, with how nearly it is asked for."""
    fits = _fits(question) if question.wants == "period" else {}
    return [
        KnownLimit(
            (rule.act, rule.section), rule.period, rule.words, fits.get(name, LimitFit.KNOWN)
        )
        for name, rule in rules().items()
        if not rule.rests_on
    ]


def _fits(question: Question) -> dict[str, LimitFit]:
    said = {tag.name for tag in tags_in(question.typed) if not tag.negated}
    step = [tag for tag in tags_in(question.step_words) if not tag.negated]
    asked = {tag.name for tag in step} or {tag.name for tag in tags_in(question.background)}
    request = Request(
        said=said, asked=asked, spare=said, periods=(), events=(), earlier=_followed(question)
    )
    fits = {
        rule.name: LimitFit.STEP if best_match(rule.asked, asked) else LimitFit.PROCEDURE
        for rule in rules_in_topic(request)
    }
    return fits | {rule.name: LimitFit.CHOSEN for rule in choose(request)}


def _followed(question: Question) -> DeadlineRule | None:
    of_the_thread = (r for r in rules().values() if (r.act, r.section) == question.follows)
    return next(of_the_thread, None)
