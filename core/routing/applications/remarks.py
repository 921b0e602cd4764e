"""What the asker should know about how their words were taken."""

from collections.abc import Iterator

from core.routing.message import ParsedMessage
from core.routing.tagging.spans import TaggedSpan

MOST_NAMED = 8
"""Of remarks, and of unsupported words: more would not be read."""
_TELLING = ("metric", "field", "dimension", "value", "defaulted", "grouping")
_TAKEN_AS = {
    "delinq": "I read delinquency as default: the book records outcomes, not days past due.",
    "homeowner": "“Homeowners” means those who own outright; borrowers with a mortgage are apart.",
}


def remarks_on(spans: list[TaggedSpan], message: ParsedMessage) -> Iterator[str]:
    currencies = set()
    for span in spans:
        if span.respelled and span.kind in _TELLING:
            yield f"I read “{message.text[span.start : span.end]}” as “{span.text}”."
        elif span.kind == "metric" or span.values == ("OWN",):
            text = span.text.replace("home owner", "homeowner")
            yield from (remark for start, remark in _TAKEN_AS.items() if text.startswith(start))
        elif span.quantity and span.quantity.currency:
            currencies.add(span.quantity.currency)
    own = message.lexicon.currency
    if own and (others := sorted(currencies - {own})):
        yield (
            f"You gave an amount in {' and '.join(others)}, but the loan book is in {own}. "
            "I used the number as it stands and converted nothing."
        )
