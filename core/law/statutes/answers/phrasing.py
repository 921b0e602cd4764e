"""The words of an answer, and what it offers next. They frame the law and never restate it."""

from collections.abc import Sequence

from core.answer import Step
from core.law.citations import Citation, full_citation, label
from core.law.statutes.answers.claims import Headline
from core.law.statutes.answers.sources import equivalents_in_words, opening, out_of_force
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Provision
from core.law.statutes.results import Quote, Source
from core.law.statutes.wording.cues import DEFINITION
from core.query import Intent

_LEADS: dict[Intent, str] = {
    "definitional": "The definition is in {}.",
    "procedural": "The steps are in {}.",
    "temporal": "On the time limit, see {}.",
}
_MOST_EQUIVALENT_STEPS = 2
_MOST_NAMED = 3


def cite(source: Source) -> str:
    """In full: "section 13(3A) of the SARFAESI Act, 2002 (Enforcement of security interest)"."""
    title = f" ({source.title})" if source.title else ""
    return f"{full_citation(source.act_name, source.clause or source.section)}{title}"


def as_heading(source: Source) -> str:
    return f"{cite(source)[0].upper()}{cite(source)[1:]}."


def summary_of(
    intent: Intent, sources: Sequence[Source], headline: Headline, *, cited: int, qualified: bool
) -> str:
    """`cited` is how many of the leading sources the asker cited."""
    first = sources[0]
    sides = sources[:cited] if cited > 1 else [source for source in sources if source.side]
    sides = sides if len(sides) > 1 else [*sources[:cited], *sides]
    if len(sides) > 1:
        named = [f"{source.label} ({source.title})" for source in sides[:_MOST_NAMED]]
        return f"{'Compare' if intent == 'comparative' else 'See'} {' and '.join(named)}."
    if first.other_side or " · " in (first.side or ""):
        return f"The closest provision for both is {cite(first)}."
    if headline.period:
        period = headline.words if first.summary else f"“{headline.words}”"
        proviso = ", subject to a proviso" if qualified else ""
        return f"The time limit in {cite(first)} is {period}{proviso}."
    if headline.claim == "closest":
        return closest(sources)
    if cited:
        return as_heading(first)
    defines = first.summary or DEFINITION.search(first.excerpt)
    lead = _LEADS.get(intent) if intent != "definitional" or defines else None
    return (lead or "The provision is {}.").format(cite(first))


def closest(sources: Sequence[Source]) -> str:
    if len(sources) == 1:
        return f"The closest provision is {cite(sources[0])}."
    *first, last = (source.clause_label for source in sources[:_MOST_NAMED])
    return f"The closest provisions are {', '.join(first)} and {last}."


def force_of(library: StatuteLibrary, provision: Provision, name: str = "It") -> str:
    """A sentence to follow the summary, if the provision has an equivalent or is not law."""
    equivalents = equivalents_in_words(library, provision)
    if reason := out_of_force(library, provision):
        return f" {name} is {reason}{f'; the law in force is {equivalents}' * bool(equivalents)}."
    return f" {name} replaced {equivalents}." if equivalents else ""


def more_in_words(more: int) -> str:
    if more == 0:
        return "No more provisions match."
    return "1 more provision matches." if more == 1 else f"{more} more provisions match."


def detail_of(sources: Sequence[Source]) -> str:
    lines = []
    for source in sources:
        side = f"[{source.side}] " if source.side else ""
        standing = f" [{source.standing}]" if source.standing else ""
        weak = " [weak match]" if source.below_threshold else ""
        lines.append(f"{source.rank}. {side}{source.clause_label}: {source.title}{standing}{weak}")
        lines += [_quoted(quote, source.summary) for quote in (source, source.other_side) if quote]
    return "\n".join(lines)


def steps_from(library: StatuteLibrary, provision: Provision, *, whole: bool) -> list[Step]:
    """`whole`: its full text is already shown."""
    query = opening(provision)
    steps = [] if whole else [Step(label=f"Full text of {provision.label}", query=query)]
    equivalents = (
        library.get(*equivalent.key) for equivalent in library.equivalents(*provision.key)
    )
    for equivalent in [equivalent for equivalent in equivalents if equivalent][
        :_MOST_EQUIVALENT_STEPS
    ]:
        name = f"{'Now' if equivalent.in_force else 'Was'} {equivalent.label}"
        steps.append(Step(label=name, query=opening(equivalent)))
    if references := library.references(*provision.key):
        name = f"Provisions it refers to ({len(references)})"
        steps.append(Step(label=name, query=query.but(view="references")))
    return steps


def menu_of(provisions: Sequence[Provision], name: str) -> list[Step]:
    return [
        Step(label=f"{p.label}: {p.title}"[:60], query=opening(p), menu=name) for p in provisions
    ]


def _quoted(quote: Quote, summary: bool) -> str:
    text = quote.shown_text
    return f"{f'Summary: {text}' if summary else f'“{text}”'} {quote.warning}".rstrip()


def as_cited(citation: Citation) -> str:
    number = citation.number
    return label(citation.act, number) if citation.act else f"section {number}"
