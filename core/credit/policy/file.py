"""The policy file: a lender's rules as its credit head wrote them."""

import hashlib
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import BeforeValidator, Field, ValidationError, model_validator

from core.errors import InputError
from core.text.decoding import decode_text
from core.value import Value

DEFAULT_FILE = Path(__file__).with_name("default.yml")
MAX_BYTES = 100_000
Action = Literal["refer", "decline"]
Several = Annotated[
    tuple[str, ...], BeforeValidator(lambda it: (it,) if isinstance(it, str) else it)
]
Percent = Annotated[
    float,
    BeforeValidator(lambda it: it.removesuffix("%") if isinstance(it, str) else it),
    Field(ge=0, le=100),
]


class WrittenRule(Value):
    """Limits stay as text here, because only a book can say what "5 years" is a limit on."""

    check: str
    only_for: dict[str, Several] = {}
    except_for: dict[str, Several] = {}
    refer_above: str | None = None
    decline_above: str | None = None
    refer_below: str | None = None
    decline_below: str | None = None
    refer_if: Several = ()
    decline_if: Several = ()
    if_missing: Action | None = None
    reason: str = Field(default="", max_length=300)

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        stated = {name: getattr(self, name) for name in self.model_fields_set - {"reason"}}
        if empty := [name for name, value in stated.items() if value in ("", ("",), ())]:
            raise ValueError(f"{empty[0]} is empty")
        if not any(name.startswith(("refer", "decline", "if_")) for name in stated):
            raise ValueError("it needs a limit, such as refer_above or decline_below")
        return self


class Pricing(Value):
    """Each in percent, and the costs by the year."""

    cost_of_funds: Percent | None = None
    operating_cost: Percent | None = None
    loss_given_default: Percent | None = None


class PolicyFile(Value):
    format: Literal["1"] = "1"
    name: str = Field(default="", max_length=100)
    rules: dict[str, WrittenRule] = {}
    pricing: Pricing = Pricing()

    @cached_property
    def stored(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    @cached_property
    def version(self) -> str:
        """Changes with any rule, and not with a comment."""
        return hashlib.sha256(self.stored.encode()).hexdigest()[:8]

    @property
    def title(self) -> str:
        return f"{self.name} ({self.version})" if self.name else self.version


class _StrictLoader(yaml.BaseLoader):
    """Keeps every scalar as text, and refuses a repeated key, which would drop a rule unseen."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value]
        for place, (key, _) in enumerate(node.value):
            if key.value in keys[:place]:
                problem = f"“{key.value}” is there twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
        return super().construct_mapping(node, deep)


def read_policy(path: Path | None) -> PolicyFile:
    """An edit takes effect at the next decision. A faulty file stops all of them."""
    path = path or DEFAULT_FILE
    try:
        stat = path.stat()
        if stat.st_size > MAX_BYTES:
            raise InputError(f"The policy file {path.name} is over {MAX_BYTES:,} bytes.")
        return _read(path, stat.st_mtime_ns, stat.st_size)
    except OSError as error:
        raise InputError(f"MUNSHI_POLICY_FILE cannot be read: {error.strerror}.") from None


@lru_cache(maxsize=4)
def _read(path: Path, *changed: int) -> PolicyFile:
    where = f"The policy file {path.name}"
    try:
        entries = yaml.load(decode_text(path.read_bytes()) or "", _StrictLoader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{where}{line}: {error.problem}.") from None
    except (yaml.YAMLError, RecursionError):
        entries = None
    if not isinstance(entries, dict) or "rules" not in entries:
        raise InputError(f"{where} must be YAML with an entry `rules:`.")
    try:
        return PolicyFile.model_validate(entries | {"rules": entries["rules"] or {}})
    except ValidationError as error:
        fault = error.errors()[0]
        reason = fault["msg"].removeprefix("Value error, ")
        reason = "there is no such entry" if fault["type"] == "extra_forbidden" else reason
        raise InputError(f"{where}, at {' > '.join(map(str, fault['loc']))}: {reason}.") from None
