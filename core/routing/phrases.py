"""The vocabulary files, and a table that finds their phrases among tokens."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

from core.routing.tokens import MessageToken
from core.text.data_files import data_file
from core.text.phrases import spelled_out

T = TypeVar("T")
VOCABULARY = Path(__file__).parent / "vocabulary"


@cache
def vocabulary(name: str) -> dict[str, dict[str, list[str]]]:
    """One file's phrases, spelled out, by table and key."""
    tables = data_file(__file__, f"vocabulary/{name}")
    return {
        table: {key: list(spelled_out(patterns)) for key, patterns in entries.items()}
        for table, entries in tables.items()
    }


@cache
def words(name: str) -> frozenset[str]:
    """One of the sets in `words.toml`."""
    return frozenset(vocabulary("words")["sets"][name])


class Phrases(Generic[T]):
    """A phrase in the singular matches its plural too; one in the plural matches only that."""

    def __init__(self, meanings: dict[str, T]) -> None:
        self.meanings = meanings
        self._openings: set[str] = set()
        shorter: Iterable[str] = meanings
        while shorter := {phrase.rpartition(" ")[0] for phrase in shorter if " " in phrase}:
            self._openings |= shorter

    def at(self, tokens: Sequence[MessageToken], first: int) -> list[tuple[int, T]]:
        """Each phrase that starts at a token, as where it stops and what it means. Best last."""
        found = []
        openings = [""]
        for index in range(first, len(tokens)):
            token = tokens[index]
            forms = (token.text,) if token.text == token.singular else (token.singular, token.text)
            phrases = [opening + form for opening in openings for form in forms]
            found += [(index + 1, self.meanings[p]) for p in phrases if p in self.meanings]
            if not (openings := [f"{p} " for p in phrases if p in self._openings]):
                break
        return found

    def words(self) -> set[str]:
        return set(" ".join(self.meanings).split())
