"""Shares, each with its right denominator: which conditions are the part, and which the whole."""

from core.loans.language import parts
from core.loans.language.assembly.draft import Draft, Unreadable
from core.loans.language.assembly.figures import make_measure
from core.loans.language.rules import Parse
from core.loans.language.spans import Span
from core.query.expressions import (
    Combined,
    Compare,
    Concentration,
    Condition,
    InTop,
    Measure,
    Named,
    Share,
)

_WHOLES = ("measure", "number_column", "money", "book")
_PIVOTS = ("is", "has", "do", "makes_up", "that")


def read_shares(s: Parse, draft: Draft) -> None:
    if words := s.named("analysis", "hhi"):
        _index(s, draft, words[0])
    for span in s.named("arithmetic", "of") if s.last and s.last.measures else ():
        other = s.beside(span, 1)  # "as a % of the amount funded?"
        if s.last and s.index(span) == 0 and other.kind in ("number_column", "measure"):
            own, whole = s.last.measures[0], _total(s, other)
            if own != whole and parts.adds_up(own, s.lexicon):
                make_measure(span, Combined(left=own, op="/", right=whole))
                s.use(other)
    for span in s.all("arithmetic"):
        if span.name == "of" and s.beside(span, 1).kind in (
            "stat",
            "book",
            "rows",
            "edge",
            "measure",
        ):
            span.kind, span.name = "share", "share"
    for span in s.named("rate", "likely", "rate"):
        if any(
            not it.marks.isdisjoint(("segment", "event")) or it.name == "status"
            for it in s.all("cond")
        ) and not s.all("measure"):
            span.kind, span.name, span.marks = "share", "percent", frozenset(("rate",))
    words = s.all("share")
    if not words or s.all("step") or draft.settings.get("analysis"):
        return
    s.use(*words[1:])
    word = words[0]
    for span in s.all("measure"):  # "the share of our GNPA" is of its amount
        if span.start > word.start and span.led_by("of", "in") | (s.beside(span, -1).kind == "to"):
            make_measure(span, parts.amount_behind(span.value) or span.value)
    rates = [it for it in s.all("measure") if parts.is_fraction(it.value, s.lexicon)]
    beside = s.beside(word, -1).kind in ("and", "comma") or s.beside(word, 1).kind in (
        "and",
        "comma",
    )
    if rates and word.name == "percent" and not beside and not word.led_by("with"):
        s.use(word)
        return
    events = [it for it in s.all("cond") if "segment" in it.marks]
    if "rate" in word.marks and len(events) == 1:  # "how often do car loans default"
        s.use(*events)
        make_measure(word, parts.rate_of(events[0].value, s.lexicon))
        return
    whole, named = _whole(s, word)
    if named and named.kind == "measure" and named.led_by("is") and named.start > word.start:
        raise Unreadable(named)  # "what share was lost" names the part, and not the whole
    if named and (ratio := _part_of_a_sum(s, whole, named)):
        s.use(named)
        make_measure(word, ratio)
        return
    part = _top_part(s, whole) or _part(s, draft, word, whole)
    also = named is not None and named.start < word.start and named.kind != "basis"
    also = also and bool(beside or word.led_by("with") or s.all("and"))
    if named and not also:
        s.use(named)
    s.use(*(it for it in s.all("stat") if it.name == "sum"))
    made = _share(s, whole, part) if part else Share(of=whole)
    if part:
        _figures_of_the_part(s, word, whole, part)
    elif word.text.startswith("contribut") and s.all("top") and "%" not in s.text:
        s.spans.append(word.but(kind="measure", name="", value=whole))
    if word.name == "concentration" and not part:
        draft.direction = "highest"
    if word.name == "mix" or not part:
        draft.as_shares = True
        _bands_of_a_mix(s)
    if s.last and not named and not part and not s.all("rows", "cond", "group", "measure"):
        if not (counted := parts.picked_by(whole)) or s.last.order:
            s.use(word)  # "in %" turns the last figures into shares
            return
        amount = whole.kind == "named" and not whole.name.endswith("count")
        made = _share(s, parts.book_size(s.lexicon) if amount else parts.COUNT, counted)
        rate = parts.rate_behind(getattr(whole, "name", ""))
        made, draft.as_shares = Named(name=rate) if rate else made, False
    word.kind, word.value = "measure", made


