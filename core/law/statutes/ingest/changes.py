"""One change to the library: what goes in, what goes out, and what follows from it."""

from collections.abc import Iterable, Mapping, Sequence

from core.law.citations import CitationFinder
from core.law.statutes.ingest.assembly import Assembled
from core.law.statutes.ingest.equivalents import replacements
from core.law.statutes.ingest.references import references
from core.law.statutes.ingest.summaries import (
    LIMITATION_SCHEDULE,
    is_summarised,
    limitation_summaries,
)
from core.law.statutes.library.facts import replaced_acts
from core.law.statutes.library.reading import LibraryReader
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.library.storage import LibraryWriter
from core.law.statutes.provision import Instrument, Link, Provision
from core.storage.database import Database


class LibraryChange:
    """Gathers instruments to store and to remove, then commits them in one transaction.

    Real texts never mix with the sample, so any change clears it.
    """

    def __init__(self, db: Database) -> None:
        self._db = db
        self.library = StatuteLibrary(LibraryReader(db))
        sample = self.library.origin == "sample"
        self.held: Mapping[str, Instrument] = {} if sample else self.library.instruments
        """The real instruments that were there before."""
        self._added: dict[str, Assembled] = {}
        self._removed = set(self.library.instruments) if sample else set()

    def put(self, instrument: Assembled) -> None:
        self._added[instrument.act.code] = instrument

    def remove(self, codes: Iterable[str]) -> None:
        self._removed.update(codes)

    def commit(self, listed: Sequence[Link] = (), *, sample: bool = False) -> list[str]:
        """`listed` replaces the stored tables of equivalents. Returns lines for the report."""
        lines = self._summarise_limitation_schedule()
        finder = CitationFinder({each.act: each.name for each in self._after().values()})
        cited = {code: references(each, finder) for code, each in self._added.items()}
        links, remarks = self._equivalents(listed)
        with self._db.write() as connection:
            writer = LibraryWriter(connection)
            writer.remove(self._removed)
            for code, each in self._added.items():
                writer.put(each.act, each.provisions, cited[code])
            if links is not None:
                writer.put_links(links)
            summary = writer.finish(sample=sample)
        return [*lines, *remarks, f"Loaded in all: {summary}."]

    def _after(self) -> dict[str, Instrument]:
        kept = {code: each for code, each in self.held.items() if code not in self._removed}
        return kept | {code: each.act for code, each in self._added.items()}

    def _summarise_limitation_schedule(self) -> list[str]:
        """With a new copy of the Act, and again when a real Schedule is taken out."""
        after, before = self._after(), self.held.get(LIMITATION_SCHEDULE)
        wanted = "LA" in self._added or (before and not is_summarised(before))
        if not wanted or "LA" not in after or LIMITATION_SCHEDULE in after:
            return []
        self.put(summaries := limitation_summaries(after["LA"]))
        return [
            f"The Limitation Act's Schedule is missing, so {len(summaries.provisions)} of its "
            "periods are given as summaries. `munshi pull orders` offers the whole of it."
        ]

    def _equivalents(self, listed: Sequence[Link]) -> tuple[list[Link] | None, list[str]]:
        """Worked out again only when an old or a new criminal code, or a table, has changed."""
        codes = {code for pair in replaced_acts().items() for code in pair}
        changed = codes & {*self._added, *self._removed}
        stored = (
            [link for link in self.library.links if link.kind == "listed"]
            if changed or listed
            else []
        )
        if not changed and list(listed) == stored:
            return None, []
        listed = listed or stored
        texts = {code: self._provisions(code) for code in codes & self._after().keys()}
        links, remarks = replacements(texts, listed)
        return [*listed, *links], [text for pair, text in remarks.items() if changed & set(pair)]

    def _provisions(self, code: str) -> list[Provision]:
        added = self._added.get(code)
        return added.provisions if added else self.library.provisions_of(code)
