"""Provisions as quotations, numbered, each under its citation."""

from blocks import kit
from blocks.kit import Block, Span
from core.answer import Answer
from core.law.statutes.results import Quote, Source, StatuteResult

_MOST_QUOTED = 5
_QUOTED_OF_MANY = 3
_TITLE_CHARS = 120


def body(answer: Answer) -> list[Block]:
    result = answer.data
    assert isinstance(result, StatuteResult)
    blocks = [kit.paragraph(answer.summary)]
    sources = result.sources
    if not sources:
        return [*blocks, *([kit.paragraph(answer.detail)] if answer.detail else [])]
    many = len(sources) > _MOST_QUOTED or result.intent == "exploratory"
    quoted = _QUOTED_OF_MANY if many else len(sources)
    for source in sources[:quoted]:
        blocks += quotations(source, numbered=len(sources) > 1 or source.rank > 1)
    if rest := sources[quoted:]:
        blocks.append(kit.paragraph(*(span for source in rest for span in _listed(source))))
    return blocks


def quotations(source: Source, *, numbered: bool) -> list[Block]:
    number = f"{source.rank}. " if numbered else ""
    heading: list[Span] = [kit.bold(f"{number}{source.clause_label}")]
    heading.append(f"  {kit.clip(source.title, _TITLE_CHARS)}")
    remarks = [
        f"For “{kit.clip(source.side, 80)}”" if source.side else "",
        f"Weak match (relevance {source.relevance_score:.2f})" if source.below_threshold else "",
        source.standing,
    ]
    if any(remarks):
        heading.append(kit.italic("\n" + " · ".join(filter(None, remarks))))
    blocks = [kit.quotation(*_spans(source), heading=heading)]
    if source.other_side:
        blocks.append(kit.quotation(*_spans(source.other_side)))
    return blocks


def _spans(quote: Quote) -> list[Span]:
    spans: list[Span] = []
    for start, end in quote.shown:
        marks = [(a - start, b - start) for a, b in quote.marks if start <= a and b <= end]
        spans.append(" … " if spans else "… " * quote.cut_before)
        spans += kit.marked(quote.excerpt[start:end], marks)
    warning = f"\n[{quote.warning}]" if quote.warning else ""
    return [*spans, " …" * quote.cut_after, kit.italic(warning)]


def _listed(source: Source) -> list[Span]:
    standing = f" ({source.standing})" if source.standing else ""
    return [
        kit.bold(f"{source.rank}. {source.label}"),
        f"  {kit.clip(source.title, 80)}{standing}\n",
    ]