def _part_of_a_sum(s: Parse, whole: Measure, named: Span) -> Measure | None:
    """ "What % of the amount funded was recovered" sets one sum over another."""
    for span in s.all("number_column", "measure"):
        other = _total(s, span)
        verb = span.led_by(*_PIVOTS) or span.text.startswith(("came ", "come "))
        if span.start > named.start and verb and parts.adds_up(other, s.lexicon):
            if whole == parts.COUNT or s.beside(span, -1).kind in ("and", "comma"):
                return None
            s.use(span)
            return Combined(left=other, op="/", right=whole)
    return None


def _figures_of_the_part(s: Parse, word: Span, whole: Measure, part: Condition) -> None:
    """In "the number and share of NPAs" both are of NPAs, unlike "how many, and what % are"."""
    conds = [it for it in s.tagged if it.kind in ("value", "segment", "number", "flag")]
    for span in s.all("measure"):
        linked = {s.beside(span, step).kind for step in (-1, 1)} & {"and", "comma", "stop"}
        own_clause = span.start < word.start and word.led_by("request")
        theirs = any(it.text == "their" and word.start < it.start < span.start for it in s.tagged)
        if not (theirs or parts.adds_up(span.value, s.lexicon)) or span.value.kind == "combined":
            continue
        if span.value == whole and not linked and s.beside(span, 1) is word:
            s.use(span)  # "SMA outstanding as a % of AUM"
        elif not (own_clause and any(it.start > word.start for it in conds)):
            make_measure(span, parts.restricted(span.value, part, s.lexicon) or span.value)


def _share(s: Parse, whole: Measure, part: Condition) -> Measure:
    if whole == Named(name="total_amount") and parts.segment_of(part, s.lexicon) == "defaulted":
        return Named(name="weighted_default_rate")
    if whole == parts.COUNT and parts.segment_of(part, s.lexicon) in ("defaulted", "prepaid"):
        return parts.rate_of(part, s.lexicon)
    if whole == Named(name="outstanding"):
        if parts.segment_of(part, s.lexicon) == "npa":
            return Named(name="gnpa")
        if isinstance(part, Compare) and (part.left, part.op) == ("dpd", ">"):
            return Named(name=f"par{part.right}")
    return Share(of=whole, where=part)


def _whole(s: Parse, word: Span) -> tuple[Measure, Span | None]:
    """What is being shared out, and the words for it."""
    lexicon = s.lexicon
    for basis in s.all("basis"):
        inner = basis.value
        ranks = any(it.value and it.start < basis.start for it in s.all("top"))
        if (
            inner.kind != "cond"
            and parts.adds_up(made := _total(s, inner), lexicon)
            and (inner.kind != "number_column" or parts.usual_function(inner, lexicon) == "sum")
            and not (ranks and s.all("measure", "number_column"))
        ):
            return made, basis
    named = [
        it
        for it in s.all(*_WHOLES)
        if "rows" in it.marks or it.name != "loan_count" or it.start < word.start
    ]
    named = [it for it in named if parts.adds_up(_total(s, it), lexicon)]
    named = [it for it in named if it.kind != "number_column" or _is_a_quantity(s, it, word)]
    after = [it for it in named if it.start > word.start and s.beside(it, -1).kind != "and"]
    firm = [it for it in (*after, *reversed(named)) if it.kind != "book"]
    if firm:
        return _total(s, firm[0]), firm[0]
    if s.last and s.last.measures and not named and not s.all("rows"):
        earlier = s.last.measures[0]
        earlier = getattr(earlier, "of", earlier) if isinstance(earlier, Share) else earlier
        earlier = parts.amount_behind(earlier) or earlier
        if parts.adds_up(earlier, lexicon):
            return earlier, None
    nouns = [it for it in s.all("rows") if it.text != "asset"]
    counts = s.beside(word, 1) in nouns or (nouns and not named)
    by_money = named or word.name == "concentration" or (lexicon.is_live and not s.all("cond"))
    by_money = by_money or any(s.typed(it).lower() in ("npa", "sma") for it in s.all("cond"))
    by_money = by_money or (lexicon.is_live and word.name == "share") or _names_a_top(s)
    if counts and not (
        word.name == "concentration" or (_names_a_top(s) and s.beside(word, 1).kind != "rows")
    ):
        return parts.COUNT, None
    return (parts.book_size(lexicon) if by_money else parts.COUNT), next(iter(named), None)


