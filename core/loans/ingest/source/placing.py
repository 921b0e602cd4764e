"""Which column has which role: by the mapping, then by its heading, then by what it holds."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cache

from core.errors import InputError
from core.loans.ingest.source.cells import ColumnCells
from core.loans.ingest.source.evidence import (
    fits,
    holds_month_ends,
    is_late,
    is_owed,
    shown_role,
    status_kinds,
    typical_ratio,
    typical_role,
)
from core.loans.ingest.source.gathering import Gathered
from core.loans.ingest.source.headings import (
    LOOSE,
    candidates,
    expanded_words,
    has_keywords,
    keyword_roles,
    tells_of,
)
from core.loans.ingest.source.mapping import Ambiguous, Mapping, OpenQuestion
from core.loans.ingest.source.reporting_dates import date_in
from core.loans.ingest.source.words import word_set
from core.loans.model.roles import LIVE_ROLES, roles
from core.text.prose import listed

OUTCOME_ROLES = ("status", "default_flag", "repaid_flag")
_WORTH_ASKING = (
    *("loan_amnt", "funded_amnt", "term", "int_rate", "annual_inc", "dti", "issue_d", "grade"),
    *("status", "outstanding", "dpd", "as_of"),
)
"""Between two columns for any other role, the first is taken, and the other keeps its heading."""
_ONLY_IF_LIVE = ("npa_flag", "write_off_flag", "demand", "collection", "stage", "bucket")
_FLOWS = ("demand", "collection")
_VAGUE_DATE = 4
"""The tier of the headings "Date" and "Month"."""
_MOST_IN_A_MONTH = 4.5
"""Instalments, since some loans are repaid weekly."""
_ANOTHER_UNIT = 500


@dataclass
class ColumnPlacement:
    roles: dict[str, int] = field(default_factory=dict)
    months: dict[dt.date, dict[str, int]] = field(default_factory=dict)
    """In a wide file, the place of each role on each reporting date."""
    as_of: dt.date | None = None
    """From a heading such as "POS as on 30-06-2026"."""
    undecided: dict[str, str] = field(default_factory=dict)
    """Roles that two columns could have, and that a live book's balances can do without."""

    @property
    def is_live(self) -> bool:
        return bool(self.months) or any(role in self.roles for role in LIVE_ROLES)

    @property
    def is_monthly(self) -> bool:
        """Whether its rows are of a reporting date, as balances and a month's collections are."""
        return self.is_live or {"demand", "collection"} <= self.roles.keys()

    @property
    def taken(self) -> set[int]:
        return {place for held in (self.roles, *self.months.values()) for place in held.values()}


def place_of(header: list[str], headings: Iterable[str]) -> int | None:
    folded = [heading.casefold() for heading in header]
    wanted = (" ".join(heading.split()).casefold() for heading in headings)
    return next((folded.index(heading) for heading in wanted if heading in folded), None)


def left_out_by(mapping: Mapping, header: list[str]) -> set[int | None]:
    """The places under `leave_out`, and that of the one heading which names a role set to null."""
    places = {place_of(header, [heading]) for heading in mapping.leave_out}
    named = {place_of(header, said) for said in mapping.headings.values()}
    for role in (role for role, said in mapping.columns.items() if not said):
        meant = [{it.column for it in candidates(heading)} for heading in header]
        rivals = [place for place, each in enumerate(meant) if role in each and place not in named]
        if len(rivals) == 1 and meant[rivals[0]] == {role}:
            places.add(rivals[0])
    return places


