"""Which figures a message asks for, and which of its numbers are bands to group by."""

from itertools import pairwise

from core.loans.language import parts
from core.loans.language.assembly.draft import Draft, Unreadable
from core.loans.language.assembly.scopes import amount_meant, as_before, scoped
from core.loans.language.grammar.statistics import statistic
from core.loans.language.rules import Parse
from core.loans.language.spans import Span
from core.query.expressions import Aggregate, Measure, Named, conjuncts

_LISTING = (
    *("and", "or", "comma", "slash", "dash", "stop", "vs", "to", "onward", "arithmetic"),
    *("top", "sort", "by", "wise", "which", "degree", "bound", "ranked", "share", "relate"),
)
FIGURES = ("measure", "number_column", "money")


def make_measure(span: Span, measure: Measure) -> None:
    span.kind, span.value = "measure", measure
    span.name = measure.name if isinstance(measure, Named) else ""


def make_bands(s: Parse, span: Span) -> None:
    if span.name:
        span.kind, span.value = "group", parts.banded(span.name, s.lexicon)
        span.marks |= {"by"}


def read_segments_as_figures(s: Parse) -> None:
    """ "NPA by branch" asks for a figure, where "NPA loans by branch" picks loans."""
    for basis in s.all("basis"):
        if basis.value.kind == "cond" and (made := _own_figure(s, basis.value, basis)):
            make_measure(basis.value, made)
    events = [it for it in s.all("cond") if not it.marks.isdisjoint(("segment", "event"))]
    for top in s.named("top", "highest", "lowest") if not s.lexicon.lends else ():
        cond = s.beside(top, 1)  # "the highest attrition"
        plain = top.text in ("highest", "lowest") and s.beside(cond, 1).kind not in (
            "rows",
            *FIGURES,
        )
        if cond.kind == "cond" and "value" in cond.marks and not cond.lead and plain:
            make_measure(cond, parts.rate_of(cond.value, s.lexicon))
            events = [it for it in events if it is not cond]
    for span in events:
        left, right = s.beside(span, -1), s.beside(span, 1)
        if not span.marks.isdisjoint(("negated", "listed")) or (
            "vs" in (left.kind, right.kind)
            and s.beside(
                right if right.kind == "vs" else left, 1 if right.kind == "vs" else -1
            ).kind
            == "cond"
        ):
            continue
        describes = right.kind in ("rows", "cond") and not right.lead
        if describes and (right.kind == "rows" or s.beside(right, 1).kind == "rows"):
            continue
        listed = (
            left.kind in ("and", "comma", "vs")
            and s.beside(left, -1).kind in FIGURES
            and span.adjoins
        )
        listed |= (
            right.kind in ("and", "comma", "vs")
            and s.beside(right, 1).kind in FIGURES
            and not span.lead
            and left.kind not in (*FIGURES, "rows", "cond")
        )
        listed |= span.name == "dpd" == s.beside(right, 1).name and right.kind in ("and", "comma")
        related = (
            s.all("relate", "degree")
            or (right.kind == "basis" and right.text.split()[1:2] == ["with"])
        ) and not s.all("measure")
        related = related and span is events[-1] and len(s.named("cond", span.name)) == 1
        ranked = left.kind == "top" and not left.value and not s.all("measure")
        ranked &= left.name not in ("common", "rare")
        ranked |= right.kind == "top" and not right.value and not s.all("measure", "number_column")
        others = s.all("measure", "number_column", "share", "list", "money", "on_book", "bucket")
        bases = [it for it in s.all("basis") if it.name != "loan_count" or s.all("top")]
        others = others or [it for it in bases if it.value.kind == "measure"]
        of_loans = left.kind == "rows" and not (
            right.kind == "top" or related or "performance" in s.said
        )
        of_loans |= span.led_by("that") and bool(s.all("rows"))
        picks = s.last is not None and (span.led_by("only", "for", "in") or "only" in s.said)
        picks |= span.name in _fields_asked(s) or bool(s.named("top", "common", "rare"))
        picks |= span.led_by("for") and left.kind == "group" and not s.all("top")
        on_a_score = span.led_by("on") and span.text == "default" and not s.all("measure")
        alone = on_a_score or not (
            others or of_loans or picks or (left.value and left.kind == "top")
        )
        alone &= span is events[-1] and "csv" not in s.said and "xlsx" not in s.said
        if (listed or related or ranked or alone) and (made := _own_figure(s, span, span)):
            make_measure(span, made)
            if left.kind == "stat" and left.name in ("sum", "mean"):
                s.use(left)


