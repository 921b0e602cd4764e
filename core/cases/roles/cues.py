"""The phrases in cues.toml, compiled."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def wording() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def whole_words(pattern: str) -> re.Pattern[str]:
    party = f"({'|'.join(wording()['parties'].values())})"
    return re.compile(rf"\b(?:{pattern.replace('{party}', party)})\b")


@cache
def cues() -> dict[str, re.Pattern[str]]:
    return {name: whole_words(pattern) for name, pattern in wording()["cues"].items()}
