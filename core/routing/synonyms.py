"""The admin's own words: a TOML file of phrases, each with what Munshi should read instead."""

import re
import tomllib
import unicodedata
from pathlib import Path

from core.errors import InputError
from core.settings import Settings
from core.text.decoding import decode_text

MAX_BYTES = 100_000
MAX_PHRASE_CHARS = 200


class RoutingSettings(Settings):
    synonyms_file: Path | None = None


class Synonyms:
    """The file is read again whenever it changes, so an edit needs no restart."""

    def __init__(self, path: Path | None) -> None:
        self._path = path.expanduser() if path else None
        self._loaded: tuple[tuple[int, int], re.Pattern[str], dict[str, str]] | None = None

    def apply(self, text: str) -> str:
        if self._path is None:
            return text
        try:
            stat = self._path.stat()
            stamp = (stat.st_mtime_ns, stat.st_size)
            if not (loaded := self._loaded) or loaded[0] != stamp:
                meanings = read_synonyms(self._path)
                loaded = self._loaded = (stamp, _pattern(meanings), meanings)
        except OSError as error:
            raise InputError(
                f"Cannot read the synonyms in {self._path}: {error.strerror}."
            ) from None
        _, pattern, meanings = loaded
        return pattern.sub(lambda found: meanings.get(_folded(found[0]), found[0]), text)


def read_synonyms(path: Path) -> dict[str, str]:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} is larger than the {MAX_BYTES:,} bytes allowed for synonyms.")
    if (text := decode_text(content)) is None:
        raise InputError(f"{path} is not a text file.")
    try:
        # Messages are normalised so, and a phrase must be spelled as they are to match.
        entries = tomllib.loads("\n".join(unicodedata.normalize("NFKC", text).splitlines()))
    except (ValueError, RecursionError) as error:
        raise InputError(f'{path} is not lines of "phrase" = "meaning" in TOML: {error}.') from None
    for phrase, meaning in entries.items():
        if not isinstance(meaning, str) or not _folded(phrase):
            raise InputError(f'{path}: “{phrase[:60]}” must be written as "phrase" = "meaning".')
        if max(len(phrase), len(meaning)) > MAX_PHRASE_CHARS:
            raise InputError(f"{path}: “{phrase[:60]}” is over {MAX_PHRASE_CHARS} characters long.")
    return {_folded(phrase): meaning for phrase, meaning in entries.items()}


def _folded(phrase: str) -> str:
    return " ".join(phrase.lower().replace("-", " ").split())


def _pattern(meanings: dict[str, str]) -> re.Pattern[str]:
    longest_first = sorted(meanings, key=len, reverse=True)
    choices = "|".join(r"[ -]+".join(map(re.escape, phrase.split())) for phrase in longest_first)
    return re.compile(rf"(?<!\w)(?:{choices or '(?!)'})(?!\w)", re.IGNORECASE)
