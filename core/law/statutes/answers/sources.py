"""A provision as an answer shows it: its excerpt, its twins, and what to know before citing it."""

from collections.abc import Iterable, Sequence

from core.law.citations import label
from core.law.statutes.answers.excerpts import Need
from core.law.statutes.library.lookup import act_title
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Provision
from core.law.statutes.results import Equivalent, Quote, Source
from core.law.statutes.search.passages import PassageKind
from core.law.statutes.search.ranking import Ranking
from core.law.statutes.wording.cues import ASKS_AMOUNT, ASKS_PUNISHMENT
from core.query import Intent, ProvisionQuery

_MOST_TWINS_NAMED = 5


def need_of(provision: Provision, ranking: Ranking | None, intent: Intent, part: str = "") -> Need:
    row = ranking.index.row_of.get(provision.key) if ranking else None
    if ranking is None or row is None:
        return Need(intent, cited_part=part)
    index = ranking.index
    ordered = sorted(index.passages_in(row), key=lambda n: -ranking.signals.passages[n])
    plain = next((n for n in ordered if index.kinds[n] == PassageKind.PLAIN), None)
    chunk = next((index.spans[n] for n in ordered if index.kinds[n] == PassageKind.LAW), None)
    return Need(
        intent,
        terms=ranking.question.terms,
        punishment=bool(ASKS_PUNISHMENT.search(ranking.question.text)),
        amount=bool(ASKS_AMOUNT.search(ranking.question.text)),
        cited_part=part,
        likely_part="" if plain is None else index.parts[plain],
        likely_span=(chunk[0], chunk[1]) if chunk else None,
    )


def source_of(
    snapshot: StatuteLibrary, provision: Provision, quote: Quote, *, rank: int, relevance: float
) -> Source:
    return Source(
        **dict(quote),
        rank=rank,
        id=provision.id,
        act=provision.act,
        section=provision.section,
        label=provision.label,
        act_name=act_title(snapshot, provision.act),
        title=provision.title,
        relevance_score=relevance,
        in_force=provision.in_force,
        summary=provision.summary,
        equivalents=tuple(
            Equivalent(**dict(twin)) for twin in snapshot.equivalents(*provision.key)
        ),
        standing=_standing(snapshot, provision),
    )


def opening(provision: Provision) -> ProvisionQuery:
    return ProvisionQuery(act=provision.act, section=provision.section)


def twins_in_words(snapshot: StatuteLibrary, provision: Provision) -> str:
    twins = snapshot.equivalents(*provision.key)
    if not twins:
        return ""
    numbers = [f"{twin.section}{twin.subsection or ''}" for twin in twins[:_MOST_TWINS_NAMED]]
    more = f" and {len(twins) - len(numbers)} more" if len(twins) > len(numbers) else ""
    inferred = " (inferred from the texts)" if any(twin.inferred for twin in twins) else ""
    return f"{label(twins[0].act, ', '.join(numbers))}{more}{inferred}"


def notes_on(snapshot: StatuteLibrary, provisions: Sequence[Provision]) -> list[str]:
    notes = []
    if snapshot.origin == "sample":
        notes.append(
            "This is the built-in sample: short summaries, not the words of the Acts. "
            "`munshi pull statutes` gets the real texts."
        )
    else:
        notes += [caution for provision in provisions for caution in provision.cautions]
    for code in dict.fromkeys(provision.act for provision in provisions):
        act = snapshot.acts[code]
        if act.replaced_on and (act.replaces or act.replaced_by):
            new, old = (code, act.replaces) if act.replaces else (act.replaced_by, code)
            saved = "earlier offences" if old == "IPC" else "earlier proceedings that were pending"
            notes.append(
                f"The {new} replaced the {old} on {act.replaced_on}. "
                f"The {old} still governs {saved}."
            )
    return list(dict.fromkeys(notes))


def loaded_acts(snapshot: StatuteLibrary) -> str:
    return f"Loaded Acts: {', '.join(snapshot.acts) or 'none'}."


def source_line(snapshot: StatuteLibrary, codes: Iterable[str]) -> str:
    """Acts of one origin and date are named together."""
    by_origin: dict[tuple[str, str], list[str]] = {}
    for code in dict.fromkeys(codes) or snapshot.acts:
        act = snapshot.acts[code]
        by_origin.setdefault((act.source, act.as_of), []).append(code)
    origins = [
        f"{', '.join(acts)}: {source}" + _dated(as_of)
        for (source, as_of), acts in by_origin.items()
    ]
    acts = len(snapshot.acts)
    size = f"{snapshot.size:,} provisions of {acts} Act{'s' * (acts != 1)} loaded"
    return " · ".join(["Indian law", *origins, size])


def _dated(as_of: str) -> str:
    if not as_of:
        return ""
    return f" ({as_of})" if "undated" in as_of else f", as of {as_of}"


def _standing(snapshot: StatuteLibrary, provision: Provision) -> str:
    twins = twins_in_words(snapshot, provision)
    if provision.in_force:
        standing = f"In force; replaced {twins}" if twins else ""
    else:
        standing = f"Repealed; now {twins}" if twins else "Repealed"
    flags = {
        "summary, not the Act's words": provision.summary,
        "abridged copy": provision.abridged,
        "damaged copy": provision.damaged,
    }
    return " · ".join(filter(None, [standing, *(flag for flag, on in flags.items() if on)]))
