"""Fills a generation with a book: its rows, and the facts about them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from core.datasets.loadable import Progress
from core.errors import InputError
from core.loans.ingest.source.mapping import Ambiguous, Mapping, OpenQuestion
from core.loans.ingest.storing import checks
from core.loans.ingest.storing.customising import customised, own_edges
from core.loans.ingest.storing.describing import MAX_LISTED, describe
from core.loans.ingest.storing.joining import arranged
from core.loans.ingest.storing.live import WORKED_OUT, LiveColumns
from core.loans.ingest.storing.parts import (
    Part,
    Sql,
    count,
    merged_columns,
    quoted,
    rows_of,
    union,
    write,
)
from core.loans.ingest.storing.snapshots import SnapshotWriter, link
from core.loans.model.book import (
    LOANS_FILE,
    MASTER_FILE,
    Book,
    Facts,
    Provenance,
    outcomes_among,
    snapshot_file,
)
from core.loans.model.measures import catalogue
from core.loans.model.semantic import Column, SemanticModel
from core.loans.settings import LoanSettings
from core.text.prose import counted, listed

MAX_SNAPSHOTS = 400


@dataclass
class BookWriter:
    db: Sql
    folder: Path
    provenance: Provenance
    settings: LoanSettings
    progress: Progress
    base: Book | None = None
    """The book that the snapshots are added to."""
    lines: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._mapping = Mapping.model_validate(self.provenance.mapping)

    def write(self, parts: Sequence[Part]) -> Facts:
        parts = arranged(self.db, parts, self.base, self.lines)
        live = [part for part in parts if part.is_live]
        dates = {date for part in live or parts for date in part.dates}
        apart = bool(live) and any(it.has("loan_id") and not it.is_live for it in parts)
        if self.base or len(dates) > 1 or (dates and apart):
            model = self._write_snapshots(parts)
        else:
            model = self._write_table(parts, dated=bool(live and dates))
        model = model.but(currency=self.provenance.currency)
        model = customised(model, self._mapping, self.provenance.status_aliases)
        edges = own_edges(model, self._mapping, self.base)
        model = describe(self.folder / LOANS_FILE, model, edges)
        catalogue(model)  # refuses a mapping's measure that the book cannot give
        statuses = model.by_name["status"].values if model.has("status") else ()
        return Facts(
            **self.provenance.model_dump(),
            model=model,
            graph_outcomes=outcomes_among(statuses, self.settings, self.provenance.status_aliases),
            lineage=self.base.lineage if self.base else self.folder.name,
        )

    def _write_table(self, parts: Sequence[Part], *, dated: bool) -> SemanticModel:
        columns = merged_columns(parts)
        whole = Part(listed([part.name for part in parts], most=3), self._joined(parts), columns)
        rows = whole.query
        if whole.has("loan_id"):
            self._check_ids(whole, strictly=dated)
        if whole.is_live:
            checks.require_one_unit(self.db, rows, columns, whole.name)
            live = self._live_columns(self._with_values(columns, rows), panel=False)
            rows, columns = live.query(rows), columns | live.described()
        write(self.db, rows, self.folder / LOANS_FILE)
        dates = sorted({date for part in parts for date in part.dates}) if dated else []
        for date in dates:
            link(self.folder / LOANS_FILE, snapshot_file(self.folder, date))
        return SemanticModel(
            columns=tuple(columns.values()),
            rows=0,
            noun="loan" if any(column.role for column in columns.values()) else "row",
            snapshots=tuple(dates),
        )

    def _joined(self, parts: Sequence[Part]) -> str:
        """Exports overlap. A loan that an earlier file had, to the last cell, is counted once."""
        names = merged_columns(parts)
        if partial := [name for name in names if not all(name in it.columns for it in parts)]:
            labels = [names[name].heading for name in partial]
            if headings := [f"“{heading}”" for heading in labels if heading]:
                self.lines.append(f"Only some of the files have {listed(headings, most=12)}.")
        rows = union(part.query for part in parts)
        if len(parts) == 1 or not any(part.has("loan_id") for part in parts):
            return rows
        numbered = union(
            f'SELECT *, {n} AS "#file" FROM ({it.query})' for n, it in enumerate(parts)
        )
        digest = f"hash({', '.join(map(quoted, names))})"
        self.db.execute(
            f'CREATE TABLE overlap AS SELECT {digest} AS digest, min("#file") AS first '
            f'FROM ({numbered}) WHERE loan_id IS NOT NULL GROUP BY ALL HAVING max("#file") > first'
        )
        if not count(self.db, "FROM overlap"):
            return rows
        hashed = f"hash({', '.join(f'r.{quoted(name)}' for name in names)})"
        once = (
            f'SELECT * EXCLUDE ("#file") FROM ({numbered}) r ANTI JOIN overlap o '
            f'ON {hashed} = o.digest AND r."#file" > o.first'
        )
        again = count(self.db, rows) - count(self.db, once)
        self.lines.append(f"Skipped {counted(again, 'row')}: in an earlier file.")
        return once

    def _check_ids(self, whole: Part, *, strictly: bool) -> None:
        if strictly:
            checks.require_one_row_a_loan(self.db, whole.query, whole.name)
            return
        ids = f"SELECT loan_id FROM ({whole.query}) WHERE loan_id IS NOT NULL"
        repeats = count(self.db, ids) - count(self.db, f"SELECT DISTINCT * FROM ({ids})")
        if repeats and whole.is_live:
            raise InputError(
                f"{whole.name} has {counted(repeats, 'row')} with the id of an earlier one, and "
                "no reporting date to tell them apart, so balances would be counted twice. Give "
                "each month's date in a column, a title line or the file's name."
            )
        if repeats:
            self.lines.append(
                f"Check {counted(repeats, 'row')} with the id of an earlier one: each is "
                "counted as a loan of its own."
            )

    def _write_snapshots(self, parts: Sequence[Part]) -> SemanticModel:
        any_live = any(part.is_live for part in parts)
        dated = [part for part in parts if (part.is_live if any_live else part.dates)]
        # A file of the loans' own facts may say when it was run, but it is no snapshot.
        masters = [part.without("as_of") for part in parts if part not in dated]
        for part in (*dated, *masters):
            if not part.has("loan_id"):
                question = f"{part.name} has no loan id, by which to follow a loan between files"
                raise Ambiguous(OpenQuestion(("columns", "loan_id"), question, "its heading"))
        if undated := [part.name for part in dated if not part.dates] or ["The file"] * (not dated):
            question = f"{listed(undated)} has no reporting date in a column, a title or its name"
            raise Ambiguous(OpenQuestion(("as_of",), question, "a date, such as 2026-06-30"))
        columns = merged_columns([*self._base_part(), *dated, *masters])
        master = self._master(masters)
        columns = self._with_values(columns, union(part.query for part in (*dated, *masters)))
        live = self._live_columns(columns, panel=True)
        writer = SnapshotWriter(
            self.db, self.folder, dated, master, columns, live, self.base, self.progress, self.lines
        )
        if len(writer.dates) > MAX_SNAPSHOTS:
            raise InputError(
                f"The files have {len(writer.dates):,} reporting dates, over the limit of "
                f"{MAX_SNAPSHOTS}. Give month ends only."
            )
        if not self._mapping.allow_gaps:
            checks.require_every_month(writer.dates)
        writer.write(checked=self.provenance.origin == "own")
        columns |= {name: columns[name].but(kind="balance") for name in writer.changing()}
        return SemanticModel(
            columns=tuple((columns | live.described()).values()),
            rows=0,
            snapshots=tuple(writer.dates),
        )

    def _base_part(self) -> list[Part]:
        if self.base is None:
            return []
        given = [it for it in self.base.model.columns if it.heading or it.name not in WORKED_OUT]
        return [Part("the book", "", {column.name: column for column in given})]

    def _master(self, masters: Sequence[Part]) -> str | None:
        """Several files of facts may each hold some of the loans. Newer facts replace older."""
        queries = []
        if masters:
            queries.append(union(part.query for part in masters))
            where = listed([part.name for part in masters], most=3)
            checks.require_one_row_a_loan(self.db, queries[0], where)
        if self.base and (kept := self.base.path / MASTER_FILE).exists():
            newer = "".join(f" ANTI JOIN ({query}) USING (loan_id)" for query in queries)
            queries.append(rows_of(kept) + newer)
        return union(queries) or None

    def _with_values(self, columns: dict[str, Column], rows: str) -> dict[str, Column]:
        """With the values of every snapshot, since the last rows may no longer hold them all."""
        held = self.db.sql(rows).columns
        found = dict(columns)
        for name, column in columns.items():
            if name in held and column.type in ("category", "flag") and column.role:
                values = self.db.execute(
                    f"SELECT DISTINCT {quoted(name)} FROM ({rows}) WHERE {quoted(name)} IS NOT "
                    f"NULL LIMIT {MAX_LISTED}"
                ).fetchall()
                found[name] = column.but(values=tuple({*column.values, *(it for (it,) in values)}))
        return found

    def _live_columns(self, columns: dict[str, Column], *, panel: bool) -> LiveColumns:
        return LiveColumns(columns, self.provenance.status_aliases, self._mapping.revolving, panel)
