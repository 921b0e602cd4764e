"""Answers a statute question from the provisions selected for it."""

from collections.abc import Sequence
from itertools import takewhile

from core.answer import Answer, Status, Step
from core.law.statutes.answers import phrasing
from core.law.statutes.answers.claims import Headline, headline_for
from core.law.statutes.answers.excerpts import Emphasis, excerpt
from core.law.statutes.answers.selection import Pick, SelectedProvisions, is_weak
from core.law.statutes.answers.sources import loaded_acts, notes_on, opening, source_line, source_of
from core.law.statutes.clauses import parse_clauses
from core.law.statutes.library.register import MissingLaw
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.questions.intent import Detection
from core.law.statutes.questions.question import MAX_SEARCH_CHARS, Question
from core.law.statutes.questions.strategy import choose_strategy
from core.law.statutes.results import Method, RetrievalStrategy, Source, StatuteResult
from core.law.statutes.search.passages import Passage, passages_of, windows
from core.law.statutes.search.ranking import ProvisionMatch
from core.law.statutes.settings import MAX_SOURCES, StatuteSettings
from core.query import StatuteQuery

# Characters of each excerpt. They keep the longest answer inside one Slack message.
_CITED_ALONE = 2500
_LEADING = 1700
_SECOND = 1000
_FOLLOWING = 300
_QUOTED_WELL = 3
_LIKELY_PASSAGE = 0.02
_MOST_CITED = 10
_WORTH_EXPLAINING = 0.6


