"""Files of labelled rows, in JSON Lines."""

from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from core.errors import InputError
from core.text.json_lines import read_json_lines
from core.value import Value

Label = TypeVar("Label", bound=Value)


def read_labels(path: Path, kind: type[Label]) -> list[Label]:
    labels = []
    for number, row in read_json_lines(path).items():
        try:
            labels.append(kind.model_validate(row))
        except ValidationError as error:
            fault = error.errors()[0]
            cause = ": ".join([*map(str, fault["loc"]), fault["msg"]])
            raise InputError(f"{path}, line {number}: {cause}.") from None
    if not labels:
        raise InputError(f"{path} holds no questions.")
    return labels


def area_of(path: Path) -> str:
    """Which evaluation a file is for, by the keys of its first row."""
    first = next(iter(read_json_lines(path).values()), None)
    keys = first if isinstance(first, dict) else {}
    if "answers" in keys:
        return "loans"
    if "gold" in keys:
        return "statutes"
    return "cases" if "disposition" in keys and "q" not in keys else "routing"


def share(right: int, asked: int) -> str:
    return f"{right / asked:.1%} ({right:,}/{asked:,})" if asked else "-"
