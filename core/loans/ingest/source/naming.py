"""The name, label, words and unit that a column takes from its heading."""

import re
from collections.abc import Collection
from functools import cache

from core.loans.ingest.source.headings import currency_in, expanded_words, heading_words
from core.loans.ingest.source.words import fold, word_set
from core.loans.model.roles import Role, roles
from core.loans.model.semantic import Column, ColumnType, Unit

RESERVED = ("all", "row", "finished", "defaulted", "lost", "at_risk", "gained", "invested", "loans")
_LONGEST_NAME = 60
_BRACKETED = re.compile(r"\s*[(\[].*?[)\]]")
_OWN_LABELS = ("fico", "dti", "region")
"""A CIBIL score is not called a FICO, nor a zone a region."""


def role_column(role: Role, heading: str) -> Column:
    column = role.column(heading)
    label = _label(heading)
    if role.name in _OWN_LABELS and label.lower() in role.words:
        column = column.but(
            label=label.upper() if len(label) <= 4 and role.type == "number" else label
        )
    return column.but(words=tuple(dict.fromkeys((*words_of(heading), *role.words))))


def income_columns(monthly: Column) -> tuple[Column, Column]:
    """In a book of monthly incomes, "income" is that, and the yearly one is asked for by name."""
    yearly = roles()["annual_inc"].column().but(codes=monthly.codes)
    bare = tuple(word for word in yearly.words if " " not in word)
    named = tuple(word for word in yearly.words if " " in word)
    return monthly.but(words=tuple(dict.fromkeys(monthly.words + bare))), yearly.but(words=named)


def plain_column(
    heading: str, type: ColumnType, taken: Collection[str], *, loans: bool, name: str | None = None
) -> Column:
    """A column without a role. In a loan book it keeps clear of the names that roles have."""
    label = _label(name or heading)
    return Column(
        name=name or _free_name(heading, taken, loans),
        heading=heading,
        label=label,
        type=type,
        unit=plain_unit(heading, loans=loans) if type == "number" else "none",
        words=tuple(dict.fromkeys((label.lower(), *words_of(heading)))),
    )


def words_of(heading: str) -> tuple[str, ...]:
    """The heading in words, with and without its unit and its abbreviations."""
    bare = _BRACKETED.sub("", heading).strip() or heading
    spoken = [" ".join(heading_words(text)).lower() for text in (bare, heading)]
    return tuple(filter(None, dict.fromkeys((*spoken, " ".join(expanded_words(bare))))))


def plain_unit(heading: str, *, loans: bool) -> Unit:
    words = expanded_words(heading)
    if "%" in heading:
        return "percent"
    units: tuple[Unit, ...] = ("percent", "days", "months", "years")
    for unit in units:
        # In "collections 12 months" the months are a window, and not the unit.
        named = word_set("headings", "plain_units", unit).intersection(words)
        if named and not any(word.isdigit() for word in words):
            return unit
    counts = {"number", "count", "ratio", "rate", "zero", "type", "code"}.intersection(words)
    money = word_set("headings", "plain_units", "money").intersection(words)
    return "money" if loans and not counts and (money or currency_in(heading)) else "none"


def _label(heading: str) -> str:
    words = heading_words(_BRACKETED.sub("", heading).strip() or heading)
    shouted = heading.isupper() and (len(words) > 1 or len(heading) > 5)
    kept = (
        word if word.isupper() and len(word) > 1 and not shouted else word.lower() for word in words
    )
    return " ".join(kept) or heading


def _free_name(heading: str, taken: Collection[str], loans: bool) -> str:
    words = [word for word in map(fold, heading_words(heading)) if word.isascii()]
    stem = "_".join(words)[:_LONGEST_NAME].strip("_") or "column"
    if stem[0].isdigit():
        stem = f"column_{stem}"
    if stem in RESERVED or (loans and stem in _book_names()):
        stem = f"own_{stem}"
    numbered = (f"{stem}_{number}" for number in range(2, len(taken) + 3))
    return next(name for name in (stem, *numbered) if name not in taken)


@cache
def _book_names() -> frozenset[str]:
    names = {name for role in roles().values() for name in (role.name, role.alias) if name}
    bands = {f"{stem}_band" for stem in ("income", "amount", "rate", "dti", "fico")}
    return frozenset({*names, *bands, "quarter", "month"})
