"""Tables that say different things of the same loans, joined on what they share."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from core.errors import InputError
from core.loans.ingest.storing.parts import (
    Part,
    Sql,
    count,
    literal,
    merged_columns,
    quoted,
    rows_of,
    union,
)
from core.loans.model.book import MASTER_FILE, Book
from core.loans.model.roles import LIVE_ROLES, MONTHLY_ROLES
from core.text.prose import counted, listed

_LOOKUP_KEYS = ("borrower_id", "branch", "product")
_OWN_FACTS = ("issue_d", "loan_amnt", "product", "branch")


def arranged(db: Sql, parts: Sequence[Part], base: Book | None, lines: list[str]) -> list[Part]:
    """What is left is snapshots, files of the loans' own facts, or tables to put end to end."""
    parts = list(parts)
    if any(part.has("loan_id") for part in parts):
        parts = _with_lookups(db, _with_zeros_restored(db, parts, base, lines), lines)
        if any(part.is_live and part.dates for part in parts):
            parts = _with_registers(db, _side_by_side(db, _with_master(parts), lines))
        else:
            parts = _as_one_table(db, parts, lines)
    return [_with_known_facts(part, parts, base) for part in parts] if base else parts


def _with_zeros_restored(
    db: Sql, parts: list[Part], base: Book | None, lines: list[str]
) -> list[Part]:
    """Excel turns the id 00123 into 123. Another file may show how long the ids are."""
    tables = [part.query for part in parts if part.has("loan_id")]
    tables += [rows_of(base.loans_file)] if base and base.model.has("loan_id") else []
    if len(tables) < 2:
        return parts
    shape = (
        "SELECT bool_and(loan_id SIMILAR TO '[0-9]+'), bool_or(loan_id LIKE '0%'), "
        "min(length(loan_id)), max(length(loan_id)) FROM"
    )
    shapes = {rows: db.execute(f"{shape} ({rows})").fetchall()[0] for rows in tables}
    widths = {n for digits, zeros, *ends in shapes.values() if digits and zeros for n in ends}
    if len(widths) != 1:
        return parts
    (width,), restored = widths, []
    for part in parts:
        digits, _, shortest, longest = shapes.get(part.query, (False, False, 0, 0))
        if digits and shortest < width >= longest:
            lines.append(f"The loan ids of {part.name} had lost their leading zeros.")
            padded = f"SELECT * REPLACE (lpad(loan_id, {width}, '0') AS loan_id) FROM"
            part = replace(part, query=f"{padded} ({part.query})")
        restored.append(part)
    return restored


def _with_registers(db: Sql, parts: list[Part]) -> list[Part]:
    """A register, such as one of write-offs, adds columns to the file of the loans' facts."""
    masters = [part for part in parts if part.has("loan_id") and not part.is_live]
    if len(masters) < 2:
        return parts
    main, *others = sorted(masters, key=lambda it: -count(db, it.query))
    left = [part for part in parts if part not in masters]
    for side in others:
        if _adds_columns(side, main) and not _repeats(db, side.query, "loan_id"):
            main = _beside(main, side, "loan_id", how="FULL")
        else:
            left.append(side)
    return [*left, main]


def _adds_columns(side: Part, main: Part) -> bool:
    """Whether it says other things, and not the same things of other loans."""
    shared = (main.columns.keys() & side.columns.keys()) - {"loan_id"}
    return len(shared) < (len(side.columns) - 1) / 2


def _with_lookups(db: Sql, parts: list[Part], lines: list[str]) -> list[Part]:
    """Beside a live book, a table with no loan id is a list of its borrowers, or a summary."""
    loans = [part for part in parts if part.has("loan_id")]
    if len(loans) == len(parts) or not any(part.is_live for part in loans):
        return parts
    fewest = min(count(db, part.query) / max(1, len(part.dates)) for part in loans)
    others = []
    for part in (part for part in parts if not part.has("loan_id")):
        key = next(
            (it for it in _LOOKUP_KEYS if part.has(it) and any(p.has(it) for p in loans)), None
        )
        if key and not part.is_live and not _repeats(db, part.query, key):
            loans = [_looked_up(db, it, part, key) if it.has(key) else it for it in loans]
            lines.append(f"Joined {part.name} on the {part.columns[key].label}.")
        elif not part.is_live or count(db, part.query) < fewest / 2:
            lines.append(f"Left out {part.name}: it has no loan id.")
        else:
            others.append(part)
    return loans + others


def _looked_up(db: Sql, loans: Part, lookup: Part, key: str) -> Part:
    """The loans may give a branch's code, where the list has its code beside its name."""

    def shared(name: str) -> int:
        theirs = f"SELECT {quoted(name)}::VARCHAR FROM ({lookup.query})"
        return count(db, f"SELECT {key} FROM ({loans.query}) INTERSECT {theirs}")

    codes = [] if shared(key) else [name for name in lookup.columns if shared(name)]
    if len(codes) != 1 or codes[0] in loans.columns or _repeats(db, lookup.query, codes[0]):
        return _beside(loans, lookup, key)
    code = quoted(codes[0])
    coded = replace(
        loans,
        query=f"SELECT *, {key} AS {code} FROM ({loans.query})",
        columns=loans.columns | {codes[0]: lookup.columns[codes[0]].but(type="category")},
    )
    named = f"SELECT * REPLACE ({code}::VARCHAR AS {code}) FROM ({lookup.query})"
    joined = _beside(coded.without(key), replace(lookup, query=named), codes[0])
    # A code that the list lacks stands for itself.
    whole = f"SELECT * REPLACE (coalesce({key}, {code}) AS {key}) FROM ({joined.query})"
    return replace(joined, query=whole)


