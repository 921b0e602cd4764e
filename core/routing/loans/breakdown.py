"""What a question about the book groups by, and which values it sets side by side."""

from core.routing.loans.fields import field
from core.routing.loans.slots import Slots
from core.routing.loans.spans import Span, after, at, before, joined, seek

TIMES = ("year", "quarter", "month")
_LABELS = {"sub_grade": "grade", "quarter": "year", "month": "year"}
"""A value may be labelled with its broader dimension: "grade B3"."""
_PER_PERIOD = {"1": "year", "12": "month"}


def read_breakdown(spans: list[Span], slots: Slots) -> None:
    """A field that turns out to be a grouping becomes a `dimension` in `spans`."""
    grouped = None
    for index, span in enumerate(spans):
        if span.kind == "grouping" or (span.kind == "period" and _is_a_period(spans, index)):
            _group(slots, _PER_PERIOD.get(span.name, span.name))
            grouped = index
            continue
        if span.kind == "value" and at(spans, index - 1).text in ("by", "across"):
            # "By own/rent/mortgage" names the dimension by its values.
            _group(slots, span.name)
        if span.text == "where" and _asks_where(spans, index):
            _group(slots, "state")
        if span.kind not in ("dimension", "field") and not _is_dropped_hint(spans, index):
            continue
        name = span.name if span.kind == "dimension" else field(span.name).band
        left = before(spans, index, lambda s: s.idle or s.kind == "hint")
        marked = _is_marked(spans, index, grouped)
        if _labels_a_value(spans, index, name) and not marked:
            spans[index] = joined([span], "filler", "plain")
        elif _is_dropped(spans, index):
            slots.dropped += [span.name] + ([name] if name and name != span.name else [])
            spans[index] = joined([span], "filler", "plain")
        elif left.means("edit", "all") and span.kind != "hint":
            slots.widened.append(span.name)
            spans[index] = joined([span], "filler", "plain")
        elif span.kind == "dimension":
            if marked or not (
                at(spans, index + 1).kind == "word"
                and not slots.group_by
                and span.text in ("grade", "purpose", "status")
            ):
                _group(slots, span.name)
                grouped = index if marked else grouped
        elif name and marked and not _ranks(spans, index, slots):
            _group(slots, name)
            spans[index], grouped = joined([span], "dimension", name), index


def _asks_where(spans: list[Span], index: int) -> bool:
    inverted = at(spans, index + 1).text in ("are", "is", "do", "does", "did", "were")
    return inverted and not any(span.kind == "dimension" for span in spans)


def _group(slots: Slots, name: str) -> None:
    if name not in slots.group_by:
        slots.group_by.append(name)


def _is_a_period(spans: list[Span], index: int) -> bool:
    """ "Per year" groups, except in "what do they earn per year"."""
    about_pay = any(at(spans, index + n).name in ("annual_inc", "int_rate") for n in (-2, -1, 1))
    explicit = (
        spans[index].text.startswith(("each", "every", "per"))
        and at(spans, index - 1).name != "annual_inc"
    )
    return (
        spans[index].name in _PER_PERIOD
        and spans[index].text[:2] != "a "
        and (explicit or not about_pay)
    )


def _is_marked(spans: list[Span], index: int, grouped: int | None) -> bool:
    """Whether the words around it ask for a breakdown: "by", "-wise", "bands", "and" after one."""

    def is_slight(span: Span) -> bool:
        return (
            (span.idle and span.text not in ("for", "in", "with"))
            or span.kind in ("hint", "limit")
            or span.text in (":", "=")
        )

    span, right = spans[index], at(spans, index + 1)
    near = seek(spans, index, -1, is_slight)
    left = at(spans, near)
    if right.means("by", "band") or right.text == "wise":
        return not _labels_a_value(
            spans, index + 1, field(span.name).band or span.name, quoted=True
        )
    if left.means("by", "by", "which"):
        # "Which income" groups, but "which has the higher income" does not.
        return left.name == "by" or near == index - 1 or span.kind == "dimension"
    if right.means("by", "wise") and after(spans, index + 1).kind != "by":
        return span.kind == "dimension" or at(spans, index - 1).kind != "statistic"
    if left.joins and grouped is not None and not _labels_a_value(spans, index, span.name):
        return seek(spans, near, -1, lambda s: s.joins or s.kind == "by") == grouped
    return False


