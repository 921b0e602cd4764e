"""Orders and limits: of groups, within groups, and of single loans."""

from core.loans.language import parts
from core.loans.language.assembly.draft import Draft, Unreadable
from core.loans.language.assembly.figures import make_measure
from core.loans.language.rules import Parse
from core.loans.language.spans import Span
from core.query.expressions import Aggregate, InTop, Listing, Measure, Named, Term

_DIRECTIONS = {
    **dict.fromkeys(("top", "max", "more", "common"), "highest"),
    **dict.fromkeys(("bottom", "min", "less", "rare"), "lowest"),
    "worse": "worst",
    "better": "best",
}
_WEAK = ("any", "top")
"""Words that rank, and yield to any other that says which way."""
_NUMERIC = ("measure", "number_column", "money")


def _direction(s: Parse, words: list[Span]) -> str:
    firm = [it for it in words if it.name not in _WEAK] or words
    names = {_DIRECTIONS.get(it.name, it.name) for it in firm} - {"any"}
    sorts = {it.name for it in firm if it.kind == "sort"} - {"any"}
    if not names <= {"highest", "lowest", "worst", "best"}:
        raise Unreadable(*firm)
    if {"top", "bottom"} <= {it.name for it in words}:
        raise Unreadable(*words[1:])
    if len(names) > 1 and names in ({"highest", "lowest"}, {"worst", "best"}):
        if sorts or any(it.value for it in firm):
            raise Unreadable(*firm[1:])
        return _DIRECTIONS.get(firm[0].name, firm[0].name)  # both ends are in the one list
    plain = names & {"highest", "lowest"}
    return next(iter(plain or names), "highest")


def read_listing(s: Parse, draft: Draft) -> None:
    """Single loans, where they are the subject and no figure of a group is asked for."""
    ranks = s.all("top", "sort")
    groups = s.all("group")
    subjects = [it for it in groups if "by" not in it.marks]
    nouns = [it for it in s.all("rows") if it.name != "one"]
    ids = [it for it in s.all("cond") if "id" in it.marks]
    figures = [
        it for it in s.all("measure") if it.stat or not parts.column_behind(it.value, s.lexicon)
    ]
    opens = min((it.start for it in subjects), default=len(s.text))
    leading = [it for it in nouns if it.start < opens] or _ranked_totals(s, subjects)
    if any(s.beside(it, -1).kind == "which" for it in subjects):
        leading = []
    exports = not s.said.isdisjoint(("csv", "xlsx")) and bool(
        nouns or (s.all("cond") and not s.last)
    )
    asked = s.all("list", "who") or any(
        s.beside(it, 1).kind in ("rows", "cond") for it in s.all("which")
    )
    shown = (
        "show" in s.said and not s.all("measure", "number_column", "group", "basis") and not s.last
    )
    plainly = (asked or exports or (shown and s.all("cond"))) and not (
        draft.groups or s.all("having")
    )
    plainly = plainly and bool(
        leading or (not subjects and (s.all("cond") or s.last) and not s.all("degree", "vs"))
    )
    plainly = plainly and not [it for it in groups if "by" in it.marks and not ranks]
    counted = any(
        it.text in ("most", "fewest", "least") and s.beside(it, 1).kind in ("rows", "cond")
        for it in ranks
    )
    ranked = ranks and not counted and not draft.groups and not s.named("top", "common", "rare")
    ranked = ranked and bool(
        leading
        or (s.all("who") and not (s.last or subjects))
        or (s.last and s.last.listing and not groups)
    )
    ranked = ranked and not [
        it
        for it in groups
        if "by" in it.marks and "each" not in it.marks and not any(r.value for r in ranks)
    ]
    looked_up = ids and (ids[0].name != "borrower_id" or not s.all("measure"))
    if figures and not (looked_up and not any(it.name == "loan_count" for it in figures)):
        return
    if not (plainly or ranked or looked_up) or s.all("share", "step", "stat"):
        return
    if s.last and s.last.group_by and not (s.last.listing or nouns or ids or leading):
        of_groups = s.last.across or s.last.having or s.last.order
        if ranks or not s.last.where or (of_groups and not draft.pinned):
            return
    by = _ranked_by(s, ranks) if ranks else None
    columns = []
    for span in (*s.all("number_column", "measure", "date"), *subjects):
        name = parts.column_behind(span.value, s.lexicon) if span.kind == "measure" else span.value
        if isinstance(name, str) and name in s.lexicon.model.by_name:
            columns.append(name)
            s.use(span)
    if ranks and s.tagged[0].name in ("is", "do") and s.all("cond"):
        raise Unreadable(*ranks)  # "is the youngest a man?" does not ask for the youngest man
    if ranks:
        draft.direction = _direction(s, ranks)
        draft.limit = next((it.value.count for it in ranks if it.value), None)
        draft.skip = max((it.value.skip for it in ranks if it.value), default=0)
        plural = any(s.typed(it).lower().endswith("s") for it in leading)
        draft.limit = draft.limit or (None if plural or not s.all("top") else 1)
        held = s.lexicon.model.by_name
        by = by or next((it for it in columns if held[it].type in ("number", "date")), None)
        if by is None and s.lexicon.lends and ranks[0].text in ("longest", "shortest"):
            by = "dpd" if s.named("cond", "is delinquent", "is npa") else "term"
        if draft.direction in ("worst", "best"):
            draft.direction, by = _by_badness(s, draft.direction, by, ranks[0])
        by = by or _amount_when_made(s)
        draft.outer = [it.value for it in groups if "by" in it.marks]
    draft.listing = Listing(columns=tuple(dict.fromkeys(columns)), by=by)
    s.use(*ranks)


