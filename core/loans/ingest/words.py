"""The synonym files beside this one."""

import re
import unicodedata
from functools import cache
from typing import Any

from core.text.data_files import data_file


def wordlist(name: str) -> dict[str, Any]:
    return data_file(__file__, name)


def phrases(listing: str) -> list[str]:
    return [phrase.strip() for phrase in listing.split(",") if phrase.strip()]


def fold(text: str) -> str:
    """Letters and digits alone, without case or accents: "P I F" and "pif" are one word."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text).casefold())


@cache
def synonyms(section: str) -> dict[str, str]:
    """Each folded spelling in a section of values.toml, and what it means."""
    listed = wordlist("values")[section].items()
    return {fold(said): meant for meant, others in listed for said in (meant, *phrases(others))}
