"""Files of one sentence a line, with or without a role after a tab."""

from functools import cache
from itertools import islice

from core.cases.judgment import ROLES, Sentence
from core.cases.reading.plain import split_lines
from core.cases.reading.sentences import tidy
from core.cases.reading.words import table
from core.errors import InputError
from core.query import Role

_COLUMN_NAMES = ("role", "roles", "label", "labels")
_LAYOUTS = (("\t", -1), ("\t", 0), ("\t", 1), (",", -1), (";", -1))
_SIDELESS = ("argument", "arguments")


@cache
def _roles() -> dict[str, Role]:
    return {name: role for role in ROLES for name in table("roles")[role].split(", ")}


def role_named(label: str) -> Role | None:
    return _roles().get(" ".join(label.lower().replace("_", " ").split()))


def labelled_by_person(text: str, role: Role) -> Sentence:
    return Sentence(text=text, role=role, confidence=1.0, labelled_by="person")


def has_roles(text: str) -> bool:
    return _layout(split_lines(text)) is not None


def line_sentences(text: str, name: str) -> list[Sentence]:
    """One for each line that is not blank. The model labels those that have no role."""
    lines = split_lines(text)
    layout = _layout(lines)
    sentences: list[Sentence] = []
    for number, line in enumerate(lines, start=1):
        sentence, label = _columns(line, *layout) if layout else (line, "")
        if not sentence.strip() or (not sentences and label.lower() in _COLUMN_NAMES):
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


def _layout(lines: list[str]) -> tuple[str, int] | None:
    """The separator and the column at which most lines name a role."""
    filled = list(islice(filter(str.strip, lines), 200))
    for layout in _LAYOUTS:
        labels = [_columns(line, *layout)[1] for line in filled]
        named = sum(bool(role_named(label)) or label.lower() in _SIDELESS for label in labels)
        if named and 2 * named >= len(filled):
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
