"""Questions that ask what the rule is, though their words are also the book's or a judgment's."""

from core.routing.classifier import classifier
from core.routing.features import law_features
from core.routing.message import ParsedMessage

_OF_ANOTHER_KIND = ("cases.noun", "credit.score", "law.not_a_rule")
_FIGURES_OF_AN_APPLICATION = 3
_LONGEST_CALL_FOR_HELP = 14  # words
_PLAINLY_LEGAL = 0.85


def asks_for_a_rule(message: ParsedMessage) -> bool:
    """ "When does a term loan become NPA?" is no question about the terms of the book's loans."""
    frames = message.covered_by("law.rule")
    if not frames or message.has(*_OF_ANOTHER_KIND):
        return False
    if message.has("help.ask") and len(message.words) <= _LONGEST_CALL_FOR_HELP:
        return False
    # Facts may be told in the words of a forecast. What counts is the question that follows them.
    if max(message.covered_by("cases.outcome", "cases.similar"), default=-1) > max(frames):
        return False
    figures = sum(bool(span.quantity) for span in message.spans)
    if figures >= (1 if message.has("credit.decide") else _FIGURES_OF_AN_APPLICATION):
        return False
    return message.has("law.term") or names_a_legal_subject(message) or message.cites_law


def legal_odds(message: ParsedMessage) -> float:
    """The probability, by its words alone, that a message is on a legal matter."""
    return classifier("law").probabilities(law_features(message))["law"]


def is_worded_as_law(message: ParsedMessage) -> bool:
    return not message.has("law.not_a_rule") and legal_odds(message) >= _PLAINLY_LEGAL


def names_a_legal_subject(message: ParsedMessage) -> bool:
    # These are slow to load, for a loan question.
    from core.law.statutes.library.register import missing_laws
    from core.law.statutes.wording.subjects import subjects_in

    return bool(subjects_in(message.text) or missing_laws(message.text, (), {}))
