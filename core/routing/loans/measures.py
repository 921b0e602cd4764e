"""The metric that a question about the book asks for, and the order of its rows."""

from typing import Literal, cast

from core.query import Metric
from core.routing.loans.fields import field
from core.routing.loans.slots import Slots
from core.routing.loans.spans import Span, after, at, before

_VAGUE = frozenset(("risk", "credit risk", "risky", "riskiness", "risk profile", "exposure"))
_COUNTABLE = ("charge off", "chargeoff", "write off", "writeoff", "npa", "bad loan", "bads")
_VERBS: dict[str, Metric] = (
    dict.fromkeys(("earn", "earns", "earning", "make", "making"), "avg_income")
    | dict.fromkeys(("borrow", "borrowed", "borrowing", "lend", "lent"), "avg_loan_amount")
    | dict.fromkeys(
        ("pay", "paying", "charge", "charged", "charging", "priced"), "avg_interest_rate"
    )
)
_BEFORE_A_NOUN = frozenset("what the a its their loan loans percentage portfolio".split())
"""What tells "what share went bad" from "check and share the rate"."""
_MORE_IS_BETTER = ("net_return", "avg_income", "loan_count", "total_amount")
_SORTING = frozenset(("rank", "ranked", "ranking", "sort", "sorted", "ordered"))


def read_metric(spans: list[Span], slots: Slots, text: str) -> None:
    """The first one named. The table has the others beside it."""
    named: list[tuple[int, int, Metric]] = []
    rated = any(span.kind == "defaulted" or span.name == "default_rate" for span in spans)
    for index, span in enumerate(spans):
        if (
            span.text == "share"
            and at(spans, index + 1).text not in ("of", "by", "", "?")
            and at(spans, index - 1).text not in _BEFORE_A_NOUN
        ):
            continue
        if span.kind == "metric":
            named.append((2 if span.text in _VAGUE else 0, index, cast(Metric, span.name)))
        elif span.kind == "defaulted":
            named.append((0, index, "default_rate"))
        elif span.kind in ("ranked", "contrast"):
            metric = cast(Metric, span.name.rpartition(" ")[2])
            if rated and span.text.endswith("loans") and metric == "avg_loan_amount":
                slots.group_by.append("amount_band")
            else:
                named.append((2 if metric == "default_rate" else 1, index, metric))
        elif span.kind == "degree" and span.name in ("worse", "better"):
            named.append((3, index, "default_rate"))
        elif span.kind == "field":
            _read_field(spans, index, slots, named, text)
        elif span.text in ("loan", "loans") and at(spans, index - 1).kind == "statistic":
            named.append((1, index, "avg_loan_amount"))
        elif span.text in _VERBS and _asks_how_much(spans):
            lent = span.text in ("lend", "lent") and not any(s.kind == "statistic" for s in spans)
            named.append((2, index, "total_amount" if lent else _VERBS[span.text]))
    if named:
        slots.metric = _refined(min(named)[2], spans, slots)


def _asks_how_much(spans: list[Span]) -> bool:
    return any(span.kind == "statistic" or span.text in ("much", "what") for span in spans)


def _read_field(
    spans: list[Span], index: int, slots: Slots, named: list[tuple[int, int, Metric]], text: str
) -> None:
    """A field with no number and no "by" is averaged, or else is what another metric varies with."""
    span, column = spans[index], field(spans[index].name)
    left = before(spans, index, lambda s: s.idle or s.kind in ("hint", "value"))
    right = after(spans, index)
    others = [
        s
        for s in spans
        if s is not span
        and (
            s.kind in ("metric", "defaulted", "contrast")
            or s.kind == "field"
            and before(spans, spans.index(s)).kind == "statistic"
        )
    ]
    in_a_list = any(
        side.joins and side.name != "vs" for side in (at(spans, index - 1), at(spans, index + 1))
    )
    related = any(
        s.text.endswith("between") or s.text in ("affect", "impact", "matter") for s in spans
    )
    averaged = (
        left.kind == "statistic"
        or right.kind == "statistic"
        or not others
        or (in_a_list and not related)
    )
    if span.text in ("rate", "rates") and not averaged and left.name != "vs":
        return
    if span.name in slots.ranges and left.kind != "statistic" and others:
        return
    if averaged and column.average:
        named.append(
            (0 if span.text not in ("rate", "rates") or not others else 1, index, column.average)
        )
    elif (
        column.band
        and (others or left.kind != "statistic")
        and not (others and left.kind == "statistic")
    ):
        if column.band not in slots.group_by:
            slots.group_by.append(column.band)
    else:
        start = left.start if left.kind == "statistic" else span.start
        slots.unsupported.append(text[start : span.end])


def _refined(metric: Metric, spans: list[Span], slots: Slots) -> Metric:
    """ "How many defaulted" counts defaults, and "what share defaulted" is the default rate."""
    failures = [
        index
        for index, span in enumerate(spans)
        if span.kind == "defaulted"
        or (
            span.name == "default_rate"
            and span.text.removesuffix("s").startswith(_COUNTABLE)
            and span.text.count(" ") < 2
        )
    ]
    apart = failures and any(span.joins for span in spans[: failures[0]][-2:])
    if metric == "loan_count" and failures and not apart:
        return "default_count"
    asks_share = metric == "share" or any(span.means("unit", "percent") for span in spans)
    if asks_share and metric in ("share", "loan_count"):
        if slots.filters.get("status") == ["Charged Off"]:
            del slots.filters["status"]
            return "default_rate"
        return "default_rate" if failures else "share"
    return metric


def read_order(spans: list[Span], slots: Slots) -> None:
    order: Literal["highest", "lowest"] | None = None
    for span in spans:
        if span.kind == "ranked":
            highest = span.name.startswith("highest")
            judged = span.name.endswith("default_rate") and slots.metric in _MORE_IS_BETTER
            order = "highest" if highest != judged else "lowest"
        elif span.kind == "order" and (order is None or span.text != "top"):
            order = "highest" if span.name == "highest" else "lowest"
    if order is None and (slots.limit or any(span.text in _SORTING for span in spans)):
        order = "highest"
    slots.order = order
