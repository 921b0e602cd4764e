"""The word lists that searching, naming and briefing cases rely on."""

import re
from functools import cache
from typing import Literal

from core.text.data_files import data_file

WordList = Literal["party_filler", "common_parties", "states", "question_filler"]


@cache
def words(name: WordList) -> frozenset[str]:
    return frozenset(data_file(__file__, "wording")[name].split())


def short_forms() -> dict[str, str]:
    forms: dict[str, str] = data_file(__file__, "wording")["short_forms"]
    return forms


def act_of_subject(subject: str) -> str | None:
    fields = data_file(__file__, "wording")["subjects"].items()
    return next((act for act, names in fields if re.fullmatch(names, subject.lower())), None)


def sounds_like(cue: Literal["own_voice", "order"], sentence: str) -> bool:
    return re.search(data_file(__file__, "wording")["brief"][cue], sentence.lower()) is not None


def full_stop(text: str) -> str:
    """Many a title ends in one already: "& Ors."."""
    return text if text.endswith(".") else f"{text}."
