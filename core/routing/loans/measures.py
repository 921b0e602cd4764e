"""The metric that a question about the book asks for, and the order of its rows."""

from typing import cast

from core.query import Metric
from core.routing.loans.slots import Slots
from core.routing.phrases import words
from core.routing.tagging.fields import FIELDS, field
from core.routing.tagging.spans import Span, after, at, before, holds, says

_VERBS: dict[str, Metric] = {
    **dict.fromkeys(("earn", "earns", "earning", "make", "making"), "avg_income"),
    **dict.fromkeys(("borrow", "borrowed", "borrowing", "lend", "lent"), "avg_loan_amount"),
    **dict.fromkeys(("pay", "paying", "charge", "charged", "charging"), "avg_interest_rate"),
}
_BANDS: dict[str | None, str | None] = {each.average: each.band for each in FIELDS.values()}
_MEASURING = ("metric", "defaulted", "field", "contrast")
_MORE_IS_BETTER = ("net_return", "avg_income", "loan_count", "total_amount")
_NAMED, _IMPLIED, _HINTED, _GUESSED = range(4)
"""How plainly a span asks for a metric. The plainest wins, and then the first."""


def read_metric(spans: list[Span], slots: Slots, text: str) -> None:
    """One metric leads the table, which has the others beside it."""
    rivals = [
        span
        for n, span in enumerate(spans)
        if span.kind in ("metric", "defaulted", "contrast")
        or (span.kind == "field" and before(spans, n).kind == "statistic")
    ]
    averaging = holds(spans, "statistic")
    asks_how_much = averaging or says(spans, "much", "what", "than", "less than", "more than")
    candidates: list[tuple[int, int, Metric]] = []
    cause = None
    for index, span in enumerate(spans):
        found: tuple[int, Metric] | None
        if not cause and span.name not in slots.ranges and (band := _as_a_cause(spans, index)):
            slots.group(band)
            found, cause = None, span
        elif span.kind == "field":
            others = any(rival is not span and rival is not cause for rival in rivals)
            found = _of_a_field(spans, index, slots, text, others=others)
        elif span.text in _VERBS and asks_how_much:
            lent = span.text in ("lend", "lent") and not averaging
            found = _HINTED, "total_amount" if lent else _VERBS[span.text]
        else:
            found = _of_a_phrase(spans, index)
        candidates += [(found[0], index, found[1])] if found else []
    if candidates:
        slots.metric = _refined(min(candidates)[2], spans, slots)
    elif holds(spans, "analysis", "gap") and slots.filters:
        slots.metric = "default_rate"


def _as_a_cause(spans: list[Span], index: int) -> str | None:
    """The band of the income in "do people with higher incomes get lower rates?"."""
    span, left, right = spans[index], at(spans, index - 1), at(spans, index + 1)
    if span.kind in ("ranked", "contrast"):
        band = _BANDS.get(span.name.rpartition(" ")[2])
        subject = span.text.endswith("loans") or right.name == "people" or left.text == "who"
    elif span.kind == "field" or span.text == "earners":
        band = field(span.name).band
        graded = left.kind in ("degree", "vague")
        leads = at(spans, index - 2).text in ("with", "for", "among", "do", "does", "are", "is", "")
        subject = (graded and (leads or right.name == "people")) or right.text.removesuffix(
            "s"
        ) in words("relating")
    else:
        return None
    effects = (s for s in spans if s is not span and s.kind in _MEASURING and s.name != span.name)
    return band if subject and any(effects) else None


def _of_a_phrase(spans: list[Span], index: int) -> tuple[int, Metric] | None:
    span, left, right = spans[index], at(spans, index - 1), at(spans, index + 1)
    metric = cast(Metric, span.name.rpartition(" ")[2])
    if span.text == "#" and right.quantity:
        return None  # A reference number.
    if span.text == "share":
        # It is a noun in "what share went bad", and a verb in "check and share the rate".
        noun = left.text in words("before_a_share") or right.text in ("of", "by", "", "?")
        return (_NAMED, metric) if noun else None
    if span.kind == "metric":
        return _HINTED if span.text in words("vague_metric") else _NAMED, metric
    if span.kind == "defaulted":
        return _NAMED, "default_rate"
    if span.kind in ("ranked", "contrast"):
        return _HINTED if metric == "default_rate" else _IMPLIED, metric
    if span.text in ("loan", "loans") and left.kind == "statistic":
        return _IMPLIED, "avg_loan_amount"
    return (_GUESSED, "default_rate") if span.means("degree", "worse", "better") else None


def _of_a_field(
    spans: list[Span], index: int, slots: Slots, text: str, *, others: bool
) -> tuple[int, Metric] | None:
    """A field with no number and no "by" is averaged, or is what another metric varies with."""
    span, column = spans[index], field(spans[index].name)
    left = before(spans, index, lambda s: s.idle or s.kind in ("hint", "value"))
    averaged = "statistic" in (left.kind, after(spans, index).kind)
    sides = (at(spans, index - 1), at(spans, index + 1))
    listed = any(side.joins and side.name != "vs" for side in sides) and not any(
        each.text.endswith("between") or each.text in words("relating") for each in spans
    )
    bare_rate = span.text in ("rate", "rates")
    if others and not averaged and (span.name in slots.ranges or (bare_rate and left.name != "vs")):
        return None
    if column.average and (averaged or listed or not others):
        return _IMPLIED if bare_rate and others else _NAMED, column.average
    if column.band and not averaged:
        slots.group(column.band)
    else:
        start = left.start if left.kind == "statistic" else span.start
        slots.unsupported.append(text[start : span.end])
    return None


def _refined(metric: Metric, spans: list[Span], slots: Slots) -> Metric:
    """Asking "how many defaulted" counts defaults, and "what share" did is the default rate."""
    countable = words("countable_default")
    failures = [n for n, s in enumerate(spans) if s.kind == "defaulted" or s.text in countable]
    if metric == "share" or (
        metric == "loan_count"
        and any("percent" in s.text or s.text == "%" for s in spans if not s.quantity)
    ):
        if slots.filters.get("status") == ["Charged Off"] and not says(spans, "status"):
            del slots.filters["status"]
            return "default_rate"
        return "default_rate" if failures else "share"
    if metric == "loan_count" and failures:
        second_metric = any(at(spans, failures[0] - n).joins for n in (1, 2))
        return metric if second_metric else "default_count"
    return metric


def read_order(spans: list[Span], slots: Slots) -> None:
    for span in spans:
        if span.kind == "ranked":
            # "Best" is the lowest default rate, but the highest return.
            flipped = span.name.endswith("default_rate") and slots.metric in _MORE_IS_BETTER
            slots.order = "highest" if span.name.startswith("highest") != flipped else "lowest"
        elif span.kind == "order" and (slots.order is None or span.text != "top"):
            slots.order = "highest" if span.name == "highest" else "lowest"
    if slots.order is None and (slots.limit or says(spans, *words("sorting"))):
        slots.order = "highest"
