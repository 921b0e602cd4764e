"""The mapping file, in which a user settles what a loan file leaves open."""

import datetime as dt
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    FiniteFloat,
    ValidationError,
    field_validator,
)

from core.errors import InputError
from core.loans.ingest.source.naming import RESERVED
from core.loans.model.roles import LIVE_ROLES, role_named, roles
from core.text.decoding import decode_text
from core.value import Value

FORMAT = 2
MAX_BYTES = 100_000
SUFFIXES = (".yml", ".yaml")
_OPEN = "?"
_NOTHING = ("", "~", "null")
_NEVER_DIMENSIONS = frozenset(
    ("grade", "sub_grade", "term", "purpose", "home_ownership", "state", "status", "year",
     "emp_length", "verification", "loan_amnt", "funded_amnt", "int_rate", "annual_inc", "dti",
     "fico", "issue_d", "loan_id", "as_of", "live", "loan_key")
)  # fmt: skip
_DERIVED = ("quarter", "month", "income_band", "amount_band", "dti_band", "rate_band", "fico_band")


def _as_names(value: object) -> object:
    return () if value in _NOTHING else (value,) if isinstance(value, str) else value


def _by_role(section: object) -> object:
    """Under each role's present name, though a file may use its alias."""
    if not isinstance(section, dict):
        return section
    named = {key: role_named(key) for key in section}
    if unknown := [key for key, role in named.items() if not role or not role.headings]:
        offered = [name for name, role in roles().items() if role.headings]
        raise ValueError(f"{unknown[0]} is not one of {', '.join(offered)}")
    return {role.name: section[key] for key, role in named.items() if role}


def _role_or_none(name: str) -> str:
    if name != "none" and name not in LIVE_ROLES:
        raise ValueError(f"{name} is not one of {', '.join(LIVE_ROLES)} or none")
    return name


def _by_position(names: object) -> object:
    return dict(enumerate(names, start=1)) if isinstance(names, list) else names


Names = Annotated[tuple[str, ...], BeforeValidator(_as_names)]
"""A heading, one for each of several files, or none at all."""
Header = Annotated[dict[Annotated[int, Field(ge=1, le=2000)], str], BeforeValidator(_by_position)]
Edges = Annotated[tuple[FiniteFloat, ...], Field(min_length=1, max_length=50)]


class ModelInputs(Value):
    """Overrules what the credit model takes from the book. Columns go by heading or role."""

    use: Names = ()
    leave_out: Names = ()
    directions: dict[str, Literal["up", "down", "free"]] = {}


