"""A provision as an answer shows it: its excerpt, its equivalents and its cautions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from core.law.citations import label
from core.law.statutes.library.lookup import act_title
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Provision
from core.law.statutes.results import Equivalent, Quote, Source
from core.query import ProvisionQuery

_MOST_EQUIVALENTS_NAMED = 5
_MOST_ACTS_NAMED = 18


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
        in_force=not out_of_force(library, provision),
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
    named = list(library.acts)[:_MOST_ACTS_NAMED]
    more = len(library.acts) - len(named)
    return f"Loaded Acts: {', '.join(named) or 'none'}{f' and {more:,} more' * bool(more)}."


def source_line(library: StatuteLibrary, provisions: Iterable[Provision]) -> str:
    """Instruments of one origin and date are named together."""
    by_origin: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for instrument in (library.instrument_of(provision.key) for provision in provisions):
        by_origin[instrument.source, instrument.as_of][instrument.code] = None
    origins = [
        f"{', '.join(codes)}: {source}{_dated(as_of)}"
        for (source, as_of), codes in by_origin.items()
    ]
    acts = len(library.acts)
    size = f"{library.size:,} provisions of {acts} Act{'s' * (acts != 1)} loaded"
    return " · ".join(["Indian law", *origins, size])


def out_of_force(library: StatuteLibrary, provision: Provision) -> str:
    """Why a provision is not law, or nothing if it is. Its cautions give the particulars."""
    instrument = library.instrument_of(provision.key)
    if provision.repealed or instrument.replaced_by:
        return "repealed"
    if provision.in_force and instrument.in_force:
        return ""
    return "superseded" if library.acts[provision.act].kind == "directions" else "not in force"


def _dated(as_of: str) -> str:
    if not as_of:
        return ""
    return f" ({as_of})" if "undated" in as_of else f", as of {as_of}"


def _standing(library: StatuteLibrary, provision: Provision) -> str:
    equivalents = equivalents_in_words(library, provision)
    if reason := out_of_force(library, provision).capitalize():
        standing = f"{reason}; now {equivalents}" if equivalents else reason
    else:
        standing = f"In force; replaced {equivalents}" if equivalents else ""
    flags = {
        "summary, not the Act's words": provision.summary,
        "abridged copy": provision.abridged,
        "damaged copy": provision.damaged,
    }
    return " · ".join(filter(None, [standing, *(flag for flag, on in flags.items() if on)]))
