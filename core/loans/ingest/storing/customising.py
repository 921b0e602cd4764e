"""What a mapping file adds to a book's model: words, bands and measures."""

from collections.abc import Mapping as Lookup
from collections.abc import Sequence

from core.errors import InputError
from core.loans.ingest.source.mapping import Mapping
from core.loans.ingest.source.words import fold
from core.loans.model.book import Book
from core.loans.model.roles import role_named
from core.loans.model.semantic import Cell, Column, SemanticModel
from core.text.prose import listed


def customised(model: SemanticModel, mapping: Mapping, aliases: Lookup[str, str]) -> SemanticModel:
    columns = dict(model.by_name)
    if model.has("status"):
        status = columns["status"]
        columns["status"] = status.but(spellings=_status_spellings(aliases) | status.spellings)
    for said, words in mapping.words.items():
        column = columns[_named(model, said, "words").name]
        added = tuple(" ".join(word.lower().split()) for word in words)
        # The lender's word for one column takes the place of the trade's word for another.
        for name, other in columns.items():
            columns[name] = other.but(words=tuple(it for it in other.words if it not in added))
        columns[column.name] = column.but(words=tuple(dict.fromkeys(column.words + added)))
    return model.but(columns=tuple(columns.values()), measures=mapping.measures)


def own_edges(
    model: SemanticModel, mapping: Mapping, base: Book | None
) -> dict[str, Sequence[float]]:
    """The mapping's bands. A book keeps its others when a month is added, so that trends hold."""
    kept = base.model.derived if base else ()
    edges: dict[str, Sequence[float]] = {it.column: it.bands.edges for it in kept if it.bands}
    for said, given in mapping.bands.items():
        column = _named(model, said, "bands")
        if column.type != "number":
            raise InputError(f"The mapping gives bands for “{said}”, which does not hold numbers.")
        edges[column.name] = given
    return edges


def _named(model: SemanticModel, said: str, section: str) -> Column:
    role = role_named(said)
    for column in model.columns:
        if fold(said) in (fold(column.name), fold(column.heading or column.name)):
            return column
    if role and model.has(role.name):
        return model.by_name[role.name]
    headings = [column.heading for column in model.columns if column.heading]
    raise InputError(
        f"The mapping gives {section} for “{said}”, and the book has no such column. Its "
        f"columns are {listed(headings, most=40)}."
    )


def _status_spellings(aliases: Lookup[str, str]) -> dict[str, Cell]:
    """ "Charged Off" stands for the file's "CHGOFF", unless two of its statuses mean that."""
    meanings = list(aliases.values())
    return {
        meant: said
        for said, meant in aliases.items()
        if meanings.count(meant) == 1 and meant != said and meant != "Default"
    }