class Composer:
    def __init__(
        self,
        library: StatuteLibrary,
        query: StatuteQuery,
        question: Question,
        detection: Detection,
        selection: SelectedProvisions,
        settings: StatuteSettings,
    ) -> None:
        self._library = library
        self._query = query.but(intent=detection.intent)
        self._question = question
        self._detection = detection
        self._selection = selection
        self._missing = _missing_law(library, question)
        self._headline = Headline()
        if selection.picks and not self._missing:
            self._headline = headline_for(question, detection.intent, selection)
        sure = self._headline.claim == "answer"
        self._strategy = choose_strategy(detection, settings, count=question.count, sure=sure)

    def answer(self) -> Answer:
        selection = self._selection
        if selection.choices:
            return self._ask_which()
        picks, threshold = selection.picks, self._strategy.threshold
        cited = sum(pick.cited for pick in picks)
        lacking = (selection.problems or self._missing) and not cited
        if not picks or lacking or is_weak(picks[0], threshold):
            return self._decline()
        applying = [p for p in picks if p.side or p.relevance >= threshold]
        count = max(self._strategy.count, min(cited, _MOST_CITED))
        first = min(self._query.page, (len(applying) - 1) // count) * count
        shown = applying[first : first + count]
        sources = self._sources(shown, first)
        more = len(applying) - first - len(shown)
        summary = f"Provisions {first + 1} to {first + len(shown)} of {len(applying)}."
        summary = summary if first else self._summary(shown, sources)
        notes = [*selection.problems, *self._missing_parts(shown), phrasing.more_in_words(more)]
        if law := self._missing:
            notes.insert(0, f"This leaves out {law.name}, not being loaded. {law.how_to_load}")
        headline = Headline() if first else self._headline
        answer = self._framed("answered", summary, shown, sources, notes, headline, more=more)
        if not more:
            return answer
        following = Step(label="More", query=self._query.but(page=first // count + 1))
        return answer.but(steps=(*answer.steps, following))

    def _summary(self, shown: Sequence[Pick], sources: Sequence[Source]) -> str:
        cited = len(list(takewhile(lambda pick: pick.cited, shown)))
        qualified = bool(_passages(shown[0], shown[0].match)[0].clause.qualifiers())
        summary = phrasing.summary_of(
            self._detection.intent, sources, self._headline, cited=cited, qualified=qualified
        )
        if cited > 1 or any(pick.side for pick in shown):
            return summary
        alone = self._headline.claim == "answer" or len(sources) == 1
        name = "It" if alone else sources[0].label
        return summary + phrasing.force_of(self._library, shown[0].provision, name)

    def _decline(self) -> Answer:
        """The nearest matches are kept, and marked. After a citation that fails, none is offered
        unless the question has words of its own."""
        selection, law = self._selection, self._missing
        near_enough = law and selection.picks and not is_weak(selection.picks[0], 0)
        nearest = selection.picks[: _QUOTED_WELL if near_enough else 1]
        sources = self._sources(nearest, 0, weak=True)
        if selection.problems:
            summary = " ".join(dict.fromkeys(selection.problems))
        elif law:
            lead = "That is in" if law.named else "That seems to be governed by"
            summary = f"{lead} {law.name}, which I do not have loaded. {law.how_to_load}"
        else:
            summary = "I found no provision in the loaded Acts that clearly answers that."
        if near_enough:
            summary += f" {phrasing.closest(sources)}"
        elif sources:
            summary += f" The nearest match, which is weak, is {sources[0].label}."
        notes = [loaded_acts(self._library)]
        answer = self._framed("not_found", summary, nearest, sources, notes, Headline())
        others = [pick.provision for pick in selection.picks[1 : 1 + _QUOTED_WELL]]
        return answer.but(
            steps=(*answer.steps[:1], *phrasing.menu_of(others, "Other near matches"))
        )

    def _ask_which(self) -> Answer:
        choices = self._selection.choices
        summary = f"{len(choices)} loaded Acts have a section {choices[0].section}. Which one?"
        answer = self._framed("needs_input", summary, [], [], [], Headline())
        choices = choices[:MAX_SOURCES]
        return answer.but(
            detail="\n".join(f"{n}. {p.label}: {p.title}" for n, p in enumerate(choices, 1)),
            steps=tuple(Step(label=p.label, query=opening(p)) for p in choices),
            items=tuple(opening(provision) for provision in choices),
            source=source_line(self._library, choices),
        )

    def _sources(self, picks: Sequence[Pick], first: int, *, weak: bool = False) -> list[Source]:
        ranking, question = self._selection.ranking, self._question
        stems = frozenset(t.stem for t in ranking.terms.terms) if ranking else frozenset()
        emphasis = Emphasis(stems, question.wants)
        sources = []
        for place, pick in enumerate(picks):
            limit = self._limit(place, picks)
            steps = self._detection.intent == "procedural" or question.wants == "punishment"
            run_on = not pick.part and (pick.match is None or (steps and place == 0))
            sides = [_passages(pick, m) for m in (pick.match, *filter(None, [pick.other_side]))]
            quotes = [excerpt(side, emphasis, limit=limit, run_on=run_on) for side in sides]
            source = source_of(
                self._library,
                pick.provision,
                quotes[0],
                rank=first + place + 1,
                relevance=pick.relevance,
                part=sides[0][0].clause.path if pick.match or pick.part else "",
            )
            sources.append(
                source.but(
                    below_threshold=weak or pick.relevance < self._strategy.threshold,
                    side=pick.side,
                    other_side=quotes[-1] if quotes[-1].excerpt != quotes[0].excerpt else None,
                )
            )
        return sources

    def _limit(self, place: int, picks: Sequence[Pick]) -> int:
        if len(picks) == 1 and picks[0].cited and not self._question.has_topic:
            return _CITED_ALONE
        if place == 0 and not picks[0].side:
            return _LEADING
        return _SECOND if place < _QUOTED_WELL else _FOLLOWING

    def _missing_parts(self, picks: Sequence[Pick]) -> list[str]:
        return [
            f"I find no {pick.part} in the loaded text of {pick.provision.label}."
            for pick in picks
            if pick.part
            and not pick.provision.summary
            and parse_clauses(pick.provision.text).find(pick.part) is None
        ]

    def _framed(
        self,
        status: Status,
        summary: str,
        picks: Sequence[Pick],
        sources: Sequence[Source],
        notes: Sequence[str],
        headline: Headline,
        *,
        more: int = 0,
    ) -> Answer:
        library, detection, selection = self._library, self._detection, self._selection
        ranking = selection.ranking
        provisions = [pick.provision for pick in picks]
        notes = [*notes, *notes_on(library, provisions)]
        if ranking and ranking.without_vectors:
            notes.append(f"Searched by keywords alone. {ranking.without_vectors}")
        if len(self._query.text) > MAX_SEARCH_CHARS:
            notes.append(
                f"Only {MAX_SEARCH_CHARS:,} characters, from both ends, were searched for."
            )
        steps = []
        if provisions:
            whole = not (sources[0].cut_before or sources[0].cut_after or sources[0].omitted)
            steps = phrasing.steps_from(library, provisions[0], whole=whole)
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
                claim=headline.claim,
                period=headline.period,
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
            source=source_line(library, provisions),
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


def _missing_law(library: StatuteLibrary, question: Question) -> MissingLaw | None:
    """A follow-up is not held to what the thread lacked, unless that was named."""
    named = [law for law in library.missing(question.typed) if law.named]
    followed = library.acts.get(question.follows.act) if question.follows else None
    background = f"{followed.name if followed else ''} {question.background}"
    return next(iter(named or library.missing(question.asking, background)), None)


def _passages(pick: Pick, match: ProvisionMatch | None) -> list[Passage]:
    """Those to quote, best first. A part that is cited is quoted, whatever else matches."""
    every = passages_of(pick.provision.text)
    ranked = match.passages if match else []
    likely = [each.passage for n, (each, p) in enumerate(ranked) if n == 0 or p >= _LIKELY_PASSAGE]
    cited = every[0].clause.root.find(pick.part)
    if cited is None or (likely and cited in (likely[0].clause, *likely[0].clause.ancestors())):
        return likely or every[:1]
    own = next(windows(cited.source, cited.own, _CITED_ALONE))
    return [*likely[:1], Passage(cited, own)] if likely else [Passage(cited, own)]
