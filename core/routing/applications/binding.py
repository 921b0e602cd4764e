"""Which number belongs to which field.

Each number may take the cue on its left or the one on its right, and no cue serves two. The best
choice over the whole message settles "income 200k loan 35k" and "38k income 12k loan" alike.
"""

from typing import NamedTuple

from core.routing.tagging.fields import field
from core.routing.tagging.spans import TaggedQuantity, TaggedSpan, at

_STRENGTH = {"field": 6.0, "dimension": 6.0, "lead": 4.0, "hint": 4.0}
_SEPARATORS = frozenset(":=-([—")
_LEFT_REACH, _RIGHT_REACH = 7, 4
_BEFORE_A_RIGHT_CUE = frozenset(
    ["in", "of", "as", "a", "an", "gross", "net", "worth", "total", "less", "more", "off"]
)


class Binding(NamedTuple):
    field: str
    cue: int
    """The index of the span that names the field."""
    score: float


def bind(spans: list[TaggedSpan], numbers: list[int], *, trusting: bool) -> dict[int, Binding]:
    """`trusting` lets a label claim the number next to it even when that is an impossible one."""
    paths: list[tuple[float, int, dict[int, Binding]]] = [(0.0, -1, {})]
    for index in numbers[:40]:
        options = [
            option for option in (_left(spans, index, trusting), _right(spans, index)) if option
        ]
        score, _, chosen = max(paths, key=lambda path: path[0])
        extended = [(score, -1, chosen)]
        for option in options:
            free = [path for path in paths if path[1] != option.cue]
            score, _, chosen = max(free, key=lambda path: path[0])
            # A second number for one field is likelier a misreading than a correction.
            repeated = trusting and any(each.field == option.field for each in chosen.values())
            gain = option.score / (3 if repeated else 1)
            extended.append((score + gain, option.cue, chosen | {index: option}))
        paths = extended
    return max(paths, key=lambda path: path[0])[2]


def _left(spans: list[TaggedSpan], index: int, trusting: bool) -> Binding | None:
    best, distance = None, 0.0
    for cue in range(index - 1, index - 1 - _LEFT_REACH, -1):
        span = at(spans, cue)
        if span.text in (":", "=") and _names_a_field(at(spans, cue - 1)):
            distance -= 2
        elif _names_a_field(span):
            # In "average rate for people under 30" the number is no rate.
            if at(spans, cue - 1).kind == "statistic" and distance > 0.5:
                break
            option = _option(spans, index, cue, distance, trusting and distance <= 0.5)
            if option and (not best or option.score > best.score):
                best = option
            passing = span.text == "at" or at(spans, cue + 1).name == "people"
            if span.kind == "field" or (option and not passing):
                break
            distance += 0.3
        elif span.idle or span.kind in ("between", "period", "change", "currency", "statistic"):
            distance += 0.7 if span.text in ("for", "with", "on", "in") else 0.25
        elif span.text in _SEPARATORS or span.text in (")", "to") or span.kind == "unit":
            distance += 0.25
        elif span.kind == "word" or span.text == "since":
            distance += 0.8
        else:
            break
    return best


def _right(spans: list[TaggedSpan], index: int) -> Binding | None:
    for cue in range(index + 1, index + 1 + _RIGHT_REACH):
        span = at(spans, cue)
        if _names_a_field(span) and span.kind != "lead":
            labels_next = at(spans, cue + 1).text in (":", "=") and at(spans, cue + 2).quantity
            return (
                None if labels_next else _option(spans, index, cue, 0.1 + 0.2 * (cue - index - 1))
            )
        if span.means("lead", "emp_length"):
            return _option(spans, index, cue, 0.1)
        if span.text in ("at", "with") and at(spans, cue + 1).kind == "word":
            # "Six years at Infosys".
            quantity = spans[index].quantity
            return (
                Binding("emp_length", cue, 2.0) if quantity and quantity.unit == "years" else None
            )
        changed = at(spans, index + 1).kind == "degree" and span.text in ("on", "the")
        if not (span.text in _BEFORE_A_RIGHT_CUE or span.means("value", "purpose") or changed):
            break
    return None


def _names_a_field(span: TaggedSpan) -> bool:
    return span.kind in ("field", "lead", "hint") or span.means("dimension", "term")


def _option(
    spans: list[TaggedSpan], index: int, cue: int, distance: float, trusted: bool = False
) -> Binding | None:
    span, quantity = spans[cue], spans[index].quantity
    if quantity is None or not _suits(span.name, quantity):
        return None
    score = _STRENGTH[span.kind] - distance
    if span.text in ("at", "loan", "loans"):
        score -= 1
    new_to_credit = span.name == "fico" and quantity.number == -1
    if not (field(span.name).expects(quantity) or new_to_credit):
        if not trusted or span.text in ("at", "score") or span.kind == "lead":
            return None
        score /= 3
    return Binding(span.name, cue, score) if score > 0 else None


def _suits(name: str, quantity: TaggedQuantity) -> bool:
    return field(name).takes(quantity) and not (quantity.per_year and name == "loan_amnt")


def lives_on(spans: list[TaggedSpan], index: int) -> bool:
    """Whether a sum is an income by its place, as in "someone on 45k"."""
    quantity = spans[index].quantity
    person = at(spans, index - 2).name in ("people", "state", "home_ownership")
    person |= at(spans, index - 2).text in ("he", "she", "hes", "shes", "theyre")
    placed = person and at(spans, index - 1).text == "on"
    return placed and quantity is not None and quantity.unit == "money"


def by_unit(quantity: TaggedQuantity) -> str | None:
    """The field that a number with no cue most likely belongs to."""
    number = quantity.number
    if quantity.unit == "percent":
        return "int_rate"
    if quantity.unit in ("months", "years"):
        return "term"
    if quantity.per_year:
        return "annual_inc"
    if quantity.unit == "money" or number >= 1000:
        return "loan_amnt"
    if number in (36, 60) and quantity.exact:
        return "term"
    return "fico" if 500 < number <= 900 else None
