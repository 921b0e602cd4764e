"""The word lists that searching and naming cases rely on, and a plural."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

WordList = Literal["party_filler", "common_parties", "states", "question_filler"]


@cache
def words(name: WordList) -> frozenset[str]:
    lists = tomllib.loads(Path(__file__).with_name("wording.toml").read_text(encoding="utf-8"))
    return frozenset(lists[name].split())


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
