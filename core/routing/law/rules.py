"""Questions that ask what the rule is, though their words are also the book's or a judgment's."""

from core.routing.message import ParsedMessage

_OF_ANOTHER_KIND = ("cases.noun", "credit.score", "help.ask", "law.not_a_rule")
_FIGURES_OF_AN_APPLICATION = 3


def asks_for_a_rule(message: ParsedMessage) -> bool:
    """ "When does a term loan become NPA?" is no question about the terms of the book's loans."""
    frames = [cue.first for cue in message.cues if cue.name == "law.rule"]
    if not frames or message.has(*_OF_ANOTHER_KIND):
        return False
    # Facts may be told in the words of a forecast. What counts is the question that follows them.
    if max(message.covered_by("cases.outcome", "cases.similar"), default=-1) >= frames[-1]:
        return False
    figures = sum(bool(span.quantity) for span in message.spans)
    if figures >= (1 if message.has("credit.decide") else _FIGURES_OF_AN_APPLICATION):
        return False
    return message.has("law.term") or names_a_legal_subject(message) or message.cites_law


def names_a_legal_subject(message: ParsedMessage) -> bool:
    # These are slow to load, for a loan question.
    from core.law.statutes.library.register import missing_laws
    from core.law.statutes.wording.subjects import subjects_in

    return bool(subjects_in(message.text) or missing_laws(message.text, (), {}))
