"""Writes a book of several reporting dates: a file for each, and one with each loan once."""

import datetime as dt
import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from core.datasets.loadable import Progress
from core.errors import InputError
from core.loans.ingest.storing import checks
from core.loans.ingest.storing.live import LOAN_KEY, NO_LOANS, LiveColumns
from core.loans.ingest.storing.parts import (
    Part,
    Sql,
    count,
    literal,
    quoted,
    rows_of,
    types_of,
    union,
    write,
)
from core.loans.model.book import LOANS_FILE, MASTER_FILE, Book, snapshot_file
from core.loans.model.semantic import Column
from core.text.prose import counted, listed

OFF_THE_BOOK = {"live": 0, "npa": 0, "outstanding": 0, "overdue": 0, "provision": 0}
ONLY_WHILE_LIVE = ("dpd_bucket", "sma_class", "dpd")
_MOST_CHANGED = 0.01


def link(source: Path, target: Path) -> None:
    """Generations never change, so two can share a file."""
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)


@dataclass
class SnapshotWriter:
    db: Sql
    folder: Path
    parts: Sequence[Part]
    """The new snapshots."""
    master: str | None
    """Selects the loans' own facts, if they came apart."""
    columns: dict[str, Column]
    live: LiveColumns
    base: Book | None
    progress: Progress
    lines: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._new = {date for part in self.parts for date in part.dates}
        self._old = self.base.snapshot_files if self.base else {}
        self.dates = sorted({*self._new, *self._old})
        self._queries: dict[dt.date, str] = {}
        self._derived = self.live.described()
        self._master_types = types_of(self.db, self.master) if self.master else {}
        # A register, such as one of write-offs, holds only some of the loans.
        self._master_is_whole = bool({"loan_amnt", "issue_d"} & self._master_types.keys())
        sources = [part.query for part in self.parts] + [self.master] * bool(self.master)
        sources += [rows_of(path) for path in list(self._old.values())[:1]]
        found = types_of(self.db, union(filter(None, sources)))
        self._types = {name: found[name] for name in self.columns}

    def write(self, *, checked: bool) -> None:
        for date in sorted(self._new) if checked else ():
            self._check(date)
        if checked and self._master_is_whole:
            self._require_master_shared()
        first = self._first_to_write()
        for place, date in enumerate(self.dates):
            self.progress("Writing snapshots", place, len(self.dates))
            if place < first:
                link(self._old[date], self._file(date))
                continue
            before = self._before(place, first) if place else None
            after = self._rows(self.dates[place + 1]) if date != self.dates[-1] else None
            query = self.live.query(self._rows(date), before, after, self._lost())
            write(self.db, self._typed(query), self._file(date))
        self.progress("Writing snapshots", len(self.dates), len(self.dates))
        self._write_loans(first)
        if self.master:
            facts = [quoted(n) for n in self._master_types if self.columns[n].kind == "fact"]
            write(
                self.db,
                f"SELECT {', '.join(facts)} FROM ({self.master})",
                self.folder / MASTER_FILE,
            )

    def changing(self) -> list[str]:
        """The columns without a role that change from month to month, and so are no facts."""
        plain = [name for name, column in self.columns.items() if not column.role]
        if not plain or len(self.dates) < 2:
            return []
        before, after = (rows_of(self._file(date)) for date in self.dates[-2:])
        shares = ", ".join(f"avg((a.{n} IS DISTINCT FROM b.{n})::INT)" for n in map(quoted, plain))
        (changed,) = self.db.execute(
            f"SELECT {shares} FROM ({before}) a JOIN ({after}) b USING (loan_key)"
        ).fetchall()
        return [n for n, share in zip(plain, changed, strict=True) if (share or 0) > _MOST_CHANGED]

    def _file(self, date: dt.date) -> Path:
        return snapshot_file(self.folder, date)

    def _before(self, place: int, first: int) -> str:
        """The snapshot before, and the worst DPD of the loans that it lacks. They may come back."""
        previous = rows_of(self._file(self.dates[place - 1]))
        if "peak_dpd" not in self._derived:
            return previous
        if place > max(first, 1):
            earlier = f"FROM absent UNION ALL BY NAME {rows_of(self._file(self.dates[place - 2]))}"
        elif self.base and first:
            when = literal(self.dates[place - 1])
            earlier = f"{rows_of(self.base.loans_file)} WHERE as_of < {when}"
        else:
            earlier = previous
        self.db.execute(
            f"CREATE OR REPLACE TABLE absent AS SELECT loan_id, peak_dpd FROM ({earlier}) "
            f"ANTI JOIN ({previous}) USING (loan_id) WHERE peak_dpd > 0"
        )
        return union([previous, "FROM absent"])

    def _lost(self) -> str:
        """Selects the loans that their own file shows as written off."""
        if not self.master:
            return NO_LOANS
        known = self._beside_master(
            f"SELECT loan_id FROM ({self.master})", self._types, list(self._master_types), "LEFT"
        )
        return self.live.written_off(known)

    def _first_to_write(self) -> int:
        """The month before a new one gains where its loans went. Earlier ones stay as they are."""
        if len(self._old) < 2:
            return 0
        stored = types_of(self.db, rows_of(next(iter(self._old.values()))))
        if stored != self._types | self._derived_types():
            return 0
        return max(0, self.dates.index(min(self._new)) - 1)

    def _derived_types(self) -> dict[str, str]:
        plain = {"flag": "TINYINT", "category": "VARCHAR", "number": "BIGINT"}
        types = {name: plain[column.type] for name, column in self._derived.items()}
        special = {"stage": "BIGINT", "prev_outstanding": "DOUBLE"}
        return {name: special.get(name, type) for name, type in types.items()}

    def _typed(self, query: str) -> str:
        """Every snapshot has the same columns, of the same types, in the same order."""
        types = self._types | self._derived_types()
        picked = ", ".join(f"{quoted(n)}::{type} AS {quoted(n)}" for n, type in types.items())
        return f"SELECT {picked} FROM ({query})"

    def _given(self, date: dt.date) -> str:
        """A snapshot as its files had it."""
        if date not in self._new:
            return rows_of(self._old[date])
        given = union(part.query for part in self.parts if date in part.dates)
        return f"SELECT * FROM ({given}) WHERE as_of = {literal(date)}"

    def _rows(self, date: dt.date) -> str:
        """With the loans' facts joined on. The master's statuses are true only of the last date."""
        if date not in self._queries:
            last = date == self.dates[-1]
            joined = [n for n in self._master_types if last or self.columns[n].kind == "fact"]
            self._queries[date] = self._beside_master(
                self._given(date), self._types, joined, "LEFT"
            )
        return self._queries[date]

    def _beside_master(
        self, rows: str, types: dict[str, str], joined: list[str], how: str, left: str = ""
    ) -> str:
        """Of the loans that have `left` the snapshots, the master has the later word."""
        held = types_of(self.db, rows)
        picked = []
        for name, type in types.items():
            sources = ["r"] * (name in held) + ["m"] * (name in joined)
            values = [f"{source}.{quoted(name)}::{type}" for source in sources] or [f"NULL::{type}"]
            if left and len(values) > 1 and self.columns[name].kind != "fact":
                values.insert(0, f"if({left}, {values[1]}, NULL)")
            picked.append(f"coalesce({', '.join(values)}) AS {quoted(name)}")
        master = f"{how} JOIN ({self.master}) m ON r.loan_id = m.loan_id" if self.master else ""
        return f"SELECT {', '.join(picked)} FROM ({rows}) r {master}"

    def _check(self, date: dt.date) -> None:
        parts = [part for part in self.parts if date in part.dates]
        where = f"The snapshot of {date} ({listed([part.name for part in parts], most=3)})"
        held = {*self._master_types, *(name for part in parts for name in part.columns)}
        checks.require_same_measures(held, self.columns, where)
        checks.require_one_row_a_loan(self.db, self._given(date), where)
        rows = self._rows(date)
        checks.require_one_unit(self.db, rows, self.columns, where)
        place = self.dates.index(date)
        for other in self.dates[max(0, place - 1) : place + 2]:
            if other < date or (other > date and other not in self._new):
                pair = (self._rows(other), rows) if other < date else (rows, self._rows(other))
                checks.require_same_unit(self.db, *pair, self.columns, where)
                self._require_shared_loans(other, date, where)

    def _require_shared_loans(self, other: dt.date, date: dt.date, where: str) -> None:
        ids = [f"SELECT loan_id FROM ({self._given(it)})" for it in (other, date)]
        if (
            not count(self.db, " INTERSECT ".join(ids))
            and min(count(self.db, it) for it in ids) > 9
        ):
            raise InputError(
                f"{where} has no loan in common with that of {other}. Are the ids written "
                "differently, or is it another book?"
            )

    def _require_master_shared(self) -> None:
        seen = union(f"SELECT loan_id FROM ({self._given(date)})" for date in self._new)
        shared = f"SELECT loan_id FROM ({self.master}) SEMI JOIN ({seen}) USING (loan_id) LIMIT 1"
        if not count(self.db, shared):
            raise InputError(
                "The file of the loans' own facts has no loan in common with the snapshots. Are "
                "the ids written differently, or is it another book?"
            )

    def _write_loans(self, first: int) -> None:
        files = [rows_of(self._file(date)) for date in self.dates]
        if self.base and first and min(self._new) > max(self._old):
            rewritten = literal(self.dates[first])
            earlier = f"{rows_of(self.base.loans_file)} WHERE as_of IS DISTINCT FROM {rewritten}"
            files = [earlier, *files[first:]]
        seen = union(files)
        when = "coalesce(as_of, DATE '0001-01-01')"
        last = f"SELECT loan_key AS last_key, max({when}) AS last_date FROM ({seen}) GROUP BY ALL"
        latest = f"loan_key = last_key AND {when} = last_date"
        rows = f"SELECT * FROM ({seen}) SEMI JOIN ({last}) ON {latest}"
        types = self._types | self._derived_types()
        left = f"r.as_of < {literal(self.dates[-1])}"
        rows = self._beside_master(rows, types, list(self._master_types), "FULL", left)
        # A loan that has left the file is no longer on the book, whatever its last row said.
        ended = {name: str(value) for name, value in OFF_THE_BOOK.items()}
        ended |= dict.fromkeys(ONLY_WHILE_LIVE, "NULL")
        present = f"as_of = {literal(self.dates[-1])}"
        changes = [
            f"if({present}, {n}, {value}) AS {n}" for n, value in ended.items() if n in types
        ]
        lost = f"written_off = 1 OR loan_id IN ({self._lost()}) AND ({present}) IS NOT TRUE"
        changes += [f"coalesce({lost}, false) AS written_off"]
        changes += [f"coalesce(loan_key, {LOAN_KEY}) AS loan_key"] * ("loan_key" in types)
        rows = self._typed(f"SELECT * REPLACE ({', '.join(changes)}) FROM ({rows})")
        write(self.db, f"{rows} ORDER BY loan_id", self.folder / LOANS_FILE)
        if self.master:
            self._report_join()

    def _report_join(self) -> None:
        loans = rows_of(self.folder / LOANS_FILE)
        if unseen := count(self.db, f"{loans} WHERE as_of IS NULL"):
            self.lines.append(
                f"No snapshot has {counted(unseen, 'loan')} of the loans' own file. They count "
                "as loans made, and in no balance."
            )
        unknown = count(self.db, f"{loans} ANTI JOIN ({self.master}) USING (loan_id)")
        if unknown and self._master_is_whole:
            self.lines.append(f"Check {counted(unknown, 'loan')} that the loans' own file lacks.")
