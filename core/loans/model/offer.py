"""A book that has been sent in and does not serve yet, as the person who sent it is shown it."""

import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from core.loans.model.book import BOOK
from core.storage.generations import GenerationKind
from core.storage.home import Home
from core.value import Value

OFFERED = GenerationKind("book-offer", format=BOOK.format, keep=3)
STATE_FILE = "offer.json"
_KEPT_SECONDS = 24 * 3600

Totals = dict[str, dict[str, str]]
"""For each reporting date, the figures to hold against the lender's own, by their labels."""


class LoadQuestion(Value):
    entry: tuple[str, ...]
    """Where the answer goes in the mapping."""
    text: str
    options: tuple[tuple[str, str], ...]
    """Each answer's wording, and its value."""
    chosen: str | None = None


class BookOffer(Value):
    format: Literal[1] = 1
    id: str
    user: str
    files: tuple[str, ...]
    mapping: dict[str, Any]
    add: bool
    """Whether the files are added to the book, and do not replace it."""
    can_add: bool = False
    round: int = 0
    """Counts the readings, so that a click on an earlier one does nothing."""
    questions: tuple[LoadQuestion, ...] = ()
    fault: str | None = None
    generation: str | None = None
    """Set once a book has been built."""
    replaces: str | None = None
    outdated: bool = False
    """The serving book changed meanwhile, so this was built again."""
    source: str = ""
    reading: tuple[str, ...] = ()
    totals: Totals = {}


def offers_folder(home: Home) -> Path:
    return home.path / "offers"


def discard_book(home: Home, offer: BookOffer) -> None:
    if offer.generation:
        shutil.rmtree(home.generations.root / OFFERED.name / offer.generation, ignore_errors=True)


def sweep_offers(home: Home, *, user: str | None = None) -> None:
    """Delete the files of the offers that are over a day old, and of all those of `user`."""
    for state in offers_folder(home).glob(f"*/{STATE_FILE}"):
        with suppress(OSError):
            offer = BookOffer.model_validate_json(state.read_bytes())
            if time.time() - state.stat().st_mtime > _KEPT_SECONDS or offer.user == user:
                discard_book(home, offer)
                shutil.rmtree(state.parent)