class Mapping(Value):
    format: int = FORMAT
    columns: Annotated[dict[str, Names], BeforeValidator(_by_role)] = {}
    dimensions: dict[str, Names] = {}
    leave_out: Names = ()
    statuses: dict[str, str] = {}
    values: Annotated[dict[str, dict[str, str]], BeforeValidator(_by_role)] = {}
    """For a role, what each of the file's codes stands for."""
    scale: Annotated[
        dict[str, Annotated[float, Field(gt=0, le=1e9)]], BeforeValidator(_by_role)
    ] = {}
    decimal: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    day_zero: dt.date | None = None
    day_is_year: bool | None = None
    currency: Annotated[str, Field(pattern="^[A-Z]{3}$")] | None = None
    words: dict[str, Names] = {}
    bands: dict[str, Edges] = {}
    measures: dict[str, dict[str, Any]] = {}
    model: ModelInputs = ModelInputs()
    headers: dict[str, Header] = {}
    """For each pattern of file names, the headings of a file that has none, by position."""
    as_of: dt.date | None = None
    month_zero: dt.date | None = None
    snapshots: dict[dt.date, Annotated[dict[str, str], BeforeValidator(_by_role)]] = {}
    """For each reporting date of a wide file, the heading that holds each role."""
    month_columns: Annotated[str, AfterValidator(_role_or_none)] | None = None
    """The role of the columns that are headed by a month alone."""
    revolving: bool = False
    allow_gaps: bool = False
    check_totals: bool = True

    @field_validator("dimensions")
    @classmethod
    def _name_new_dimensions(cls, section: dict[str, Any]) -> dict[str, Any]:
        for name in section:
            if not re.fullmatch(r"[a-z]{2,20}(_[a-z0-9]{1,20}){0,2}", name):
                raise ValueError(f"{name} must be in lower-case letters, like sales_team")
            role = role_named(name)
            taken = name in (*_DERIVED, *RESERVED) or name.endswith(("_count", "_amount"))
            if taken or (role and role.name in _NEVER_DIMENSIONS):
                raise ValueError(f"the name {name} is taken")
        return section

    @field_validator("bands")
    @classmethod
    def _rise(cls, section: dict[str, tuple[float, ...]]) -> dict[str, tuple[float, ...]]:
        for name, edges in section.items():
            if list(edges) != sorted(set(edges)):
                raise ValueError(f"the edges of {name} must rise")
        return section

    @property
    def headings(self) -> dict[str, tuple[str, ...]]:
        return self.columns | self.dimensions

    def over(self, earlier: "Mapping") -> "Mapping":
        """These entries, and the earlier ones that they do not replace."""
        entries = earlier.entries
        for key, value in self.entries.items():
            entries[key] = entries.get(key, {}) | value if isinstance(value, dict) else value
        return Mapping.model_validate(entries)

    @property
    def entries(self) -> dict[str, Any]:
        """As a file would hold them."""
        return self.model_dump(mode="json", exclude_defaults=True)


@dataclass(frozen=True)
class OpenQuestion:
    """Something that a file leaves open, and the mapping's entry that would settle it."""

    entry: tuple[str, ...]
    question: str
    choices: str
    options: tuple[tuple[str, str], ...] = ()
    """Each answer that a menu can offer: its wording, and its value in the mapping."""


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
    if (version := entries.get("format", str(FORMAT))) not in ("1", str(FORMAT)):
        found = version if isinstance(version, str) else "unknown"
        raise InputError(f"{path} has format {found}, and this Munshi reads up to {FORMAT}.")
    unanswered = [key for key, value in entries.items() if value == _OPEN] + [
        f"{key}.{inner}"
        for key, section in entries.items()
        if isinstance(section, dict)
        for inner, value in section.items()
        if value == _OPEN
    ]
    if unanswered:
        raise InputError(f'{path} still has "{_OPEN}" at {", ".join(unanswered)}. Fill it in.')
    return parse_mapping(entries, str(path))


def parse_mapping(entries: dict[str, Any], source: str) -> Mapping:
    given = {key: value for key, value in entries.items() if value not in _NOTHING}
    if isinstance(given.get("roles"), dict) and isinstance(given.get("columns", {}), dict):
        given["columns"] = given.pop("roles") | given.get("columns", {})
    try:
        return Mapping.model_validate(given | {"format": FORMAT})
    except ValidationError as error:
        fault = error.errors()[0]
        reason = fault["msg"].removeprefix("Value error, ")
        raise InputError(f"{source}, at {'.'.join(map(str, fault['loc']))}: {reason}.") from None


def draft_mapping(
    folder: Path, stem: str, given: Mapping, doubts: tuple[OpenQuestion, ...], headings: list[str]
) -> Path:
    """What was given, with a "?" for each doubt. It never overwrites one that was edited."""
    entries: dict[str, Any] = {"format": FORMAT} | given.entries
    for doubt in doubts:
        section = entries.setdefault(doubt.entry[0], {}) if len(doubt.entry) > 1 else entries
        role = role_named(doubt.entry[-1]) if doubt.entry[0] in ("columns", "scale") else None
        section.pop(doubt.entry[-1], None)
        section[(role and role.alias) or doubt.entry[-1]] = doubt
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
