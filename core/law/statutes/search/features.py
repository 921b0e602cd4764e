"""The evidence that a passage answers a question. `ranking` weighs it."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest

from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Provision
from core.law.statutes.questions.question import Question
from core.law.statutes.search.candidates import Candidate
from core.law.statutes.search.descriptions import Description, descriptions
from core.law.statutes.search.known_limits import KnownLimit, LimitFit
from core.law.statutes.search.passages import MOST_PASSAGES, Passage, passages_of, stem_set
from core.law.statutes.search.records import short_title
from core.law.statutes.search.terms import SearchTerms
from core.law.statutes.wording import cues
from core.law.statutes.wording.subjects import SectionRun, special_parts_unasked
from core.query import Intent

Features = dict[str, float]
_PASSAGES_OF_EACH = 5


@dataclass(frozen=True)
class Evidence:
    provision: Provision
    passage: Passage
    features: Features
    limit: KnownLimit | None
    """The known time limit that the passage sets, if one is asked for."""


@dataclass(frozen=True)
class FeatureMaker:
    library: StatuteLibrary
    question: Question
    intent: Intent
    terms: SearchTerms
    subject_acts: frozenset[str]
    """Those that the words that ask point to."""
    background_acts: frozenset[str]
    least_cosine: float
    """A record that the store did not return is no nearer than the last one that it did."""
    limits: Sequence[KnownLimit]

    def evidence(self, candidates: Sequence[Candidate]) -> list[Evidence]:
        found = [each for candidate in candidates for each in self._of_candidate(candidate)]
        contexts = [
            each.passage.stems | each.passage.stems_around | self._heading(each.provision)
            for each in found
        ]
        telling, asking = self.terms.telling_apart(contexts), self.terms.asking()
        of_step = telling.among(stem_set(self.question.step_words))
        for each, context in zip(found, contexts, strict=True):
            each.features["words_telling"] = telling.coverage(context)
            each.features["words_asking"] = asking.coverage(context)
            follows, timed = bool(self.question.follow_up), each.features["has_period"]
            each.features["follow_up_asking"] = follows and each.features["words_asking"]
            each.features["timed_telling"] = timed and each.features["words_telling"]
            each.features["timed_step"] = timed and of_step.coverage(each.passage.stems_of_step)
        return found

    @cached_property
    def _unasked(self) -> list[SectionRun]:
        return special_parts_unasked(self.question.typed)

    def _heading(self, provision: Provision) -> frozenset[str]:
        return stem_set(provision.title) | stem_set(short_title(self.library.acts[provision.act]))

    def _of_candidate(self, candidate: Candidate) -> Iterator[Evidence]:
        """For the provision's most promising passages."""
        provision = candidate.provision
        passages = passages_of(provision.text)
        title, heading = stem_set(provision.title), self._heading(provision)
        described = self._descriptions(provision)
        best = self._best_description(candidate, described)
        shared = self._of_provision(candidate, title, described) | self._of_act(provision)
        shared["words_provision"] = self.terms.coverage(heading, *(p.stems for p in passages))
        shared["words_described"] = max(
            self.terms.coverage(heading, best.stems) if best else 0.0,
            *(self.terms.coverage(heading, passage.stems) for passage in passages),
        )
        shared["word_missed"] = self.terms.most_missed(
            heading, *(each.stems for each in passages), *(each.stems for each in described)
        )
        shared["pointed_at_undescribed"] = shared["any_pointer"] and not described
        cited_part = self._cited_part(provision)
        described_part = best.part if best else ""
        timed = self.question.wants == "period"
        first_period = next((each for each in passages if timed and each.time_limits), None)
        for place in self._promising(candidate, passages, (cited_part, described_part)):
            passage = passages[place]
            features = {
                "keywords": candidate.keywords.get(place, 0.0) / self.terms.total,
                "cosine": candidate.cosines.get(place, self.least_cosine),
                "words_own": self.terms.coverage(passage.stems),
                "words_in_context": self.terms.coverage(
                    passage.stems, passage.stems_around, heading
                ),
                "opening": place == 0,
                "described_part": _lies_in(passage, described_part),
                "cited_part": _lies_in(passage, cited_part),
                "first_period": passage is first_period,
                "has_wanted": self._has_wanted(passage),
                "has_period": timed and bool(passage.time_limits),
            }
            limit = self._limit_set_by(provision, passage)
            features |= self._of_passage(provision, passage) | _of_limit(limit)
            features["thread_period"] = features["has_period"] and shared["thread_provision"]
            yield Evidence(provision, passage, shared | features, limit)

    def _limit_set_by(self, provision: Provision, passage: Passage) -> KnownLimit | None:
        if self.question.wants != "period":
            return None
        its = (limit for limit in self.limits if limit.is_set_by(provision, passage))
        return max(its, key=lambda limit: limit.fit, default=None)

    def _promising(
        self, candidate: Candidate, passages: Sequence[Passage], parts: Sequence[str]
    ) -> Sequence[int]:
        """The places of the few passages of a long provision that could win."""
        if len(passages) <= _PASSAGES_OF_EACH:
            return range(len(passages))
        telling = self.terms.telling_apart([passage.stems for passage in passages])

        def promise(place: int) -> float:
            passage = passages[place]
            limit = self._limit_set_by(candidate.provision, passage)
            pointed_at = sum(_lies_in(passage, part) for part in parts)
            pointed_at += 3 * self._mentions_named_act(candidate.provision, passage)
            pointed_at += 3 * self._has_wanted(passage) + (limit.fit if limit else 0)
            cosine = candidate.cosines.get(place, self.least_cosine)
            return (
                2 * (telling.coverage(passage.stems) + cosine) + pointed_at / 2 + (place == 0) / 4
            )

        taken = min(_PASSAGES_OF_EACH + len(passages) // 8, 2 * _PASSAGES_OF_EACH)
        return nlargest(taken, range(len(passages)), key=promise)

    def _of_act(self, provision: Provision) -> Features:
        question, act = self.question, self.library.instrument_of(provision.key)
        cited = [c for c in (*question.cited, *question.context) if c.act in (None, provision.act)]
        named = provision.act in question.acts or any(citation.act for citation in cited)
        numbered = [citation for citation in cited if citation.section == provision.section]
        return {
            "bias": 1.0,
            "named_act": named,
            "subject_act": provision.act in self.subject_acts,
            "background_act": provision.act in self.background_acts,
            "any_pointer": named or provision.act in self.subject_acts | self.background_acts,
            "other_act_named": bool(question.acts)
            and not (named or provision.act in self.subject_acts),
            "act_title_asked": self.terms.coverage(stem_set(short_title(act))) * (not act.on_shelf),
            "thread_act": bool(question.follows and question.follows.act == provision.act),
            "thread_provision": bool(question.follow_up) and question.follows == provision.key,
            "on_shelf": act.on_shelf or named,
            "not_in_force": not (provision.in_force and act.in_force) and not (named or numbered),
            "regulations": act.kind in ("rules", "regulations"),
            "directions": act.kind == "directions",
            "schedule": act.kind == "schedule" and provision.act != "LA",
            "special_part": not numbered
            and any(run.holds(*provision.key) for run in self._unasked),
            "cited": any(citation in question.cited for citation in numbered),
            "cited_as_context": any(citation in question.context for citation in numbered),
        }

    def _of_provision(
        self, candidate: Candidate, title: frozenset[str], described: Sequence[Description]
    ) -> Features:
        provision, terms = candidate.provision, self.terms
        matters = cues.matters_titled(provision.title)
        of_law = (score for place, score in candidate.cosines.items() if place < MOST_PASSAGES)
        names = {cues.term_key(provision.title)}.union(*(each.headwords for each in described))
        return {
            "keywords_provision": max(candidate.keywords.values(), default=0.0) / terms.total,
            "cosine_provision": max(of_law, default=self.least_cosine),
            "cosine_described": max(candidate.cosines.values(), default=self.least_cosine),
            "words_title": terms.coverage(title),
            "title_asked": len(title & terms.stems) / (len(title) + 1),
            "title_is_term": self._naming(names),
            "asked_about": math.log1p(len(described)),
            "has_descriptions": bool(described),
            "has_known_limit": any(limit.key == provision.key for limit in self.limits),
            "matter_asked": bool(matters & self.question.matters),
            "matter_not_asked": bool(matters and not matters & self.question.matters),
            "limitation_article": provision.id.startswith("LA_Article")
            and self.question.wants == "period"
            and "limitation" in self.question.matters,
            "formality": bool(cues.FORMAL_TITLE.match(provision.title)),
            "passages": math.log(min(len(passages_of(provision.text)), _PASSAGES_OF_EACH)),
        }

    def _of_passage(self, provision: Provision, passage: Passage) -> Features:
        question, kinds = (
            self.question,
            {c.kind for c in (passage.clause, *passage.clause.ancestors())},
        )
        defining = self.intent in ("definitional", "comparative")
        timed = question.wants == "period" and bool(passage.time_limits)
        return {
            "pairs": len(passage.pairs & self.terms.pairs) / (len(self.terms.pairs) + 2),
            "length": math.log(len(passage.stems) + 5),
            "proviso": passage.clause.kind == "proviso",
            "explanation": "explanation" in kinds,
            "definition": bool(passage.defined_terms) and not defining,
            "defines_term": self._naming(passage.defined_terms) * defining,
            "step_asked": timed and bool(question.steps & passage.steps),
            "step_not_asked": timed and is_another_step(question, passage),
            "mentions_cited": self._mentions_cited(provision, passage),
        }

    def _has_wanted(self, passage: Passage) -> bool:
        match self.question.wants:
            case "period":
                return bool(passage.time_limits)
            case "punishment":
                return bool(cues.PUNISHMENT.search(passage.text))
            case "amount":
                return bool(cues.AMOUNT.search(passage.text))
        return False

    def _naming(self, names: set[str]) -> float:
        """How much of the question is exactly one of these names."""
        met = (frozenset(name.split()) for name in names)
        shares = (self.terms.coverage(name) for name in met if name <= self.terms.stems)
        return max(shares, default=0.0) ** 2

    def _descriptions(self, provision: Provision) -> list[Description]:
        keys = (provision.key, *(each.key for each in self.library.equivalents(*provision.key)))
        return next((descriptions()[key] for key in keys if key in descriptions()), [])

    def _best_description(
        self, candidate: Candidate, described: Sequence[Description]
    ) -> Description | None:
        scores = [
            self.terms.coverage(each.stems) + candidate.cosines.get(place, self.least_cosine)
            for place, each in enumerate(described, MOST_PASSAGES)
        ]
        return described[scores.index(max(scores))] if described else None

    def _cited_part(self, provision: Provision) -> str:
        parts = (c.subsection for c in self.question.cited if c.section == provision.section)
        return next(filter(None, parts), "")

    def _mentions_named_act(self, provision: Provision, passage: Passage) -> bool:
        """As the Code's moratorium does, for a question that names the SARFAESI Act."""
        acts, others = self.library.acts, set(self.question.acts) - {provision.act}
        return any(acts[code].name in passage.text for code in others if code in acts)

    def _mentions_cited(self, provision: Provision, passage: Passage) -> bool:
        """As "on receipt of the notice under sub-section (2)" does for a question on 13(2)."""
        text = f"{passage.lead_in} {passage.text}"
        if self._mentions_named_act(provision, passage):
            return True
        for citation in (*self.question.cited, *self.question.context):
            if citation.act not in (None, provision.act):
                continue
            part = re.match(r"\(\w+\)", citation.subsection or "")
            if re.search(rf"\bsection {re.escape(citation.section)}\b", text):
                return True
            if part and f"section {part[0]}" in text:
                return True
        return False


def _of_limit(limit: KnownLimit | None) -> Features:
    return {f"limit_{fit.name.lower()}": bool(limit and limit.fit >= fit) for fit in LimitFit}


def is_another_step(question: Question, passage: Passage) -> bool:
    """Whether the passage's period is for something else than the step that is asked about."""
    differ = question.steps and passage.steps and not question.steps & passage.steps
    return bool(differ) or is_unasked_step(question, passage)


def is_unasked_step(question: Question, passage: Passage) -> bool:
    """An extension, or the time in which to decide, answers only a question that asks for it."""
    return bool((passage.steps & cues.ONLY_IF_ASKED) - question.steps)


def _lies_in(passage: Passage, part: str) -> bool:
    if not part:
        return False
    clause = passage.clause.root.find(part)
    if clause is None:
        return cues.term_key(part) in passage.defined_terms
    return clause.span[0] < passage.span[1] and passage.span[0] < clause.span[1]
