"""Which loans one figure of several is of, and what a bare "amount" is the amount of."""

from core.loans.language import parts
from core.loans.language.rules import Parse
from core.loans.language.spans import Span
from core.query.expressions import Aggregate, Condition, Measure, Named


def amount_meant(s: Parse, figures: list[Span]) -> Measure | None:
    """A bare "amount" or "value" is of whatever the question is about."""
    lexicon = s.lexicon
    fields = [it.name for it in s.all("cond", "group")]
    segments = [parts.segment_behind(it.name) or "" for it in figures]
    for segment in (*(name.removeprefix("is ") for name in fields), *segments):
        if segment in ("slipped", "upgraded", "npa") and segment in [
            *segments,
            "slipped",
            "upgraded",
        ]:
            return parts.figure(segment, "amount", lexicon)
    if any("written off" in it.text for it in s.all("cond")) and lexicon.is_live:
        return Named(name="write_offs")
    if (
        s.named("made", "disbursed") or "disbursals" in s.said
    ) and "disbursement" in lexicon.catalogue.measures:
        return Named(name="disbursement")
    running = any(map(lexicon.is_a_balance, fields)) or any(
        it.text in ("active", "live") for it in s.all("cond")
    )
    return parts.book_size(lexicon) if running and lexicon.is_live else None


def _counted_before(
    s: Parse, span: Span, figures: list[Span], measure: Measure
) -> Condition | None:
    """In "the number of NPAs and their POS" the second figure is of what the first counts."""
    counts = [it for it in figures if it.start < span.start and it.name.endswith("_count")]
    picked = parts.picked_by(counts[0].value) if counts and counts[0].kind == "measure" else None
    theirs = any(it.text == "their" and it.start < span.start for it in s.tagged)
    owed = span.text in ("pos", "outstanding", "provision", "exposure") and s.lexicon.is_live
    owed &= all(it.start >= counts[0].start for it in figures) if counts else False
    return picked if (theirs or owed) and not parts.picked_by(measure) else None


def _counts_the_same_rows(s: Parse, count: Span) -> bool:
    """In "how many car loans, and how many went bad" the second is among the first."""
    noun = "rows" in count.marks or s.beside(count, 2).kind == "rows"
    return count.name == "loan_count" and not noun


def as_before(s: Parse, column: Span) -> Measure | None:
    """After "median maths", "and science?" is a median too."""
    earlier = s.last.measures[-1] if s.last and s.last.measures and not s.lexicon.lends else None
    if not isinstance(earlier, Aggregate) or earlier.function in ("distinct", "correlation"):
        return None
    plain = earlier.function in ("sum", "mean") and parts.stated_function(column, s.lexicon)
    return None if plain else earlier.but(of=column.value)


def scoped(s: Parse, span: Span, figures: list[Span]) -> Measure:
    """A kind of loan next to one figure of several is that figure's alone: "loans and defaults"."""
    lexicon = s.lexicon
    measure = parts.as_measure(span, lexicon)
    if span.kind == "number_column" and (same := as_before(s, span)):
        measure = same
    if span.kind == "money" or (span.kind == "number_column" and span.text in ("amount", "amt")):
        measure = amount_meant(s, figures) or measure
    amounts = [it.value for it in figures if it.kind == "measure" and it is not span]
    behind = [parts.picked_by(it) for it in amounts if parts.adds_up(it, lexicon)]
    if (
        measure == parts.COUNT
        and "rows" not in span.marks
        and len(behind) == 1
        and behind[0]
        and s.beside(span, 1).kind != "cond"
    ):
        return parts.restricted(measure, behind[0], lexicon) or measure  # "NPA value and count"
    if theirs := _counted_before(s, span, figures, measure):
        return parts.restricted(measure, theirs, lexicon) or measure
    near = [it for it in (s.beside(span, 1), s.beside(span, -1)) if it.kind == "cond"]
    near = [
        it for it in near if "period" not in it.marks and (it.start > span.start or not span.lead)
    ]
    if not near or not isinstance(measure, Named | Aggregate):
        return measure
    cond = near[0]
    others = [parts.as_measure(it, lexicon) for it in figures if it is not span]
    own_rate = parts.rate_of(cond.value, lexicon) in others and parts.adds_up(measure, lexicon)
    local = own_rate or (measure in others and bool(s.all("and", "vs")))
    local &= not any(it.start > span.start and _counts_the_same_rows(s, it) for it in figures)
    segment = parts.segment_of(cond.value, lexicon)
    named = not others and measure == parts.COUNT and "value" not in cond.marks
    named &= parts.figure(segment, "count", lexicon) is not None
    named = named and not (
        s.last and not cond.adjoins and not cond.led_by("of") and "those" in s.said
    )
    if (local or named) and (made := parts.restricted(measure, cond.value, lexicon)):
        s.use(cond)
        return made
    return measure
