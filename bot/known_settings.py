"""Finds the `MUNSHI_` settings that are set but that no Settings class reads."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path

from dotenv import dotenv_values
from pydantic import AliasChoices

from core.settings import Settings

PREFIX = "MUNSHI_"
_PACKAGES = ("bot", "core", "handlers")
_DECLARATION = re.compile(r"^class \w+\([^)]*Settings\b", re.MULTILINE)


@dataclass(frozen=True)
class UnknownSetting:
    name: str
    nearest: str | None

    @property
    def about_access(self) -> bool:
        return "ACCESS" in f"{self.name} {self.nearest}"

    def __str__(self) -> str:
        hint = f" Did you mean {self.nearest}?" if self.nearest else ""
        return f"{self.name} is not a setting.{hint}"


def known_settings() -> set[str]:
    names = set()
    for declared in _settings_classes():
        for name, field in declared.model_fields.items():
            alias = field.validation_alias
            aliases = alias.choices if isinstance(alias, AliasChoices) else [alias]
            names.add(declared.model_config["env_prefix"] + name)
            names.update(each for each in aliases if isinstance(each, str))
    return {name.upper() for name in names}


def unknown_settings() -> list[UnknownSetting]:
    """From the environment and `.env`. A misspelt prefix counts when the rest is an access list."""
    known = known_settings()
    given = {name.upper() for name in (*os.environ, *dotenv_values(".env"))}
    endings = [name.removeprefix(PREFIX) for name in known]
    unknown = []
    for name in sorted(given - known):
        prefix, _, rest = name.partition("_")
        misspelt = (
            rest.startswith("ACCESS_") and rest in endings and get_close_matches(prefix, ["MUNSHI"])
        )
        if name.startswith(PREFIX) or misspelt:
            nearest = get_close_matches(rest, endings, n=1, cutoff=0.75)
            unknown.append(UnknownSetting(name, PREFIX + nearest[0] if nearest else None))
    return unknown


def _settings_classes() -> Iterator[type[Settings]]:
    """Only the modules that declare one are imported, because others load PyTorch and the like."""
    root = Path(__file__).parents[1]
    for package in _PACKAGES:
        for path in (root / package).rglob("*.py"):
            if _DECLARATION.search(path.read_text(encoding="utf-8")):
                parts = path.relative_to(root).with_suffix("").parts
                module = import_module(".".join(parts).removesuffix(".__init__"))
                for found in vars(module).values():
                    if isinstance(found, type) and issubclass(found, Settings):
                        yield found
