"""Answers a statute question from the provisions selected for it."""

from collections.abc import Sequence

from core.answer import Answer, Status, Step
from core.law.statutes.answers import phrasing
from core.law.statutes.answers.excerpts import excerpt, part_span
from core.law.statutes.answers.selection import Pick, SelectedProvisions, is_weak
from core.law.statutes.answers.sources import (
    loaded_acts,
    need_of,
    notes_on,
    opening,
    source_line,
    source_of,
)
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.questions.intent import Detection
from core.law.statutes.questions.question import MAX_SEARCH_CHARS, Question
from core.law.statutes.questions.strategy import Strategy
from core.law.statutes.results import Method, RetrievalStrategy, Source, StatuteResult
from core.law.statutes.wording.cues import ASKS_PUNISHMENT
from core.query import StatuteQuery

# Characters of each excerpt. They keep the longest answer inside one Slack message.
_CITED_ALONE = 2500
_STEPS = 1400
_LEADING = 900
_FOLLOWING = 380
_LISTED = 240
_NEAREST = 3
_WORTH_EXPLAINING = 0.6


class Composer:
    def __init__(
        self,
        snapshot: StatuteLibrary,
        query: StatuteQuery,
        question: Question,
        detection: Detection,
        strategy: Strategy,
    ) -> None:
        self._snapshot = snapshot
        self._query = query.but(intent=detection.intent)
        self._question = question
        self._detection = detection
        self._strategy = strategy

    def answer(self, selection: SelectedProvisions) -> Answer:
        if selection.choices:
            return self._ask_which(selection)
        picks, threshold = selection.picks, self._strategy.threshold
        cited = sum(pick.cited for pick in picks)
        if not picks or (selection.problems and not cited) or is_weak(picks[0], threshold):
            return self._decline(selection)
        applying = [p for p in picks if p.side or p.relevance >= threshold]
        count = max(self._strategy.count, min(cited, 10))
        first = min(self._query.page, (len(applying) - 1) // count) * count
        shown = applying[first : first + count]
        sources = self._sources(shown, first)
        more = len(applying) - first - len(shown)
        if first:
            summary = f"Provisions {first + 1} to {first + len(shown)} of {len(applying)}."
        else:
            summary = phrasing.summary_of(self._detection.intent, sources, cited=cited)
            if sum(bool(pick.side or pick.cited) for pick in shown) < 2:
                summary += phrasing.force_of(self._snapshot, shown[0].provision)
        notes = [*selection.problems, *self._missing_parts(shown), phrasing.more_in_words(more)]
        named = selection.ranking.doubt.named if selection.ranking else None
        if named and named.law:
            notes.insert(0, f"This answer leaves out {named.name}. For that, see {named.law}.")
        answer = self._framed(selection, "answered", summary, shown, sources, notes, more=more)
        if not more:
            return answer
        following = Step(label="More", query=self._query.but(page=first // count + 1))
        return answer.but(steps=(*answer.steps, following))

    def _decline(self, selection: SelectedProvisions) -> Answer:
        """The nearest matches are kept, and marked. After a citation that fails, none is offered
        unless the question has words of its own."""
        doubt = selection.ranking.doubt if selection.ranking else None
        nearest = selection.picks[:1]
        if selection.problems:
            summary = " ".join(dict.fromkeys(selection.problems))
        elif doubt and doubt.subject and nearest and is_weak(nearest[0], 0):
            law = f" See {doubt.subject.law}." if doubt.subject.law else ""
            summary = (
                f"That seems to be about {doubt.subject.name}, "
                f"which the loaded Acts do not cover.{law}"
            )
        else:
            summary = "I found no provision in the loaded Acts that clearly answers that."
        sources = self._sources(nearest, 0, weak=True)
        if sources:
            summary += f" The nearest match, which is weak, is {sources[0].label}."
        notes = [loaded_acts(self._snapshot)]
        answer = self._framed(selection, "not_found", summary, nearest, sources, notes)
        others = [pick.provision for pick in selection.picks[1 : 1 + _NEAREST]]
        return answer.but(
            steps=(*answer.steps[:1], *phrasing.menu_of(others, "Other near matches"))
        )

    def _ask_which(self, selection: SelectedProvisions) -> Answer:
        choices = selection.choices
        summary = f"{len(choices)} loaded Acts have a section {choices[0].section}. Which one?"
        answer = self._framed(selection, "needs_input", summary, [], [], [])
        return answer.but(
            detail="\n".join(f"{n}. {p.label}: {p.title}" for n, p in enumerate(choices, 1)),
            steps=tuple(Step(label=p.label, query=opening(p)) for p in choices[:20]),
            items=tuple(opening(provision) for provision in choices),
            source=source_line(self._snapshot, [provision.act for provision in choices]),
        )

    def _sources(self, picks: Sequence[Pick], first: int, *, weak: bool = False) -> list[Source]:
        intent = self._detection.intent
        sources = []
        for place, pick in enumerate(picks):
            provision = pick.provision
            limit = _FOLLOWING if weak else self._limit(place, pick, picks)
            quotes = [
                excerpt(provision.text, need_of(provision, found, intent, pick.part), limit=limit)
                for found in (pick.ranking, *filter(None, [pick.other_side]))
            ]
            source = source_of(
                self._snapshot,
                provision,
                quotes[0],
                rank=first + place + 1,
                relevance=pick.relevance,
            )
            sources.append(
                source.but(
                    below_threshold=weak or pick.relevance < self._strategy.threshold,
                    side=pick.side,
                    other_side=quotes[-1] if quotes[-1].excerpt != quotes[0].excerpt else None,
                )
            )
        return sources

    def _limit(self, place: int, pick: Pick, picks: Sequence[Pick]) -> int:
        if len(picks) == 1 and pick.cited and not pick.part and not self._question.has_topic:
            return _CITED_ALONE
        graded = ASKS_PUNISHMENT.search(self._question.topic)
        if place == 0 and (graded or pick.part or self._detection.intent == "procedural"):
            return _STEPS
        if place == 0 or (place < 3 and (pick.side or pick.cited)):
            return _LEADING
        return _FOLLOWING if len(picks) <= 5 else _LISTED

    def _missing_parts(self, picks: Sequence[Pick]) -> list[str]:
        return [
            f"I find no {pick.part} in the loaded text of {pick.provision.label}."
            for pick in picks
            if pick.part
            and not pick.provision.summary
            and part_span(pick.provision.text, pick.part) is None
        ]

    def _framed(
        self,
        selection: SelectedProvisions,
        status: Status,
        summary: str,
        picks: Sequence[Pick],
        sources: Sequence[Source],
        notes: Sequence[str],
        *,
        more: int = 0,
    ) -> Answer:
        snapshot, detection, ranking = self._snapshot, self._detection, selection.ranking
        provisions = [pick.provision for pick in picks]
        notes = [*notes, *notes_on(snapshot, provisions)]
        if ranking and ranking.without_vectors:
            notes.append(f"Searched by keywords alone. {ranking.without_vectors}")
        if len(self._query.text) > MAX_SEARCH_CHARS:
            notes.append(f"Only the first {MAX_SEARCH_CHARS:,} characters were searched for.")
        steps = []
        if provisions:
            whole = not (sources[0].cut_before or sources[0].cut_after)
            steps = phrasing.steps_from(snapshot, provisions[0], whole=whole)
            steps += phrasing.menu_of(provisions[1:10], "Open in full")
        searched: Method = "keywords" if ranking and ranking.without_vectors else "hybrid"
        return Answer(
            query=self._query,
            status=status,
            read_as=self._read_as(),
            summary=summary,
            detail=phrasing.detail_of(sources),
            data=StatuteResult(
                intent=detection.intent,
                intent_confidence=detection.confidence,
                keywords_matched=detection.matched,
                confidence=sources[0].relevance_score if sources else 0.0,
                retrieval_strategy=RetrievalStrategy(
                    num_documents_requested=self._strategy.count,
                    min_relevance_threshold=self._strategy.threshold,
                    documents_before_filtering=min(len(selection.picks), self._strategy.count),
                    num_documents_returned=len(sources),
                    intent_reasoning=self._strategy.reasoning,
                ),
                sources=tuple(sources),
                more_provisions=more,
                method=searched if ranking else "citation",
            ),
            notes=tuple(notes),
            source=source_line(snapshot, [provision.act for provision in provisions]),
            steps=tuple(steps),
            items=tuple(opening(provision) for provision in provisions),
        )

    def _read_as(self) -> str:
        detection, question = self._detection, self._question
        parts = ["Statutes"]
        if detection.confidence >= _WORTH_EXPLAINING:
            cue = detection.matched[0]
            parts.append(f"{detection.intent} ({detection.confidence:.0%}, from “{cue}”)")
        elif detection.intent != "unknown":
            parts.append(detection.intent)
        parts += [phrasing.as_cited(citation) for citation in question.cited]
        if question.acts and not (question.cited or question.context):
            parts.append(f"in {', '.join(question.acts)}")
        if question.count:
            parts.append(f"top {self._strategy.count}")
        return " · ".join(parts)
