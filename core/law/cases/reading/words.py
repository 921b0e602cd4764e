"""The vocabulary in words.toml."""

from functools import cache

from core.text.data_files import data_file


def table(name: str) -> dict[str, str]:
    entries: dict[str, str] = data_file(__file__, "words")[name]
    return entries


@cache
def word_set(name: str, key: str) -> frozenset[str]:
    return frozenset(table(name)[key].split())