def _with_master(parts: list[Part]) -> list[Part]:
    """A file of the loans' own facts may carry today's balances too. The snapshots' are used."""
    thin = [it for it in parts if it.is_live and it.dates and not any(map(it.has, _OWN_FACTS))]
    rich = [it for it in parts if it.is_live and sum(map(it.has, _OWN_FACTS)) > 1]
    dates = {date for part in thin for date in part.dates}
    if not thin or len(rich) != 1 or not dates.issuperset(rich[0].dates):
        return parts
    master = rich[0]
    for role in (*LIVE_ROLES, *MONTHLY_ROLES):
        master = master.without(role)
    return [master if part is rich[0] else part for part in parts]


def _side_by_side(db: Sql, parts: list[Part], lines: list[str]) -> list[Part]:
    """A month's balances may be in one table, and its DPD or its collections in another."""
    monthly = [it for it in parts if it.dates and any(map(it.has, (*LIVE_ROLES, *MONTHLY_ROLES)))]
    lead = next(role for role in LIVE_ROLES if any(part.has(role) for part in monthly))
    led = {date for part in monthly if part.has(lead) for date in part.dates}
    sides = [part for part in monthly if not part.has(lead) and led.intersection(part.dates)]
    if not sides:
        return parts
    joined = [part for part in parts if part not in monthly]
    left_out: Counter[str] = Counter()
    for date in sorted({date for part in monthly for date in part.dates}):
        tables = [_on(part, date) for part in monthly if date in part.dates]
        whole = _end_to_end([it for it in tables if it.has(lead)] or tables)
        for side in (it for it in tables if not it.has(lead) and date in led):
            if again := _repeats(db, side.query, "loan_id"):
                raise InputError(f"{side.name} repeats {counted(again, 'loan id')} for {date}.")
            # A loan that closed in the month has a collection, and may have no balance.
            if any(map(whole.has, _OWN_FACTS)):
                strays = f"FROM ({side.query}) ANTI JOIN ({whole.query}) USING (loan_id)"
                left_out[side.name] += count(db, strays)
                whole = _beside(whole, side, "loan_id")
            else:
                whole = _beside(whole, side, "loan_id", how="FULL")
                dated = f"SELECT * REPLACE (DATE {literal(date)} AS as_of) FROM ({whole.query})"
                whole = replace(whole, query=dated)
        joined.append(whole)
    for name, rows in (+left_out).items():
        lines.append(f"Left out {counted(rows, 'row')} of {name}: that month has no such loan.")
    return joined


def _as_one_table(db: Sql, parts: list[Part], lines: list[str]) -> list[Part]:
    if len(parts) != 2 or not all(part.has("loan_id") for part in parts):
        return parts
    main, side = sorted(parts, key=lambda it: (not it.is_live, -len(it.columns)))
    ids = [f"SELECT loan_id FROM ({part.query})" for part in parts]
    if not _adds_columns(side, main) or _repeats(db, side.query, "loan_id"):
        return parts
    if not count(db, " INTERSECT ".join(ids)):
        return parts
    lines.append(f"Joined {side.name} to {main.name} on the loan id.")
    if alone := count(db, f"{ids[parts.index(side)]} EXCEPT {ids[parts.index(main)]}"):
        lines.append(f"Left out {counted(alone, 'loan')} that only {side.name} has.")
    return [_beside(main, side, "loan_id")]


def _with_known_facts(part: Part, parts: list[Part], base: Book) -> Part:
    """A month that comes without some facts of its loans takes them from the book."""
    if not part.is_live or not part.has("loan_id") or (base.path / MASTER_FILE).exists():
        return part
    given = merged_columns(parts)
    kept = {it.name: it for it in base.model.columns if it.kind == "fact"}
    known = Part("the book", rows_of(base.loans_file), {n: kept[n] for n in kept if n not in given})
    return _beside(part, known, "loan_id") if base.model.has("loan_id") else part


def _beside(main: Part, side: Part, key: str, how: str = "LEFT") -> Part:
    added = {n: it for n, it in side.columns.items() if n not in main.columns and n != "as_of"}
    if not added:
        return main
    picked = f"SELECT {', '.join(map(quoted, (key, *added)))} FROM ({side.query})"
    query = f"SELECT * FROM ({main.query}) {how} JOIN ({picked}) USING ({key})"
    return replace(main, query=query, columns=main.columns | added)


def _on(part: Part, date: object) -> Part:
    query = f"SELECT * FROM ({part.query}) WHERE as_of = {literal(date)}"
    return replace(part, query=query, dates=tuple(it for it in part.dates if it == date))


def _end_to_end(parts: Sequence[Part]) -> Part:
    name = listed([part.name for part in parts], most=3)
    return Part(name, union(part.query for part in parts), merged_columns(parts), parts[0].dates)


def _repeats(db: Sql, rows: str, key: str) -> int:
    return count(db, f"SELECT {key} FROM ({rows}) GROUP BY {key} HAVING count({key}) > 1")
