"""Answers about one judgment: its brief, its sentences in some roles, or those on a topic."""

from collections.abc import Mapping, Sequence

from core.answer import Answer, Step
from core.law.cases.analysis.brief import SHARES, key_sentences, ruling_positions
from core.law.cases.analysis.disposition import describe
from core.law.cases.answers import common
from core.law.cases.answers.common import CaseLibrary
from core.law.cases.answers.filters import CaseFilters
from core.law.cases.answers.searching import citing_sentences, find_matches, in_context
from core.law.cases.judgment import Judgment
from core.law.cases.provisions import provision_label
from core.law.cases.results import CaseExcerpts, Excerpt
from core.law.cases.search.sentences import WEAK
from core.law.cases.storage.entry import CaseRecord
from core.law.cases.wording import full_stop
from core.query import CaseSearchQuery
from core.text.prose import counted

_PAGE_CHARS = 5600
_EXCERPT_OVERHEAD = 160
"""What Block Kit adds to each quotation."""
_BRIEF_HOLDINGS = 3
_BRIEF_RULING_CHARS = 4200
_ON_TOPIC = 6
_PROVISIONS = 6
_PARTS = {"holding": "What was held", "precedents": "Cases it cites", "citing": "Cases citing it"}


class OneCase:
    def __init__(self, library: CaseLibrary, query: CaseSearchQuery, entry: CaseRecord) -> None:
        self._library = library
        self._query = query
        self._entry = entry
        self._judgment = library.catalogue.judgment(entry)
        self._filters = CaseFilters(library, query)

    def answer(self) -> Answer:
        query, filters = self._query, self._filters
        if query.part == "holding" and not (query.provision or filters.topic):
            return self._held()
        if not filters.cases.any():
            return self._answer(self._why_nothing(), [])
        if query.provision:
            citing = sorted(citing_sentences(self._judgment, filters.provisions))
            return self._passage(
                self._in_roles(citing), f"citing {provision_label(query.provision)}"
            )
        if filters.topic:
            return self._on_topic()
        return self._roles() if query.roles else self._brief()

    def _brief(self) -> Answer:
        judgment = self._judgment
        ruling = self._ruling(_BRIEF_HOLDINGS)
        notes = [*self._ruling_notes(ruling)]
        if len(pages := _pages(judgment, list(ruling), _BRIEF_RULING_CHARS)) > 1:
            kept = {*pages[0], *judgment.operative[:2]}
            ruling = {position: found for position, found in ruling.items() if position in kept}
            notes.append("The holding and order run longer. “What was held” has them whole.")
        told = {"Decision", *["Reasoning"] * bool(judgment.holdings)} if ruling else set()
        rest = [
            position
            for role, count in SHARES.items()
            if role not in told
            for position in key_sentences(judgment, role, count)
            if position not in ruling
        ]
        if absent := ", ".join(role for role in SHARES if not self._entry.has(role)):
            notes.append(f"No sentence is marked as: {absent}.")
        summary = f"{full_stop(describe(judgment))} In the court's own sentences:"
        excerpts = [*ruling.values(), *self._excerpts(rest)]
        opening = range(min(_ON_TOPIC, self._entry.size))
        return self._answer(summary, excerpts or self._excerpts(opening), notes, brief=True)

    def _held(self) -> Answer:
        ruling, number = self._ruling(), self._query.page
        pages = _pages(self._judgment, list(ruling))
        if number >= len(pages):
            return self._answer(f"I found no {'further ' * bool(pages)}holding or order in it.", [])
        part = f" Part {number + 1} of {len(pages)}." if len(pages) > 1 else ""
        return self._answer(
            f"{full_stop(describe(self._judgment))}{part}",
            [ruling[position] for position in pages[number]],
            self._ruling_notes(ruling),
            left=sum(map(len, pages[number + 1 :])),
        )

    def _ruling(self, holdings: int | None = None) -> dict[int, Excerpt]:
        """The holding and then the order, by position."""
        held, order = ruling_positions(self._judgment, holdings)
        return {
            found.sentence_index: found.but(part=part)
            for part, positions in (("holding", held), ("order", order))
            for found in self._excerpts(positions)
        }

    def _ruling_notes(self, ruling: Mapping[int, Excerpt]) -> tuple[str, ...]:
        if any(found.part == "holding" for found in ruling.values()):
            return ("The holding was picked out by its wording. Read it in its paragraph.",)
        return ("I found no sentence that states a holding apart from the order.",)

    def _roles(self) -> Answer:
        roles = self._query.roles
        # Role by role, or a long run of facts would push the decision off the first page.
        by_role = [self._entry.positions(role) for role in roles]
        turns = sorted((turn, p) for found in by_role for turn, p in enumerate(found))
        answer = self._passage([position for _, position in turns], f"of {' and '.join(roles)}")
        absent = ", ".join(role for role in roles if not self._entry.has(role))
        notes = (f"No sentence is marked as: {absent}.",) if absent else ()
        return answer.but(notes=(*notes, *answer.notes))

    def _on_topic(self) -> Answer:
        query, topic = self._query, self._filters.topic[:200]
        matches, notes = find_matches(self._library, self._filters, query.roles)
        strong = [match for match in matches if match.score >= WEAK]
        if query.roles and not strong:
            whole = self._roles()
            note = f"Nothing here matches “{topic}” well, so this is all of it, in order."
            return whole.but(notes=(note, *whole.notes, *notes))
        matches = strong or matches[:_ON_TOPIC]
        page = sorted(matches[query.page * _ON_TOPIC :][:_ON_TOPIC], key=lambda m: m.position)
        summary = f"The passages closest to “{topic}”:"
        if not strong or not page:
            summary = f"I found {'only weak matches' if page else 'nothing'} for “{topic}” here."
        left = len(matches) - (query.page + 1) * _ON_TOPIC
        return self._answer(summary, in_context(self._library, page, query.roles), notes, left=left)

    def _passage(self, positions: Sequence[int], about: str) -> Answer:
        pages = _pages(self._judgment, positions)
        if self._query.page >= len(pages):
            return self._answer(f"There is no {'further ' if pages else ''}sentence {about}.", [])
        page = sorted(pages[self._query.page])
        part = f" Part {self._query.page + 1} of {len(pages)}." if len(pages) > 1 else ""
        ended = f"{full_stop(describe(self._judgment))} " if "Decision" in self._query.roles else ""
        return self._answer(
            f"{ended}{counted(len(positions), 'sentence')} {about}.{part}",
            self._excerpts(page),
            left=sum(map(len, pages[self._query.page + 1 :])),
        )

    def _why_nothing(self) -> str:
        query, entry = self._query, self._entry
        if query.provision and entry.case_id not in self._filters.mentions:
            return f"I found no citation of {provision_label(query.provision)} in this judgment."
        if query.roles and not any(map(entry.has, query.roles)):
            return f"No sentence of this judgment is marked as {' or '.join(query.roles)}."
        return "This judgment is not of that court or year."

    def _in_roles(self, positions: Sequence[int]) -> list[int]:
        roles = self._query.roles
        return [p for p in positions if not roles or self._judgment.sentences[p].role in roles]

    def _excerpts(self, positions: Sequence[int]) -> list[Excerpt]:
        return [common.excerpt(self._entry, p, self._judgment.sentences[p]) for p in positions]

    def _answer(
        self,
        summary: str,
        excerpts: Sequence[Excerpt],
        notes: Sequence[str] = (),
        *,
        left: int = 0,
        brief: bool = False,
    ) -> Answer:
        entry, card = self._entry, common.card(self._entry)
        cited = [(p.act, p.section) for p in self._judgment.provisions if brief and p.act]
        provisions = tuple(map(provision_label, cited[:_PROVISIONS]))
        lines = [card.particulars, *map(common.quoted, excerpts)]
        lines += [f"Cites {', '.join(provisions)}"] if provisions else []
        whole = CaseSearchQuery(case_id=entry.case_id)
        in_full = [
            Step(label=role, query=whole.but(roles=(role,)), menu="Read in full")
            for role in SHARES
            if entry.has(role)
        ]
        in_full += [
            Step(label=label, query=whole.but(part=part), menu="Read in full")
            for part, label in _PARTS.items()
        ]
        return Answer(
            query=self._query,
            status="answered" if excerpts else "not_found",
            read_as=self._filters.read_as(f"{'Brief of ' if brief else ''}{entry.title}"),
            summary=summary,
            detail="\n".join(line for line in lines if line),
            data=CaseExcerpts(
                excerpts=tuple(excerpts),
                cases=(card,),
                total_cases=1,
                layout="by_role",
                disposition=entry.disposition,
                provisions=provisions,
            ),
            notes=(*self._filters.notes(), *notes, *common.role_notes(excerpts)),
            source=common.source(self._library.view.entries),
            steps=(
                *common.more(self._query, remaining=left),
                *([] if brief else [Step(label="Brief", query=whole)]),
                *common.next_steps(entry.case_id),
                *in_full,
            ),
            items=(whole,),
        )


def _pages(
    judgment: Judgment, positions: Sequence[int], chars: int = _PAGE_CHARS
) -> list[list[int]]:
    pages: list[list[int]] = []
    room = 0
    for position in positions:
        size = len(judgment.sentences[position].text) + _EXCERPT_OVERHEAD
        if size > room:
            pages.append([])
            room = chars
        pages[-1].append(position)
        room -= size
    return pages
