"""Loans "closed in May" or "written off each month" are dated by their end, and not their start."""

from typing import Any

from core.loans.language import parts
from core.loans.language.assembly.draft import Draft, Unreadable
from core.loans.language.assembly.figures import make_measure
from core.loans.language.grammar.values import condition
from core.loans.language.rules import Parse
from core.loans.language.vocabularies import word_set
from core.query.expressions import InSegment, Measure, Named, rewritten
from core.value import Value


def read_endings(s: Parse) -> None:
    lexicon, verbs = s.lexicon, word_set("lending", "dated", "closure_d")
    conds = [it for it in s.all("cond") if "negated" not in it.marks]
    ended = [it for it in conds if it.text in verbs]
    dated = [
        it
        for it in s.all("cond", "group")
        if it.name == parts.TIME and it.marks.isdisjoint(("as_of", "on issue_d"))
        if "issue_d" not in str(it.value)
    ]
    if not (dated and lexicon.is_live) or s.all("share"):
        return
    if not ended:
        # "Defaulted in May" gives no date that a running book records.
        outcomes = [it for it in conds if "paid" in it.text or it.text == "defaulted"]
        if undated := [it for it in outcomes if it.name == "status"]:
            raise Unreadable(*undated)
        return
    if npas := s.named("cond", "is npa"):  # a loan that has ended is no longer one
        if not any("off" in it.text for it in ended):
            raise Unreadable(*npas)
        s.use(*npas)
    if lexicon.model.has("closure_d"):
        for span in dated:
            span.value = rewritten(span.value, _by_closure)
        return
    counts = [it for it in s.all("measure") if it.value == parts.COUNT]
    for span in counts:
        make_measure(span, Named(name="ended_count"))
    if not counts and not s.named("measure", "write_offs") and not s.all("much", "money"):
        # Only a month's opening and close are matched, and a loan that has ended soon leaves.
        if any(period.grain != "month" for it in dated for period in it.periods):
            raise Unreadable(*ended)
        s.spans.append(condition(InSegment(name="ended"), ended[0]).but(lead=("for",)))


def over_every_month(
    s: Parse, draft: Draft, measures: list[Measure], fields: dict[str, Any]
) -> dict[str, Any]:
    """With no period, write-offs are all that the book shows, as where they have a closure date."""
    defined, snapshots = s.lexicon.catalogue.measure("write_offs"), s.lexicon.model.snapshots
    if measures != [Named(name="write_offs")] or not defined or defined.kind != "flow":
        return {}
    dated = parts.TIME in map(parts.field_of, (*draft.conditions, *draft.groups))
    told = fields.get("as_of") or fields.get("since") or fields.get("analysis", "table") != "table"
    return {} if dated or told or len(snapshots) < 2 else {"since": snapshots[0]}


def _by_closure(node: Value) -> Value:
    return node.but(column="closure_d") if getattr(node, "column", "") is None else node