def _fields_asked(s: Parse) -> set[str]:
    """After "how many are 30+", "and 60+?" is another condition, and no new figure."""
    return {parts.field_of(it) for it in conjuncts(s.last.where)} if s.last else set()


def _own_figure(s: Parse, cond: Span, place: Span) -> Measure | None:
    lexicon, left = s.lexicon, s.beside(place, -1)
    segment = parts.segment_of(cond.value, lexicon)
    plural = s.typed(cond).lower().endswith("s")
    if cond.name == "dpd":
        rate = parts.rate_of(cond.value, lexicon)
        # "30+ kitna hai" is "what is 30+", and "30+ mein kitna hai" is "how much is in it".
        much = any(it.text != "kitna" or it.led_by("in") for it in s.all("much"))
        return parts.amount_behind(rate) if much or left.name == "sum" else rate
    if (left.kind == "stat" and left.name == "sum") or (s.all("much") and segment != "defaulted"):
        amount = parts.figure(segment, "amount", lexicon)
        return amount or parts.restricted(parts.COUNT, cond.value, lexicon)
    many = left.text in ("most", "fewest", "least", "more", "fewer", "max") or place.kind == "basis"
    many &= not place.text.startswith("in term")
    if plural and many:
        return parts.restricted(parts.COUNT, cond.value, lexicon)
    if "event" in cond.marks:
        names_people = plural or cond.text.startswith(("non", "un"))
        return None if names_people else parts.rate_of(cond.value, lexicon)
    return parts.figure(segment, "alone", lexicon)


def read_bands(s: Parse, draft: Draft) -> None:
    """Numbers that are the rows of the answer: "default rate by DTI", "spread of incomes"."""
    for word in s.named("wise", "distribution", "split"):
        near = [it for it in (s.beside(word, 1), s.beside(word, -1)) if it.kind == "number_column"]
        summed = near and parts.usual_function(near[0], s.lexicon) == "sum" and s.all("group")
        if near and not summed and (word.name == "distribution" or not s.all("group")):
            make_bands(s, near[0])
    columns = s.all("number_column")
    correlates = s.named("relate", "correlation") or (s.all("relate") and not s.lexicon.lends)
    if correlates and len(columns) == 2 and not s.all("measure"):
        made = Aggregate(function="correlation", of=columns[0].value, against=columns[1].value)
        make_measure(columns[0], made)
        s.use(columns[1], *s.all("relate"))
        columns = []
    sized = any(s.beside(it, -1).kind in ("degree", "vague") for it in columns) and s.all("degree")
    if columns and (s.all("relate") or sized):
        s.use(*(it for it in s.all("vague") if s.beside(it, 1) in columns))
        if s.all("measure") and not (s.all("group") or draft.groups) and len(columns) == 1:
            if all(
                parts.term_behind(it.value, s.lexicon) == columns[0].value
                for it in s.all("measure")
            ):
                raise Unreadable(columns[0])  # a number's average by its own bands tells nothing
            make_bands(s, columns[0])
        elif len(columns) == 2 and not (s.all("group", "measure") or draft.groups):
            depends = any(
                it.text.startswith(("depend", "vary", "sensitive")) for it in s.all("relate")
            )
            make_bands(s, columns[depends])
    for column in s.all("number_column"):
        left = s.beside(column, -1)
        rivals = [s.beside(column, 2 * n) for n in (-1, 1) if s.beside(column, n).kind == "vs"]
        rated = any(
            it.kind == "measure" and parts.is_fraction(it.value, s.lexicon) for it in rivals
        )
        added = (
            column.name == "term"
            and (s.last is not None or s.all("measure"))
            and not column.led_by("with")
            and not s.all("top", "stat", "list")
        )
        if (
            (rated and not s.all("group"))
            or added
            or (left.kind in ("which", "all") and _may_be_cut(s, left) and not column.lead)
        ):
            make_bands(s, column)
        elif (
            left.kind == "top"
            and left.name in ("common", "rare")
            and column.name
            and not s.all("group")
        ):
            column.kind, column.value = "group", column.name


