"""What must hold of a live book before it replaces the one that serves."""

import datetime as dt
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from core.errors import InputError
from core.loans.ingest.storing.parts import Sql
from core.loans.model.semantic import Column
from core.text.prose import counted, listed

_REGULAR_GAPS = (3, 6, 12)
_JUMP = 50
"""No balance changes by this factor in a month, but one in lakhs or in paise seems to."""
_MOST_JUMPS = {"outstanding": 0.2, "loan_amnt": 0.01}
_GULF = 200
_MOST_OVER_LENT = 20


def require_every_month(dates: Sequence[dt.date]) -> None:
    """Quarter ends, half years and year ends are a series too."""
    months = [date.year * 12 + date.month - 1 for date in dates]
    gaps = {later - earlier for earlier, later in pairwise(months)}
    if gaps <= {0, 1} or (len(gaps) == 1 and gaps <= set(_REGULAR_GAPS)):
        return
    absent = sorted(set(range(months[0], months[-1])) - set(months))
    names = [f"{dt.date(month // 12, month % 12 + 1, 1):%B %Y}" for month in absent]
    raise InputError(
        f"There is no snapshot for {listed(names)}, between {dates[0]} and {dates[-1]}. Load "
        "what is missing with the rest, or set allow_gaps in a mapping file."
    )


def require_one_row_a_loan(db: Sql, rows: str, where: str) -> None:
    repeated = db.execute(
        f"SELECT loan_id, count(*) FROM ({rows}) GROUP BY ALL "
        "HAVING count(*) > 1 OR loan_id IS NULL ORDER BY ALL NULLS FIRST"
    ).fetchall()
    if repeated and repeated[0][0] is None:
        raise InputError(f"{where} has {counted(repeated[0][1], 'row')} with no loan id.")
    if repeated:
        ids = listed([loan for loan, _ in repeated], most=4)
        raise InputError(
            f"{where} repeats {counted(len(repeated), 'loan id')}: {ids}. Each loan must be "
            "there once, or its balance would be counted twice."
        )


def require_one_unit(db: Sql, rows: str, columns: Mapping[str, Column], where: str) -> None:
    """Within a snapshot: one column in lakhs beside another in rupees, or some rows in each."""
    if "loan_amnt" not in columns:
        return
    lent = columns["loan_amnt"].heading or columns["funded_amnt"].heading
    ranks = ", ".join(str(n / 100) for n in range(1, 100))
    (ladder,) = db.execute(
        f"SELECT quantile_disc(loan_amnt, [{ranks}]) FROM ({rows}) WHERE loan_amnt > 0"
    ).fetchall()[0]
    for low, high in pairwise(ladder or ()):
        if high > _GULF * low:
            raise InputError(
                f"{where} seems to mix units in “{lent}”: some amounts go up to {low:,g}, and "
                f"the rest start at {high:,.0f}. Give them all in one unit."
            )
    if "outstanding" not in columns:
        return
    ratio, over = db.execute(
        f"SELECT median(outstanding / loan_amnt), avg((outstanding > {_GULF} * loan_amnt)::INT) "
        f"FROM ({rows}) WHERE loan_amnt > 0 AND outstanding > 0"
    ).fetchall()[0]
    tiny = db.execute(
        f"SELECT avg((outstanding * {50 * _GULF} < loan_amnt)::INT) FROM ({rows}) "
        "WHERE loan_amnt > 0 AND outstanding > 0"
    ).fetchall()[0][0]
    if ratio and (not 1 / _GULF < ratio < _MOST_OVER_LENT or over > 0.01 or tiny > 0.05):
        raise InputError(
            f"{where} seems to mix units: “{columns['outstanding'].heading}” is out of all "
            f"proportion to “{lent}” for many loans. Give both in one unit, or scale one in a "
            "mapping file."
        )


def require_same_unit(
    db: Sql, before: str, after: str, columns: Mapping[str, Column], where: str
) -> None:
    """Between two snapshots, loan by loan."""
    for name in _MOST_JUMPS.keys() & columns.keys():
        jumped, factor = db.execute(
            f"SELECT avg(jump::INT), median(ratio) FILTER (jump) FROM (SELECT b.{name} / a.{name} "
            f"AS ratio, ratio > {_JUMP} OR ratio < 1 / {_JUMP} AS jump FROM ({before}) a "
            f"JOIN ({after}) b USING (loan_id) WHERE a.{name} > 0 AND b.{name} > 0)"
        ).fetchall()[0]
        if jumped and jumped > _MOST_JUMPS[name]:
            change = f"{factor:,.0f} times" if factor > 1 else f"1/{1 / factor:,.0f} of"
            raise InputError(
                f"{where} seems to be in another unit: for {jumped:.0%} of loans the "
                f"{columns[name].label} is about {change} that in the snapshot before. Give "
                "both in one unit, or name the unit in the heading, as in “POS (lakh)”."
            )


def require_same_measures(held: Collection[str], book: Mapping[str, Column], where: str) -> None:
    """A month without these would look like a month with nothing outstanding or overdue."""
    for name in ("outstanding", "dpd", "asset_class"):
        if name in book and name not in held:
            raise InputError(
                f"{where} has no column for the {book[name].label}, which other snapshots have"
                + (f" as “{book[name].heading}”." if book[name].heading else ".")
            )