def _amount_when_made(s: Parse) -> str | None:
    """ "The biggest loan disbursed in May" goes by what was lent, whatever is owed on it now."""
    lexicon = s.lexicon
    if not lexicon.is_live or any(lexicon.is_a_balance(it.name) for it in s.all("cond")):
        return None
    verbs = {it.name for it in s.tagged if it.kind == "made"}
    names = ("funded_amnt", "loan_amnt") if "disbursed" in verbs else ("loan_amnt", "funded_amnt")
    return next((it for it in names if verbs and it in lexicon.model.by_name), None)


def _by_badness(s: Parse, direction: str, by: Term | None, word: Span) -> tuple[str, Term]:
    by = by or ("dpd" if "dpd" in s.lexicon.model.by_name else None)
    worse = parts.higher_is_worse(Aggregate(function="mean", of=by), s.lexicon) if by else None
    if by is None or worse is None:
        raise Unreadable(word)
    return "highest" if worse == (direction == "worst") else "lowest", by


def _ranked_totals(s: Parse, subjects: list[Span]) -> list[Span]:
    """In "top 20 exposures" and "the biggest NPAs" the noun is the loans themselves."""
    found = []
    for top in s.all("top") if not subjects and not (s.last and s.last.group_by) else ():
        noun = s.beside(top, 1)
        kind = noun.kind == "cond" and "segment" in noun.marks
        total = noun.kind == "measure" and parts.column_behind(noun.value, s.lexicon)
        if not noun.lead and (kind or total or (noun.kind == "number_column" and top.value)):
            found.append(noun)
    return found


def _ranked_by(s: Parse, ranks: list[Span]) -> Term | None:
    bases = s.all("basis")
    candidates = [it.value for it in bases] + [s.beside(it, 1) for it in ranks]
    for span in candidates:
        term = span.value if span.kind in ("number_column", "date") else None
        if span.kind in ("measure", "money"):
            term = parts.column_behind(parts.as_measure(span, s.lexicon), s.lexicon)
        if term is not None:
            s.use(*(it for it in bases if it.value is span))
            plain = span.text in ("amount", "amt", "size") and s.lexicon.is_live
            return (
                None
                if plain and any(s.lexicon.is_a_balance(c.name) for c in s.all("cond"))
                else term
            )
    return None


def read_ranking(s: Parse, draft: Draft) -> None:
    words = s.all("top", "sort")
    if s.all("which", "who") and not s.all("having"):
        words += s.all("degree")
    groups = s.all("group")
    if not words or not (
        groups or draft.groups or (s.last and (s.last.group_by or s.last.listing))
    ):
        return
    draft.direction = _direction(s, words)
    counts = {it.value.count for it in words if it.value}
    if len(counts) > 1:
        raise Unreadable(*words[1:])
    draft.limit = next(iter(counts), None)
    subjects = [it for it in groups if "by" not in it.marks]
    outer = [it for it in groups if "by" in it.marks]
    if not subjects and s.last and s.last.group_by:
        outer = [it for it in outer if "each" in it.marks]
    elif not subjects:
        outer = []
    draft.skip = max((it.value.skip for it in words if it.value), default=0)
    draft.outer += [it.value for it in outer]
    if draft.outer and not draft.limit and s.all("top"):
        draft.limit = 1
    if subjects and outer:
        for span in (*outer, *subjects):
            draft.group(span.value)
    draft.order_by = _measure_ranked(s, words)
    s.use(*words)
    if "combined" in s.said and draft.limit and len(groups) == 1 == len(subjects):
        _leaders_together(s, draft, groups[0])


