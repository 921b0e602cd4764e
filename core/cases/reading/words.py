"""The vocabulary in words.toml."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def _tables() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def table(name: str) -> dict[str, str]:
    return _tables()[name]


@cache
def word_set(name: str, key: str) -> frozenset[str]:
    return frozenset(table(name)[key].split())
