"""Instruments, their provisions and the links between them, as values."""

from typing import Literal, NamedTuple

from core.law.citations import Unit, label
from core.value import Value


class Key(NamedTuple):
    act: str
    section: str


InstrumentKind = Literal["act", "rules", "regulations", "directions", "orders", "schedule"]


class Instrument(Value):
    """An Act, rules, regulations or directions, or an Act's Orders or Schedules.

    It is the unit that is stored, replaced, removed and indexed.
    """

    code: str
    """ "NIA", or "CPC-Orders" for a part of an Act."""
    name: str
    kind: InstrumentKind = "act"
    part_of: str | None = None
    """For Orders and Schedules, the code of the Act under which they are cited."""
    digest: str = ""
    """Changes when, and only when, the stored content does."""
    source: str
    """Where the text came from, in words: "India Code", or a file's name."""
    url: str | None = None
    as_of: str = ""
    """The date of the text, worded to follow "as of": "May 2026", "its enactment on…"."""
    in_force: bool = True
    """False when it is known to be repealed, superseded or not yet in force."""
    status: str | None = None
    """A sentence on that: "It was superseded on 28 November 2025 by…"."""
    replaced_by: str | None = None
    """The code of the Act that took its place."""
    replaces: str | None = None
    replaced_on: str | None = None
    """The day of that change, on both Acts: "1 July 2024"."""
    own: bool = False
    """Loaded from the user's files, and so not replaced by the public pack."""
    on_shelf: bool = True
    """Part of a lender's everyday law: anything but the `acts` pack."""
    edition: str = ""
    """For a public text, a digest of its files and of the reader, so that a pull can skip it."""
    provisions: int = 0
    complete: bool = True
    """False for a selection, where a missing number may well exist."""
    gaps: tuple[str, ...] = ()
    """Numbers that the loaded copy skips. They may exist, so do not say that they do not."""

    @property
    def act(self) -> str:
        """The code under which its provisions are cited."""
        return self.part_of or self.code


def instrument_code(act: str, section: str) -> str:
    """The code of the instrument to which a provision belongs: "CPC", "CPC-Orders"."""
    if section[:1].isdigit():
        return act
    return f"{act}-Orders" if section.startswith("Order ") else f"{act}-Schedule"


class Provision(Value):
    act: str
    section: str
    """ "138", "498A", "Order 37 Rule 2", "Article 62" of a Schedule, "First Schedule", "4.2"."""
    title: str
    text: str
    """One line for each sub-section, clause, proviso, Explanation and Illustration."""
    chapter: str | None = None
    unit: Unit | None = None
    """What its instrument calls it. None leaves that to the instrument's code."""
    source: str = ""
    as_of: str = ""
    in_force: bool = True
    """False when its Act was replaced, or when it was itself repealed."""
    repealed: bool = False
    """This provision was repealed or omitted. Its text is only the note that says so."""
    abridged: bool = False
    summary: bool = False
    """The text is Munshi's own summary, and must never be quoted as the law."""
    damage: str | None = None
    """What is known to be wrong with the loaded copy."""
    amended_by_states: bool = False
    note: str | None = None
    """What else the text does not tell: that it was struck down, or is not yet in force."""

    @property
    def key(self) -> Key:
        return Key(self.act, self.section)

    @property
    def id(self) -> str:
        return f"{self.act}_{self.section.replace(' ', '_')}"

    @property
    def label(self) -> str:
        return label(self.act, self.section, self.unit)

    @property
    def damaged(self) -> bool:
        return self.damage is not None

    @property
    def cautions(self) -> tuple[str, ...]:
        """What a reader must be told whenever this text is shown."""
        cautions = []
        if self.summary:
            cautions.append(f"{self.label} is shown as a summary, not in the words of the Act.")
        if self.abridged:
            cautions.append(f"The loaded copy of {self.label} is abridged. Check it before citing.")
        if self.damage:
            cautions.append(f"The loaded copy of {self.label} is damaged: {self.damage}.")
        if self.note:
            cautions.append(f"{self.label}: {self.note}")
        if self.amended_by_states:
            cautions.append(f"Some States have amended {self.label}. This is the central text.")
        return tuple(cautions)


class Correspondence(Value):
    """The provision that replaced another, or that the other replaced. It may not be loaded."""

    act: str
    section: str
    subsection: str | None = None
    """The part that corresponds, if only a part does: "(4)" for IPC 420 in BNS 318."""
    inferred: bool = False
    """Found by comparing the texts, and not listed in a published table."""

    @property
    def key(self) -> Key:
        return Key(self.act, self.section)


class Link(NamedTuple):
    """`source` replaces `target`. A published table's row is kept as `listed`."""

    kind: Literal["replaces", "listed"]
    source: Key
    target: Key
    source_part: str | None = None
    inferred: bool = False
