"""A load that waits for a person: for answers to what is open, then for the word to switch."""

import datetime as dt
import secrets
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.loans.ingest.columns.statuses import status_doubts
from core.loans.ingest.loader import BookLoader, Unsettled, split_paths
from core.loans.ingest.source.mapping import OpenQuestion, parse_mapping
from core.loans.ingest.source.reporting_dates import month_end
from core.loans.model.book import BOOK, Book
from core.loans.model.offer import (
    OFFERED,
    STATE_FILE,
    BookOffer,
    LoadQuestion,
    discard_book,
    offers_folder,
)
from core.loans.model.roles import roles

_FILES = "files"
_MOST_OPTIONS = 70
_MOST_QUESTIONS = 8
_MONTHS_OFFERED = 24


@dataclass(frozen=True)
class BookOffers:
    loader: BookLoader

    def open(self, paths: Sequence[Path], user: str) -> BookOffer:
        """The files are copied, and kept until the offer is taken, dropped or a day old."""
        data, mapping = split_paths(paths)
        add = self.loader.can_add()
        names = tuple(path.name for path in data)
        offer = BookOffer(
            id=secrets.token_hex(8), user=user, files=names, mapping=mapping.entries, add=add
        )
        (folder := self._folder(offer.id) / _FILES).mkdir(mode=0o700, parents=True)
        self._save(offer)
        for path in data:
            shutil.copyfile(path, folder / path.name)
        return self._built(offer)

    def answer(self, id: str, round: int, question: int, option: int) -> BookOffer:
        """The book is built again once nothing that must be answered is open."""
        with self.loader.home.generations.lock(OFFERED.name):
            offer = self._get(id)
            if round != offer.round:
                return offer
            asked = offer.questions[question]
            label, value = asked.options[option]
            entries: dict[str, Any] = dict(offer.mapping)
            section, *inner = asked.entry
            entries[section] = entries.get(section, {}) | {inner[0]: value} if inner else value
            questions = list(offer.questions)
            questions[question] = asked.but(chosen=label)
            offer = offer.but(mapping=entries, questions=tuple(questions))
            if offer.generation or all(it.chosen for it in questions):
                return self._built(offer)
            return self._save(offer)

    def redo(self, id: str, *, add: bool) -> BookOffer:
        return self._built(self._get(id).but(add=add))

    def take(self, id: str, round: int) -> BookOffer | None:
        """Switch to the offered book. If it is not the one shown, return what is now on offer."""
        generations = self.loader.home.generations
        with generations.lock(OFFERED.name), generations.lock(BOOK.name):
            offer = self._get(id)
            if round != offer.round or offer.generation is None:
                return offer
            serving = generations.current_name(BOOK)
            if serving not in (offer.replaces, offer.generation):
                return self._built(offer).but(outdated=True)
            try:
                generations.adopt(BOOK, OFFERED, offer.generation)
            except FileNotFoundError:
                return self._built(offer).but(outdated=True)
            self.drop(id)
        return None

    def drop(self, id: str) -> None:
        with suppress(InputError):
            discard_book(self.loader.home, self._get(id))
        shutil.rmtree(self._folder(id), ignore_errors=True)

    def _last_month(self) -> dt.date:
        """The latest that a file with no date could be of: the book's next, or else this one."""
        book = self.loader.base()
        return book.model.snapshots[-1] + dt.timedelta(days=28) if book else dt.date.today()

    def _folder(self, id: str) -> Path:
        if not id.isalnum():
            raise InputError("That is not a load of mine.")
        return offers_folder(self.loader.home) / id

    def _get(self, id: str) -> BookOffer:
        try:
            return BookOffer.model_validate_json((self._folder(id) / STATE_FILE).read_bytes())
        except FileNotFoundError:
            raise InputError(
                "That load is finished, cancelled or over a day old. See /munshi book."
            ) from None

    def _save(self, offer: BookOffer) -> BookOffer:
        draft = self._folder(offer.id) / f"{secrets.token_hex(4)}.part"
        draft.write_text(offer.model_dump_json(), encoding="utf-8")
        draft.replace(self._folder(offer.id) / STATE_FILE)
        return offer

    def _built(self, offer: BookOffer) -> BookOffer:
        discard_book(self.loader.home, offer)
        kept = offer.model_dump(include={"id", "user", "files", "mapping", "add"})
        offer = BookOffer(**kept, round=offer.round + 1, can_add=self.loader.can_add())
        paths = [self._folder(offer.id) / _FILES / name for name in offer.files]
        try:
            mapping = parse_mapping(offer.mapping, "The answers")
            built = self.loader.build(paths, mapping, add=offer.add, kind=OFFERED)
        except Unsettled as unsure:
            questions = (_asked(it, unsure.header, self._last_month()) for it in unsure.doubts)
            return self._save(offer.but(questions=tuple(questions)[:_MOST_QUESTIONS]))
        except InputError as error:
            return self._save(offer.but(fault=str(error)))
        book = Book(built.generation, self.loader.settings)
        optional = [
            _asked(it, (), self._last_month()) for it in _worth_asking(book, mapping.columns.keys())
        ]
        return self._save(
            offer.but(
                generation=built.generation.name,
                replaces=book.facts.replaces,
                source=book.source,
                reading=built.reading,
                totals=built.totals,
                questions=tuple(optional[:_MOST_QUESTIONS]),
            )
        )


def _worth_asking(book: Book, settled: Collection[str]) -> Iterator[OpenQuestion]:
    """What the book can do without, but is better for."""
    model = book.model
    numbers = [it.heading for it in model.columns if it.type == "number" and not it.role]
    for role in ("outstanding", "dpd") if model.has("live") and numbers else ():
        if not model.has(role) and role not in settled:
            options = tuple((heading, heading) for heading in numbers if heading)
            question = f"which column holds the {roles()[role].label}"
            yield OpenQuestion(("columns", role), question, "", (("none", ""), *options))
    yield from status_doubts(book.facts.unknown_statuses)


def _asked(doubt: OpenQuestion, header: Sequence[str], now: dt.date) -> LoadQuestion:
    options, text = doubt.options, doubt.question
    if doubt.entry == ("as_of",):
        months = (
            divmod(12 * now.year + now.month - 1 - back, 12) for back in range(_MONTHS_OFFERED)
        )
        ends = (month_end(year, month + 1) for year, month in months)
        options = tuple((f"{end:%d %B %Y}", str(end)) for end in ends)
    elif not options:
        options = (*((heading, heading) for heading in header if heading), ("none of these", ""))
    if doubt.entry[0] == "statuses":
        text = f"what the status “{doubt.entry[1] or '(blank)'}” means"
    elif doubt.entry[0] == "scale":
        text = f"{roles()[doubt.entry[1]].label}: {text}"
    return LoadQuestion(entry=doubt.entry, text=text, options=options[:_MOST_OPTIONS])