class Placer:
    def __init__(self, gathered: Gathered, mapping: Mapping, usual: dict[str, str]) -> None:
        """`usual` has the role of each heading in the book's other files."""
        self._header = gathered.table.header
        self._name = gathered.table.name
        self._notes = gathered.table.notes
        self._mapping = mapping
        self._usual = usual
        self._layout = ColumnPlacement()
        own = {place_of(self._header, said) for said in mapping.dimensions.values()}
        self._free = [place for place in gathered.places if place not in own]
        self._cells: Callable[[int], ColumnCells] = cache(gathered.sample)
        self._whole = gathered.cells
        self._headings = dict(enumerate(self._header))

    def is_about_loans(self) -> bool:
        """Any table may have an amount, a date and a status, so those alone do not show it."""
        if self._mapping.columns or self._mapping.snapshots or self._mapping.statuses:
            return True
        if sum(tells_of("loans", heading) for heading in self._header) > 1:
            return True
        found = {
            match.column: place
            for place in self._free
            for match in candidates(_undated(self._header[place]))
            if fits(roles()[match.column], self._cells(place), self._mapping)
        }
        if any(tells_of("loans", self._header[place]) for place in found.values()):
            return True
        telling = found.keys() - word_set("headings", "telling", "everyday_roles")
        said = status_kinds(self._cells(found["status"])) if "status" in found else set()
        all_known = len(set(found.values())) >= 0.75 * len(self._free)
        outcome = bool(said or found.keys() & OUTCOME_ROLES[1:])
        return len({found[it] for it in telling}) > 2 or "bad" in said or (outcome and all_known)

    def layout(self) -> ColumnPlacement:
        self._place_mapped()
        self._place_months()
        self._place_by_heading()
        self._place_by_values()
        self._tell_flows_from_totals()
        return self._layout

    def _open(self, role: str) -> bool:
        mapped = {role for role, said in self._mapping.columns.items() if not said}
        if role in OUTCOME_ROLES:
            mapped |= {role} if self._mapping.columns.keys() & OUTCOME_ROLES else set()
        return role not in (*self._layout.roles, *self._layout.undecided, *mapped)

    def _unplaced(self) -> list[int]:
        taken = self._layout.taken
        return [place for place in self._free if place not in taken]

    def _place_mapped(self) -> None:
        for role, headings in self._mapping.columns.items():
            if (place := place_of(self._header, headings)) is not None:
                self._layout.roles[role] = place
        given = self._mapping.snapshots.items()
        places = {d: {r: place_of(self._header, [h]) for r, h in it.items()} for d, it in given}
        if any(place is not None for month in places.values() for place in month.values()):
            for date, month in places.items():
                if absent := [role for role, place in month.items() if place is None]:
                    heading = self._mapping.snapshots[date][absent[0]]
                    raise InputError(f"{self._name} has no column “{heading}”, for {date}.")
                self._layout.months[date] = {role: place or 0 for role, place in month.items()}

    def _place_months(self) -> None:
        """Headings such as "DPD Jun-26". With one date among them, it is the file's."""
        months: dict[dt.date, dict[str, int]] = defaultdict(dict)
        bare = []
        for place in self._unplaced():
            if not (found := date_in(self._header[place])):
                continue
            named = [it.column for it in sorted(candidates(found.rest), key=lambda it: it.rank)]
            named = named or [it for it in keyword_roles() if has_keywords(found.rest, it)]
            if not found.rest:
                bare.append(self._header[place])
                named = self._named_in_titles()
            for role in (roles()[name] for name in named):
                if role.kind != "fact" and fits(role, self._cells(place), self._mapping):
                    months[found.date].setdefault(role.name, place)
                    break
        live = [date for date, held in months.items() if held.keys() & LIVE_ROLES]
        if len(live) > 1:
            self._layout.months |= {date: months[date] for date in sorted(live)}
        elif live:
            self._layout.as_of = live[0]
            self._headings |= {it: _undated(self._header[it]) for it in months[live[0]].values()}
        elif len(bare) > 2 and not self._layout.months and self._mapping.month_columns is None:
            options = [(roles()[name].label, name) for name in LIVE_ROLES] + [
                ("none of these", "none")
            ]
            question = f"the columns {listed(bare, most=3)} do not say what they hold"
            choices = f"{listed(list(LIVE_ROLES), last='or')}; or none"
            raise Ambiguous(OpenQuestion(("month_columns",), question, choices, tuple(options)))

    def _place_by_heading(self) -> None:
        rivals: dict[str, list[tuple[tuple[float, int], int]]] = defaultdict(list)
        # A list of branches may have the loans' heading for its code, and a better one beside it.
        usual = self._usual if len(self._usual.keys() & set(self._header)) > 1 else {}
        for place in self._unplaced():
            if role := usual.get(self._header[place]):
                rivals[role].append(((-2, 0), place))
                continue
            for match in candidates(self._headings[place]):
                tier, skipped = match.rank
                if fits(roles()[match.column], self._cells(place), self._mapping):
                    rank = tier if tier < LOOSE else tier - LOOSE + 0.5
                    rivals[match.column].append(((rank, skipped), place))
        live = self._layout.is_live or any(self._open(it) and it in rivals for it in LIVE_ROLES)
        monthly = {role for month in self._layout.months.values() for role in month}
        billed = {"demand", "collection"} <= rivals.keys()
        doubts = []
        for role in roles():
            free = self._unplaced()
            ranked = sorted(it for it in rivals.get(role, ()) if it[1] in free)
            wanted = live or role not in _ONLY_IF_LIVE or (billed and role in _FLOWS)
            idle = role in monthly or not wanted
            if not ranked or idle or not self._open(role):
                continue
            best = [place for rank, place in ranked if rank == ranked[0][0]]
            if role == "loan_id":
                best.sort(key=lambda place: -len(self._cells(place).raw))
            if role == "issue_d" and (live or billed) and ranked[0][0][0] >= _VAGUE_DATE:
                continue
            if len(best) > 1 and role in _WORTH_ASKING and not self._are_alike(best):
                if live and roles()[role].kind == "fact":
                    self._layout.undecided[role] = self._which(role, best).question
                    continue
                doubts.append(self._which(role, best))
            self._layout.roles[role] = best[0]
        if doubts:
            raise Ambiguous(*doubts)

    def _are_alike(self, places: list[int]) -> bool:
        """Columns that agree in every row leave nothing to choose."""
        first, *others = (it.cleaned.take(it.codes) for it in map(self._whole, places))
        return all(map(first.equals, others))

    def _which(self, role: str, places: list[int]) -> OpenQuestion:
        headings = [self._header[place] for place in places]
        names = listed([f"“{heading}”" for heading in headings], last="or")
        question = f"{roles()[role].alias or role} could be {names}"
        options = (*zip(headings, headings, strict=True), ("none of these", ""))
        return OpenQuestion(("columns", role), question, f"{names}, or null", options)

    def _place_by_values(self) -> None:
        layout = self._layout
        for place in self._unplaced():
            role = shown_role(self._cells(place), live=layout.is_live)
            if role and self._open(role) and not tells_of("another_time", self._header[place]):
                layout.roles[role] = place
        self._place_by_keywords(LIVE_ROLES)
        if self._open("loan_id"):
            ids = (place for place in self._unplaced() if self._is_id(place))
            if (first := next(ids, None)) is not None:
                layout.roles["loan_id"] = first
        # A table with no ids and no balances is of finished loans, and its headings must be exact.
        if not layout.is_live and "loan_id" not in layout.roles:
            return
        self._place_by_keywords(keyword_roles())
        self._place_by_figures()
        for place in self._unplaced():
            if (role := typical_role(self._cells(place))) and self._open(role):
                layout.roles[role] = place
        if self._open("as_of") and layout.is_monthly and not layout.months:
            dated = [place for place in self._unplaced() if self._is_reporting_date(place)]
            if len(dated) == 1:
                layout.roles["as_of"] = dated[0]

    def _place_by_keywords(self, among: Collection[str]) -> None:
        """For a role that no heading names outright: the one heading that has its keywords."""
        monthly = {role for month in self._layout.months.values() for role in month}
        for role in keyword_roles():
            if role not in among or role in monthly or not self._open(role):
                continue
            found = [
                place
                for place in self._unplaced()
                if has_keywords(self._headings[place], role)
                and fits(roles()[role], self._cells(place), self._mapping)
            ]
            if role == "collection" and "demand" not in self._layout.roles:
                found = [place for place in found if tells_of("a_month", self._header[place])]
            if len(found) == 1:
                self._layout.roles[role] = found[0]

    def _place_by_figures(self) -> None:
        """A balance is somewhat under the amount lent, and days are overdue where an amount is."""
        held = self._layout.roles
        lent = held.get("funded_amnt", held.get("loan_amnt"))
        tests = (
            ("outstanding", "owed", lent, is_owed),
            ("dpd", "late", held.get("overdue"), is_late),
        )
        for role, hints, other, bears_out in tests if self._layout.is_live else ():
            if other is None or self._layout.months or not self._open(role):
                continue
            found = [
                place
                for place in self._unplaced()
                if has_keywords(self._headings[place], role, hints)
                and bears_out(self._cells(place), self._cells(other))
            ]
            if len(found) == 1:
                held[role] = found[0]

    def _tell_flows_from_totals(self) -> None:
        """A total collection may be of the month or of the loan's life. Its size shows which."""
        held = self._layout.roles

        def is_monthly(role: str, yardstick: int | None) -> bool | None:
            if yardstick is None or role not in held or role in self._mapping.columns:
                return None
            heading = self._header[held[role]]
            if heading in self._usual or tells_of("a_month", heading):
                return None
            times = typical_ratio(self._cells(held[role]), self._cells(yardstick))
            return None if times is None or times > _ANOTHER_UNIT else times <= _MOST_IN_A_MONTH

        for role in _FLOWS:
            if is_monthly(role, held.get("installment", held.get("demand"))) is False:
                del held[role]
        for role in ("total_pymnt", "recoveries"):  # to a co-operative bank, collection is recovery
            if self._open("collection") and is_monthly(role, held.get("demand")):
                held["collection"] = held.pop(role)

    def _named_in_titles(self) -> list[str]:
        """The role of columns headed by a month alone, from the mapping, a title or a name."""
        if self._mapping.month_columns:
            return [it for it in LIVE_ROLES if it == self._mapping.month_columns]
        for text in (self._name.rpartition(", sheet ")[2], *self._notes):
            if len(found := [it for it in ("dpd", "outstanding") if has_keywords(text, it)]) == 1:
                return found
        return []

    def _is_id(self, place: int) -> bool:
        words, cells = set(expanded_words(self._header[place])), self._cells(place)
        named = words & word_set("headings", "ids", "words") and tells_of("a_loan", cells.heading)
        return bool(named) and fits(roles()["loan_id"], cells, self._mapping)

    def _is_reporting_date(self, place: int) -> bool:
        words = set(expanded_words(self._header[place]))
        vague = words <= word_set("headings", "telling", "any_date")
        return vague and holds_month_ends(self._cells(place))


def _undated(heading: str) -> str:
    found = date_in(heading)
    return found.rest if found else heading
