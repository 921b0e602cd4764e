"""Which of its senses a phrase has where it stands. Filler then becomes the next span's `lead`."""

from core.loans.language.lexicon import BookLexicon
from core.loans.language.neighbours import COLUMNS, Neighbourhood
from core.loans.language.spans import Sense, Span, at
from core.loans.language.vocabularies import word_set
from core.query.expressions import Named

_NOW = ("now", "today", "right now", "currently", "as of now", "as of today", "at present")


def settle(spans: list[Span], text: str, lexicon: BookLexicon, notes: list[str]) -> None:
    for index, span in enumerate(spans):
        if not span.senses:
            continue
        _offer_the_borrower(span, lexicon)
        simple = len(span.senses) == 1 and not span.senses[0].weak
        sense = span.senses[0] if simple else Neighbourhood(spans, index, text, lexicon).sense()
        span.kind, span.name, span.value = sense[:3]
        if sense.note and sense.note.lower() != (typed := text[span.start : span.end]).lower():
            notes.append(f"I read “{typed}” as {sense.note}.")
        if span.kind == "ambiguous":
            _settle_by_a_value(spans, index)
        elif span.kind == "who" and (
            at(spans, index - 1).kind in ("rows", "value", "segment", "flag", "column")
            or at(spans, index - 1).name == "those"
        ):
            span.kind, span.name = "filler", "that"
        elif span.kind == "who" and not lexicon.lists_people:
            people = lexicon.person_column
            span.kind = "column" if people else "unknown"
            span.name = span.value = people.name if people else ""
        elif span.kind == "filler" and text[span.start : span.end] == "IT" and not text.isupper():
            span.kind = "unknown"
        elif span.text == "good" and span.kind == "segment":
            following = at(spans, index + 1)
            if following.name != "loan" and "vs" not in (following.kind, at(spans, index - 1).kind):
                span.kind = "unknown"
        elif span.kind == "occasion":
            _settle_occasion(spans, index)
        elif span.text == "held" and any(it.name == "minimum_provision" for it in spans):
            span.kind, span.name, span.value = "number_column", "provision", "provision"
        elif span.text == "asset" and span.kind == "rows" and lexicon.is_live and _sums(spans):
            span.kind, span.name, span.value = "measure", "outstanding", Named(name="outstanding")
        elif span.text == "business" and span.kind == "value" and lexicon.lends:
            _settle_business(spans, index)
        elif span.text == "state" and _is_a_verb(spans, index):
            span.kind, span.name = "filler", "request"
        elif span.text == "top" and text[span.start : span.end] == "tops":
            span.kind, span.name = "bound", ">"
        elif span.text == "number" and _is_in_a_list_of_figures(spans, index):
            span.kind, span.name = "count", "count"
        elif span.kind == "filler" and not lexicon.lends and _says_which_rows(spans, index):
            span.kind = "unknown"
        elif span.text in ("value", "worth") and span.kind == "filler" and not lexicon.lends:
            span.kind = "unknown" if _asks_a_value(spans, index) else span.kind
    if lexicon.model.snapshots:
        _settle_now(spans)


def _offer_the_borrower(span: Span, lexicon: BookLexicon) -> None:
    """One member may hold several loans, so every word for a person may mean the borrower's id."""
    meanings = [(it.kind, it.name) for it in span.senses]
    if meanings == [("rows", "person")] and lexicon.lends and lexicon.column("borrower_id"):
        span.senses = (Sense("column", "borrower_id", "borrower_id"), *span.senses)


def _settle_business(spans: list[Span], index: int) -> None:
    """ "Sourced business" is all lending, and "DSA business" may be that or one product."""
    span, left = spans[index], at(spans, index - 1)
    others = (sense for it in spans if it is not span for sense in it.senses)
    if at(spans, index + 1).kind == "rows" or any(it.name == span.name for it in others):
        return
    if left.kind == "made":
        span.kind, span.name, span.value = "rows", "loan", None
    elif left.kind == "value" or left.text == "our":
        span.kind = "unknown"


def _sums(spans: list[Span]) -> bool:
    """Whether "total" has no other figure to go with. A total of assets is money."""
    senses = [sense for span in spans for sense in span.senses[:1]]
    figured = any(
        it.kind in ("count", "measure", "number_column", "money", "share") for it in senses
    )
    return not figured and any((it.kind, it.name) == ("stat", "sum") for it in senses)


