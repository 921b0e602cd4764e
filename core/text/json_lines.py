"""Users' JSON Lines files."""

import json
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.text.decoding import decode_text, split_lines

MAX_FILE_BYTES = 20_000_000


def read_json_lines(path: Path) -> dict[int, Any]:
    """Each value by its line number. Blank lines are skipped."""
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES:,} bytes.")
    if (text := decode_text(content)) is None:
        raise InputError(f"{path} is not a text file.")
    values = {}
    for number, line in enumerate(split_lines(text), start=1):
        try:
            if line.strip():
                values[number] = json.loads(line)
        except (ValueError, RecursionError):
            raise InputError(f"{path}, line {number}: this is not JSON.") from None
    return values
