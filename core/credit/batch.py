"""Score a file of applications, a few thousand rows at a time. A bad row is kept and explained."""

import csv
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from core.context import Context
from core.credit.application.columns import ApplicationColumns
from core.credit.application.reader import Application, suggest_field
from core.credit.decisions import answers
from core.credit.decisions.deciding import Assessment, assess_all
from core.credit.decisions.decision_text import unused_notes
from core.credit.decisions.reasons import MOST_REASONS
from core.credit.model.fields import FIELDS
from core.credit.model.wording import nouns
from core.credit.policy.thresholds import VERDICTS
from core.credit.training.registry import ModelVersion
from core.datasets.loadable import Progress, no_progress
from core.documents.tables.table import read_table
from core.errors import InputError
from core.loans.ingest.columns import column_for
from core.text.exports import safe_cell
from core.text.prose import counted, listed

if TYPE_CHECKING:
    from core.credit.backend import Credit

ADDED_COLUMNS = ("default_probability", "decision", "reasons", "problem")
_ROWS_AT_ONCE = 2000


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
    table = read_table(path, column_for)
    header = table.header
    layout = ApplicationColumns(header, path.name, table.notes)
    version, deployment = credit.serving(progress)
    scored = BatchResult(notes=[*_column_notes(header, layout, version)])
    # The columns of an earlier scoring are replaced.
    kept = [at for at, name in enumerate(header) if name not in _rescored(header)]
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow([*(safe_cell(header[at]) for at in kept), *ADDED_COLUMNS])
    blanks: Counter[str] = Counter()
    used = [name for name in layout.columns if name in version.model.fields]
    rows = (cells for _, cells in table.rows())
    while chunk := list(islice(rows, _ROWS_AT_ONCE)):
        layout.study(chunk)
        applications = [_read(cells, len(header), layout, version) for cells in chunk]
        if not scored.rows:
            scored.notes += _fraction_notes(applications)
        outcomes = assess_all(
            version, credit.policy, [each for each in applications if not each.obstacle]
        )
        credit.record(version, outcomes, context, "file", first_row=scored.rows)
        scored.verdicts.update(outcome.verdict for outcome in outcomes)
        for given in (outcome.application.given for outcome in outcomes):
            blanks.update(name for name in used if not _is_given(name, given))
        scored.unscored += len(chunk) - len(outcomes)
        for cells, added in zip(chunk, _added_cells(applications, outcomes), strict=True):
            writer.writerow([safe_cell(cell) for cell in (*(cells[at] for at in kept), *added)])
    if not scored.rows:
        raise InputError(f"{path.name} has a header and no applications.")
    if blanks:
        counts = [f"{FIELDS[name].noun} in {counted(n, 'row')}" for name, n in blanks.items()]
        scored.notes.append(f"Blank, and scored without: {listed(counts)}.")
    scored.notes += [*answers.warnings(version.card, deployment), answers.source(version.card)]
    return scored


def count_rows(path: Path, *, stop_at: int) -> int:
    return sum(1 for _ in islice(read_table(path, column_for).rows(), stop_at))


def _is_given(name: str, given: Container[str]) -> bool:
    """A column of grades may hold sub-grades."""
    return name in given or (name == "grade" and "sub_grade" in given)


def _rescored(header: Sequence[str]) -> tuple[str, ...]:
    return ADDED_COLUMNS if ADDED_COLUMNS[0] in header else ()


def _column_notes(
    header: Sequence[str], layout: ApplicationColumns, version: ModelVersion
) -> Iterator[str]:
    columns = layout.columns
    used = [name for name in columns if name in version.model.fields]
    yield f"Used: {nouns(used) or 'no column'}."
    for column in columns.values():
        if column.factor != 1:
            yield f"“{header[column.at]}” was multiplied by {column.factor:g}."
    taken = {header[column.at] for column in columns.values()} | {"", *_rescored(header)}
    others = [heading for heading in header if heading not in taken]
    for heading in others:
        if (meant := suggest_field(heading)) and meant not in columns:
            yield f"The column “{heading}” was not used. Did you mean {meant}?"
    yield from unused_notes([*(name for name in columns if name not in used), *others])


def _read(
    cells: Sequence[str], width: int, layout: ApplicationColumns, version: ModelVersion
) -> Application:
    if len(cells) > width:
        problem = (
            f"The row has {len(cells)} cells and the header has {width}, so its values may be in "
            f"the wrong columns. Left over: {', '.join(cells[width:])}"
        )
        return Application(problems={"row": problem})
    try:
        return version.reader.read(layout.features(cells))
    except InputError as error:
        return Application(problems={"row": str(error)})


def _fraction_notes(applications: Sequence[Application]) -> Iterator[str]:
    """Warn of percent columns that seem to hold fractions, which no single row can show."""
    for name in ("int_rate", "dti", "revol_util"):
        values = [float(each.given[name]) for each in applications if name in each.given]
        if len(values) >= 3 and 0 < max(values) <= 2:
            yield (
                f"Check the {FIELDS[name].noun}: it never passes {max(values):g} and is read as a "
                "percent. If the column holds fractions, multiply it by 100 and score again."
            )


def _added_cells(
    applications: Sequence[Application], outcomes: Sequence[Assessment]
) -> Iterator[tuple[str, str, str, str]]:
    pending = iter(outcomes)
    for application in applications:
        if application.obstacle:
            yield "", "", "", application.obstacle
        else:
            outcome = next(pending)
            outside = [text.removesuffix(".") for text in application.outside.values()]
            reasons = "; ".join([*outside, *outcome.reasons][:MOST_REASONS])
            yield f"{outcome.probability:.6f}", outcome.verdict, reasons, ""
