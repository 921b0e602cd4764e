"""Files of one sentence a line, with or without a role after a tab."""

import re
from functools import cache

from core.cases.judgment import ROLES, Sentence
from core.cases.reading.plain import split_lines
from core.cases.reading.sentences import tidy
from core.cases.reading.words import table
from core.errors import InputError
from core.query import Role

_COLUMN_NAMES = re.compile(r"(?:sentence|text)s?\t(?:role|label)s?", re.IGNORECASE)
_SIDELESS = ("argument", "arguments")


@cache
def _roles() -> dict[str, Role]:
    return {name: role for role in ROLES for name in table("roles")[role].split(", ")}


def role_named(label: str) -> Role | None:
    return _roles().get(" ".join(label.lower().replace("_", " ").split()))


def labelled_by_person(text: str, role: Role) -> Sentence:
    return Sentence(text=text, role=role, confidence=1.0, labelled_by="person")


def has_roles(text: str) -> bool:
    lines = [line for line in split_lines(text[:200_000]) if line.strip()]
    return 2 * sum(role_named(_columns(line)[1]) is not None for line in lines) >= len(lines) > 0


def line_sentences(text: str, name: str) -> list[Sentence]:
    """One for each line that is not blank. The model labels those that have no role."""
    with_roles = has_roles(text)
    sentences: list[Sentence] = []
    for number, line in enumerate(split_lines(text), start=1):
        if not line.strip() or (not sentences and _COLUMN_NAMES.fullmatch(line.strip())):
            continue
        sentence, label = _columns(line) if with_roles else (line, "")
        if role := role_named(label):
            sentences.append(labelled_by_person(tidy(sentence), role))
        elif not label or label.lower() in _SIDELESS:
            sentences.append(Sentence(text=tidy(sentence)))
        else:
            raise InputError(
                f"{name}, line {number}: “{tidy(label)[:40]}” is not a role. "
                f"The roles are {', '.join(ROLES)}."
            )
    return sentences


def _columns(line: str) -> tuple[str, str]:
    sentence, tab, label = line.strip().rpartition("\t")
    return (sentence, label.strip()) if tab else (label, "")
