"""Chooses each sentence's role from the probabilities of all the roles."""

from functools import cache
from re import Pattern

import numpy as np

from core.law.cases.judgment import ROLES
from core.law.cases.roles.cues import cues, whole_words, wording
from core.law.cases.roles.features import SentenceFeatures
from core.law.cases.roles.labels import NONE
from core.law.cases.roles.terms import Floats
from core.query import Role

_ARGUMENTS = [ROLES.index("Arguments of Petitioner"), ROLES.index("Arguments of Respondent")]
_RARITY = 0.2
"""How far a close call leans to the rarer role, as a power of the roles' shares."""
_REPORTED_ODDS = 12
"""BUILD often files "It was contended that..." under the reasoning around it, but someone who
asks for the arguments wants that sentence. This much favour costs little against BUILD."""


def choose(
    chances: Floats, inputs: SentenceFeatures, shares: Floats, *, headed: bool
) -> list[tuple[Role, float]]:
    chances = chances + np.float32(1e-9)
    chances[:, _ARGUMENTS] *= np.where(_reported(inputs), _REPORTED_ODDS, 1)[:, None]
    if not headed:
        chances[:, NONE] = 0  # text without a cause title is all the court's prose
    chances /= chances.sum(axis=1, keepdims=True)
    scores = chances / shares**_RARITY
    # Doubt about the side must not lose the argument, so the two compete as one.
    sides = chances[:, _ARGUMENTS]
    together = sides.sum(axis=1) / shares[_ARGUMENTS].sum() ** _RARITY
    scores[:, _ARGUMENTS] = np.eye(2)[sides.argmax(axis=1)] * together[:, None]
    best = scores.argmax(axis=1)
    return [(ROLES[at], float(row[at])) for at, row in zip(best, chances, strict=True)]


@cache
def _openings() -> Pattern[str]:
    return whole_words("|".join(wording()["reported"]["openings"]))


def _reported(inputs: SentenceFeatures) -> list[bool]:
    excepted = [list(cues()).index(name) for name in wording()["reported"]["except"]]
    return [
        bool(_openings().search(words)) and not found.any()
        for words, found in zip(inputs.words, inputs.cues[:, excepted], strict=True)
    ]
