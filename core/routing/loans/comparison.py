"""Which values a question sets side by side. "Vs" is a breakdown as well as a filter."""

from core.routing.loans.breakdown import BROADER
from core.routing.loans.slots import Slots
from core.routing.tagging.spans import Span, after, at, holds, says

_SUPERLATIVES = ("most", "least", "worst", "best", "riskiest", "safest")


def read_comparison(spans: list[Span], slots: Slots) -> None:
    if holds(spans, "compare", "combined"):
        return
    for index, span in enumerate(spans):
        if span.means("link", "vs") or (
            span.text.rpartition(" ")[2] == "than" and span.kind in ("compare", "bound")
        ):
            _read_sides(spans, index, slots)
    if not slots.compared and slots.filters:
        _read_unpaired(spans, slots)


def _read_sides(spans: list[Span], index: int, slots: Slots) -> None:
    left = [span.name for span in spans[max(0, index - 14) : index] if span.kind == "value"]
    right = [span.name for span in spans[index + 1 : index + 10] if span.kind == "value"]
    against = after(spans, index, lambda span: span.idle or span.kind in ("dimension", "hint"))
    if shared := [name for name in right if name in left]:
        slots.compared += shared
    elif against.kind == "value" and not left:
        slots.compared.append(against.name)
    elif against.kind == "value":
        # Renters against grade A would be two overlapping groups, which no table shows.
        if spans[index].name == "vs" and BROADER.get(against.name) not in left:
            slots.unsupported.append(f"{spans[index].text} {against.text}")
    elif left and against.kind not in ("field", "metric", "range", "word", "condition"):
        # Against the rest, the book or the average: every value is shown.
        slots.compared.append(left[-1])
        slots.widened.append(left[-1])


def _read_unpaired(spans: list[Span], slots: Slots) -> None:
    """A comparison with no "vs": "compare A and B", "which is safer, car or wedding"."""
    asked = (
        holds(spans, "compare", "compare", "apart")
        or holds(spans, "contrast")
        or holds(spans, "analysis", "gap")
        or any(
            s.text == "each" and after(spans, n).kind != "dimension" for n, s in enumerate(spans)
        )
    )
    choosing = says(spans, "which") or any(s.kind in ("degree", "order", "ranked") for s in spans)
    listed = [
        name
        for name, values in slots.filters.items()
        if sum(span.means("value", name) for span in spans) > 1
        or (len(values) > 1 and not slots.group_by)
    ]
    closing = at(spans, len(spans) - 1 - (spans[-1].text == "?"))
    if listed and (asked or (choosing and not slots.group_by)):
        slots.compared.append(next((name for name in listed if name in slots.group_by), listed[0]))
    elif asked and not slots.group_by:
        slots.compared.append(next(iter(slots.filters)))
    elif len(slots.filters) == 1 and not slots.group_by and closing.text in _SUPERLATIVES:
        # "Is grade G the worst?" can only be seen among the other grades.
        slots.compared += slots.filters
        slots.widened += slots.filters
