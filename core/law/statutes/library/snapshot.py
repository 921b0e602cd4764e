"""The library at one version: its instruments in memory, their provisions read on demand."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from cachetools import LRUCache

from core.law.citations import (
    ActMention,
    Citation,
    CitationFinder,
    act_codes,
    act_name,
    normal_section,
    section_order,
)
from core.law.statutes.library.facts import with_notes, with_status
from core.law.statutes.library.reading import LibraryReader
from core.law.statutes.library.register import MissingLaw, missing_laws
from core.law.statutes.provision import (
    Correspondence,
    Instrument,
    Key,
    Link,
    Provision,
    instrument_code,
)

_CACHED_PROVISIONS = 4_000


class StatuteLibrary:
    """Threads share one. A provision that a later load removed reads as None."""

    def __init__(self, reader: LibraryReader) -> None:
        self._reader = reader
        self.version, self.origin, stored = reader.contents()
        instruments = [with_status(instrument) for instrument in stored]
        rank = {code: place for place, code in enumerate(act_codes())}
        instruments.sort(key=lambda each: (rank.get(each.act, len(rank)), each.code))
        self.instruments: dict[str, Instrument] = {each.code: each for each in instruments}
        """All that is stored, by code. An Act's Orders and Schedules have entries of their own."""
        self.acts: dict[str, Instrument] = {}
        """By the code in `Provision.act`: Acts, rules, regulations and directions."""
        for each in instruments:
            self.acts.setdefault(each.act, each)
        self.size = sum(each.provisions for each in instruments)
        """The number of provisions."""
        self._cache: LRUCache[Key, Provision | None] = LRUCache(_CACHED_PROVISIONS)
        self._caching = threading.Lock()

    def get(self, act: str, section: str) -> Provision | None:
        keys = Key(act, section), Key(act, normal_section(section))
        return next(iter(self.get_many(keys).values()), None)

    def get_many(self, keys: Iterable[Key]) -> dict[Key, Provision]:
        """Those that are loaded, in the order asked for."""
        wanted = [Key(*key) for key in keys if key[0] in self.acts]
        with self._caching:
            known = {key: self._cache[key] for key in wanted if key in self._cache}
        if unread := set(wanted) - known.keys():
            read = map(with_notes, self._reader.provisions(unread))
            known |= dict.fromkeys(unread) | {provision.key: provision for provision in read}
            with self._caching:
                self._cache.update(known)
        return {key: provision for key in wanted if (provision := known[key])}

    def provisions_of(self, instrument: str) -> list[Provision]:
        """The provisions of one of `instruments`, in their order."""
        return [with_notes(provision) for provision in self._reader.provisions_of(instrument)]

    def all_provisions(self) -> Iterator[Provision]:
        """Reads the whole library, so it has no place in answering a question."""
        for code in self.instruments:
            yield from self.provisions_of(code)

    def instrument_of(self, key: Key) -> Instrument:
        """The instrument that holds a loaded provision."""
        return self.instruments.get(instrument_code(*key)) or self.acts[key[0]]

    def sections_of(self, act: str) -> list[str]:
        """The numbers of an Act's provisions, with those of its Orders and Schedules."""
        return self._reader.sections_of(act)

    def under(self, act: str, order: str) -> tuple[Provision, ...]:
        """The Rules of an Order."""
        prefix = f"{normal_section(order)} "
        keys = (Key(act, number) for number in self.sections_of(act) if number.startswith(prefix))
        return tuple(self.get_many(keys).values())

    def equivalents(self, act: str, section: str) -> tuple[Correspondence, ...]:
        """What this provision replaced, or what replaced it."""
        return tuple(self._equivalents.get(Key(act, section), ()))

    def references(self, act: str, section: str) -> tuple[Key, ...]:
        """The loaded provisions that this one refers to, in the order of its text."""
        return tuple(target for _, target in self._reader.references(source=Key(act, section)))

    def referrers(self, act: str, section: str) -> tuple[Key, ...]:
        """The provisions that refer to this one, those of its own Act first."""
        keys = [source for source, _ in self._reader.references(target=Key(act, section))]
        return tuple(sorted(keys, key=lambda k: (k.act != act, k.act, section_order(k.section))))

    def all_references(self) -> list[tuple[Key, Key]]:
        return self._reader.references()

    def citations(self, text: str) -> list[Citation]:
        """As `find_citations`, but also knowing the Acts that the user loaded."""
        return self._finder.citations(text)

    def find_acts(self, text: str) -> list[ActMention]:
        return self._finder.acts(text)

    def resolve_act(self, written: str) -> str | None:
        """The code that a code or a name stands for. The Act need not be loaded."""
        if code := next((code for code in self.acts if code.lower() == written.lower()), None):
            return code
        return self._finder.code_of(act_name(written))

    def missing(self, text: str, background: str = "") -> list[MissingLaw]:
        """The laws that a question names or is plainly about, and that are not loaded."""
        return missing_laws(text, self.find_acts(text), self.instruments, background)

    @cached_property
    def links(self) -> list[Link]:
        return self._reader.links()

    @cached_property
    def _equivalents(self) -> dict[Key, list[Correspondence]]:
        found = defaultdict(list)
        for kind, source, target, part, inferred in self.links:
            if kind == "replaces":
                old = Correspondence(act=target.act, section=target.section, inferred=inferred)
                found[source].append(old)
                found[target].append(old.but(**source._asdict(), subsection=part))
        return found

    @cached_property
    def _finder(self) -> CitationFinder:
        return CitationFinder({code: act.name for code, act in self.acts.items()})
