"""The instruments that a question's words point to, though it may name none."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from core.law.citations import section_order
from core.law.statutes import wording
from core.law.statutes.wording.phrases import WORD, PhraseTable


class SectionRun(NamedTuple):
    act: str
    first: str
    last: str

    def holds(self, act: str, section: str) -> bool:
        if act != self.act:
            return False
        return section_order(self.first) <= section_order(section) <= section_order(self.last)


def acts_on_the_subject(text: str, titles: Mapping[str, str]) -> frozenset[str]:
    """`titles` has the loaded instruments' titles, by their codes."""
    patterns = [re.compile(subject, re.IGNORECASE) for subject in subjects_in(text)]
    return frozenset(code for p in patterns for code, title in titles.items() if p.search(title))


def subjects_in(text: str) -> set[str]:
    """Keys of `subjects.toml`."""
    return {subject for _, found in _subjects().find(WORD.findall(text)) for subject in found}


def special_parts_unasked(text: str) -> list[SectionRun]:
    """The parts of Acts for special cases, of which the text has none of the words."""
    runs, table = _special_parts()
    asked = {run for _, found in table.find(WORD.findall(text)) for run in found}
    return [run for run in runs if run not in asked]


@cache
def _special_parts() -> tuple[list[SectionRun], PhraseTable[SectionRun]]:
    entries = [
        (SectionRun(act, *sections.split("-")), phrases)
        for act, parts in wording.table("subjects")["special_parts"].items()
        for sections, phrases in parts.items()
    ]
    return [run for run, _ in entries], PhraseTable(entries)


@cache
def _subjects() -> PhraseTable[str]:
    return PhraseTable(wording.table("subjects")["subjects"].items())
