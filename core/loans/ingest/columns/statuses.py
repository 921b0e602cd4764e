"""What has become of each loan, from a status column or a default flag."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.errors import InputError
from core.loans.ingest.source.cells import ColumnCells, Floats, Mask
from core.loans.ingest.source.mapping import Ambiguous, Mapping, OpenQuestion
from core.loans.ingest.source.meanings import (
    NEVER_LENT,
    bare_status,
    class_meaning,
    flag_meaning,
    status_meaning,
)
from core.loans.ingest.source.words import fold, synonyms
from core.loans.model.book import outcomes_among
from core.loans.settings import LoanSettings
from core.text.prose import counted, listed

_MEANINGS = ("Fully Paid", "Charged Off", "Default", "Current", "Late")
_MOST_STATUSES = 60
_LONGEST_STATUS = 80
_FLAGGED = {
    "default_flag": {"yes": "Default", "no": "Not Defaulted"},
    "repaid_flag": {"yes": "Fully Paid", "no": "Default"},
}
_ENDED_BADLY = ("Charged Off", "Default")
_ENDED_WELL = ("Fully Paid", "Not Defaulted")


@dataclass
class Statuses:
    """Shared by the files of one load, since one may hold the good loans and another the bad."""

    mapping: Mapping
    settings: LoanSettings
    aliases: dict[str, str] = field(default_factory=dict)
    """What each status means, where its name does not say."""
    held: set[str] = field(default_factory=set)
    _labels: dict[str, str] = field(default_factory=dict)
    _unknown: set[str] = field(default_factory=set)
    _losses: Counter[tuple[str, bool]] = field(default_factory=Counter)

    def remember(self, statuses: Iterable[str], unknown: Iterable[str]) -> None:
        """Those of the book that the files are added to."""
        self._labels = {_key(status): status for status in statuses}
        self.held, self._unknown = set(self._labels.values()), set(unknown)

    def read(
        self, columns: dict[str, ColumnCells], remarks: list[str], *, live: bool
    ) -> pa.Array | None:
        """A flag decides only the loans whose status is missing or unknown."""
        flag = next((name for name in _FLAGGED if name in columns and not live), None)
        flagged = self._read(columns[flag], _FLAGGED[flag]) if flag else None
        statuses = self._read(columns["status"], {}) if "status" in columns else flagged
        if statuses is None:
            return None
        decided = statuses is flagged
        if flag and not decided:
            unsure = _among(statuses, self._unknown) | np.asarray(statuses.is_null())
            bad = _among(statuses, self._meaning_any(_ENDED_BADLY))
            if differ := int((_among(flagged, ["Default"]) & ~unsure & ~bad).sum()):
                remarks.append(
                    f"“{columns[flag].heading}” marks {counted(differ, 'loan')} as defaulted "
                    "where the status does not. The status decides, unless a mapping file names "
                    f"{flag}."
                )
            decided = bool(unsure.any())
            statuses = pc.if_else(unsure, pc.coalesce(flagged, statuses), statuses)
        if flag and decided:
            remarks.append(
                f"Outcomes come from the flag “{columns[flag].heading}”. A flag cannot show that "
                "a loan is still running, so each loan that it decides counts as finished."
            )
        self.held.update(statuses.unique().drop_null().to_pylist())
        if not live and max(2, len(statuses) / 3) < statuses.null_count < len(statuses):
            raise Ambiguous(
                *status_doubts([""], f"{statuses.null_count:,} rows have a blank status")
            )
        return statuses

    def weigh(self, statuses: pa.Array, written_off: Floats) -> None:
        """Whether "Settled" is a loss shows in whether such loans have an amount written off."""
        for status in self._unknown.intersection(self.held):
            losses = written_off[_among(statuses, [status])] > 0
            self._losses.update({(status, True): losses.sum(), (status, False): (~losses).sum()})

    def settle(self, *, live: bool, rupees: bool) -> tuple[str, ...]:
        """Decide the statuses that depend on the whole book. Returns those still unknown."""
        self.held.discard(NEVER_LENT)
        if live:  # a loss asset is still on the book, until it is written off
            self.aliases |= {it: "Default" for it in self.held if class_meaning(it) == "npa"}
            letters = {it: synonyms("status_letters").get(fold(it), "") for it in self.held}
            if "Current" in letters.values() and all(letters.values()):
                self.aliases = letters | self.aliases
        has_bad = bool(self._meaning_any(_ENDED_BADLY) & self.held)
        for status in self._unknown & self.held:
            lost, whole = self._losses[status, True], self._losses[status, False]
            prepaid = live and rupees and fold(status) in synonyms("prepaid_in_india")
            if fold(status) in synonyms("ended") and (has_bad or live):
                self.aliases[status] = "Fully Paid"
            elif lost > 9 * whole and (live or fold(status) in synonyms("ended_somehow")):
                self.aliases[status] = "Charged Off"
            elif prepaid and not lost:
                self.aliases[status] = "Fully Paid"
        outcomes = outcomes_among(self.held, self.settings, self.aliases)
        unknown = sorted(self.held & self._unknown - {*outcomes.finished, *self.aliases})
        both_ends = (outcomes.defaulted or has_bad) and (
            outcomes.repaid or self._meaning_any(_ENDED_WELL) & self.held
        )
        if unknown and not both_ends and not live:
            # The missing end is probably among them, and the default rate would be 0% or 100%.
            names = listed([f"“{name}”" for name in unknown])
            question = f"the status {names} could mean repaid, defaulted or running"
            raise Ambiguous(*status_doubts(unknown, question))
        return tuple(unknown)

    @property
    def defaults(self) -> set[str]:
        named = outcomes_among(self.held, self.settings, self.aliases).defaulted
        return {*named, *self._meaning_any(_ENDED_BADLY) & self.held}

    def described(self, counts: dict[str, int], unknown: tuple[str, ...]) -> Iterator[str]:
        outcomes = outcomes_among(counts, self.settings, self.aliases)
        groups = {
            "Defaulted": outcomes.defaulted,
            "Repaid": outcomes.repaid,
            "Running": [it for it in counts if it not in (*outcomes.finished, *unknown)],
            "Unknown statuses, counted as running until a mapping file names them": unknown,
        }
        for title, members in groups.items():
            if said := [f"{it} {counts[it]:,}" for it in members if it in counts]:
                yield f"{title}: {'; '.join(said)}."

    def _meaning_any(self, meanings: tuple[str, ...]) -> set[str]:
        return {*meanings, *(said for said, meant in self.aliases.items() if meant in meanings)}

    def _read(self, column: ColumnCells, flags: dict[str, str]) -> pa.Array:
        cells = [bare_status(cell) for cell in column.distinct[: 100 * _MOST_STATUSES]]
        too_long = any(len(cell) > _LONGEST_STATUS for cell in cells)
        if too_long or len(set(map(fold, cells))) > _MOST_STATUSES:
            question = f"“{column.heading}” has too many or too long values to be a status"
            options = (("load it without a status", ""),)
            raise Ambiguous(
                OpenQuestion(("columns", "status"), question, "another column, or null", options)
            )
        cells += map(bare_status, column.distinct[len(cells) :])
        mapped = {_key(said): self._meaning(meant) for said, meant in self.mapping.statuses.items()}
        said = {flag_meaning(cell) for cell in cells if cell}
        if None in said and not {"yes", "no"} <= said:
            flags = {}  # among 1 and 2, there is no telling what 1 means
        labels: list[str | None] = [None] * len(cells)
        for place in np.argsort(-column.counts, kind="stable"):
            cell = cells[place]
            meant = mapped.get(_key(cell)) or flags.get(flag_meaning(cell) or "")
            labels[place] = self._label(cell, meant or status_meaning(cell))
        return column.texts(labels)

    def _label(self, cell: str, meant: str | None) -> str | None:
        """The book's own word is kept. A code or a flag is replaced by what it means."""
        is_code = not any(map(str.isalpha, cell)) or flag_meaning(cell)
        if meant == NEVER_LENT or (meant and is_code) or not cell:
            return meant
        label = self._labels.setdefault(_key(cell), cell)
        if meant is None:
            self._unknown.add(label)
        elif meant != label:
            self.aliases[label] = meant
        return label

    def _meaning(self, meant: str) -> str:
        named = (*self.settings.default_statuses, *self.settings.repaid_statuses)
        known = {fold(name): name for name in named} | synonyms("status") | synonyms("not_a_loan")
        if fold(meant) not in known:
            allowed = ", ".join(dict.fromkeys(known.values()))
            raise InputError(f"The mapping's status “{meant}” is not one of: {allowed}.")
        return known[fold(meant)]


def status_doubts(unknown: Iterable[str], question: str = "") -> tuple[OpenQuestion, ...]:
    choices, options = listed(list(_MEANINGS), last="or"), tuple((it, it) for it in _MEANINGS)
    return tuple(OpenQuestion(("statuses", name), question, choices, options) for name in unknown)


def _among(statuses: pa.Array, wanted: Iterable[str]) -> Mask:
    return np.asarray(pc.is_in(statuses, pa.array(list(wanted), pa.string())), dtype=bool)


def _key(status: str) -> str:
    """The code 01 is the code 1, and -1 is another."""
    bare = bare_status(status)
    return str(int(bare)) if re.fullmatch(r"-?[0-9]{1,9}", bare) else fold(bare) or bare
