"""The words of statute search, as data. None of it is law, and none of it is ever quoted."""

from pathlib import Path
from typing import Any

from core.text.data_files import data_file

FOLDER = Path(__file__).parent


def table(name: str) -> dict[str, Any]:
    return data_file(__file__, name)