def _is_a_quantity(s: Parse, column: Span, word: Span) -> bool:
    """In "term mix" and "share of loans by DTI" the number is cut into bands."""
    held = s.lexicon.column(column.name)
    money = held is None or parts.usual_function(column, s.lexicon) == "sum"
    money |= held is not None and held.unit == "money" and column.start > word.start
    return money and not (word.name == "mix" and not s.all("group"))


def _bands_of_a_mix(s: Parse) -> None:
    if not [it for it in s.all("group") if "by" not in it.marks]:
        for column in [it for it in s.all("number_column") if not it.led_by(*_PIVOTS)][:1]:
            column.kind, column.value = "group", parts.banded(column.name, s.lexicon)


def _total(s: Parse, span: Span) -> Measure:
    if span.kind == "number_column":
        if span.text in ("amount", "amt") and s.lexicon.is_live and "made" not in span.marks:
            return parts.book_size(s.lexicon)
        return parts.aggregate("sum", span.value, s.lexicon)
    return parts.as_measure(span, s.lexicon)


def _names_a_top(s: Parse) -> bool:
    return any(it.value and it.name != "any" for it in s.all("top"))


def _top_part(s: Parse, whole: Measure) -> Condition | None:
    """ "The share of the top 5 states" is one figure, where "top 5 states by share" is five."""
    for top in s.all("top"):
        noun = s.beside(top, 1)
        word = s.all("share")[0]
        ranks = (
            s.beside(word, -1).kind == "by"
            or word.led_by("with")
            or s.beside(word, -1).kind == "and"
        )
        ranks = top.start < word.start and (
            ranks or (word.led_by("article") and not word.led_by("makes_up", "request"))
        )
        ranks = ranks or s.beside(word, -1).kind == "top"
        if not top.value or noun.kind not in ("group", "rows") or ranks:
            continue
        field = noun.value if noun.kind == "group" else "loan_id"
        if not isinstance(field, str) or not (
            s.lexicon.column(field) or s.lexicon.model.dimension(field)
        ):
            raise Unreadable(top, noun)
        by = s.beside(noun, 1)
        basis = by if by.kind == "basis" and by.value.kind != "cond" else None
        measure = parts.as_measure(basis.value, s.lexicon) if basis else whole
        s.use(top, noun, *filter(None, [basis]))
        low = top.name in ("bottom", "lowest")
        return InTop(
            field=field, count=top.value.count, by=measure, order="lowest" if low else "highest"
        )
    return None


def _part(s: Parse, draft: Draft, word: Span, whole: Measure) -> Condition | None:
    chosen = _conditions_of_the_part(s, draft, word, whole)
    s.use(*chosen)
    return parts.both(*(it.value for it in chosen)) if chosen else None


