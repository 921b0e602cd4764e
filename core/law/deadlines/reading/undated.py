"""Which rules a question without dates may be about. Statute search weighs this with the rest."""

from core.law.deadlines.reading.steps import StepRequest, as_asked, choose, rules_in_topic
from core.law.deadlines.reading.tags import best_match, tags_in
from core.law.deadlines.rules import DeadlineRule, rules
from core.law.statutes.questions.question import Question
from core.law.statutes.search.known_limits import KnownLimit, LimitFit

_ONLY_ASKING = {"when", "earliest", "last", "in_time"}
_NEW_STEPS = {"appeal", "complaint", "challenge", "supreme_court", "suit", "execution"}
_SERVE_OTHER_ACTS = ("LA", "CIRP", "LPR")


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
    said = _tags(question.typed)
    asked = _tags(question.step_words) - _ONLY_ASKING or _tags(question.background)
    request = StepRequest(
        said=said, asked=asked, spare=said, periods=(), events=(), earlier=_followed(question)
    )
    in_topic = [rule for rule in rules_in_topic(request) if _may_be_meant(rule, question)]
    matching = [rule for rule in in_topic if best_match(rule.asked, asked)]
    # "In how many days must he pay it?" is first of all about what the thread last showed.
    followed = [rule for rule in matching if (rule.act, rule.section) == question.follows]
    chosen = [rule for rule in choose(request) if _may_be_meant(rule, question)]
    if len(followed) == 1 and question.follow_up and not _tags(question.asking) & _NEW_STEPS:
        chosen = followed
    return (
        {rule.name: LimitFit.PROCEDURE for rule in in_topic}
        | {rule.name: LimitFit.STEP for rule in (*matching, *chosen)}
        | {as_asked(rule, request).name: LimitFit.CHOSEN for rule in chosen if len(chosen) == 1}
    )


def _tags(text: str) -> set[str]:
    return {tag.name for tag in tags_in(text) if not tag.negated}


def _may_be_meant(rule: DeadlineRule, question: Question) -> bool:
    """An appeal "under the Companies Act" is not the one under the Code, though it is as like."""
    return not question.acts or rule.act in (*question.acts, *_SERVE_OTHER_ACTS)


def _followed(question: Question) -> DeadlineRule | None:
    of_the_thread = (r for r in rules().values() if (r.act, r.section) == question.follows)
    return next(of_the_thread, None)
