"""Files of one sentence a line, with or without a role after a tab."""

import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import islice

from core.errors import InputError
from core.law.cases.judgment import ROLES, Sentence
from core.law.cases.reading.words import table
from core.query import Role
from core.text.decoding import split_lines
from core.text.sentences import tidy

_COLUMN_NAMES = ("role", "roles", "label", "labels")
_LAYOUTS = (("\t", -1), ("\t", 0), ("\t", 1), (",", -1), (";", -1))
_SIDELESS = ("argument", "arguments")
_CELL_LINES = 20
_TITLE_LINES = 5


@cache
def _roles() -> dict[str, Role]:
    return {name: role for role in ROLES for name in table("roles")[role].split(", ")}


def role_named(label: str) -> Role | None:
    words = unicodedata.normalize("NFKC", label).lower().replace("_", " ").split()
    return _roles().get(" ".join(words).rstrip("."))


def labelled_by_person(text: str, role: Role) -> Sentence:
    return Sentence(text=text, role=role, confidence=1.0, labelled_by="person")


def has_roles(text: str) -> bool:
    return _layout(split_lines(text)) is not None


def line_sentences(text: str, name: str) -> list[Sentence]:
    """One for each line that is not blank. The model labels those that have no role."""
    lines = split_lines(text)
    layout = _layout(lines)
    sentences: list[Sentence] = []
    for number, line in _records(lines, layout[0]) if layout else enumerate(lines, start=1):
        sentence, label = _columns(line, *layout) if layout else (line, "")
        if not sentence.strip() or label.lower() in _COLUMN_NAMES:
            continue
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


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, str]]:
    """Numbered lines, with a spreadsheet's quoted cell put together again where it has breaks."""
    at = 0
    while at < len(lines):
        end = at
        if lines[at].startswith('"') and lines[at].count('"') % 2 and "\t" not in lines[at]:
            below = range(at + 1, min(at + _CELL_LINES, len(lines)))
            last = next((n for n in below if "\t" in lines[n] or lines[n].count('"') % 2), at)
            if f'"{separator}' in lines[last] and not _has_role(lines[at], separator):
                end = last
        yield at + 1, " ".join(lines[at : end + 1])
        at = end + 1


def _has_role(line: str, separator: str) -> bool:
    return role_named(_columns(line, separator, -1)[1]) is not None


def _layout(lines: list[str]) -> tuple[str, int] | None:
    """The separator and the column at which most lines name a role."""
    filled = list(islice(filter(str.strip, lines), 200))
    for layout in _LAYOUTS:
        labels = [_columns(line, *layout)[1] for line in filled]
        named = sum(bool(role_named(label)) or label.lower() in _SIDELESS for label in labels)
        if named and 2 * named >= len(filled):
            return layout
    # A column headed "role" is one even where its values are not roles: they are then reported.
    for layout in _LAYOUTS:
        heads = (_columns(line, *layout)[1].lower() for line in filled[:_TITLE_LINES])
        if layout[0] == "\t" and any(head in _COLUMN_NAMES for head in heads):
            return layout
    return None


def _columns(line: str, separator: str, column: int) -> tuple[str, str]:
    """The sentence and its label."""
    cells = line.split(separator)
    if len(cells) == 1:
        return line, ""
    label = cells.pop(column)
    sentence = (cells[0] if column == 1 else separator.join(cells)).strip()
    if len(sentence) > 1 and sentence[0] == sentence[-1] == '"':
        inner = sentence[1:-1]  # as a spreadsheet quotes a cell
        sentence = sentence if '"' in inner.replace('""', "") else inner.replace('""', '"')
    return sentence, label.strip(' "')