def _conditions_of_the_part(s: Parse, draft: Draft, word: Span, whole: Measure) -> list[Span]:
    conds = s.all("cond")
    plain = [it for it in conds if "period" not in it.marks and "excepted" not in it.marks]
    groups = [it for it in s.all("group") if it.name != parts.TIME]
    subject = [it for it in groups if "by" not in it.marks]
    ranked = bool(s.all("top"))
    if word.name in ("mix", "concentration") and (groups or draft.groups):
        return []
    if draft.compared and not any(it.led_by(*_PIVOTS) or "segment" in it.marks for it in plain):
        by_time = draft.compared[0] == parts.TIME
        return plain[:1] if by_time else []
    before = [it for it in plain if it.start < word.start]
    after = [it for it in conds if it.start > word.start and "excepted" not in it.marks]
    if (
        before
        and s.beside(word, -1) in (before[-1], *s.all("rows"))
        and not before[-1].led_by("in", "for", "of")
        and not (after and word.led_by("in"))  # "Patna mein kitne percent"
        and (s.beside(word, -1).kind != "rows" or s.beside(s.beside(word, -1), -1) is before[-1])
        and not (after and any(it.led_by(*_PIVOTS) for it in after))
    ):
        return [] if _contributes(s, word, before[-1:], groups) else _run_up_to(s, before)
    pivot = next((n for n in range(len(after)) if _is_pivot(s, after[n], word)), None)
    if pivot is not None:
        return _run_from(s, after[pivot:])
    after = [it for it in after if "period" not in it.marks] or (after if not groups else [])
    if not after and word.name == "percent" and before and "segment" in before[-1].marks:
        counts = (it for it in s.all("measure") if it.value == parts.COUNT)
        s.use(*(it for it in counts if not s.all("and")))
        return before[-1:]
    if not after:
        return before[-1:] if not groups and not draft.groups and before else []
    if (subject and not ranked) or any(
        it.led_by(*_PIVOTS, "from") and "each" in it.marks for it in groups
    ):
        return []
    first, opening = after[0], s.beside(word, 1)
    if "period" in first.marks and (s.last or s.all("group")):
        return []
    if _contributes(s, word, after, groups):
        return []
    events = [
        it for it in after[1:] if not it.marks.isdisjoint(("segment", "event")) and not it.lead
    ]
    trailing = [
        it
        for it in after[1:]
        if s.beside(it, -1).kind in ("rows", "made") and not it.led_by("in", "for", "of")
    ]
    withs = [it for it in after[1:] if it.led_by("with")]
    last = after[-1]
    verb = len(after) > 1 and not last.lead and s.beside(last, 1).kind != "rows"
    if chosen := events[-1:] or withs or trailing or ([last] if verb else []):
        return _run_from(s, after[after.index(chosen[0]) :])
    if opening is not first and first.led_by("in", "for") and (groups or draft.groups):
        return []
    return _run_from(s, after)


def _contributes(s: Parse, word: Span, conds: list[Span], groups: list[Span]) -> bool:
    """ "Share of defaults by grade" asks where the defaults are, and not how often."""
    typed = s.typed(conds[0]).lower()
    of_a_noun = "segment" in conds[0].marks and (typed.endswith("s") or typed == "npa")
    gives = word.text.startswith("contribut")
    return bool(groups) and len(conds) == 1 and (gives or (of_a_noun and word.name != "percent"))


def _is_pivot(s: Parse, cond: Span, word: Span) -> bool:
    """Whether a verb comes before it: "what share of defaults *are* grade G"."""
    left = s.beside(cond, -1)
    if left.kind in ("made", "to", "rows") and left is not s.beside(word, 1):
        return cond.led_by(*_PIVOTS) or left.led_by(*_PIVOTS)
    return cond.led_by(*_PIVOTS)


def _run_from(s: Parse, conds: list[Span]) -> list[Span]:
    """The first, and those that go on from it without an "in" or a "for" to set the scene."""
    run = conds[:1]
    for cond in conds[1:]:
        joined_on = s.beside(cond, -1).kind == "and"
        if not joined_on and (cond.led_by("in", "for", "of", "from") or "period" in cond.marks):
            break
        if s.beside(cond, -1).kind in ("comma", "stop"):
            break
        run.append(cond)
    return run


def _run_up_to(s: Parse, conds: list[Span]) -> list[Span]:
    run = conds[-1:]
    while (
        len(run) < len(conds) and not run[0].lead and s.beside(run[0], -1) is conds[-len(run) - 1]
    ):
        run.insert(0, conds[-len(run) - 1])
    return run


def _index(s: Parse, draft: Draft, word: Span) -> None:
    groups = [it for it in s.all("group") if isinstance(it.value, str) and it.name != parts.TIME]
    if not groups:
        return
    s.use(*s.named("share", "concentration"))
    whole, named = _whole(s, word)
    whole = whole if named else parts.book_size(s.lexicon)
    s.use(groups[0], *filter(None, [named]))
    word.kind, word.value = "measure", Concentration(field=groups[0].value, of=whole)
