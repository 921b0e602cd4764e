"""Chooses the provisions that answer: those cited, the best for each side, then the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from core.law.citations import Citation
from core.law.statutes.library.lookup import Lookup, look_up
from core.law.statutes.provision import Key, Provision
from core.law.statutes.questions.question import Question, sides_of, without
from core.law.statutes.search.descriptions import descriptions
from core.law.statutes.search.ranking import ProvisionMatch, Ranking
from core.law.statutes.search.searcher import Searcher
from core.law.statutes.wording.cues import FORMAL_TITLE, topic_stems
from core.query import Intent

TRUSTED = 0.5
_SAME_PROVISION = 1.5  # in log-odds, as a ranking's scores are
_CITED_BY_PLACE = 1
_SURVEYED = 20
_SURVEY_RELEVANCE = 0.9
_SURVEY_FADE = 0.96
_SAVINGS = "repeal and savings"


@dataclass(frozen=True)
class Pick:
    provision: Provision
    relevance: float
    match: ProvisionMatch | None = None
    """Its passages as a search ranked them, which guides the excerpt."""
    cited: bool = False
    part: str = ""
    side: str | None = None
    other_side: ProvisionMatch | None = None


@dataclass
class SelectedProvisions:
    picks: list[Pick] = field(default_factory=list)
    """Best first, before any count or threshold."""
    choices: tuple[Provision, ...] = ()
    problems: list[str] = field(default_factory=list)
    """What was cited, and cannot be shown."""
    ranking: Ranking | None = None


class Selector:
    def __init__(self, searcher: Searcher) -> None:
        self._library = searcher.library
        self._searcher = searcher

    def select(self, question: Question, intent: Intent) -> SelectedProvisions:
        selection = self._cited(question)
        cited, compares = selection.picks, intent == "comparative"
        if question.cited and not question.has_subject:
            if cited and question.has_topic:
                keys = [pick.provision.key for pick in cited]
                selection.ranking = self._searcher.rank(question, intent, among=keys)
                # Section 7 of the IBC has periods, but none in which to apply: another Act has.
                if question.wants == "period" and not _sets_the_period(selection.ranking):
                    selection.ranking = self._searcher.rank(question, intent)
        elif question.acts and not (question.has_topic or question.context or compares):
            selection.picks = self._survey(question.acts)
        else:
            selection.ranking = self._searcher.rank(question, intent)
        if ranking := selection.ranking:
            cited = [replace(pick, match=ranking.match_of(pick.provision.key)) for pick in cited]
            selection.picks = cited if compares else _with_cited(cited, ranking)
        if compares and len(question.cited) < 2:
            selection.picks += self._sides(question) or self._equivalents(cited)
        if compares and ranking:
            selection.picks += _picks(ranking)
        selection.picks = self._distinct(selection.picks)
        return selection

    def _cited(self, question: Question) -> SelectedProvisions:
        selection = SelectedProvisions()
        for citation in question.cited:
            found = self._look_up(citation, question)
            # With a subject, the search settles which Act a bare number is of.
            if found.choices and not question.has_subject:
                selection.choices = selection.choices or found.choices
            selection.problems += [found.problem] if found.problem else []
            part = citation.subsection or ""
            selection.picks += [Pick(p, 1.0, cited=True, part=part) for p in found.found]
        return selection

    def _look_up(self, citation: Citation, question: Question) -> Lookup:
        library = self._library
        acts = citation.candidates or ([citation.act] if citation.act else question.acts)
        if not acts and question.has_subject:
            return Lookup()
        found = look_up(library, [library.resolve_act(a) or a for a in acts], citation.section)
        return replace(found, choices=tuple(sorted(found.choices, key=_most_asked_first)))

    def _survey(self, acts: Sequence[str]) -> list[Pick]:
        """For a question that only names Acts: what is most asked of them comes first."""
        codes = [code for code, each in self._library.instruments.items() if each.act in acts]
        provisions = [p for code in codes for p in self._library.provisions_of(code)]
        telling = [p for p in provisions if not (p.repealed or FORMAL_TITLE.match(p.title))]
        return [
            Pick(provision, round(_SURVEY_RELEVANCE * _SURVEY_FADE**place, 3))
            for place, provision in enumerate(sorted(telling, key=_most_asked_first)[:_SURVEYED])
        ]

    def _sides(self, question: Question) -> list[Pick]:
        library = self._library
        if picks_by_code := self._old_and_new(question):
            return picks_by_code
        sides = sides_of(question.typed)
        # "Review vs revision under the CPC" names an Act for both sides. "DRT vs IBC" does not.
        names = [library.find_acts(side) for side in sides]
        for_both = bool(sides and topic_stems(without(sides[-1], names[-1])))
        shared = question.acts if for_both and not (question.cited or any(names[:-1])) else ()
        picks: dict[Key, Pick] = {}
        for side, mentions in zip(sides, names, strict=True):
            if library.citations(side):
                continue
            acts = tuple(mention.act for mention in mentions) or shared
            topic = without(side, mentions)
            ranked = self._best_on(topic, acts) if topic_stems(topic) else self._survey(acts)
            fresh = next((pick for pick in ranked if pick.provision.key not in picks), None)
            if fresh is None:
                continue
            best = ranked[0]
            if (
                best.match
                and fresh.match
                and best.match.score - fresh.match.score > _SAME_PROVISION
            ):
                first = picks[best.provision.key]
                both = f"{first.side} · {side}"
                picks[best.provision.key] = replace(first, side=both, other_side=best.match)
            else:
                picks[fresh.provision.key] = replace(fresh, side=side)
        return list(picks.values())

    def _old_and_new(self, question: Question) -> list[Pick]:
        """Naming a code and its successor compares a provision with its equivalent."""
        acts = [code for code in question.acts if code in self._library.acts]
        old = tuple(code for code in acts if self._library.acts[code].replaced_by in acts)
        new = tuple(code for code in acts if code not in old)
        if not old or question.cited or len(set(sides_of(question.topic))) > 1:
            return []
        if not question.has_topic:
            return self._best_on(_SAVINGS, new)[:1]
        return [
            replace(pick, side=side)
            for side, codes in (("the law now", new), ("the law before", old))
            for pick in self._best_on(question.topic, codes)[:1]
        ]

    def _best_on(self, topic: str, acts: tuple[str, ...]) -> list[Pick]:
        side = Question(typed=topic, asking=topic, background="", topic=topic, acts=acts)
        return _picks(self._searcher.rank(side, "comparative", rerank=False))

    def _equivalents(self, cited: Sequence[Pick]) -> list[Pick]:
        """For "how has IPC 420 changed", where only one side is cited."""
        return [
            Pick(provision, 1.0, cited=True, part=equivalent.subsection or "")
            for pick in cited
            for equivalent in self._library.equivalents(*pick.provision.key)[:2]
            if (provision := self._library.get(*equivalent.key))
        ]

    def _distinct(self, picks: Sequence[Pick]) -> list[Pick]:
        """A provision and its equivalent take one place, unless both were asked for."""
        shown: dict[Key, Pick] = {}
        equivalents: set[Key] = set()
        for pick in picks:
            key = pick.provision.key
            if key not in shown and (pick.cited or pick.side or key not in equivalents):
                shown[key] = pick
                equivalents.update(each.key for each in self._library.equivalents(*key))
        return list(shown.values())


def _picks(ranking: Ranking) -> list[Pick]:
    return [Pick(m.provision, ranking.relevance(n), m) for n, m in enumerate(ranking.matches)]


def _sets_the_period(ranking: Ranking) -> bool:
    best = [match.passages[0][0].features for match in ranking.matches[:1]]
    return any(features["has_period"] and not features["step_not_asked"] for features in best)


def _with_cited(cited: Sequence[Pick], ranking: Ranking) -> list[Pick]:
    """What is cited is always shown. It leads unless the search is sure of another provision,
    as section 142 answers "who may complain under section 138?"."""
    found = _picks(ranking)
    if not cited:
        return found
    if ranking.trust < TRUSTED or not found:
        return list(cited)
    leads = any(pick.provision.key == found[0].provision.key for pick in cited)
    ahead = [] if leads or len(cited) > 1 else found[:_CITED_BY_PLACE]
    return [*ahead, *cited, *found]


def _most_asked_first(provision: Provision) -> int:
    return -len(descriptions().get(provision.key, ()))


def is_weak(pick: Pick, threshold: float) -> bool:
    return not pick.cited and pick.relevance < max(threshold, TRUSTED)
