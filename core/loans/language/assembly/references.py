"""Words that point at rows of the last answer: "its default rate", "those five together"."""

from itertools import pairwise

from core.loans.language import parts
from core.loans.language.assembly.draft import Draft
from core.loans.language.grammar.values import condition
from core.loans.language.rules import Parse
from core.loans.language.spans import Span
from core.query import CohortQuery
from core.query.expressions import Condition, all_of, conjuncts

_ONE = ("its", "uska", "uski", "uske", "usme", "wahan", "that one")


def read_references(s: Parse, draft: Draft, shown: tuple[CohortQuery, ...]) -> None:
    """They become a condition, in the pronoun's place."""
    last = s.last
    if last is None or not shown or s.all("top", "sort", "having"):
        return
    rows = [it for each in shown if (it := _picks(each, last))]
    fields = {parts.field_of(it) for it in last.group_by}
    nouns = [it for it in s.all("group") if it.name in fields and "by" not in it.marks]
    regroups = len(nouns) < len(s.all("group")) or s.all("basis", "periodic", "list")
    if not rows or any(it.name in fields for it in s.all("cond")):
        return
    if last.listing and (last.limit != len(rows) or not s.all("share", "measure", "stat")):
        return
    if last.order and last.limit in (None, 1) and (word := _singular(s, nouns)):
        picked, together = rows[0], bool(regroups)
    elif (last.limit or last.having) and (word := _plural(s)):
        together = bool(s.all("share")) or "combined" in s.said or bool(regroups)
        if not (together or s.all("cond") or last.listing):
            return  # the ranking itself keeps the same rows
        picked = parts.any_of(rows)
        s.use(*(it for it in s.all("number") if it.value.value == len(rows)))
    else:
        return
    s.use(*nouns)
    made = condition(picked, word).but(lead=("is",) if s.all("share") else ("for",))
    s.spans.insert(sum(it.start < word.start for it in s.spans), made)
    draft.pinned = "together" if together else "apart"


def _picks(row: CohortQuery, last: CohortQuery) -> Condition | None:
    return all_of(*(it for it in conjuncts(row.where) if it not in conjuncts(last.where)))


def _singular(s: Parse, nouns: list[Span]) -> Span | None:
    words = [it for it in s.tagged if it.kind not in ("stop", "comma")]
    for left, word in pairwise([*words[:1], *words]):
        named = left.text in ("that", "this", "us") and word.kind in ("column", "grain")
        named &= word.kind == "grain" or any(it.start == word.start for it in nouns)
        it_does = word.text == "it" and left.text in ("doe", "did", "in", "for", "of", "within")
        there = word.text == "there" and word is words[-1] and left.name != "is"
        if word.text in _ONE or named or it_does or there:
            return word
    return None


def _plural(s: Parse) -> Span | None:
    points = (
        it for it in s.tagged if it.name in ("those", "combined") or it.text in ("their", "they")
    )
    return next(points, None)