def _leaders_together(s: Parse, draft: Draft, group: Span) -> None:
    """ "The top 3 states combined" is one figure."""
    asked = [it.value for it in s.all("measure") if parts.adds_up(it.value, s.lexicon)]
    by = draft.order_by or next(iter(asked), None) or parts.book_size(s.lexicon)
    if not isinstance(group.value, str) or draft.direction not in ("highest", "lowest"):
        raise Unreadable(group)
    leaders = {"field": group.value, "count": draft.limit, "by": by, "order": draft.direction}
    draft.conditions.append(InTop.model_validate(leaders))
    draft.direction = draft.limit = draft.order_by = None
    s.use(group)


def _measure_ranked(s: Parse, words: list[Span]) -> Measure | None:
    """The figure after "by", or else the one beside "highest"."""
    lexicon = s.lexicon
    opens = min(it.start for it in words)
    if words[0].name in ("best", "worst") and lexicon.model.has("demand"):
        for span in s.named("number_column", "collection"):
            make_measure(span, Named(name="collection_efficiency"))
    subject = any("by" not in it.marks for it in s.all("group")) or s.all("sort") or s.last
    for basis in s.all("basis") if subject else ():
        inner = basis.value
        if inner.kind == "cond" or (basis.start < opens and s.all("measure") and not s.all("sort")):
            continue
        if (inner.kind == "rows" or inner.name == "loan_count") and any(
            it.name.startswith(("par", "gnpa")) and s.beside(it, 1) is basis
            for it in s.all("measure")
        ):
            continue
        measure = parts.as_measure(inner, lexicon)
        if inner.kind == "number_column" and not parts.stated_function(inner, lexicon):
            basis.kind, basis.value = inner.kind, inner.value  # the figures will settle which
            return None
        if "weighs" in basis.marks and s.all("measure"):
            continue
        if inner.text in ("amount", "amt", "size") and lexicon.lends:
            measure = parts.book_size(lexicon)
        if inner.kind == "money" and s.all("made") and "disbursement" in lexicon.catalogue.measures:
            measure = Named(name="disbursement")
        make_measure(basis, measure)
        return measure
    for word in words:
        if word.name in ("common", "rare"):
            s.spans.append(word.but(kind="measure", name="loan_count", value=parts.COUNT))
            return parts.COUNT
        what = s.beside(word, 1)
        while what.kind == "cond" and not what.lead:
            what = s.beside(what, 1)
        if what.kind not in (*_NUMERIC, "rows") and s.beside(word, -1).kind in _NUMERIC:
            what = s.beside(word, -1)
        if what.kind == "rows" and what.text not in ("one", "ones") and not what.lead:
            sized = word.text in ("largest", "biggest", "smallest", "bigger", "larger", "smaller")
            make_measure(
                what, Named(name="avg_loan_amount") if sized and lexicon.lends else parts.COUNT
            )
        elif what.kind == "book" and not s.all("measure"):
            make_measure(what, parts.book_size(lexicon))
        if what.kind in _NUMERIC:
            return parts.as_measure(what, lexicon)
    if not s.all(*_NUMERIC, "having") and not (s.last and s.last.measures):
        sized = any(it.name not in ("worst", "best", "worse", "better", "any") for it in words)
        many = any(it.text in ("most", "fewest", "least", "sabse zyada") for it in words)
        many = many and bool(s.all("cond") or s.last)
        if not (lexicon.lends or many or s.all("rows", "step")):
            raise Unreadable(*words)  # "the best month" does not say by what
        if sized and s.all("step"):
            return None  # the verb says what: a book grows, and its risk worsens
        if sized:
            s.spans.append(words[0].but(kind="measure", name="", value=parts.book_size(lexicon)))
        elif usual := parts.risk(lexicon):
            s.spans.append(words[0].but(kind="measure", name="", value=usual))
    return None
