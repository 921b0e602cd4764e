"""The TOML files of vocabulary and rules that ship beside the code."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def data_file(module_file: str, name: str) -> dict[str, Any]:
    """The contents of `name`.toml, relative to a module: `data_file(__file__, "orders")`.

    The result is shared between callers, so none may change it.
    """
    return tomllib.loads((Path(module_file).parent / f"{name}.toml").read_text(encoding="utf-8"))