def _labels_a_value(spans: list[Span], index: int, name: str | None, quoted: bool = False) -> bool:
    def is_glue(span: Span) -> bool:
        if span.kind == "value":
            return False
        return span.text in (
            "of",
            "is",
            "as",
            ":",
            "=",
            "in",
            "-",
            "(",
            "a",
            "the",
            "are",
            "was",
            "being",
            "to",
            "from",
        ) or span.kind in ("not", "between")

    def is_its(value: Span) -> bool:
        own = value.kind == "value" and name in (value.name, _LABELS.get(value.name))
        return own and (not quoted or value.text.startswith('"'))

    return is_its(after(spans, index, is_glue)) or (
        not quoted
        and is_its(
            before(
                spans,
                index,
                lambda s: (
                    s.text in ("as", "the", "their", "a", "loan", "loans")
                    and spans[index].name == "purpose"
                ),
            )
        )
    )


def _is_dropped(spans: list[Span], index: int) -> bool:
    near = seek(spans, index, -1, lambda s: s.idle or s.means("by", "by", "wise"))
    left = at(spans, near)
    lifted = at(spans, index + 1).means("edit", "filters") and not any(
        s.kind in ("value", "range") for s in spans
    )
    return lifted or left.kind == "not" or left.means("edit", "drop", "instead")


def _is_dropped_hint(spans: list[Span], index: int) -> bool:
    return spans[index].kind == "hint" and at(spans, index + 1).means("edit", "filters")


def _ranks(spans: list[Span], index: int, slots: Slots) -> bool:
    """In "top states by interest rate" the field is what they are ranked by."""
    if at(spans, index + 1).kind == "by" or before(spans, index).text != "by":
        return False
    if any(span.kind in ("metric", "defaulted", "statistic", "contrast") for span in spans):
        return False
    sorting = any(
        span.text in ("sort", "sorted", "order", "ordered", "rank", "ranked") for span in spans
    )
    earlier = [
        n for n in range(index) if spans[n].kind == "dimension" and before(spans, n).text != "by"
    ]
    return bool(field(spans[index].name).average) and (sorting or bool(earlier and slots.group_by))


def read_comparison(spans: list[Span], slots: Slots) -> None:
    """ "Vs" and "compare" are a breakdown as well as a filter. "Combined" is the filter alone."""
    if any(span.means("compare", "combined") for span in spans):
        return
    for index, span in enumerate(spans):
        if span.means("link", "vs") or span.means("compare", "than"):
            _read_sides(spans, index, slots)
    if slots.compared:
        return
    asked = any(
        span.means("compare", "compare", "apart")
        or span.kind == "contrast"
        or span.means("analysis", "gap")
        or (
            span.text in ("each", "both")
            and after(spans, n).kind in ("mark", "value")
            and span.text == "each"
        )
        for n, span in enumerate(spans)
    )
    choosing = any(
        span.kind in ("degree", "order", "ranked") or span.text == "which" for span in spans
    )
    listed = [
        name
        for name, values in slots.filters.items()
        if sum(span.means("value", name) for span in spans) > 1
        or (len(values) > 1 and not slots.group_by)
    ]
    if listed and (asked or (choosing and not slots.group_by)):
        slots.compared.append(next((n for n in listed if n in slots.group_by), listed[0]))
    elif asked and not slots.group_by and slots.filters:
        slots.compared.append(next(iter(slots.filters)))
    elif (
        len(slots.filters) == 1
        and not slots.group_by
        and spans[-1 - (spans[-1].text == "?")].text
        in ("most", "least", "worst", "riskiest", "safest")
    ):
        # "Is grade G the worst?" can only be seen among the other grades.
        slots.compared += slots.filters
        slots.widened += slots.filters


def _read_sides(spans: list[Span], index: int, slots: Slots) -> None:
    left = [
        span.name for span in reversed(spans[max(0, index - 14) : index]) if span.kind == "value"
    ]
    right = [span.name for span in spans[index + 1 : index + 10] if span.kind == "value"]
    shared = [name for name in dict.fromkeys(right) if name in left]
    against = after(spans, index, lambda s: s.idle or s.kind in ("dimension", "hint"))
    if shared:
        slots.compared += [name for name in shared if name not in slots.compared]
    elif against.kind == "value" and not left:
        slots.compared.append(against.name)
    elif (
        against.kind == "value"
        and spans[index].name == "vs"
        and _LABELS.get(against.name) not in left
    ):
        slots.unsupported.append(f"{spans[index].text} {against.text}")
    elif left and against.kind not in ("field", "metric", "range", "word", "condition"):
        # Against the rest, the book or the average: every value is shown.
        slots.compared.append(left[0])
        slots.widened.append(left[0])
