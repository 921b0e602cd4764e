"""The word lists that searching, naming and briefing cases rely on, and a plural."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, Literal

WordList = Literal["party_filler", "common_parties", "states", "question_filler"]


@cache
def words(name: WordList) -> frozenset[str]:
    return frozenset(_wording()[name].split())


def sounds_like(cue: Literal["own_voice", "order", "quotation"], sentence: str) -> bool:
    return re.search(_wording()["brief"][cue], sentence.lower()) is not None


@cache
def _wording() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("wording.toml").read_text(encoding="utf-8"))


def full_stop(text: str) -> str:
    """Many a title ends in one already: "& Ors."."""
    return text if text.endswith(".") else f"{text}."
