"""The vocabulary files beside this one."""

from functools import cache
from typing import Any

from core.loans.model.roles import phrases
from core.loans.model.spellings import fold
from core.text.data_files import data_file

__all__ = ["fold", "synonyms", "word_set", "wordlist"]


def wordlist(name: str) -> dict[str, Any]:
    return data_file(__file__, name)


@cache
def word_set(name: str, section: str, key: str) -> frozenset[str]:
    return frozenset(phrases(wordlist(name)[section].get(key, "")))


@cache
def synonyms(section: str) -> dict[str, str]:
    """Each folded spelling in a section of values.toml, and what it means."""
    listed = wordlist("values")[section].items()
    return {fold(said): meant for meant, others in listed for said in (meant, *phrases(others))}
