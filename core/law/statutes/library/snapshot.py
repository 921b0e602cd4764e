"""The whole corpus at one moment, in memory. It never changes, so threads share it freely."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from core.datasets.loadable import Origin
from core.law.citations import ActMention, Citation, CitationFinder, normal_section
from core.law.statutes.provision import Act, Correspondence, Key, Link, Provision


class StatuteLibrary:
    def __init__(
        self,
        acts: Iterable[Act] = (),
        provisions: Iterable[Provision] = (),
        links: Iterable[Link] = (),
        *,
        origin: Origin = "empty",
        version: str = "",
    ) -> None:
        self.version = version
        self.origin = origin
        self.acts = {act.code: act for act in acts}
        self.provisions = tuple(provisions)
        self.links = tuple(links)
        self._by_key = {provision.key: provision for provision in self.provisions}
        self._twins: dict[Key, list[Correspondence]] = defaultdict(list)
        self._references: dict[Key, list[Key]] = defaultdict(list)
        self._referrers: dict[Key, list[Key]] = defaultdict(list)
        for kind, source, target, part, inferred in self.links:
            if kind == "replaces":
                old = Correspondence(act=target.act, section=target.section, inferred=inferred)
                self._twins[source].append(old)
                new = old.but(act=source.act, section=source.section, subsection=part)
                self._twins[target].append(new)
            elif kind == "refers":
                self._references[source].append(target)
                self._referrers[target].append(source)

    def get(self, act: str, section: str) -> Provision | None:
        return self._by_key.get(Key(act, section)) or self._by_key.get(
            Key(act, normal_section(section))
        )

    def under(self, act: str, order: str) -> tuple[Provision, ...]:
        """The Rules of an Order."""
        prefix = f"{normal_section(order)} "
        return tuple(p for p in self.provisions if p.act == act and p.section.startswith(prefix))

    def twins(self, act: str, section: str) -> tuple[Correspondence, ...]:
        """What this provision replaced, or what replaced it."""
        return tuple(self._twins.get(Key(act, section), ()))

    def references(self, act: str, section: str) -> tuple[Key, ...]:
        """The loaded provisions that this one refers to, in the order of its text."""
        return tuple(self._references.get(Key(act, section), ()))

    def referrers(self, act: str, section: str) -> tuple[Key, ...]:
        return tuple(self._referrers.get(Key(act, section), ()))

    def citations(self, text: str) -> list[Citation]:
        """As `find_citations`, but also knowing the Acts that the user loaded."""
        return self._finder.citations(text)

    def find_acts(self, text: str) -> list[ActMention]:
        return self._finder.acts(text)

    def resolve_act(self, written: str) -> str | None:
        """The code that a code or a name stands for. The Act need not be loaded."""
        if code := next((code for code in self.acts if code.lower() == written.lower()), None):
            return code
        return self._finder.code_of(written)

    @cached_property
    def _finder(self) -> CitationFinder:
        return CitationFinder({code: act.name for code, act in self.acts.items()})
