"""One search: keywords and vectors find candidates, features rank them, a model reranks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from statistics import fmean

from core.errors import UnavailableError
from core.law.citations import Citation
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Key
from core.law.statutes.questions.question import Question, without
from core.law.statutes.search.candidates import CandidatePool, Group
from core.law.statutes.search.descriptions import descriptions
from core.law.statutes.search.features import Evidence, FeatureMaker
from core.law.statutes.search.index import PassageIndex
from core.law.statutes.search.known_limits import KnownLimits, LimitFit
from core.law.statutes.search.ranking import Ranking, weighed, weights_for
from core.law.statutes.search.records import RecordHit, short_title
from core.law.statutes.search.terms import SearchTerms, search_terms
from core.law.statutes.search.vectors import PassageVectors
from core.law.statutes.wording.subjects import acts_on_the_subject
from core.query import Intent
from core.retrieval.reranker import Reranker

_HITS: dict[Group, int] = {
    "shelf": 100,
    "named": 30,
    "pointed_at": 50,
    "subordinate": 20,
    "other": 20,
}
_WELL_KNOWN = 4
_RERANKED = 5
_RERANKED_OF_EACH = 2
_RERANKED_QUESTION_CHARS = 220
COSINES = ("cosine", "cosine_provision", "cosine_described")
_NEIGHBOURS = 5


@dataclass(frozen=True)
class Searcher:
    library: StatuteLibrary
    index: PassageIndex
    vectors: PassageVectors
    reranker: Reranker
    known_limits: KnownLimits

    def rank(
        self, question: Question, intent: Intent, *, among: Sequence[Key] = (), rerank: bool = True
    ) -> Ranking:
        """With `among`, only the passages of those provisions are ranked."""
        ranking = self.first_pass(question, intent, among=among)
        try:
            return self.reranked(ranking) if rerank and not ranking.without_vectors else ranking
        except UnavailableError:
            return ranking

    def first_pass(
        self, question: Question, intent: Intent, *, among: Sequence[Key] = ()
    ) -> Ranking:
        library = self.library
        self.index.catch_up(library)
        citations = (*question.cited, *question.context)
        acts = (*question.acts, *(citation.act for citation in citations))
        named = [act for act in acts if act and act in library.acts]
        titles = {code: act.name for code, act in library.acts.items()}
        parts = (question.asking, question.background)
        subject_acts, background_acts = (acts_on_the_subject(text, titles) for text in parts)
        followed = [question.follows] if question.follows else []
        pointed_at = {*named, *subject_acts, *background_acts, *(key.act for key in followed)}
        cited = [key for citation in citations for key in _meant_by(citation, pointed_at)]
        limits = self.known_limits(question)
        cited += [Key(*limit.key) for limit in limits if limit.fit >= LimitFit.STEP]
        terms = self._terms(question)
        pool = CandidatePool(library, named, {c.section for c in question.cited if not c.act})
        self._add_keywords(pool, terms, named, pointed_at, timed=question.wants == "period")
        nearest: list[RecordHit] = []
        embedded: set[str] = set()
        without_vectors = None
        try:
            nearest, embedded = self.vectors.near(library, terms.text)
        except UnavailableError as error:
            without_vectors = str(error)
        pool.add(sorted(nearest, key=lambda hit: -hit.score), "vectors")
        least = min(
            (h.score for h in nearest if library.instruments[h.instrument].on_shelf), default=0
        )
        maker = FeatureMaker(
            library, question, intent, terms, subject_acts, background_acts, least, limits
        )
        evidence = maker.evidence(pool.candidates(among or cited + followed, only=bool(among)))
        if nearest:
            self._estimate_cosines(evidence, embedded)
        weights = weights_for("hybrid" if nearest else "keywords")
        return Ranking(terms, evidence, weights, without_vectors)

    def reranked(self, ranking: Ranking) -> Ranking:
        """Raises UnavailableError when there is no reranker."""
        if not ranking.evidence:
            return ranking
        weights = ranking.weights["ranking"]
        ordered = sorted(ranking.evidence, key=lambda each: -weighed(each.features, weights))
        chosen = list(islice(_a_few_of_each(ordered), _RERANKED))
        question = ranking.terms.text[-_RERANKED_QUESTION_CHARS:]
        scores = self.reranker.scores(question, [self._as_read(each) for each in chosen])
        score_of = {each.passage: score / 10 for each, score in zip(chosen, scores, strict=True)}
        # What was not read is taken to be like the poorer half of what was.
        best, usual = max(score_of.values()), fmean(sorted(score_of.values())[: _RERANKED // 2])
        evidence = []
        for each in ordered:
            score = score_of.get(each.passage, usual)
            added = {"reranker": score, "behind_reranked": score - best}
            evidence.append(replace(each, features=each.features | added))
        return replace(ranking, evidence=evidence, weights=weights_for("reranked"))

    def _terms(self, question: Question) -> SearchTerms:
        """In "a section 138 case", the title of that section says what the case is about."""
        asking, background = map(self._without_names, (question.asking, question.background))
        described = self.library.get_many(Key(c.act, c.section) for c in question.context if c.act)
        titles = " ".join(provision.title for provision in described.values())
        index, timed = self.index, question.wants == "period"
        return search_terms(asking, background, titles, index.frequencies, len(index), timed=timed)

    def _add_keywords(
        self,
        pool: CandidatePool,
        terms: SearchTerms,
        named: list[str],
        acts: set[str],
        *,
        timed: bool,
    ) -> None:
        """Each group of instruments is searched apart, so that none crowds out another."""
        groups: dict[Group, list[str]] = defaultdict(list)
        for code, each in self.library.instruments.items():
            subordinate = each.kind in ("rules", "regulations", "directions")
            groups["subordinate" if subordinate else "shelf" if each.on_shelf else "other"] += [
                code
            ]
            if each.act in acts:
                groups["named" if each.act in named else "pointed_at"].append(code)
        for group, codes in groups.items():
            hits = self.index.search(terms.weights, limit=_HITS[group], among=codes, timed=timed)
            pool.add(hits, group)

    def _without_names(self, text: str) -> str:
        """Naming an Act or a section is weighed apart, and its words would only blur the topic."""
        return without(text, [*self.library.citations(text), *self.library.find_acts(text)])

    def _estimate_cosines(self, evidence: Sequence[Evidence], embedded: set[str]) -> None:
        """A passage without a vector gets the cosines of those that match as well in words."""
        has_vector = [
            self.library.instrument_of(e.provision.key).code in embedded for e in evidence
        ]
        known = [each.features for each, has in zip(evidence, has_vector, strict=True) if has]
        for each, has in zip(evidence, has_vector, strict=True):
            if known and not has:
                words = each.features["words_in_context"]
                alike = sorted(known, key=lambda f: abs(f["words_in_context"] - words))[
                    :_NEIGHBOURS
                ]
                each.features.update({name: fmean(f[name] for f in alike) for name in COSINES})

    def _as_read(self, each: Evidence) -> str:
        act = short_title(self.library.acts[each.provision.act])
        return f"{act}. {each.provision.title}. {each.passage.lead_in} {each.passage.text}"


def _meant_by(citation: Citation, pointed_at: set[str]) -> list[Key]:
    """A bare number may be of any Act that the question points to, or of one that is much asked."""
    if citation.act:
        return [Key(citation.act, citation.section)]
    well_known = [key for key in descriptions() if key.section == citation.section]
    well_known.sort(key=lambda key: -len(descriptions()[key]))
    return [*(Key(act, citation.section) for act in sorted(pointed_at)), *well_known[:_WELL_KNOWN]]


def _a_few_of_each(evidence: Iterable[Evidence]) -> Iterator[Evidence]:
    taken: Counter[Key] = Counter()
    for each in evidence:
        taken[each.provision.key] += 1
        if taken[each.provision.key] <= _RERANKED_OF_EACH:
            yield each
