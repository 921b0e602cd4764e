"""The phrases in cues.toml, compiled."""

import re
from functools import cache
from typing import Any

from core.text.data_files import data_file


def wording() -> dict[str, dict[str, Any]]:
    return data_file(__file__, "cues")


def whole_words(pattern: str) -> re.Pattern[str]:
    party = f"({'|'.join(wording()['parties'].values())})"
    return re.compile(rf"\b(?:{pattern.replace('{party}', party)})\b")


@cache
def cues() -> dict[str, re.Pattern[str]]:
    return {name: whole_words(pattern) for name, pattern in wording()["cues"].items()}
