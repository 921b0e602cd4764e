"""How each loan ended, from a status column or a default flag."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

from core.errors import InputError
from core.loans.ingest.source.cells import ColumnCells
from core.loans.ingest.source.mapping import Ambiguous, Mapping, OpenQuestion
from core.loans.ingest.source.words import fold, synonyms
from core.loans.model.book import Outcomes
from core.loans.settings import LoanSettings
from core.text.prose import counted, listed

NEVER_LENT = "never lent"
STATUS_CHOICES = "Fully Paid, Charged Off, Default, Current or Late"
_MOST_STATUSES = 60
_LONGEST_STATUS = 80
_FLAGGED = {
    "default_flag": {"yes": "Default", "no": "Not Defaulted"},
    "repaid_flag": {"yes": "Fully Paid", "no": "Default"},
}
_ENDED_BADLY = ("Charged Off", "Default")
_ENDED_WELL = ("Fully Paid", "Not Defaulted")
_OVERDUE = re.compile(
    r"(?:late|past due|overdue|delinquent|dpd)[ (<>]*\d.*|[\d+ -]+dpd", re.IGNORECASE
)
"""These are running, and keep their own names so that a setting can count some as defaults."""
_OFF_POLICY = re.compile(r"does not meet the credit policy\W+status\W+", re.IGNORECASE)


@dataclass
class Statuses:
    """Shared by the files of one load, since one may hold the good loans and another the bad."""

    mapping: Mapping
    settings: LoanSettings
    aliases: dict[str, str] = field(default_factory=dict)
    """What the files called each status."""
    _unknown: dict[str, str] = field(default_factory=dict)

    def read(self, columns: dict[str, ColumnCells], remarks: list[str]) -> pd.Series | None:
        """A flag decides only the loans whose status is missing or unknown."""
        flag = next((name for name in _FLAGGED if name in columns), None)
        flagged = self._labels(columns[flag], _FLAGGED[flag]) if flag else None
        if "loan_status" not in columns:
            statuses = flagged
        else:
            statuses = self._labels(columns["loan_status"], {})
            unsure = statuses.isna() | statuses.isin(self._unknown.values())
            if (
                flag
                and (
                    differ := (flagged == "Default") & ~unsure & ~statuses.isin(_ENDED_BADLY)
                ).any()
            ):
                remarks.append(
                    f"“{columns[flag].heading}” marks {counted(int(differ.sum()), 'loan')} as "
                    "defaulted where the status does not. The status decides, unless a mapping "
                    f"file names {flag}."
                )
            if flagged is None or not unsure.any():
                return statuses
            statuses = statuses.mask(unsure & flagged.notna(), flagged)
        if flag:
            remarks.append(
                f"Outcomes come from the flag “{columns[flag].heading}”. A flag cannot show that "
                "a loan is still running, so each loan that it decides counts as finished."
            )
        return statuses

    def with_default_dates(self, loans: pd.DataFrame, lines: list[str]) -> pd.Series:
        """Some lenders have no status for a default: the loan stays "Late", and gains a date."""
        statuses = loans["loan_status"]
        if "default_d" not in loans:
            return statuses
        named = Outcomes.among(statuses.dropna().unique(), self.settings, self.aliases).defaulted
        bad = statuses.isin([*named, *_ENDED_BADLY])
        dated = loans["default_d"].notna() & ~bad
        if not dated.any():
            return statuses
        those = f"{counted(int(dated.sum()), 'loan')} with a default date"
        if bad.any():
            lines.append(f"Check {those} and a status that is not a default. The status decides.")
            return statuses
        lines.append(
            f"No status means a default, so {those} counted as Default, whatever the status. "
            "To go by the status alone, set default_d to null in a mapping file."
        )
        return statuses.mask(dated, "Default")

    def settle(self, statuses: pd.Series) -> tuple[pd.Series, tuple[str, ...]]:
        """The whole book's statuses, and those among them that remain unknown."""
        held = set(statuses.dropna().unique())
        if held.intersection(_ENDED_BADLY):
            ended = {name: synonyms("ended").get(fold(name)) for name in held}
            repaid = {name: meant for name, meant in ended.items() if meant and meant != name}
            statuses = statuses.replace(repaid) if repaid else statuses
            self.aliases |= repaid
            held = held.difference(repaid).union(repaid.values())
        outcomes = Outcomes.among(held, self.settings, self.aliases)
        unknown = sorted(held.intersection(self._unknown.values()).difference(outcomes.finished))
        both_ends = (outcomes.defaulted or held.intersection(_ENDED_BADLY)) and (
            outcomes.repaid or held.intersection(_ENDED_WELL)
        )
        if unknown and not both_ends:
            # The missing end is probably among them, and the default rate would be 0% or 100%.
            names = listed([f"“{name}”" for name in unknown])
            question = f"the status {names} could mean repaid, defaulted or running"
            raise Ambiguous(*status_doubts(unknown, question))
        return statuses, tuple(unknown)

    def _labels(self, column: ColumnCells, flags: dict[str, str]) -> pd.Series:
        too_long = any(len(cell) > _LONGEST_STATUS for cell in column.distinct)
        if too_long or len({fold(cell) for cell in column.distinct}) > _MOST_STATUSES:
            question = f"“{column.heading}” has too many or too long values to be a status"
            raise Ambiguous(
                OpenQuestion(("columns", "loan_status"), question, "another column, or null")
            )
        mapped = {_key(said): self._meaning(meant) for said, meant in self.mapping.statuses.items()}
        said = {synonyms("flag").get(_key(cell)) for cell in column.distinct if cell}
        if None in said and not {"yes", "no"} <= said:
            flags = {}  # among 1 and 2, there is no telling what 1 means
        labels: list[str | None] = []
        for cell in column.distinct:
            key = _key(cell)
            known = (
                mapped.get(key)
                or flags.get(synonyms("flag").get(key, ""))
                or synonyms("status").get(key)
                or synonyms("not_a_loan").get(key)
                or (cell if _OVERDUE.fullmatch(cell) else None)
            )
            if known and cell and key != fold(known) and known != NEVER_LENT:
                self.aliases[cell] = known
            labels.append(known or (self._unknown.setdefault(key, cell) if cell else None))
        return column.texts(labels)

    def _meaning(self, meant: str) -> str:
        named = (*self.settings.default_statuses, *self.settings.repaid_statuses)
        known = {fold(name): name for name in named} | synonyms("status")
        if fold(meant) not in known:
            allowed = ", ".join(dict.fromkeys(known.values()))
            raise InputError(f"The mapping's status “{meant}” is not one of: {allowed}.")
        return known[fold(meant)]


def status_doubts(unknown: Iterable[str], question: str = "") -> tuple[OpenQuestion, ...]:
    return tuple(OpenQuestion(("statuses", name), question, STATUS_CHOICES) for name in unknown)


def _key(status: str) -> str:
    if number := re.fullmatch(r"(-?[0-9]+)(?:[.,]0+)?", status):
        return number[1]
    return fold(_OFF_POLICY.sub("", status)) or status
