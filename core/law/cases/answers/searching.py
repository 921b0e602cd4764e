"""Answers that search the library: on a topic, or by provision, court and year alone."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from core.answer import Answer, Step
from core.law.cases.analysis.brief import key_sentences
from core.law.cases.answers import common, lists
from core.law.cases.answers.common import CaseLibrary
from core.law.cases.answers.filters import CaseFilters
from core.law.cases.index.semantic import with_meaning
from core.law.cases.judgment import Judgment
from core.law.cases.leading import leading_on
from core.law.cases.provisions import provision_label
from core.law.cases.results import CaseExcerpts, Excerpt
from core.law.cases.search.sentences import WEAK, SentenceMatch, search
from core.law.cases.storage.entry import CaseRecord, Provision
from core.law.citations import find_citations
from core.query import CaseSearchQuery, Role
from core.text.prose import counted

_CASES = 4
_MOST_CASES = 6
"""With two excerpts each, or one each, this is what fits in a message."""
_ROLE_MENU: tuple[Role, ...] = (
    "Facts",
    "Issue",
    "Arguments of Petitioner",
    "Arguments of Respondent",
    "Reasoning",
    "Decision",
)


def search_library(library: CaseLibrary, query: CaseSearchQuery) -> Answer:
    filters, view = CaseFilters(library, query), library.view
    notes = [*filters.notes(), *(common.unlabelled_note(view.entries) if query.roles else ())]
    matches: dict[int, list[SentenceMatch]] = defaultdict(list)
    if filters.topic and filters.cases.any():
        found, how = find_matches(library, filters, query.roles)
        notes += how
        strong = {match.place for match in found if match.score >= WEAK}
        for match in found:
            if match.place in strong or not strong:
                matches[match.place].append(match)
        places = list(matches)
    else:
        places = _in_order(view.entries, filters)

    places = places[: query.limit or None]
    size = min(query.limit or _CASES, _MOST_CASES)
    each = 2 if size <= _CASES else 1
    page = places[query.page * size :][:size]
    excerpts = [
        shown
        for place in page
        for shown in (
            in_context(library, matches[place][:each], query.roles)
            if filters.topic
            else _representative(
                library, view.entries[place], filters.provisions, query.roles, each
            )
        )
    ]
    cards = tuple(common.card(view.entries[place]) for place in page)
    lines = []
    for number, listed in enumerate(cards, start=1):
        lines.append(f"{number}. {listed.name}")
        lines += [common.quoted(shown) for shown in excerpts if shown.case_id == listed.case_id]
    leading = (
        [] if query.page or filters.topic or query.lender_result else leading_on(filters.provisions)
    )
    listed_cases = tuple(lists.listed_leading(library, leading))
    if leading:
        lines += ["Leading cases:", *(f"- {case.line}" for case in listed_cases)]
        notes.append(lists.history_note())
    return Answer(
        query=query,
        status="answered" if page or leading else "not_found",
        read_as=filters.read_as("Judgments"),
        summary=_summary(query, filters, len(places), len(page), excerpts),
        detail="\n".join(lines),
        data=CaseExcerpts(
            excerpts=tuple(excerpts), cases=cards, total_cases=len(places), leading=listed_cases
        ),
        notes=(*notes, *common.role_notes(excerpts)),
        source=common.source(view.entries),
        steps=(
            *common.more(query, remaining=len(places) - (query.page + 1) * size),
            *(_role_steps(query) if page else _wider_steps(query, filters)),
        ),
        items=common.briefs(cards),
    )


def find_matches(
    library: CaseLibrary, filters: CaseFilters, roles: Sequence[Role]
) -> tuple[list[SentenceMatch], tuple[str, ...]]:
    return with_meaning(
        library.home,
        library.view,
        lambda meaning: search(library.view, meaning, filters.topic, roles, filters.cases),
    )


def in_context(
    library: CaseLibrary, matches: Sequence[SentenceMatch], roles: Sequence[Role]
) -> list[Excerpt]:
    """Excerpts of one case, each with its neighbours unless they are shown or in another role."""
    if not matches:
        return []
    entry = library.view.entries[matches[0].place]
    shown = {match.position for match in matches}
    near = library.catalogue.sentences(entry, (p + step for p in shown for step in (-1, 0, 1)))

    def neighbour(position: int) -> str:
        found = near.get(position)
        if found is None or position in shown or (roles and found.role not in roles):
            return ""
        shown.add(position)
        return found.text

    return [
        common.excerpt(entry, match.position, near[match.position], match.score).but(
            before=neighbour(match.position - 1),
            after=neighbour(match.position + 1),
            weak=match.score < WEAK,
        )
        for match in matches
    ]


def citing_sentences(judgment: Judgment, provisions: Sequence[Provision]) -> list[int]:
    """Those that name the Act come first: a bare "section 138" may be of another."""
    numbers = {number for _, section in provisions for number in re.findall(r"\d+", section)[:1]}
    named, bare = [], []
    for position, sentence in enumerate(judgment.sentences):
        if any(number in sentence.text for number in numbers):
            cited = {(found.act, found.section) for found in find_citations(sentence.text)}
            if any(
                s == section and act in (None, a) for a, s in cited for act, section in provisions
            ):
                named.append(position)
            elif any((None, section) in cited for _, section in provisions):
                bare.append(position)
    return [*named, *bare]


def _in_order(entries: Sequence[CaseRecord], filters: CaseFilters) -> list[int]:
    """Those that cite the provision most, then the newest."""
    return sorted(
        np.flatnonzero(filters.cases).tolist(),
        key=lambda p: (filters.mentions.get(entries[p].case_id, 0), entries[p].date or ""),
        reverse=True,
    )


def _representative(
    library: CaseLibrary,
    entry: CaseRecord,
    provisions: Sequence[Provision],
    roles: Sequence[Role],
    count: int,
) -> list[Excerpt]:
    judgment = library.catalogue.judgment(entry)
    sentences = judgment.sentences
    citing = [
        p for p in citing_sentences(judgment, provisions) if not roles or sentences[p].role in roles
    ]
    citing.sort(key=lambda p: (sentences[p].role == "None", sentences[p].quoted))
    positions = citing or [
        position
        for role in roles or ("Facts", "Decision", "None")
        for position in key_sentences(judgment, role, count if len(roles) == 1 else 1)
    ]
    place = library.view.places[entry.case_id]
    return in_context(
        library, [SentenceMatch(place, p, 1.0) for p in sorted(positions[:count])], roles
    )


def _summary(
    query: CaseSearchQuery,
    filters: CaseFilters,
    total: int,
    listed: int,
    excerpts: Sequence[Excerpt],
) -> str:
    if total and not listed:
        return f"There are no more: {counted(total, 'judgment')} matched."
    if not filters.cases.any():
        return "No judgment that you can see here meets those conditions."
    if not total:
        return f"I found nothing on “{filters.topic[:200]}” in these judgments."
    showing = "" if listed == total else f" Here are {'the next ' if query.page else ''}{listed}."
    if not filters.topic:
        cited = f" citing {provision_label(query.provision)}" if query.provision else ""
        return f"I have {counted(total, 'judgment')}{cited}.{showing}"
    if all(shown.weak for shown in excerpts):
        return "I found only weak matches. The library may hold nothing on this."
    return f"The closest passages come from {counted(total, 'judgment')}.{showing}"


def _role_steps(query: CaseSearchQuery) -> list[Step]:
    return [
        Step(label=role, query=query.but(roles=(role,), page=0), menu="Only one role")
        for role in _ROLE_MENU
        if (role,) != query.roles
    ]


def _wider_steps(query: CaseSearchQuery, filters: CaseFilters) -> list[Step]:
    narrowed = query.roles or query.court or query.years or query.provision or query.lender_result
    if filters.topic and narrowed:
        return [Step(label="Search without the filters", query=CaseSearchQuery(text=query.text))]
    return [Step(label="List the newest judgments", query=CaseSearchQuery())]