def _may_be_cut(s: Parse, word: Span) -> bool:
    return word.text != "any" and bool(s.all("measure") or s.last)


def read_extremes(s: Parse) -> None:
    """With nothing to rank, "the highest income" is a maximum."""
    subject = [it for it in s.all("group") if "by" not in it.marks]
    for top in s.named("top", "highest", "lowest", "max", "min"):
        what = s.beside(top, 1)
        while what.kind in ("cond", "made") and not what.lead:
            what = s.beside(what, 1)
        if (
            what.kind not in ("number_column", "measure", "rows")
            and s.beside(top, -1).kind == "number_column"
        ):
            what = s.beside(top, -1)
        left = s.beside(top, -1)
        of_one_row = left.kind == "rows" and top.led_by("with", "has")
        of_one_row |= bool(s.all("which", "who", "list"))
        noun = s.beside(what, 1)
        of_one_row = of_one_row or (noun.kind == "rows" and not noun.lead)
        if (
            top.value
            or subject
            or of_one_row
            or (s.last and s.last.group_by and what.kind == "measure")
        ):
            continue
        each = bool(s.all("group"))
        if (
            what.kind == "rows"
            and each
            and what.name == "loan"
            and top.text != "most"
            and not s.all("basis", "measure")
            and not s.typed(what).endswith("s")
        ):
            what = what.but(kind="number_column", value="loan_amnt")
            s.use(s.beside(top, 1) if s.beside(top, 1).kind == "rows" else what)
        total = (
            what.kind == "measure" and not what.stat and (top.name in ("max", "min") or not each)
        )
        if what.kind != "number_column" and not (total and not s.typed(what).endswith("s")):
            continue
        if top.text in ("most", "least") or not (made := statistic(s, top, what)):
            continue
        s.use(what)
        make_measure(top, made)


def read_figures(s: Parse, draft: Draft) -> None:
    _loose_statistics(s)
    figures = s.all(*FIGURES)
    if not figures and s.all("much") and s.lexicon.lends and not s.last:
        draft.measure(parts.book_size(s.lexicon))
    _require_a_list(s, figures)
    stated = {parts.term_behind(it.value, s.lexicon) for it in figures if it.kind == "measure"}
    for span in list(figures):
        if (
            span.kind == "number_column"
            and span.value not in stated
            and _is_stray(s, span, figures)
        ):
            figures.remove(span)
            continue
        if span.kind == "number_column" and span.value in stated:
            continue  # "how old is the oldest"
        if span.kind == "number_column" and _is_unsettled(s, span, draft):
            typed = s.typed(span)
            raise Unreadable(span, choices=(f"total {typed}", f"average {typed}"))
        measure = scoped(s, span, figures)
        bare = span.text in ("amount", "amt") and amount_meant(s, figures)
        if span.kind == "number_column" and s.all("much") and _can_be_summed(s, span) and not bare:
            measure = parts.aggregate("sum", span.value, s.lexicon)
        draft.measure(measure)
    for word in s.all("much") if s.lexicon.lends and len(draft.measures) == 1 else ():
        counts = getattr(draft.measures[0], "name", "").endswith("_count")
        if counts and s.beside(word, -1).kind in ("and", "comma"):  # "how many, and for how much"
            draft.measure(amount_meant(s, figures) or _amount_of(draft.measures[0], s, word))
    s.use(*figures)
    draft.names_a_figure = bool(draft.measures)


