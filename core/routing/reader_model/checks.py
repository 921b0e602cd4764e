"""A model's reading, held against the words of the message.

The model may say what a word means. It may not drop a word, or add to the question.
"""

import re
from collections.abc import Iterable, Iterator

from core.loans.language.lexicon import BookLexicon
from core.loans.language.reader import parse, read
from core.loans.language.spans import Span
from core.loans.model.sql import names_in
from core.query import CohortQuery
from core.query import expressions as x
from core.routing.reader_model.form import Form
from core.routing.reader_model.queries import UnusableForm

_DATING = ("month", "part", "period", "when", "code")
_COLUMNS = ("column", "number_column", "flag")
_COUNT = "loan_count"


def require_same_numbers(text: str, restated: str, lexicon: BookLexicon) -> None:
    """Of a legal question. A section or a period that the model adds would be its own answer."""
    asked, given = (_specifics(parse(it, lexicon).tagged, dates=False) for it in (text, restated))
    if asked != given or {*re.findall(r"\d+", text)} != {*re.findall(r"\d+", restated)}:
        raise UnusableForm("the restatement leaves out a number, or adds one")


def require_all_given(text: str, form: Form, query: CohortQuery, lexicon: BookLexicon) -> None:
    """Every number, date and value of the message is in the reading, which has no other number."""
    spans = parse(text, lexicon).tagged
    if any(span.kind in ("absent", "beyond") for span in spans):
        raise UnusableForm("the message names something that the book lacks")
    asked = _specifics(spans)
    written = [*(it.value for it in form.where), form.period, str(form.top or "")]
    given = {it for words in written for it in _specifics(parse(words, lexicon).tagged)}
    labels = " ".join((*form.figures, *form.by, *(it.column for it in form.where)))
    if asked - given - {float(it) for it in re.findall(r"\d+", labels)}:
        raise UnusableForm("it leaves out a number or a date")
    if given - asked - ({1.0} if form.top == 1 else set()):
        raise UnusableForm("it adds a number or a date")
    held, names = set(_values(query)), _names(query, lexicon)
    for span in spans:
        values = {(span.name, it) for it in span.value} if span.kind == "value" else set()
        if not values <= held or (span.kind == "segment" and span.name not in names):
            raise UnusableForm("it leaves out a value")


def doubt_about(text: str, form: Form, query: CohortQuery, lexicon: BookLexicon) -> str | None:
    """Why the asker should confirm the reading before it is run, if there is a reason."""
    spans, partial = parse(text, lexicon).tagged, read(text, lexicon)
    kinds, names = {span.kind for span in spans}, _names(query, lexicon)
    if any(span.kind in ("measure", *_COLUMNS) and span.name not in names for span in spans):
        return "it does not use a column or a measure that is named"
    if not kinds.isdisjoint(("analysis", "step", "share", "vs")):
        return "the form cannot hold such an analysis"
    if ("not" in kinds) != any(it.test == "!=" for it in form.where):
        return "a negation may have been lost or added"
    if ("top" in kinds and not query.order) or (kinds & {"by", "wise"} and not query.group_by):
        return "a ranking or a breakdown may have been lost"
    if any(span.kind == "stat" and span.name not in _statistics(query, lexicon) for span in spans):
        return "it has another statistic"
    # Each phrase that the grammar did not know must have become one thing in the reading.
    new = sum(not _is_said(part, spans, lexicon) for part in _parts(query) - _parts(partial.query))
    if new != len(partial.unknown):
        return "a word may have been passed over" if new < len(partial.unknown) else "it adds to it"
    if not new and _parts(query) == _parts(partial.query):
        return "a word may have been passed over"
    return None


def _specifics(spans: Iterable[Span], *, dates: bool = True) -> set[object]:
    found: set[object] = set()
    for span in spans:
        if span.kind in ("number", "numeral"):
            found.add(span.value.value if span.kind == "number" else float(span.name))
        elif dates and span.kind in _DATING:
            found.add((span.kind, span.name, span.value))
    return found


def _values(query: CohortQuery) -> Iterator[tuple[str, x.Scalar]]:
    for node in x.walk(query.where):
        if isinstance(node, x.OneOf):
            yield from ((node.field, value) for value in node.values)


def _parts(query: CohortQuery) -> set[object]:
    figures = (it for it in query.measures if it != x.Named(name=_COUNT))
    conditions = (it for it in x.conjuncts(query.where) if not isinstance(it, x.During))
    return {*figures, *query.group_by, *conditions}


def _names(node: object, lexicon: BookLexicon) -> set[str]:
    """The columns, measures and segments in it, and those that its measures are made of."""
    grouped = getattr(node, "group_by", (node,))
    names = x.fields_in(node) | {it for it in grouped if isinstance(it, str)}
    names |= {found.column for it in names if (found := lexicon.model.dimension(it))}
    for each in x.walk(node):
        if isinstance(each, x.InSegment | x.Named | x.ByPeriod):
            names.add(each.grain if isinstance(each, x.ByPeriod) else each.name)
        if isinstance(each, x.Named) and (measure := lexicon.catalogue.measure(each.name)):
            segments = lexicon.catalogue.segments
            names |= names_in(f"{measure.sum} {measure.mean}")
            names |= {name for name, it in segments.items() if it.where in measure.where}
    return names


def _statistics(query: CohortQuery, lexicon: BookLexicon) -> set[str]:
    found = {it.function for it in query.measures if isinstance(it, x.Aggregate)}
    named = (lexicon.catalogue.measure(it.name) for it in query.measures if isinstance(it, x.Named))
    return {*found, *("mean" if it.mean or it.over else "sum" for it in named if it)}


def _is_said(part: object, spans: list[Span], lexicon: BookLexicon) -> bool:
    """Whether a word that the grammar knows already stands for it."""
    inner = part.condition if isinstance(part, x.Not) else part
    if isinstance(inner, x.OneOf) and isinstance(inner.values[0], str):
        said = {it for span in spans if span.kind == "value" for it in span.value}
        flagged = any(span.kind == "flag" and span.name == inner.field for span in spans)
        return flagged or said.issuperset(inner.values)
    return not _names(part, lexicon).isdisjoint(span.name for span in spans)
