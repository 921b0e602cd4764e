"""Score a file of applications, a few thousand rows at a time. A bad row is kept and explained."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import numpy as np

from core.context import Context
from core.credit.application.columns import ApplicationColumns, field_headed
from core.credit.application.rows import RowReader
from core.credit.application.table import ApplicationTable
from core.credit.cut_offs import VERDICTS
from core.credit.decisions.deciding import checked_by_rules
from core.credit.decisions.decision_text import unused_notes
from core.credit.decisions.reasons import MOST_REASONS
from core.credit.decisions.underwriter import Assessment, Underwriter
from core.credit.model.fields import BLANK
from core.credit.model.wording import nouns
from core.credit.reports import card_text
from core.datasets.loadable import Progress, no_progress
from core.documents.tables.table import read_table
from core.errors import InputError
from core.loans.ingest.source.headings import column_for
from core.text.exports import csv_line
from core.text.prose import counted, listed

if TYPE_CHECKING:
    from core.credit.backend import Credit

ADDED_COLUMNS = ("default_probability", "decision", "reasons", "problem")
_ROWS_AT_ONCE = 4000


@dataclass
class BatchResult:
    """The counts and notes from scoring one file."""

    verdicts: Counter[str] = field(default_factory=Counter)
    unscored: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return self.verdicts.total() + self.unscored

    @property
    def summary(self) -> str:
        counts = ", ".join(f"{self.verdicts[v]:,} {v}" for v in VERDICTS)
        bad = f" The problem column explains the other {self.unscored:,}." if self.unscored else ""
        return f"Scored {self.verdicts.total():,} of {counted(self.rows, 'row')}: {counts}.{bad}"


def score_file(
    credit: "Credit", path: Path, out: TextIO, context: Context, progress: Progress = no_progress
) -> BatchResult:
    """Write the file's rows to `out` as CSV with the added columns, and record the decisions."""
    version = credit.serving(progress)
    underwriter, fields = credit.underwriter(version), version.model.known
    table = read_table(path, partial(field_headed, fields))
    header = table.header
    layout = ApplicationColumns(fields, header, path.name, table.notes)
    rows = (cells for _, cells in table.rows())
    if not (chunk := list(islice(rows, _ROWS_AT_ONCE))):
        raise InputError(f"{path.name} has a header and no applications.")
    layout.study(chunk)
    reader = RowReader(version.model, version.reader, layout, len(header), underwriter.currency)
    scored = BatchResult(notes=[*_column_notes(header, layout, underwriter)])
    # The columns of an earlier scoring are replaced.
    kept = [at for at, name in enumerate(header) if name not in _rescored(header)]
    out.write(csv_line([*(header[at] for at in kept), *ADDED_COLUMNS]))
    blanks: Counter[str] = Counter()
    grouped: Counter[str] = Counter()
    failures: Counter[str] = Counter()
    while chunk:
        applications, problems = reader.read(chunk)
        if not scored.rows:
            scored.notes += _fraction_notes(applications)
        assessed = Assessment(underwriter, applications)
        credit.record(underwriter, assessed, context, "file", first_row=scored.rows)
        scored.verdicts.update(assessed.verdicts)
        scored.unscored += len(problems)
        for name in layout.columns.keys() & applications.used.keys():
            blanks[name] += int((~applications.used[name] & ~applications.outside[name]).sum())
            grouped[name] += applications.given[name].count(BLANK)
        failures.update({it.rule.name: int((it.gravity > 0).sum()) for it in assessed.findings})
        results, lines = _added_cells(assessed, underwriter.currency), []
        for place, cells in enumerate(chunk):
            row = cells if len(cells) == len(kept) == len(header) else [cells[at] for at in kept]
            row += ("", "", "", problems[place]) if place in problems else next(results)
            lines.append(csv_line(row))
        out.write("".join(lines))
        chunk = list(islice(rows, _ROWS_AT_ONCE))
    if counts := [f"{name} in {counted(n, 'row')}" for name, n in (+failures).items()]:
        scored.notes.append(f"Failed the policy on {listed(counts, most=12)}.")
    for counter, how in ((blanks, "without"), (grouped, "as the book's blanks were")):
        if counts := [f"{f.noun} in {counted(n, 'row')}" for f in fields if (n := counter[f.name])]:
            scored.notes.append(f"Blank, and scored {how}: {listed(counts)}.")
    source = f"{card_text.source(version.card)} Policy: {underwriter.policy.title}."
    scored.notes += [*credit.warnings(version), source]
    return scored


def count_rows(path: Path, *, stop_at: int) -> int:
    return sum(1 for _ in islice(read_table(path, column_for).rows(), stop_at))


def _rescored(header: Sequence[str]) -> tuple[str, ...]:
    return ADDED_COLUMNS if ADDED_COLUMNS[0] in header else ()


def _column_notes(
    header: Sequence[str], layout: ApplicationColumns, underwriter: Underwriter
) -> Iterator[str]:
    columns, fields = layout.columns, underwriter.model.known
    bearing = {*underwriter.model.fields, *checked_by_rules(underwriter)}
    used = [name for name in columns if name in bearing]
    yield f"Used: {nouns(fields, used) or 'no column'}."
    yield from layout.unit_notes()
    taken = {header[columns[name].at] for name in used} | {"", *_rescored(header)}
    others = [heading for heading in header if heading not in taken]
    for heading in (it for it in others if not fields.called(it)):
        if (meant := underwriter.version.reader.misspelt(heading)) and meant.name not in columns:
            yield f"The column “{heading}” was not used. Did you mean {meant.name}?"
    yield from unused_notes(others, {})


def _fraction_notes(applications: ApplicationTable) -> Iterator[str]:
    """Warn of percent columns that seem to hold fractions, which no single row can show."""
    for name in ("int_rate", "dti", "revol_util", "ltv"):
        values = applications.numbers(name)
        values = values[~np.isnan(values)]
        if len(values) >= 3 and 0 < values.max() <= 2:
            yield (
                f"Check the {applications.model.known[name].noun}: it never passes "
                f"{values.max():g} and is read as a percent. If the column holds fractions, "
                "multiply it by 100 and score again."
            )


def _added_cells(assessed: Assessment, currency: str | None) -> Iterator[tuple[str, ...]]:
    table = assessed.table
    results = zip(assessed.probability.tolist(), assessed.verdicts, assessed.reasons, strict=True)
    outside = set(np.flatnonzero(table.is_outside()).tolist())
    for at, (probability, verdict, reasons) in enumerate(results):
        if at in outside:
            novel = [it.removesuffix(".") for it in table.outside_sentences(at, currency).values()]
            rules = len(assessed.failed_rules(at))
            reasons = [*reasons[:rules], *novel, *reasons[rules:]][: max(MOST_REASONS, rules + 1)]
        yield f"{probability:.6f}", verdict, "; ".join(reasons), ""
