"""A provision as an answer shows it: its excerpt, its equivalents and its cautions."""

from collections.abc import Iterable, Sequence

from core.law.citations import label
from core.law.statutes.library.lookup import act_title
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Provision
from core.law.statutes.results import Equivalent, Quote, Source
from core.query import ProvisionQuery

_MOST_EQUIVALENTS_NAMED = 5


def source_of(
    library: StatuteLibrary,
    provision: Provision,
    quote: Quote,
    *,
    rank: int,
    relevance: float,
    part: str = "",
) -> Source:
    """`part` is the path of the clause that is quoted."""
    return Source(
        **dict(quote),
        rank=rank,
        id=provision.id,
        act=provision.act,
        section=provision.section,
        label=provision.label,
        clause=f"{provision.section}{part}" if part else None,
        act_name=act_title(library, provision.act),
        act_title=library.acts[provision.act].name,
        title=provision.title,
        relevance_score=relevance,
        in_force=provision.in_force and library.instrument_of(provision.key).in_force,
        summary=provision.summary,
        equivalents=tuple(Equivalent(**dict(e)) for e in library.equivalents(*provision.key)),
        standing=_standing(library, provision),
    )


def opening(provision: Provision) -> ProvisionQuery:
    return ProvisionQuery(act=provision.act, section=provision.section)


def equivalents_in_words(library: StatuteLibrary, provision: Provision) -> str:
    equivalents = library.equivalents(*provision.key)
    if not equivalents:
        return ""
    numbers = [
        f"{equivalent.section}{equivalent.subsection or ''}"
        for equivalent in equivalents[:_MOST_EQUIVALENTS_NAMED]
    ]
    more = f" and {len(equivalents) - len(numbers)} more" if len(equivalents) > len(numbers) else ""
    inferred = (
        " (inferred from the texts)"
        if any(equivalent.inferred for equivalent in equivalents)
        else ""
    )
    return f"{label(equivalents[0].act, ', '.join(numbers))}{more}{inferred}"


def notes_on(library: StatuteLibrary, provisions: Sequence[Provision]) -> list[str]:
    notes = []
    if library.origin == "sample":
        notes.append(
            "This is the built-in sample: short summaries, not the words of the Acts. "
            "`munshi pull statutes` gets the real texts."
        )
    else:
        notes += [caution for provision in provisions for caution in provision.cautions]
    for code in dict.fromkeys(provision.act for provision in provisions):
        act = library.acts[code]
        if act.replaced_on and (act.replaces or act.replaced_by):
            new, old = (code, act.replaces) if act.replaces else (act.replaced_by, code)
            saved = "earlier offences" if old == "IPC" else "earlier proceedings that were pending"
            notes.append(
                f"The {new} replaced the {old} on {act.replaced_on}. "
                f"The {old} still governs {saved}."
            )
    return list(dict.fromkeys(notes))


def loaded_acts(library: StatuteLibrary) -> str:
    return f"Loaded Acts: {', '.join(library.acts) or 'none'}."


def source_line(library: StatuteLibrary, codes: Iterable[str]) -> str:
    """Acts of one origin and date are named together."""
    by_origin: dict[tuple[str, str], list[str]] = {}
    for code in dict.fromkeys(codes) or library.acts:
        act = library.acts[code]
        by_origin.setdefault((act.source, act.as_of), []).append(code)
    origins = [
        f"{', '.join(acts)}: {source}" + _dated(as_of)
        for (source, as_of), acts in by_origin.items()
    ]
    acts = len(library.acts)
    size = f"{library.size:,} provisions of {acts} Act{'s' * (acts != 1)} loaded"
    return " · ".join(["Indian law", *origins, size])


def _dated(as_of: str) -> str:
    if not as_of:
        return ""
    return f" ({as_of})" if "undated" in as_of else f", as of {as_of}"


def _standing(library: StatuteLibrary, provision: Provision) -> str:
    equivalents = equivalents_in_words(library, provision)
    if provision.in_force:
        standing = f"In force; replaced {equivalents}" if equivalents else ""
    else:
        standing = f"Repealed; now {equivalents}" if equivalents else "Repealed"
    flags = {
        "summary, not the Act's words": provision.summary,
        "abridged copy": provision.abridged,
        "damaged copy": provision.damaged,
    }
    return " · ".join(filter(None, [standing, *(flag for flag, on in flags.items() if on)]))
