"""The words of statute search, as data. None of it is law, and none of it is ever quoted."""

import hashlib
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


def table(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def indexed_digest() -> str:
    """Of the files whose words go into the index, so that editing one rebuilds it."""
    paths = [*sorted(FOLDER.glob("plain/*.toml")), FOLDER / "subjects.toml", FOLDER / "cues.toml"]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:12]
