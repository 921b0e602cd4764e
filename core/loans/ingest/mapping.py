"""The mapping file, in which a user settles what a loan file leaves open."""

import datetime as dt
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BeforeValidator, Field, ValidationError, field_validator

from core.errors import InputError
from core.loans.ingest.columns import kinds
from core.loans.model.dimensions import DIMENSIONS
from core.text.decoding import decode_text
from core.value import Value

FORMAT = 1
MAX_BYTES = 100_000
SUFFIXES = (".yml", ".yaml")
_OPEN = "?"
_NOTHING = ("", "~", "null")
_RESERVED = ("all", "finished", "defaulted", "lost", "at_risk", "gained", "invested", "loans")


def _as_names(value: object) -> object:
    return () if value in _NOTHING else (value,) if isinstance(value, str) else value


Names = Annotated[tuple[str, ...], BeforeValidator(_as_names)]
"""A heading, one for each of several files, or none at all."""


class Mapping(Value):
    format: int = FORMAT
    columns: dict[str, Names] = {}
    dimensions: dict[str, Names] = {}
    statuses: dict[str, str] = {}
    scale: dict[str, Annotated[float, Field(gt=0, le=1e9)]] = {}
    decimal: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    day_zero: dt.date | None = None
    day_is_year: bool | None = None
    currency: Annotated[str, Field(pattern="^[A-Z]{3}$")] | None = None

    @field_validator("columns", "scale")
    @classmethod
    def _name_book_columns(cls, section: dict[str, Any]) -> dict[str, Any]:
        if unknown := [name for name in section if name not in kinds()]:
            raise ValueError(f"{unknown[0]} is not one of {', '.join(kinds())}")
        return section

    @field_validator("dimensions")
    @classmethod
    def _name_new_dimensions(cls, section: dict[str, Any]) -> dict[str, Any]:
        for name in section:
            if not re.fullmatch(r"[a-z]{2,20}(_[a-z0-9]{1,20}){0,2}", name):
                raise ValueError(f"{name} must be in lower-case letters, like sales_team")
            taken = name in (*DIMENSIONS, *_RESERVED) or name.endswith(("_count", "_amount"))
            if taken or kinds().get(name, "text") != "text":
                raise ValueError(f"the name {name} is taken")
        return section

    @property
    def headings(self) -> dict[str, tuple[str, ...]]:
        return self.columns | self.dimensions


@dataclass(frozen=True)
class OpenQuestion:
    """Something that a file leaves open, and the mapping's entry that would settle it."""

    entry: tuple[str, ...]
    question: str
    choices: str


class Ambiguous(Exception):
    def __init__(self, *doubts: OpenQuestion) -> None:
        super().__init__(*doubts)
        self.doubts = doubts


def read_mapping(path: Path) -> Mapping:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_BYTES:,} bytes for a mapping file.")
    if (text := decode_text(path.read_bytes())) is None:
        raise InputError(f"{path} is not a text file.")
    try:
        # BaseLoader keeps every scalar as text. Any other would read the status "No" as false.
        entries = yaml.load(text, yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError) as error:
        where = getattr(error, "problem_mark", None)
        line = f", line {where.line + 1}" if where else ""
        raise InputError(f"{path}{line}: this is not valid YAML.") from None
    if not isinstance(entries, dict):
        raise InputError(f"{path} must hold entries such as `columns:` and `statuses:`.")
    if (version := entries.get("format", str(FORMAT))) != str(FORMAT):
        found = version if isinstance(version, str) else "unknown"
        raise InputError(f"{path} has format {found}, and this Munshi reads format {FORMAT}.")
    unanswered = [key for key, value in entries.items() if value == _OPEN] + [
        f"{key}.{inner}"
        for key, section in entries.items()
        if isinstance(section, dict)
        for inner, value in section.items()
        if value == _OPEN
    ]
    if unanswered:
        raise InputError(f'{path} still has "{_OPEN}" at {", ".join(unanswered)}. Fill it in.')
    try:
        return Mapping.model_validate({k: v for k, v in entries.items() if v not in _NOTHING})
    except ValidationError as error:
        fault = error.errors()[0]
        reason = fault["msg"].removeprefix("Value error, ")
        raise InputError(f"{path}, at {'.'.join(map(str, fault['loc']))}: {reason}.") from None


def draft_mapping(
    folder: Path, stem: str, given: Mapping, doubts: tuple[OpenQuestion, ...], headings: list[str]
) -> Path:
    """What was given, with a "?" for each doubt. It never overwrites one that was edited."""
    entries: dict[str, Any] = {"format": FORMAT} | given.model_dump(
        mode="json", exclude_defaults=True
    )
    for doubt in doubts:
        section = entries.setdefault(doubt.entry[0], {}) if len(doubt.entry) > 1 else entries
        section[doubt.entry[-1]] = doubt
    lines = [
        f'# Replace each "{_OPEN}", then give this file to `munshi load loans` beside the others.',
        f"# The file's columns: {_quoted(headings)}",
    ]
    for key, value in entries.items():
        if isinstance(value, dict):
            lines += [f"{key}:", *(f"  {_entry(inner, item)}" for inner, item in value.items())]
        else:
            lines.append(_entry(key, value))
    text = "\n".join(lines) + "\n"
    folder.mkdir(parents=True, exist_ok=True)
    stem = re.sub(r"[^\w-]+", "-", stem)[:60]
    path, number = folder / f"{stem}.yml", 1
    while path.exists() and path.read_bytes() != text.encode():
        number += 1
        path = folder / f"{stem}-{number}.yml"
    path.write_bytes(text.encode())
    return path


def _entry(key: str, value: object) -> str:
    name = key if re.fullmatch(r"[a-z_][a-z_0-9]*", key) else _quoted(key)
    if isinstance(value, OpenQuestion):
        return f'{name}: "{_OPEN}"  # {_printable(value.choices)}'
    if isinstance(value, list) and len(value) < 2:
        value = value[0] if value else None
    return f"{name}: {_quoted(value)}"


def _quoted(value: object) -> str:
    return _printable(json.dumps(value, ensure_ascii=False))


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)