def _require_a_list(s: Parse, figures: list[Span]) -> None:
    """Two figures far apart, with nothing that lists them, are prose that happens to hold both."""
    named = sorted((it for it in figures if it.kind != "number_column"), key=lambda it: it.start)
    for first, second in pairwise(named):
        between = [it for it in s.tagged if first.end <= it.start < second.start]
        linked = any(it.kind in _LISTING or it.name in ("with", "also") for it in between)
        if between and not linked and first.value != second.value:
            raise Unreadable(first, second)


def _amount_of(count: Measure, s: Parse, word: Span) -> Measure:
    made = s.all("made") and "disbursement" in s.lexicon.catalogue.measures
    whole = Named(name="disbursement") if made else parts.book_size(s.lexicon)
    where = parts.picked_by(count)
    if not (amount := parts.restricted(whole, where, s.lexicon) if where else whole):
        raise Unreadable(word)
    return amount


def _is_unsettled(s: Parse, column: Span, draft: Draft) -> bool:
    """Whether nothing says if a number is to be added up or averaged, and it matters."""
    lexicon = s.lexicon
    if lexicon.lends or as_before(s, column):
        return False
    rivals = any(s.beside(column, step).kind == "vs" for step in (-1, 1))
    if rivals and not s.all("group", "cond") and not draft.groups:
        return True  # "weight vs mileage" asks how they go together
    extreme = column.text.startswith(("max", "min", "high", "low"))
    if parts.stated_function(column, lexicon) and not extreme:
        return False
    picks = [*s.all("group", "cond")]
    held = [lexicon.column(name) for name in (*(it.name for it in picks), *draft.compared)]
    one_row = any(it and it.distinct == lexicon.model.rows for it in held)
    days = (getattr(it.value, "grain", "") or (it.periods and it.periods[0].grain) for it in picks)
    return not one_row and "day" not in days


def _is_stray(s: Parse, column: Span, figures: list[Span]) -> bool:
    """A number's name is a second figure only in a list. Elsewhere it meant something else."""
    links = ("and", "comma", "vs", "slash", "much")
    linked = s.beside(column, -1).kind in (*links, "stop") or s.beside(column, 1).kind in links
    linked |= s.beside(column, 1).kind == "stop" and s.beside(column, 2).kind != "edge"
    ranked = any(it.kind in ("top", "sort") for it in s.tagged)
    counts = any(it.name == "loan_count" for it in figures)
    described = s.beside(column, 1).kind == "cond" and column.led_by("with")
    if s.beside(column, -1).text == "any" or (counts and (column.led_by("has") or described)):
        return True
    placed = linked or ranked or column.led_by("with")
    return not placed and any(it.kind == "measure" for it in figures)


def _can_be_summed(s: Parse, span: Span) -> bool:
    return span.name in ("loan_amnt", "funded_amnt") and not span.text.startswith("borrow")


def _loose_statistics(s: Parse) -> None:
    """A statistic apart from its column: "what do renters earn, on average", "and the median?"."""
    for stat in s.all("stat"):
        columns = s.all("number_column") or [it for it in s.all("measure", "money") if not it.stat]
        if columns:
            what = min(columns, key=lambda it: abs(it.start - stat.start))
            totals = what.kind == "measure" and parts.adds_up(what.value, s.lexicon)
            per = any(it.text.startswith("per ") or it.name == parts.TIME for it in s.all("group"))
            if stat.name == "mean" and totals and per:
                stat.kind = "across"  # "how many loans a month, on average"
            elif made := statistic(s, stat, what):
                make_measure(what, made)
                s.use(stat)
        elif s.last and s.last.measures and stat.name != "sum":
            term = parts.term_behind(s.last.measures[-1], s.lexicon)
            column = stat.but(kind="number_column", value=term)
            if term is not None and (made := statistic(s, stat, column)):
                make_measure(stat, made)
        elif stat.name == "sum":
            stat.kind, stat.name = "book", "overall"
