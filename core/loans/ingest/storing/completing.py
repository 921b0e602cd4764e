"""The columns that follow from a table's others: a grade from a sub-grade, DPD from a bucket."""

import re
from dataclasses import replace

from core.loans.ingest.source.headings import has_keywords
from core.loans.ingest.source.meanings import bucket_start, class_meaning
from core.loans.ingest.source.naming import role_column
from core.loans.ingest.storing.parts import Part, Sql, count, literal
from core.loans.model.roles import roles
from core.loans.model.semantic import Column


def completed(db: Sql, part: Part) -> Part:
    if part.has("funded_amnt") and not part.has("loan_amnt"):
        part = _with(part, "loan_amnt", "funded_amnt")
    if part.has("grade") != part.has("sub_grade"):
        finest = "grade" if part.has("grade") else "sub_grade"
        if all(re.fullmatch("[A-Z][1-9]", value) for value in _values(db, part, finest)):
            part = _with(part, "sub_grade", finest, part.columns.get("sub_grade"))
            part = _with(part, "grade", "left(sub_grade, 1)")
    if part.has("year") and part.has("issue_d"):
        if count(db, f"SELECT 1 FROM ({part.query}) WHERE issue_d IS NULL"):
            part = _with(part, "year", "coalesce(year(issue_d), year)", part.columns["year"])
        else:
            part = part.without("year")
    if part.has("overdue_principal") and part.has("overdue_interest") and not part.has("overdue"):
        part = _with(
            part, "overdue", "coalesce(overdue_principal, 0) + coalesce(overdue_interest, 0)"
        )
    if part.is_live and part.has("status") and not part.has("asset_class"):
        meanings = set(map(class_meaning, _values(db, part, "status")))
        if "npa" in meanings and None not in meanings:
            part = _with(part, "asset_class", "status")
    return part if part.has("dpd") else _with_dpd(db, part)


def with_write_off_date(part: Part) -> Part:
    """A finished loan's write-off dates its default. A running loan's default is its NPA date."""
    heading = part.columns["default_d"].heading if part.has("default_d") else None
    if not heading or part.has("write_off_d") or not has_keywords(heading, "write_off_d"):
        return part
    column = role_column(roles()["write_off_d"], heading)
    return _with(part, "write_off_d", "default_d", column).without("default_d")


def _with_dpd(db: Sql, part: Part) -> Part:
    if part.has("months_behind"):
        # One month behind is 30 to 59 days, which is nearest to the bucket of 31 to 60.
        days = "if(months_behind <= 0, 0, 30 * months_behind + 1)"
        return _with(part, "dpd", f"({days})::BIGINT")
    starts = (
        {it: bucket_start(it) for it in _values(db, part, "bucket")} if part.has("bucket") else {}
    )
    if {31, 61, 91} & set(starts.values()):
        cases = [
            f"WHEN {literal(it)} THEN {days}" for it, days in starts.items() if days is not None
        ]
        inexact = roles()["dpd"].column().but(internal=True)
        return _with(part, "dpd", f"(CASE bucket {' '.join(cases)} END)::BIGINT", inexact)
    return part


def _values(db: Sql, part: Part, name: str) -> list[str]:
    found = db.execute(f"SELECT DISTINCT {name} FROM ({part.query}) WHERE {name} IS NOT NULL")
    return [str(value) for (value,) in found.fetchall()]


def _with(part: Part, role: str, sql: str, column: Column | None = None) -> Part:
    picked = f"* REPLACE ({sql} AS {role})" if role in part.columns else f"*, {sql} AS {role}"
    columns = part.columns | {role: column or roles()[role].column()}
    return replace(part, query=f"SELECT {picked} FROM ({part.query})", columns=columns)
