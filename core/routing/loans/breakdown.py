"""What a question about the book groups by."""

from core.routing.loans.slots import Slots
from core.routing.phrases import words
from core.routing.tagging.fields import field
from core.routing.tagging.spans import Span, after, at, before, holds, joined, muted, says, seek

BROADER = {"sub_grade": "grade", "quarter": "year", "month": "year"}
"""A value may be labelled with its broader dimension: "grade B3"."""
_PER_PERIOD = {"1": "year", "12": "month"}


def read_breakdown(spans: list[Span], slots: Slots) -> None:
    """A field that turns out to be a grouping becomes a `dimension` in `spans`."""
    grouped = None
    for index, span in enumerate(spans):
        if implied := _implied_dimension(spans, index):
            slots.group(implied)
            grouped = index
        elif span.kind in ("dimension", "field", "hint"):
            marked = span.kind != "hint" and _is_marked(spans, index, grouped)
            if _read_column(spans, index, slots, marked=marked) and marked:
                grouped = index


def _implied_dimension(spans: list[Span], index: int) -> str | None:
    span, left, right = spans[index], at(spans, index - 1), at(spans, index + 1)
    if span.kind == "grouping" or (
        span.kind == "value" and left.text.rpartition(" ")[2] in ("by", "across")
    ):
        return span.name
    # "Split 36/60 months" lists the rows, unless a column is named as well.
    listed = len(span.values) > 1 or (right.joins and at(spans, index + 2).name == span.name)
    if (
        span.kind == "value"
        and left.means("by", "wise")
        and listed
        and not holds(spans, "dimension")
    ):
        return span.name
    if span.text == "where" and right.text in ("are", "is", "do", "does", "did", "were"):
        return None if holds(spans, "dimension") else "state"
    if span.kind != "period" or span.text.startswith("a "):
        return None
    # "Per year" groups, except in "what do they earn per year".
    about_pay = "annual_inc" in (left.name, right.name) or right.name == "int_rate"
    return (
        None
        if about_pay or right.kind == "word" or right.name == "office"
        else _PER_PERIOD.get(span.name)
    )


def _read_column(spans: list[Span], index: int, slots: Slots, *, marked: bool) -> bool:
    """Whether the column that a span names is one to group by."""
    span = spans[index]
    name = span.name if span.kind == "dimension" else field(span.name).band
    if span.kind == "hint" and not at(spans, index + 1).means("edit", "filters"):
        return False
    # The "year" of "the default rate that year" points at a value that was already named.
    points = (
        span.kind == "dimension" and at(spans, index - 1).text == "that" and span.text[-1] != "s"
    )
    if not marked and (points or _labels_a_value(spans, index, name)):
        spans[index] = muted(span)
    elif (
        at(spans, index - 1).kind == "not"
        and span.kind == "field"
        and _is_of_borrowers(spans, index - 1)
    ):
        spans[index] = joined(spans[index - 1 : index + 1], "condition")
    elif _is_dropped(spans, index):
        slots.dropped += {span.name, name or span.name}
        spans[index] = muted(span)
    elif _is_asked_in_full(spans, index):
        slots.widened.append(span.name)
        spans[index] = muted(span)
    elif name and span.kind == "dimension":
        # In "purpose boat" it labels a value that the book lacks.
        if marked or at(spans, index + 1).kind != "word" or span.text.endswith("s"):
            slots.group(name)
        return True
    elif name and marked and not _is_ranked_by(spans, index, slots):
        slots.group(name)
        spans[index] = joined([span], "dimension", name)
        return True
    return False


def _is_marked(spans: list[Span], index: int, grouped: int | None) -> bool:
    """Whether the words around it ask for a breakdown: "by", "-wise", "bands", "and" after one."""

    def is_slight(span: Span) -> bool:
        idle = span.idle and span.text not in ("for", "in", "with")
        return idle or span.kind in ("hint", "limit") or span.text in (":", "=")

    span, right = spans[index], at(spans, index + 1)
    near = seek(spans, index, -1, is_slight)
    left = at(spans, near)
    if right.means("by", "band") or right.text == "wise":
        return not at(spans, index + 2).text.startswith('"')
    if left.means("by", "by", "which"):
        # "Which income" groups, but "which has the higher income" does not.
        return left.name == "by" or near == index - 1 or span.kind == "dimension"
    if right.means("by", "wise") and after(spans, index + 1).kind != "by":
        return span.kind == "dimension" or at(spans, index - 1).kind != "statistic"
    if left.joins and not _labels_a_value(spans, index, span.name):
        return seek(spans, near, -1, lambda s: s.joins or s.kind == "by") == grouped
    return False


def _labels_a_value(spans: list[Span], index: int, name: str | None) -> bool:
    """The "grade" of "grade B", or the "vintage" of "the 2011 vintage"."""

    def is_glue(span: Span) -> bool:
        glue = span.text in words("label_glue") or span.text == "(" or span.name == "band"
        return span.kind in ("not", "between") or (glue and span.kind != "value")

    def is_noun(span: Span) -> bool:
        return name == "purpose" and span.text in ("as", "the", "their", "a", "loan", "loans")

    sides = (after(spans, index, is_glue), before(spans, index, is_noun))
    return any(
        side.kind == "value" and name in (side.name, BROADER.get(side.name)) for side in sides
    )


def _is_asked_in_full(spans: list[Span], index: int) -> bool:
    """As in "all grades", or a list's "Grades: all"."""
    listed = at(spans, index + 1).text in (":", "=") and at(spans, index + 3).kind == "mark"
    if listed and at(spans, index + 2).means("edit", "all"):
        return True
    return before(spans, index, lambda s: s.idle or s.kind == "hint").means("edit", "all")


def _is_of_borrowers(spans: list[Span], negation: int) -> bool:
    """In "people with no income" the column is not being dropped from the question."""
    return before(spans, negation, lambda span: span.text == "with").text in words("population")


def _is_dropped(spans: list[Span], index: int) -> bool:
    left = before(spans, index, lambda span: span.idle or span.means("by", "by", "wise"))
    if at(spans, index + 1).means("edit", "filters"):
        return not holds(spans, "value") and not holds(spans, "range")
    if at(spans, index + 1).text in ("off", "out") and says(spans[:index], "take", "leave"):
        return True
    swapped_for = at(spans, index - 1).text in ("for", "with")
    return not swapped_for and (left.kind == "not" or left.means("edit", "drop", "instead"))


def _is_ranked_by(spans: list[Span], index: int, slots: Slots) -> bool:
    """In "top states by interest rate" the field is the metric."""
    if at(spans, index + 1).kind == "by" or before(spans, index).text != "by":
        return False
    if any(span.kind in ("metric", "defaulted", "statistic", "contrast") for span in spans):
        return False
    rows_named = any(
        spans[n].kind == "dimension" and before(spans, n).text != "by" for n in range(index)
    )
    ranking = says(spans, *words("sorting")) or (rows_named and bool(slots.group_by))
    return ranking and field(spans[index].name).average is not None
