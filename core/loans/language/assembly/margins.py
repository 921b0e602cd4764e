"""One figure for a comparison: by how much, or how many times, one side is above the other."""

from core.loans.language import parts
from core.loans.language.assembly.draft import Draft, Unreadable
from core.loans.language.rules import Parse
from core.query.expressions import Combined, Condition, Measure, Sides


def margin_asked(s: Parse) -> str | None:
    """`difference`, `less`, `percent` or `ratio`."""
    words = {it.name for it in s.tagged if it.kind == "compare"} | {
        it.name for it in s.all("compare")
    }
    if s.all("step", "analysis") or not s.all("vs"):
        return None
    if "times" in words:
        return "ratio"
    sized = any(it.text in ("what", "how big", "how large") for it in s.tagged[:3])
    sized |= bool(s.all("much")) or "points" in s.said
    more = [it for it in s.all("degree") if s.all("much") or "points" in s.said]
    if not (words & {"margin", "less"} or ("difference" in words and sized) or more):
        return None
    if s.named("share", "percent") and "points" not in s.said and "difference" not in words:
        return "percent"
    return "less" if "less" in words or any(it.name == "less" for it in more) else "difference"


def as_a_margin(s: Parse, draft: Draft, measures: list[Measure], margin: str) -> list[Measure]:
    """The two sides leave the rows of the answer, and go into its figure."""
    if len(draft.sides) != 1 or len(draft.sides[0]) != 2:
        return measures
    measures = measures or list(filter(None, [parts.risk(s.lexicon)]))
    pairs = [[_of_a_side(s, it, side) for side in draft.sides[0]] for it in measures]
    both = parts.any_of(side for side in draft.sides[0] if side)
    draft.conditions = [it for it in draft.conditions if it != both]
    draft.groups = [
        it
        for it in draft.groups
        if not isinstance(it, Sides) and parts.field_of(it) not in draft.compared
    ]
    s.use(*s.all("compare", "degree"))
    made: list[Measure] = []
    for one, other in pairs:
        one, other = (other, one) if margin == "less" else (one, other)
        gap = Combined(left=one, op="/" if margin == "ratio" else "-", right=other)
        made.append(Combined(left=gap, op="/", right=other) if margin == "percent" else gap)
    return made


def _of_a_side(s: Parse, measure: Measure, side: Condition | None) -> Measure:
    if side is None:
        return measure
    if measure.kind not in ("named", "aggregate"):
        raise Unreadable(*s.all("compare", "degree"))
    return parts.restricted(measure, side, s.lexicon) or measure
