"""The words of an answer, and what it offers next. They frame the law and never restate it."""

from collections.abc import Sequence

from core.answer import Step
from core.law.citations import Citation, label
from core.law.statutes.answers.excerpts import periods_in
from core.law.statutes.answers.sources import opening, twins_in_words
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Provision
from core.law.statutes.results import Quote, Source
from core.law.statutes.wording.cues import DEFINITION
from core.query import Intent

_LEADS: dict[Intent, str] = {
    "definitional": "The definition is in {}.",
    "factual": "The provision is {}.",
    "procedural": "The steps are in {}.",
    "comparative": "The closest provision is {}.",
    "temporal": "On the time limit, see {}.",
    "exploratory": "An overview, starting from {}.",
    "unknown": "The best match is {}.",
}
_MOST_TWIN_STEPS = 2


def cite(source: Source) -> str:
    """In full: "section 138 of the Negotiable Instruments Act, 1881 (Dishonour of cheque)"."""
    word = (
        ""
        if not source.section[:1].isdigit()
        else "Article "
        if source.act == "COI"
        else "section "
    )
    title = f" ({source.title})" if source.title else ""
    return f"{word}{source.section} of the {source.act_name}{title}"


def summary_of(intent: Intent, sources: Sequence[Source], *, cited: int) -> str:
    """`cited` is how many of the sources the asker cited."""
    first = sources[0]
    sides = sources[:cited] if cited > 1 else [source for source in sources if source.side]
    sides = sides if len(sides) > 1 else [*sources[:cited], *sides]
    if len(sides) > 1:
        named = [f"{source.label} ({source.title})" for source in sides[:3]]
        return f"{'Compare' if intent == 'comparative' else 'See'} {' and '.join(named)}."
    if first.other_side or " · " in (first.side or ""):
        return f"Both are dealt with in {cite(first)}."
    rule, proviso, _ = first.excerpt.partition("\nProvided")
    periods = periods_in(rule) if intent == "temporal" else []
    if len(periods) == 1:
        qualified = ", with a qualification" if proviso or first.followed_by else ""
        period = periods[0].removeprefix("within ") if first.summary else f"“{periods[0]}”"
        return f"The time limit in {cite(first)} is {period}{qualified}."
    if cited:
        return f"{cite(first)[0].upper()}{cite(first)[1:]}."
    if intent == "definitional" and not (first.summary or DEFINITION.search(first.excerpt)):
        return _LEADS["unknown"].format(cite(first))
    return _LEADS[intent].format(cite(first))


def force_of(snapshot: StatuteLibrary, provision: Provision) -> str:
    """A sentence to follow the summary, when the provision has a twin or is no longer law."""
    twins = twins_in_words(snapshot, provision)
    if provision.in_force:
        return f" It replaced {twins}." if twins else ""
    return f" It is repealed; the law in force is {twins}." if twins else " It is repealed."


def more_in_words(more: int) -> str:
    if more == 0:
        return "No more provisions apply."
    return "1 more provision applies." if more == 1 else f"{more} more provisions apply."


def detail_of(sources: Sequence[Source]) -> str:
    lines = []
    for source in sources:
        side = f"[{source.side}] " if source.side else ""
        standing = f" [{source.standing}]" if source.standing else ""
        weak = " [weak match]" if source.below_threshold else ""
        lines.append(f"{source.rank}. {side}{source.label}: {source.title}{standing}{weak}")
        lines += [_quoted(quote, source.summary) for quote in (source, source.other_side) if quote]
    return "\n".join(lines)


def steps_from(snapshot: StatuteLibrary, provision: Provision, *, whole: bool) -> list[Step]:
    """`whole`: its full text is already shown."""
    query = opening(provision)
    steps = [] if whole else [Step(label=f"Full text of {provision.label}", query=query)]
    twins = (snapshot.get(*twin.key) for twin in snapshot.equivalents(*provision.key))
    for twin in [twin for twin in twins if twin][:_MOST_TWIN_STEPS]:
        name = f"{'Now' if twin.in_force else 'Was'} {twin.label}"
        steps.append(Step(label=name, query=opening(twin)))
    if references := snapshot.references(*provision.key):
        name = f"Provisions it refers to ({len(references)})"
        steps.append(Step(label=name, query=query.but(view="references")))
    return steps


def menu_of(provisions: Sequence[Provision], name: str) -> list[Step]:
    return [
        Step(label=f"{p.label}: {p.title}"[:60], query=opening(p), menu=name) for p in provisions
    ]


def _quoted(quote: Quote, summary: bool) -> str:
    text = f"{'… ' * quote.cut_before}{quote.excerpt}{' …' * quote.cut_after}"
    return f"{f'Summary: {text}' if summary else f'“{text}”'} {quote.warning}".rstrip()


def as_cited(citation: Citation) -> str:
    number = f"{citation.section}{citation.subsection or ''}"
    return label(citation.act, number) if citation.act else f"section {number}"
