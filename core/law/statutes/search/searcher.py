"""One search: keywords and vectors find candidates, features rank them, a model reranks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from core.errors import UnavailableError
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Key
from core.law.statutes.questions.question import Question, without
from core.law.statutes.search.candidates import CandidatePool
from core.law.statutes.search.features import Evidence, FeatureMaker
from core.law.statutes.search.index import PassageIndex
from core.law.statutes.search.ranking import Ranking, weighed, weights_for
from core.law.statutes.search.records import RecordHit, short_title
from core.law.statutes.search.terms import SearchTerms, search_terms
from core.law.statutes.search.vectors import PassageVectors
from core.law.statutes.wording.subjects import acts_on_the_subject
from core.query import Intent
from core.retrieval.reranker import Reranker

_HITS = 100
_RERANKED = 8
_RERANKED_OF_EACH = 3
_RERANKED_QUESTION_CHARS = 260
_COSINES = ("cosine", "cosine_provision", "cosine_described")
_NEIGHBOURS = 5


@dataclass(frozen=True)
class Searcher:
    library: StatuteLibrary
    index: PassageIndex
    vectors: PassageVectors
    reranker: Reranker

    def rank(
        self, question: Question, intent: Intent, *, among: Sequence[Key] = (), rerank: bool = True
    ) -> Ranking:
        """With `among`, only the passages of those provisions are ranked."""
        ranking = self.first_pass(question, intent, among=among)
        try:
            return self.reranked(ranking) if rerank else ranking
        except UnavailableError:
            return ranking

    def first_pass(
        self, question: Question, intent: Intent, *, among: Sequence[Key] = (), vectors: bool = True
    ) -> Ranking:
        library = self.library
        self.index.catch_up(library)
        parts = (question.asking, question.background)
        asking, background = (self._without_names(text) for text in parts)
        terms = search_terms(asking, background, self.index.frequencies, len(self.index))
        titles = {code: act.name for code, act in library.acts.items() if act.on_shelf}
        subject_acts, background_acts = (acts_on_the_subject(text, titles) for text in parts)
        citations = (*question.cited, *question.context)
        named = [
            act
            for act in (*question.acts, *(c.act for c in citations))
            if act and act in library.acts
        ]
        pointed_at = {*named, *subject_acts, *background_acts}
        pool = CandidatePool(library, named, {c.section for c in question.cited if not c.act})
        self._add_keywords(pool, terms, pointed_at)
        nearest: list[RecordHit] = []
        embedded: set[str] = set()
        without_vectors = None
        try:
            nearest, embedded = self.vectors.near(library, terms.text) if vectors else ([], set())
        except UnavailableError as error:
            without_vectors = str(error)
        pool.add_vectors(nearest)
        least = min(
            (h.score for h in nearest if library.instruments[h.instrument].on_shelf), default=0
        )
        maker = FeatureMaker(library, question, intent, terms, subject_acts, background_acts, least)
        cited = [
            Key(act, c.section)
            for c in citations
            for act in ([c.act] if c.act else sorted(pointed_at))
        ]
        candidates = pool.candidates(among or cited, only_cited=bool(among))
        evidence = [each for candidate in candidates for each in maker.of(candidate)]
        if nearest:
            self._estimate_cosines(evidence, embedded)
        weights = weights_for(vectors=bool(nearest), reranked=False)
        return Ranking(terms, evidence, weights, without_vectors)

    def reranked(self, ranking: Ranking) -> Ranking:
        """Raises UnavailableError when there is no reranker."""
        if not ranking.evidence:
            return ranking
        weights = ranking.weights["ranking"]
        ordered = sorted(ranking.evidence, key=lambda each: -weighed(each.features, weights))
        chosen: list[Evidence] = []
        taken: Counter[Key] = Counter()
        for each in ordered:
            taken[each.provision.key] += 1
            if len(chosen) < _RERANKED and taken[each.provision.key] <= _RERANKED_OF_EACH:
                chosen.append(each)
        question = ranking.terms.text[-_RERANKED_QUESTION_CHARS:]
        scores = self.reranker.scores(question, [self._as_read(each) for each in chosen])
        score_of = {id(each): score / 10 for each, score in zip(chosen, scores, strict=True)}
        best, usual = (
            max(score_of.values()),
            min(fmean(score_of.values()), *sorted(score_of.values())[2:3] or [1]),
        )
        evidence = []
        for each in ordered:
            score = score_of.get(id(each), usual)
            added = {"reranker": score, "behind_reranked": score - best}
            evidence.append(replace(each, features=each.features | added))
        vectors = any(each.features["cosine"] for each in evidence)
        return replace(
            ranking, evidence=evidence, weights=weights_for(vectors=vectors, reranked=True)
        )

    def _add_keywords(self, pool: CandidatePool, terms: SearchTerms, acts: set[str]) -> None:
        """The shelf and the Acts pointed at are searched apart, so as not to be crowded out."""
        instruments = self.library.instruments
        shelf = [code for code, each in instruments.items() if each.on_shelf]
        pool.add_keywords(self.index.search(terms.weights, limit=_HITS, among=shelf))
        others = instruments.keys() - shelf
        for among in (others, [code for code, each in instruments.items() if each.act in acts]):
            if among:
                hits = self.index.search(terms.weights, limit=_HITS // 3, among=among)
                pool.add_keywords(hits[: 5 if among is others else None], narrowed=True)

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
                each.features.update({name: fmean(f[name] for f in alike) for name in _COSINES})

    def _as_read(self, each: Evidence) -> str:
        act = short_title(self.library.acts[each.provision.act])
        return f"{act}. {each.provision.title}. {each.passage.lead_in} {each.passage.text}"
