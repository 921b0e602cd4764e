"""How statute questions are read, and how many provisions each kind of question gets."""

import re
from typing import Annotated

from pydantic import Field, field_validator

from core.query import Intent
from core.settings import Settings

MAX_SOURCES = 20
Fraction = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1, le=MAX_SOURCES)]


class StatuteSettings(Settings):
    """Each is JSON keyed by intent. An intent that is left out keeps its default."""

    statute_patterns: dict[Intent, dict[str, Fraction]] = {}
    """Cues and their strengths, laid over the built-in ones. A strength of 0 removes a cue."""
    statute_counts: dict[Intent, tuple[Count, Count]] = {}
    statute_thresholds: dict[Intent, Fraction] = {}

    @field_validator("statute_patterns")
    @classmethod
    def _compile(cls, cues: dict[Intent, dict[str, float]]) -> dict[Intent, dict[str, float]]:
        for pattern in (pattern for patterns in cues.values() for pattern in patterns):
            try:
                re.compile(f"(?:{pattern})")
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a regular expression: {error}") from error
        return cues

    @field_validator("statute_counts")
    @classmethod
    def _ascend(cls, counts: dict[Intent, tuple[int, int]]) -> dict[Intent, tuple[int, int]]:
        for intent, (fewest, most) in counts.items():
            if fewest > most:
                raise ValueError(f"{intent} must be [fewest, most], not [{fewest}, {most}]")
        return counts
