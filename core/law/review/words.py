"""The patterns in words.toml."""

import re
from functools import cache

from core.text.data_files import data_file


@cache
def words(group: str, name: str) -> re.Pattern[str]:
    return re.compile(data_file(__file__, "words")[group][name], re.IGNORECASE)


def cues(group: str) -> dict[str, re.Pattern[str]]:
    """All the patterns of a group, by name."""
    return {name: words(group, name) for name in data_file(__file__, "words")[group]}
