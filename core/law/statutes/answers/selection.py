"""Chooses the provisions that answer: those cited, the best for each side, then the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from core.law.citations import Citation
from core.law.statutes.library.lookup import Lookup, look_up, not_loaded
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Key, Provision
from core.law.statutes.questions.question import Question, sides_of, without
from core.law.statutes.search.ranking import Ranking, Searcher
from core.law.statutes.search.refusals import TRUSTED
from core.law.statutes.wording.cues import topic_stems
from core.query import Intent

# All in the units of a ranking's scores, which are log-odds.
_SETTLES = 2.5
_NEAR_THE_TOP = 4.0
_CONTEXT = 1.5
_SAME_PROVISION = 1.5
_WHOLE_QUESTION = 0.6

_SAVINGS = "repeal and savings"


@dataclass(frozen=True)
class Pick:
    provision: Provision
    relevance: float
    ranking: Ranking | None = None
    """The search that found it, which guides the excerpt."""
    cited: bool = False
    part: str = ""
    side: str | None = None
    other_side: Ranking | None = None


@dataclass
class SelectedProvisions:
    picks: list[Pick] = field(default_factory=list)
    """Best first, before any count or threshold."""
    choices: tuple[Provision, ...] = ()
    problems: list[str] = field(default_factory=list)
    """What was cited or named, and cannot be shown."""
    ranking: Ranking | None = None


class Selector:
    def __init__(self, snapshot: StatuteLibrary, searcher: Searcher) -> None:
        self._snapshot = snapshot
        self._searcher = searcher

    def select(self, question: Question, intent: Intent) -> SelectedProvisions:
        selection = SelectedProvisions()
        named = [code for code in question.acts if code in self._snapshot.acts]
        if question.has_topic or not question.cited:
            selection.ranking = self._rank(question, intent, named)
        for citation in question.cited:
            found = self._cited(citation, question, selection.ranking)
            selection.choices = selection.choices or found.choices
            selection.problems += [found.problem] if found.problem else []
            part = citation.subsection or ""
            selection.picks += [Pick(p, 1.0, selection.ranking, True, part) for p in found.found]
        absent = [code for code in question.acts if code not in named]
        absent += [c.act for c in question.context if c.act and c.act not in self._snapshot.acts]
        if absent and not question.cited:
            selection.problems.append(not_loaded(list(dict.fromkeys(absent))))
        ranking = selection.ranking
        if intent == "comparative" and len(question.cited) < 2:
            sides = self._sides(question, ranking, named) if ranking else []
            selection.picks += sides or self._twins_of(selection.picks)
        # Words beside a citation add to it only when they ask for something that can be found.
        if ranking and (not question.cited or ranking.doubt.confidence >= TRUSTED):
            selection.picks += self._picks(ranking)
        selection.picks = self._distinct(selection.picks)
        return selection

    def _rank(self, question: Question, intent: Intent, named: Sequence[str]) -> Ranking:
        if named and not (question.has_topic or question.context):
            return self._searcher.survey(named)
        # A citation's Act says where that provision is, and not that the rest is unwanted.
        acts = () if question.cited or question.context else named
        text = question.topic if question.cited else question.text
        ranking = self._searcher.rank(text, intent, acts=acts)
        for citation in (*question.cited, *question.context):
            if citation.act:
                act = self._snapshot.acts.get(citation.act)
                kin = (citation.act, act.replaced_by if act else None)
                within = [key for key in ranking.index.keys if key.act in kin]
                ranking = ranking.favouring(within, _CONTEXT)
        for citation in question.context:
            acts = [citation.act] if citation.act else named
            found = look_up(self._snapshot, acts, citation.section)
            keys = [provision.key for provision in (*found.found, *found.choices)]
            referrers = [other for key in keys for other in self._snapshot.referrers(*key)]
            ranking = ranking.favouring([*keys, *referrers], _CONTEXT)
        return ranking

    def _cited(self, citation: Citation, question: Question, ranking: Ranking | None) -> Lookup:
        acts = [citation.act] if citation.act else question.acts
        found = look_up(self._snapshot, acts, citation.section)
        if not found.choices:
            return found
        if ranking is None:
            index = self._searcher.index
            asked = {key: index.asked[row] for key, row in index.row_of.items()}
            return Lookup(choices=tuple(sorted(found.choices, key=lambda p: -asked.get(p.key, 0))))
        choices = sorted(found.choices, key=lambda p: -ranking.score(p.key))
        best, next_best = (ranking.score(provision.key) for provision in choices[:2])
        near_the_top = ranking.scores.max() - best <= _NEAR_THE_TOP
        if near_the_top and best - next_best >= _SETTLES:
            return Lookup(found=(choices[0],))
        return Lookup(choices=tuple(choices))

    def _sides(self, question: Question, whole: Ranking, acts: Sequence[str]) -> list[Pick]:
        if picks_by_code := self._old_and_new(question, whole, acts):
            return picks_by_code
        sides = sides_of(question.typed)
        # "Review vs revision under the CPC" names an Act for both sides. "DRT vs IBC" does not.
        names = [self._snapshot.find_acts(side) for side in sides]
        for_both = bool(sides and topic_stems(without(sides[-1], names[-1])))
        shared = acts if for_both and not (question.cited or any(names[:-1])) else ()
        picks: dict[Key, Pick] = {}
        for side, named in zip(sides, names, strict=True):
            if self._snapshot.citations(side):
                continue
            mentions = [m for m in named if m.act in self._snapshot.acts]
            within = [mention.act for mention in mentions] or shared
            if topic_stems(topic := without(side, mentions)):
                alone = self._searcher.rank(topic, "comparative", acts=within)
            else:
                alone = self._searcher.survey(within)
            ranking = alone.leaning_on(whole, _WHOLE_QUESTION)
            ranked = list(islice(self._picks(ranking, side=side), len(sides) + 1))
            fresh = next((pick for pick in ranked if pick.provision.key not in picks), None)
            if fresh is None:
                continue
            best = ranked[0].provision.key
            if alone.score(best) - alone.score(fresh.provision.key) > _SAME_PROVISION:
                both = f"{picks[best].side} · {side}"
                picks[best] = replace(picks[best], side=both, other_side=ranking)
            else:
                picks[fresh.provision.key] = fresh
        return list(picks.values())

    def _old_and_new(self, question: Question, whole: Ranking, acts: Sequence[str]) -> list[Pick]:
        """A question that names a code and its successor compares a provision with its twin."""
        old = [code for code in acts if self._snapshot.acts[code].replaced_by in acts]
        two_topics = question.has_topic and len(set(sides_of(question.text))) > 1
        if not old or question.cited or two_topics:
            return []
        if not question.has_topic:
            new = [code for code in acts if code not in old]
            return [*islice(self._picks(self._searcher.rank(_SAVINGS, "factual", acts=new)), 1)]
        before = self._searcher.rank(question.topic, "comparative", acts=old)
        now = islice(self._picks(whole, side="the law now"), 1)
        return [*now, *islice(self._picks(before, side="the law before"), 1)]

    def _twins_of(self, cited: Sequence[Pick]) -> list[Pick]:
        """For "how has IPC 420 changed", where only one side is cited."""
        twins = [
            twin for pick in cited for twin in self._snapshot.equivalents(*pick.provision.key)[:2]
        ]
        return [
            Pick(provision, 1.0, cited=True, part=twin.subsection or "")
            for twin in twins
            if (provision := self._snapshot.get(*twin.key))
        ]

    def _picks(self, ranking: Ranking, *, side: str | None = None) -> Iterator[Pick]:
        for match in ranking.matches():
            if provision := self._snapshot.get(*match.key):
                yield Pick(provision, match.relevance, ranking, side=side)

    def _distinct(self, picks: Sequence[Pick]) -> list[Pick]:
        """Twins take one place, unless both were asked for."""
        shown: dict[Key, Pick] = {}
        twins: set[Key] = set()
        for pick in picks:
            key = pick.provision.key
            if key not in shown and (pick.cited or pick.side or key not in twins):
                shown[key] = pick
                twins.update(twin.key for twin in self._snapshot.equivalents(*key))
        return list(shown.values())


def is_weak(pick: Pick, threshold: float) -> bool:
    return not pick.cited and pick.relevance < max(threshold, TRUSTED)
