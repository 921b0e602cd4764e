"""The provisions that a judgment cites, and the kind of matter that they suggest."""

from collections import Counter
from collections.abc import Iterator, Sequence

from core.law.cases.judgment import CitedProvision
from core.law.cases.reading.words import table
from core.law.citations import find_citations


def cited_provisions(text: str) -> tuple[CitedProvision, ...]:
    """The most mentioned first."""
    counts = Counter(_provisions(text))
    # Courts name the Act once and then say "section 138" alone.
    for (act, section), mentions in list(counts.items()):
        if act is None:
            named = [key for key in counts if key[0] and key[1] == section]
            if len(named) == 1:
                counts[named[0]] += mentions
                del counts[None, section]
    return tuple(
        CitedProvision(act=act, section=section, mentions=mentions)
        for (act, section), mentions in counts.most_common()
    )


def _provisions(text: str) -> Iterator[tuple[str | None, str]]:
    """A bare "Article 12" is the Constitution's, unless the judgment is reading other Articles."""
    cited = find_citations(text)
    articles = [found for found in cited if text[found.start : found.end].lower().startswith("art")]
    others = {found.section for found in articles if found.act != "COI"}
    named = "constitution" in text.lower()
    for found in cited:
        bare = (
            found.act == "COI" and "constitution" not in text[found.start : found.end + 40].lower()
        )
        elsewhere = bare and (found.section in others or (others and not named))
        yield None if elsewhere else found.act, found.section


def category_of(provisions: Sequence[CitedProvision]) -> str | None:
    mentions: Counter[str] = Counter()
    for provision in provisions:
        if category := table("categories").get(provision.act or ""):
            mentions[category] += provision.mentions
    if not mentions:
        return None
    category, count = mentions.most_common(1)[0]
    return category if count >= 0.25 * sum(item.mentions for item in provisions) else None
