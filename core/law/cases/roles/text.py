"""Sentences as the model sees them: lower-case words, with no punctuation."""

import re

_WORD = re.compile(r"[^\W\d_]+|\d+")
_LONGEST = 1500


def plain(sentence: str) -> str:
    """Every number becomes `0`, and what numbers the sentence itself is dropped."""
    words = ("0" if word.isdigit() else word for word in _WORD.findall(sentence[:_LONGEST].lower()))
    return re.sub(r"^(?:0 )+", "", " ".join(words))
