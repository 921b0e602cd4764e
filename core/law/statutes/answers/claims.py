"""What the headline may claim. Short of every check, it only offers the closest provisions."""

import re
from dataclasses import dataclass

from core.law.statutes.answers.selection import Pick, SelectedProvisions
from core.law.statutes.clauses import parse_clauses
from core.law.statutes.periods import StatutoryPeriod
from core.law.statutes.questions.question import Question
from core.law.statutes.results import Claim
from core.law.statutes.search.features import Evidence, is_unasked_step
from core.law.statutes.search.known_limits import LimitFit
from core.law.statutes.search.ranking import Ranking
from core.law.statutes.wording.cues import OPEN_PERIOD
from core.query import Intent

CERTAIN = 0.78
"""The least probability at which a headline says that a provision answers."""
CERTAIN_OF_A_PERIOD = 0.5
"""Lower, because the clause must then pass the checks on its step as well."""
_CLEAR_PART = 0.6
_AN_EXTENSION = re.compile(r"(?i)\b(?:further|extend\w*|extension)\b[^.;:]{0,60}$")


@dataclass(frozen=True)
class Headline:
    claim: Claim = "closest"
    period: StatutoryPeriod | None = None
    words: str = ""
    """The period as the clause words it."""


def headline_for(question: Question, intent: Intent, selection: SelectedProvisions) -> Headline:
    first, ranking = selection.picks[0], selection.ranking
    if selection.problems or any(citation.candidates for citation in question.cited):
        return Headline()
    if first.part and not first.provision.summary and not _has_part(first):
        return Headline()
    if first.cited and ranking is None:
        return Headline("answer")
    if ranking is None or first.match is None or intent == "comparative":
        return Headline()
    evidence = first.match.passages[0][0]
    # Nothing that is loaded takes a superseded direction's place, and the headline says what it is.
    if evidence.features["not_in_force"] and not evidence.features["directions"]:
        return Headline()
    if not _is_certain(first, question, intent, ranking):
        return Headline()
    if question.wants and not evidence.features["has_wanted"]:
        return Headline()
    if question.wants != "period":
        return Headline("answer")
    return _stating_the_period(question, evidence)


def _has_part(pick: Pick) -> bool:
    return parse_clauses(pick.provision.text).find(pick.part) is not None


def _is_certain(first: Pick, question: Question, intent: Intent, ranking: Ranking) -> bool:
    if first.match is not ranking.matches[0]:
        return False
    if first.cited and not question.has_subject:
        return first.match.passages[0][1] >= _CLEAR_PART
    least = CERTAIN_OF_A_PERIOD if question.wants == "period" else CERTAIN
    return intent != "exploratory" and ranking.certainty >= least


def _stating_the_period(question: Question, evidence: Evidence) -> Headline:
    """The clause must set one period, and set it for the step that is asked about."""
    passage, known = evidence.passage, evidence.limit
    text, limits = passage.text, passage.time_limits
    if OPEN_PERIOD.search(text):
        return Headline()
    if known and known.fit == LimitFit.CHOSEN:
        limits = [mention for mention in limits if mention.period == known.period]
    elif is_unasked_step(question, passage):
        return Headline()
    elif len(limits) > 1:
        extends = "extend" in question.steps
        limits = [m for m in limits if bool(_AN_EXTENSION.search(text[: m.span[0]])) == extends]
    if len({mention.period for mention in limits}) != 1:
        return Headline()
    if limits[0].period is None:
        return Headline("answer")
    return Headline("answer", limits[0].period, text[slice(*limits[0].span)])
