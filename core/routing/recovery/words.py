"""The patterns of words.toml."""

import re

from core.text.data_files import data_file

WORDS = data_file(__file__, "words")


def found(name: str, text: str) -> re.Match[str] | None:
    return re.search(WORDS[name], text, re.IGNORECASE)


def without(text: str, start: int, end: int) -> str:
    return f"{text[:start]} {text[end:]}"
