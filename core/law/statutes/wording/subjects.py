"""The instruments that a question's words point to, though it may name none."""

import re
from collections.abc import Mapping
from functools import cache

from core.law.statutes import wording
from core.law.statutes.wording.phrases import WORD, PhraseTable


def acts_on_the_subject(text: str, titles: Mapping[str, str]) -> frozenset[str]:
    """`titles` has the loaded instruments' titles, by their codes."""
    patterns = [re.compile(subject, re.IGNORECASE) for subject in subjects_in(text)]
    return frozenset(code for p in patterns for code, title in titles.items() if p.search(title))


def subjects_in(text: str) -> set[str]:
    """Keys of `subjects.toml`."""
    return {subject for _, found in _subjects().find(WORD.findall(text)) for subject in found}


@cache
def _subjects() -> PhraseTable[str]:
    return PhraseTable(wording.table("subjects")["subjects"].items())
