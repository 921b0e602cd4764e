"""What follows "by": bands of a number, or whether a figure goes by count or by value."""

from core.loans.language import parts
from core.loans.language.assembly.draft import Draft, Unreadable
from core.loans.language.assembly.figures import FIGURES, make_bands, make_measure
from core.loans.language.rules import Parse
from core.query import CohortQuery
from core.query.expressions import InSegment, Measure, Named, OverTime, Share, conjuncts


def read_bases(s: Parse, draft: Draft) -> None:
    """What follows a "by" that no ranking has taken."""
    _read_a_bare_amount(s, draft)
    for basis in s.all("basis"):
        inner = basis.value
        if inner.kind == "cond":
            if inner.name in s.lexicon.model.by_name and "event" in inner.marks:
                basis.kind, basis.value = "group", inner.name
            continue
        weighs = inner.kind in ("money", "rows") or inner.name in ("loan_count", "outstanding")
        amount = inner.text in ("amount", "amt") and inner.kind == "number_column"
        analysis = draft.settings.get("analysis") or (s.last and s.last.analysis)
        weighs |= "weighs" in basis.marks
        rated = [
            it for it in s.all("measure") if it.name.startswith(("par", "gnpa", "delinq", "slip"))
        ]
        if weighs or (amount and (rated or analysis in ("roll", "curve") or s.last)):
            counts = inner.kind == "rows" or inner.name == "loan_count"
            if s.all("measure") or s.last or analysis:
                draft.bases.append(parts.COUNT if counts else _money(s))
                s.use(basis)
                continue
        subject = [it for it in s.all("group") if "by" not in it.marks]
        if inner.kind == "number_column" and not (subject and not s.all(*FIGURES, "rows")):
            make_bands(s, basis)
        elif s.all("group") and not s.all("measure"):
            make_measure(basis, parts.as_measure(inner, s.lexicon))
        elif column := parts.column_behind(parts.as_measure(inner, s.lexicon), s.lexicon):
            basis.name = column
            make_bands(s, basis)


def _on_a_basis(measure: Measure, basis: Measure, s: Parse) -> Measure | None:
    """The same figure by count, or by value."""
    if measure.kind == "share":
        return measure.but(of=basis)
    if isinstance(measure, OverTime):
        return (inner := _on_a_basis(measure.of, basis, s)) and measure.but(of=inner)
    name, counts = getattr(measure, "name", ""), basis == parts.COUNT
    if name == "ended_count" or (name == "write_offs" and counts):
        return None
    if name.startswith("par") and not name.endswith("amount"):
        plain = name.partition("_")[0]
        return Named(name=f"{plain}_count" if counts else plain)
    if name in ("default_rate", "weighted_default_rate"):
        return Named(name="default_rate" if counts else "weighted_default_rate")
    if name == "delinquency_rate":
        return measure if counts else Named(name="par0")
    if name == "gnpa":
        return Share(where=InSegment(name="npa")) if counts else measure
    if name.startswith("par"):
        return parts.restricted(
            basis, parts.picked_by(measure) or InSegment(name="live"), s.lexicon
        )
    if name == "default_count" and not counts:
        return parts.restricted(basis, InSegment(name="defaulted"), s.lexicon)
    if segment := parts.segment_behind(name):
        if parts.is_fraction(measure, s.lexicon):
            return None if counts else measure
        return (
            parts.counted(segment, s.lexicon)
            if counts
            else parts.figure(segment, "amount", s.lexicon)
        )
    if not parts.adds_up(measure, s.lexicon) or not (counts or name == "loan_count"):
        return None
    where = getattr(measure, "where", None)
    return parts.restricted(basis, where, s.lexicon) if where else basis


def on_bases(measures: list[Measure], draft: Draft, s: Parse) -> list[Measure]:
    pairs = [(it, _on_a_basis(it, basis, s)) for basis in draft.bases for it in measures]
    if measures and not any(new for _, new in pairs):
        raise Unreadable
    changed = list(dict.fromkeys(new or old for old, new in pairs))
    if changed == measures and not draft.names_a_figure and draft.bases != [parts.COUNT]:
        return [parts.amount_behind(it) or it for it in measures]  # GNPA % is by value already
    return changed or draft.bases


def _money(s: Parse) -> Measure:
    """Of loans counted by when they were made, it is what was disbursed."""
    last, lexicon = s.last or CohortQuery(), s.lexicon
    fields = [*map(parts.field_of, (*conjuncts(last.where), *last.group_by))]
    made = parts.TIME in fields and not any(map(lexicon.is_a_balance, fields))
    if lexicon.is_live and made and last.measures == (parts.COUNT,):
        return Named(name="disbursement")
    return parts.book_size(lexicon)


def _read_a_bare_amount(s: Parse, draft: Draft) -> None:
    """After "how many NPAs", "and the amount?" is the amount of those."""
    words = s.all(*FIGURES, "much")
    earlier = s.last.measures[0] if s.last and s.last.measures else None
    bare = all(it.kind in ("money", "much") or it.text in ("amount", "amt") for it in words)
    if not (earlier and words and bare and s.lexicon.lends) or s.all("stat", "step", "made"):
        return
    counted = parts.adds_up(earlier, s.lexicon) and _on_a_basis(earlier, _money(s), s)
    if (counted or parts.amount_behind(earlier)) and not (s.all("cond") or draft.direction):
        draft.bases.append(_money(s))
        s.use(*words)
