"""Whose side speaks: 1 for the party that brought the matter, -1 for the other, 0 for unknown.

"Counsel for the Revenue" and "Mr Rao" name no side, so the rest of the judgment is searched for
what ties them to one.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

from core.law.cases.roles.cues import whole_words, wording

Party = tuple[str, int]
"""A pair of opposed parties, and which of the two."""

_AXES = {
    "petitioner": ("fixed", 1),
    "respondent": ("fixed", -1),
    "official": ("official", 1),
    "private": ("official", -1),
    "plaintiff": ("plaintiff", 1),
    "defendant": ("plaintiff", -1),
}
_OPENING = 4
_pattern = cache(whole_words)


def speaker_sides(sentences: Sequence[str]) -> list[float]:
    """For each plain sentence, the side of the speaker that it names."""
    speakers = [_speaker(sentence) for sentence in sentences]
    leanings = _leanings(sentences, list(filter(None, speakers)))

    def side(speaker: Party | None) -> float:
        return speaker[1] * leanings[speaker[0]] if speaker else 0.0

    named = [_names(sentence) for sentence in sentences]
    counsel: dict[str, float] = {}
    for sentence, names in zip(sentences, named, strict=True):
        for name, start in names:
            if own := side(_speaker(sentence[start : start + 110], nearest=True)):
                counsel[name] = counsel.get(name, 0) + own
    return [
        side(speaker) or math.tanh(2 * next((counsel[n] for n, _ in names if n in counsel), 0))
        for speaker, names in zip(speakers, named, strict=True)
    ]


@lru_cache(maxsize=256)
def _axis(party: str) -> Party:
    groups = wording()["parties"].items()
    return next(_AXES[group] for group, words in groups if re.fullmatch(words, party))


def _speaker(sentence: str, *, nearest: bool = False) -> Party | None:
    wordings = wording()["speakers"]
    sentence = sentence[:300]
    if not _pattern("{party}").search(sentence):
        return None
    sentence = _pattern(wordings["answered"]).sub("", sentence)
    found = [
        (match.start(match.lastindex) + (0 if nearest else 50 * doubt), match)
        for doubt, pattern in enumerate(wordings["patterns"])
        if (match := _pattern(pattern).search(sentence)) and match.lastindex
    ]
    if not found:
        return None
    match = min(found, key=lambda candidate: candidate[0])[1]
    group = match.lastindex or 1
    # In "counsel for the accused appellant", the second word settles it.
    beside = _pattern("{party} {party}").match(sentence, match.start(group))
    return _axis(beside[2] if beside and _axis(beside[2])[0] == "fixed" else match[group])


def _names(sentence: str) -> list[tuple[str, int]]:
    """The words of each counsel's name, with where the name starts."""
    speakers = wording()["speakers"]
    return [
        (word, match.start(1))
        for match in _pattern(speakers["name"]).finditer(sentence)
        for word in match[1].split()
        if len(word) > 2 and f" {word} " not in f" {speakers['not_names']} "
    ]


def _leanings(sentences: Sequence[str], speakers: Sequence[Party]) -> dict[str, float]:
    """How far the State, and the plaintiff, seem to be the party that brought the matter."""
    votes: Counter[str] = Counter()
    text = " . ".join(sentences)
    for match in _pattern(
        "{party} (?:herein |is the |who is the |(?:appearing )?for the )?{party}"
    ).finditer(text):
        (first, one), (second, other) = _axis(match[1]), _axis(match[2])
        if (first == "fixed") != (second == "fixed"):
            votes[second if first == "fixed" else first] += one * other
    for match in _pattern(wording()["speakers"]["brought_by"]).finditer(text):
        axis, sign = _axis(match[1] or match[2])
        votes[axis] += sign
    # Counsel for the appellant and counsel for the State are seldom the same speaker.
    heard = Counter(speakers)
    for axis in ("official", "plaintiff"):
        fixed, own = (heard[name, 1] - heard[name, -1] for name in ("fixed", axis))
        votes[axis] -= 2 * ((fixed * own > 0) - (fixed * own < 0))
    if len(_pattern(wording()["parties"]["petitioner"]).findall(text)) < len(sentences) / 40:
        votes["official"] += 3 * (text.count(" accused ") > len(sentences) / 10)  # a trial
    title = " ".join(sentences[:_OPENING])[:1200]
    if versus := _pattern("vs|versus|v s|vrs|v").search(title):
        official = _pattern(
            "state|commissioner|union of india|c i t|cit|collector|officer|director"
        )
        before = official.search(title, max(versus.start() - 250, 0), versus.start())
        after = official.search(title, versus.end(), versus.end() + 100)
        votes["official"] += 4 * (bool(before) - bool(after))
    # With nothing to go on: a plaintiff brings a suit, and appeals are mostly against the State.
    return {
        "fixed": 1.0,
        "official": math.tanh(votes["official"] / 2 - 0.4),
        "plaintiff": math.tanh(votes["plaintiff"] / 2 + 0.6),
    }
