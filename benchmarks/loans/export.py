"""A synthetic loan export of any length, as wide and as untidy as Lending Club's own."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.loans.finished import sample_loans

COLUMNS = 150
_BLOCK = 50_000


def write_export(path: Path, rows: int) -> None:
    """Written a block at a time, each from a seed of its own, so that no row repeats."""
    with path.open("wb") as file:
        for start in range(0, rows, _BLOCK):
            options = pyarrow.csv.WriteOptions(include_header=not start, quoting_style="needed")
            pyarrow.csv.write_csv(_block(start, min(_BLOCK, rows - start)), file, options)


def _block(start: int, count: int) -> pa.Table:
    random = np.random.default_rng(start)
    loans = sample_loans(count, seed=start)
    loans["id"] = np.arange(start, start + count)
    loans["fico_range_low"] = 660 + 5 * random.integers(0, 35, count)
    loans.loc[random.random(count) < 0.1, "loan_status"] = "Current"
    loans["term"] = " " + loans["term"].astype(str) + " months"
    loans["int_rate"] = loans["int_rate"].astype(str) + "%"
    loans["title"] = "A loan, for now"
    for name in ("issue_d", "earliest_cr_line", "last_pymnt_d"):
        codes, months = pd.factorize(loans[name])
        loans[name] = pd.DatetimeIndex(months).strftime("%b-%Y")[codes]
    table = pa.Table.from_pandas(loans, preserve_index=False)
    for number in range(table.num_columns, COLUMNS):
        filler = pa.array(random.integers(0, 10 ** (1 + number % 5), count))
        table = table.append_column(f"bureau_{number}", filler)
    return table
