"""The words of statute search, as data. None of it is law, and none of it is ever quoted."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from core.text.data_files import data_file

FOLDER = Path(__file__).parent


def table(name: str) -> dict[str, Any]:
    return data_file(__file__, name)


@cache
def indexed_digest() -> str:
    """Of the files whose words go into the index, so that editing one rebuilds it."""
    paths = [*sorted(FOLDER.glob("plain/*.toml")), FOLDER / "subjects.toml", FOLDER / "cues.toml"]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:12]
