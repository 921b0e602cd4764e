"""The words that found no place in the query. Joining words may be left over, and no others."""

from core.loans.language import parts
from core.loans.language.assembly.draft import Draft
from core.loans.language.rules import Parse
from core.loans.language.spans import Span
from core.loans.language.tokens import singular
from core.loans.language.vocabularies import word_set
from core.query import CohortQuery
from core.query.expressions import Compare, Not, conjuncts, fields_in, walk

_JOINING = frozenset(
    (
        *("comma", "stop", "dash", "slash", "and", "to", "rows", "made", "book", "all", "much"),
        *("which", "who", "list", "wise", "filters", "between", "or"),
    )
)


def unbound(s: Parse, draft: Draft, query: CohortQuery) -> list[str]:
    """As typed, with neighbours joined into phrases."""
    left = [span for span in s.spans if not _is_idle(span, s, draft, query)]
    return [s.text[start:end] for start, end in stretches(left, s.text)]


def stretches(spans: list[Span], text: str) -> tuple[tuple[int, int], ...]:
    found: list[tuple[int, int]] = []
    for span in sorted(spans, key=lambda it: it.start):
        if found and not text[found[-1][1] : span.start].strip(" -"):
            found[-1] = (found[-1][0], max(span.end, found[-1][1]))
        else:
            found.append((span.start, span.end))
    return tuple(found)


def _is_idle(span: Span, s: Parse, draft: Draft, query: CohortQuery) -> bool:
    rows = bool(query.group_by) or query.analysis != "table"
    match span.kind:
        case "wise":
            return rows or span.name == "split"
        case "which" | "who":
            return rows or bool(query.listing) or span.kind == "who" or bool(query.measures)
        case "compare" | "degree" | "relate":
            # The answer for a slice gives the whole book's figure beside it.
            judged = span.name in ("worse", "better") and s.last and query.where and query.measures
            return rows or bool(judged) or (span.kind != "relate" and len(query.measures) > 1)
        case "vs":
            return len(query.measures) > 1 or bool(query.group_by)
        case "when":  # "the current AUM", "this"
            return span.name == "this" or (
                span.name in ("latest", "as_of", "end") and s.lexicon.is_live
            )
        case "vague" if span.text == "long" and _times_something(query):  # "how long is the wait"
            return "how long" in s.text.lower()
        case "vague":  # "large loans (over 25k)"
            return any(isinstance(it, Compare) for it in walk(query.where) if it) or _has_limits(
                query
            )
        case "bound":  # "over the last year"
            return span.text in ("over", "within") and bool(
                draft.periods or query.as_of or query.since
            )
        case "by":
            return (span.name == "each" and rows) or (
                span.text.split()[0] in ("across", "by") and _governs_nothing(span, s)
            )
        case "band":
            return rows and span.name == "band" and span.text != "range"
        case "rate":
            return any(parts.is_fraction(it, s.lexicon) for it in query.measures)
        case "date":  # "patients admitted"
            return s.typed(span).lower().endswith("ed") and span.name == getattr(
                s.lexicon.date_column, "name", ""
            )
        case "basis":  # "the busiest month, by number of loans"
            return span.name == "loan_count" and parts.COUNT in query.measures
        case "rest":  # "except California, all the others"
            return any(isinstance(it, Not) for it in conjuncts(query.where)) and not s.all("vs")
        case "stat":
            return span.name == "sum"
    return span.kind in _JOINING


def _times_something(query: CohortQuery) -> bool:
    words = {singular(word) for it in fields_in(query.measures) for word in it.split("_")}
    return not words.isdisjoint(word_set("tables", "headings", "durations"))


def _has_limits(query: CohortQuery) -> bool:
    return any(isinstance(it, Compare) for it in walk((query.group_by, query.measures)))


def _governs_nothing(span: Span, s: Parse) -> bool:
    """ "Across the book", "by how much", "grades down the side and tenure across"."""
    following = s.beside(span, 1)
    if span.text == "across" and following.kind in ("stop", "edge"):
        return True
    paid = s.text[: span.start].lower().rstrip().endswith("paid")  # "repaid by customers"
    many = paid and s.typed(following).lower().endswith("s")
    return following.kind in ("book", "much", "rows") and (following.name != "person" or many)
