"""The files in `vocabulary/`, with their phrases spelled out."""

from functools import cache

from core.loans.language.tokens import key_of_phrase
from core.text.data_files import data_file
from core.text.phrases import spelled_out


@cache
def vocabulary(name: str) -> dict[str, dict[str, list[str]]]:
    """One file's phrases, by table and key."""
    tables = data_file(__file__, f"vocabulary/{name}")
    return {
        table: {key: list(spelled_out(patterns)) for key, patterns in entries.items()}
        for table, entries in tables.items()
    }


@cache
def word_set(name: str, table: str, key: str) -> frozenset[str]:
    return frozenset(map(key_of_phrase, vocabulary(name)[table][key]))


def alternatives(line: str) -> list[str]:
    """The phrases of "salary | pay | income"."""
    return [key_of_phrase(phrase) for phrase in line.split("|")]
