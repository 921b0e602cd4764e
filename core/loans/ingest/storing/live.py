"""The columns that are worked out for running loans: live, NPA, bucket, stage, months on book."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from core.loans.ingest.source.meanings import class_meaning, flag_meaning
from core.loans.ingest.source.words import fold, synonyms
from core.loans.ingest.storing.parts import among, literal
from core.loans.model.roles import roles
from core.loans.model.semantic import Column

BUCKETS = {"0": 0, "1-30": 30, "31-60": 60, "61-90": 90, "91-180": 180, "181-365": 365}
LAST_BUCKET = "365+"
SMA_CLASSES = {"Standard": 0, "SMA-0": 30, "SMA-1": 60}
CLOSED, WRITTEN_OFF = "Closed", "Written off"
ORDERS = {
    "dpd_bucket": (*BUCKETS, LAST_BUCKET),
    "prev_bucket": (*BUCKETS, LAST_BUCKET),
    "next_bucket": (*BUCKETS, LAST_BUCKET, CLOSED, WRITTEN_OFF),
    "sma_class": (*SMA_CLASSES, "SMA-2", "NPA"),
}
NPA_AFTER_DAYS = 90
LOAN_KEY = "(md5_number_lower(loan_id) >> 1)::BIGINT"
"""The same number for a loan in every month, with no register of loans to keep."""
NO_LOANS = "SELECT '' WHERE false"
_PREVIOUS = {"dpd": "prev_dpd", "dpd_bucket": "prev_bucket", "npa": "prev_npa"}
_PREVIOUS |= {"outstanding": "prev_outstanding"}
WORKED_OUT = (
    *("written_off", "live", "npa", "dpd_bucket", "sma_class", "stage", "mob"),
    *("loan_key", "peak_dpd", "next_bucket", *_PREVIOUS.values()),
)


@dataclass(frozen=True)
class LiveColumns:
    """The SQL for one book. `columns` are those of its files, with the values that they hold."""

    columns: Mapping[str, Column]
    aliases: Mapping[str, str]
    revolving: bool = False
    panel: bool = False
    """Whether the book has several snapshots."""

    def described(self) -> dict[str, Column]:
        names = [name for step in self._steps() for name in step]
        if self.panel:
            names += ["loan_key", *self._previous(names).values()]
            names += ["next_bucket"] * self._has("dpd")
        return {name: roles()[name].column() for name in names}

    def written_off(self, rows: str) -> str:
        """Selects the ids of those that are."""
        return f"SELECT loan_id FROM ({rows}) WHERE {self._written_off()} = 1"

    def query(
        self, rows: str, before: str | None = None, after: str | None = None, lost: str = NO_LOANS
    ) -> str:
        """`before` selects the finished snapshot before these rows, and `after` the next rows.

        `lost` selects the loans that another file says were written off.
        """
        if self.panel:
            rows = self._with_history(f"SELECT *, {LOAN_KEY} AS loan_key FROM ({rows})", before)
        rows = _stepped(rows, self._steps())
        if self._has("borrower_id") and "npa" in self.described() and not self._own_npa():
            tainted = f"borrower_id IN (SELECT borrower_id FROM ({rows}) WHERE npa = 1)"
            npa = f"(npa = 1 OR live = 1 AND coalesce({tainted}, false))::TINYINT"
            rows = f"SELECT * REPLACE ({npa} AS npa) FROM ({rows})"
            again = {n: sql for n, sql in self._classes().items() if n != "peak_dpd"}
            changed = ", ".join(f"{sql} AS {name}" for name, sql in again.items())
            rows = f"SELECT * REPLACE ({changed}) FROM ({rows})" if changed else rows
        return self._with_next(rows, after, lost) if self.panel and self._has("dpd") else rows

    def _has(self, role: str) -> bool:
        return role in self.columns and self.columns[role].role == role

    def _steps(self) -> list[dict[str, str]]:
        """Each step may use the columns of those before it."""
        first = {"written_off": self._written_off(), "live": self._live()}
        second = {}
        if self._has("dpd"):
            second["dpd_bucket"] = _by_days(BUCKETS, LAST_BUCKET)
        if self._has("dpd") or self._own_npa():
            second["npa"] = f"(live = 1 AND ({self._own_npa() or self._npa_by_rule()}))::TINYINT"
        if self._has("as_of") and self._has("issue_d") and not self._has("mob"):
            second["mob"] = "date_diff('month', issue_d, as_of)"
        return [first, second, self._classes()]

    def _classes(self) -> dict[str, str]:
        if not self._has("dpd"):
            return {}
        classes = {"sma_class": f"if(npa = 1, 'NPA', {_by_days(SMA_CLASSES, 'SMA-2')})"}
        if not self._has("stage"):
            stages = "WHEN npa = 1 THEN 3 WHEN dpd > 30 THEN 2 WHEN dpd IS NOT NULL THEN 1"
            classes["stage"] = f"(CASE WHEN live = 0 THEN NULL {stages} END)::BIGINT"
        if self.panel:
            classes["peak_dpd"] = "greatest(dpd, earlier_peak)"
        return classes

    def _values(self, role: str) -> Iterable[str]:
        return map(str, self.columns[role].values) if self._has(role) else ()

    def _status(self, *meanings: str) -> str:
        held = self._values("status")
        return among("status", [it for it in held if self.aliases.get(it, it) in meanings])

    def _status_in(self, *sections: str) -> str:
        held = self._values("status")
        return among(
            "status", [it for it in held if any(fold(it) in synonyms(s) for s in sections)]
        )

    def _class(self, meaning: str) -> str:
        held = self._values("asset_class")
        return among("asset_class", [it for it in held if class_meaning(it) == meaning])

    def _flagged(self, role: str) -> str:
        return among(role, [it for it in self._values(role) if flag_meaning(it, role) == "yes"])

    def _written_off(self) -> str:
        signs = [self._status("Charged Off"), self._class("written off")]
        signs.append(self._flagged("write_off_flag"))
        if self._has("charged_off_amnt") and self._has("outstanding"):
            signs.append("coalesce(charged_off_amnt > 0 AND coalesce(outstanding, 0) = 0, false)")
        return f"({' OR '.join(signs)})::TINYINT"

    def _live(self) -> str:
        ended = [self._status("Fully Paid"), self._class("closed"), f"{self._written_off()} = 1"]
        if not self._has("outstanding") or self.revolving:
            owing = f"NOT {self._status_in('ended', 'ended_somehow')}"
        else:
            # A blank balance beside days past due is one that the lender has not disclosed.
            undisclosed = "dpd IS NOT NULL" if self._has("dpd") else "false"
            undisclosed += f" AND NOT {self._status_in('ended', 'ended_somehow')}"
            owing = f"coalesce(outstanding > 0, {undisclosed}) OR {self._status_in('open')}"
        return f"(NOT ({' OR '.join(ended)}) AND ({owing}))::TINYINT"

    def _own_npa(self) -> str | None:
        # A column that holds only Standard and SMA classes says nothing of the loans past them.
        if (classed := self._class("npa")) != "false":
            return classed
        if self._has("npa_flag"):
            return self._flagged("npa_flag")
        return "false" if self._has("asset_class") and not self._has("dpd") else None

    def _npa_by_rule(self) -> str:
        signs = [f"dpd > {NPA_AFTER_DAYS}", self._status("Default")]
        if self._has("default_d"):
            signs.append("default_d IS NOT NULL AND dpd > 0 AND " + self._since_default())
        if self.panel:
            signs.append("prev_npa = 1 AND dpd > 0")
        return f"coalesce({' OR '.join(signs)}, false)"

    def _since_default(self) -> str:
        """An NPA date counts only where the snapshot before cannot say whether it was cleared."""
        return "prev_npa IS NULL AND default_d <= as_of" if self.panel else "true"

    def _previous(self, derived: Iterable[str]) -> dict[str, str]:
        held = {*derived, *filter(self._has, _PREVIOUS)}
        return {name: previous for name, previous in _PREVIOUS.items() if name in held}

    def _with_history(self, rows: str, before: str | None) -> str:
        carried = self._previous(name for step in self._steps() for name in step)
        carried |= {"peak_dpd": "earlier_peak"} if self._has("dpd") else {}
        if not carried:
            return rows
        if before is None:
            return f"SELECT *, {', '.join(f'NULL AS {n}' for n in carried.values())} FROM ({rows})"
        picked = ", ".join(f"{name} AS {previous}" for name, previous in carried.items())
        earlier = f"SELECT loan_id, {picked} FROM ({before})"
        return f"SELECT * FROM ({rows}) LEFT JOIN ({earlier}) USING (loan_id)"

    def _with_next(self, rows: str, after: str | None, lost: str) -> str:
        if after is None:
            return f"SELECT *, NULL::VARCHAR AS next_bucket FROM ({rows})"
        state = (
            f"CASE WHEN live = 1 THEN {_by_days(BUCKETS, LAST_BUCKET)} "
            f"WHEN written_off = 1 THEN {literal(WRITTEN_OFF)} ELSE {literal(CLOSED)} END"
        )
        after = _stepped(after, self._steps()[:1])
        later = f"SELECT loan_id AS later_key, {state} AS later FROM ({after})"
        gone = f"if(loan_id IN ({lost}), {literal(WRITTEN_OFF)}, {literal(CLOSED)})"
        moved = f"if(live = 0, NULL, if(later_key IS NULL, {gone}, later))"
        return (
            f"SELECT * EXCLUDE (later_key, later), {moved} AS next_bucket "
            f"FROM ({rows}) LEFT JOIN ({later}) ON loan_id = later_key"
        )


def _stepped(rows: str, steps: Iterable[dict[str, str]]) -> str:
    for step in filter(None, steps):
        rows = f"SELECT *, {', '.join(f'{sql} AS {n}' for n, sql in step.items())} FROM ({rows})"
    return rows


def _by_days(upper_ends: Mapping[str, int], last: str) -> str:
    cases = " ".join(f"WHEN dpd <= {end} THEN {literal(name)}" for name, end in upper_ends.items())
    return f"CASE WHEN live = 0 OR dpd IS NULL THEN NULL {cases} ELSE {literal(last)} END"