def _says_which_rows(spans: list[Span], index: int) -> bool:
    """ "How many orders were delivered", of a table that does not say."""
    last = at(spans, index + 1).kind in ("edge", "stop", "by")
    predicate = at(spans, index - 1).name in ("is", "has") or at(spans, index - 1).kind == "rows"
    counts = any(it.kind in ("count", "share") for it in spans)
    return (
        last
        and predicate
        and counts
        and spans[index].text in word_set("tables", "headings", "states")
    )


def _is_a_verb(spans: list[Span], index: int) -> bool:
    """ "Please state the number of loans"."""
    left, right = at(spans, index - 1), at(spans, index + 1)
    opens = left.kind in ("edge", "stop", "comma", "to") or left.name in ("request", "manners")
    return opens and (right.text == "the" or right.text.startswith("how"))


def _is_in_a_list_of_figures(spans: list[Span], index: int) -> bool:
    """ "The number and share of..."."""
    left, right = at(spans, index - 1), at(spans, index + 1)
    if left.kind in ("and", "by") and right.kind in ("edge", "stop", "by", "comma"):
        return spans[index].kind == "filler"
    linked = right.kind in ("and", "comma")
    figure = at(spans, index + 2).kind in ("share", "money", "number_column", "measure", "stat")
    return spans[index].kind == "filler" and linked and figure


def _asks_a_value(spans: list[Span], index: int) -> bool:
    """ "The value of the orders" is money, unlike "missing values" or "the value of the fare"."""
    near = spans[max(index - 1, 0) :][:4]
    return not any(it.kind in COLUMNS and it.kind != "flag" for it in near)


def _settle_now(spans: list[Span]) -> None:
    """In "March vs now" it is the latest month, and no idle word."""
    words = [it for it in spans if it.kind not in ("stop", "and")]
    if (
        words
        and all(it.kind == "filler" for it in words)
        and words[-1].text in (*_NOW, "ab", "abhi")
    ):
        words[-1].kind, words[-1].name = "this", "month"  # "and now?"
    if not any(it.kind in ("month", "part", "when") for it in spans):
        return
    links = ("vs", "to", "and")
    for index, span in enumerate(spans):
        left, right = at(spans, index - 1), at(spans, index + 1)
        ends = right.kind in ("edge", "stop", "comma", "by") or left.kind != "and"
        if span.text in _NOW and (right.kind == "vs" or (left.kind in links and ends)):
            span.kind, span.name = "this", "month"


def _settle_by_a_value(spans: list[Span], index: int) -> None:
    """ "Job" could be the role or the level, but not in "job Manager"."""
    span, left = spans[index], at(spans, index - 1)
    wanted = {"top": "number_column", "stat": "number_column", "by": "column", "which": "column"}
    kinds = {sense.kind for sense in span.value}
    fitting = [sense for sense in span.value if sense.kind == wanted.get(left.kind)]
    ranks = left.kind == "by" and any(it.kind in ("top", "sort") for it in spans)
    if len(fitting) == 1 and kinds == {"column", "number_column"} and not ranks:
        span.kind, span.name, span.value = fitting[0][:3]  # "the most downtime" is no reason
        return
    near = {
        at(spans, index + step).name
        for step in (-1, 1, 2)
        if at(spans, index + step).kind == "value"
    }
    if (
        len(
            meant := [sense for sense in span.value if sense.name in near and sense.kind != "value"]
        )
        == 1
    ):
        span.kind, span.name, span.value = meant[0][:3]


def _settle_occasion(spans: list[Span], index: int) -> None:
    """ "The quarterly risk pack" is what a question is for, where "managers" might be borrowers."""
    span, left = spans[index], at(spans, index - 1)
    dated = left.kind in ("periodic", "when")
    opener = at(spans, index - 2) if dated else left
    plural = span.end - span.start > len(span.text) and " " not in span.text
    named = (
        opener.name == "article" or opener.text in ("tomorrow", "today", "hi") or " " in span.text
    )
    if not named or (plural and opener.text not in ("our", "my")):
        span.kind = "unknown"
        return
    for each in (left, span) if dated else (span,):
        each.kind, each.name = "filler", "occasion"


def without_filler(spans: list[Span]) -> list[Span]:
    kept, lead = [], []
    for span in spans:
        if span.kind == "filler":
            lead.append(span.name)
        else:
            span.lead, lead = tuple(lead), []
            kept.append(span)
    return kept
