"""Answers that compare a matter with the library: similar cases, and how they ended."""

from collections.abc import Sequence

from core.answer import Answer, Step
from core.law.cases.analysis.disposition import VOTES
from core.law.cases.answers import common
from core.law.cases.answers.common import CaseLibrary
from core.law.cases.index.semantic import SemanticSearch, with_meaning
from core.law.cases.index.view import Mask
from core.law.cases.provisions import provision_label
from core.law.cases.results import (
    LENDER_RESULTS,
    VOTERS_SHOWN,
    Outcome,
    SentencePair,
    SimilarCase,
    SimilarCases,
    Voter,
)
from core.law.cases.search.backtest import recorded_backtest
from core.law.cases.search.dispute import Dispute
from core.law.cases.search.outcome import MOST_VOTERS, Vote, lender_vote, vote
from core.law.cases.search.pairs import best_pairs
from core.law.cases.search.similarity import Comparison, RankedCase
from core.law.cases.wording import full_stop
from core.query import CaseOutcomeQuery, SimilarCasesQuery
from core.text.prose import counted

WEAK = 0.3
"""A case that is less similar than this is called a weak match."""
_PAGE = 10
_MOST = 50
_SHARED_PROVISIONS = 4


def similar_cases(library: CaseLibrary, query: SimilarCasesQuery, matter: Dispute) -> Answer:
    first = query.page * _PAGE
    total = min(query.limit or first + _PAGE, _MOST)

    def compare(meaning: SemanticSearch | None) -> tuple[list[RankedCase], Mask]:
        comparison = Comparison(library.view, matter, meaning, library.counterparts)
        return comparison.best(min(total, first + _PAGE))[first:], comparison.among

    (neighbours, among), notes = with_meaning(library.home, library.view, compare)
    cases = _explained(library, matter, neighbours)
    pairs = [case.best_pair.theirs for case in cases if case.best_pair]
    asked = {"case_id": query.case_id, "text": query.text}
    left = min(query.limit or _MOST, _MOST, int(among.sum())) - first - _PAGE
    return Answer(
        query=query,
        status="answered" if cases else "not_found",
        read_as=f"Cases similar to {_name(matter)} · compared on {_roles(matter)}",
        summary=_similar_summary(matter, cases),
        detail="\n".join(_lines(number, case) for number, case in enumerate(cases, start=1)),
        data=SimilarCases(cases=tuple(cases)),
        notes=(*notes, *_caveats(library, matter), *common.role_notes(pairs)),
        source=common.source(library.view.entries),
        steps=(
            Step(label="How similar cases ended", query=CaseOutcomeQuery().but(**asked)),
            *common.more(query, remaining=left if len(cases) == _PAGE else 0),
        ),
        items=common.briefs(cases),
    )


def outcome(library: CaseLibrary, query: CaseOutcomeQuery, matter: Dispute) -> Answer:
    view, matter = library.view, matter.as_if_pending()

    def votes(meaning: SemanticSearch | None) -> tuple[Vote, Vote]:
        comparison = Comparison(view, matter, meaning, library.counterparts)
        count = query.limit or MOST_VOTERS
        return vote(view, comparison, count), lender_vote(view, comparison, count)

    (result, for_lender), notes = with_meaning(library.home, view, votes)
    of_lending = bool(for_lender.voters) and matter.about_lending
    lender_backtest = recorded_backtest("lender_backtest") if of_lending else None
    voters = [_voter(library, neighbour) for neighbour in result.voters]
    query = query.but(page=min(query.page, max(0, len(voters) - 1) // VOTERS_SHOWN))
    party = matter.entry.petitioner if matter.entry else None
    backtest = recorded_backtest()
    lines = [
        f"{number}. {voter.title} ({voter.case_id}): {voter.disposition.replace('_', ' ')}, "
        + f"{LENDER_RESULTS.get(voter.lender_result)}, " * bool(voter.lender_result)
        + f"similarity {voter.overall_similarity:.2f}"
        for number, voter in enumerate(voters, start=1)
    ]
    shares = [
        f"These {len(voters)}, weighed by similarity: {_percents(result.distribution)}.",
        f"Base rate, of {counted(result.decided, 'decided case')}: {_percents(result.base_rate)}.",
        backtest.describe(),
        *([f"From the lender's side: {lender_backtest.describe()}"] if lender_backtest else []),
    ]
    if voters and voters[0].overall_similarity < WEAK:
        notes += ("Even the closest of these cases is a weak match.",)
    if matter.entry:
        notes += ("The matter's own reasoning and decision were not looked at.",)
    asked = {"case_id": query.case_id, "text": query.text}
    return Answer(
        query=query,
        status="answered" if voters else "not_found",
        read_as=f"How cases similar to {_name(matter)} ended · compared on {_roles(matter)}",
        summary=(_lender_summary(for_lender) if of_lending and voters else "")
        + _outcome_summary(matter, result, party),
        detail="\n".join([*shares, *lines]) if voters else "",
        data=Outcome(
            prediction=result.winner,
            confidence=round(max(result.distribution.values()), 4),
            distribution=_rounded(result.distribution),
            base_rate=_rounded(result.base_rate),
            cases=tuple(voters),
            party=party,
            backtest=backtest,
            lender_distribution=_rounded(for_lender.distribution) if of_lending else {},
            lender_base_rate=_rounded(for_lender.base_rate) if of_lending else {},
            lender_backtest=lender_backtest,
        ),
        notes=(*notes, *_caveats(library, matter)),
        source=common.source(view.entries),
        steps=(
            *common.more(query, remaining=len(voters) - (query.page + 1) * VOTERS_SHOWN),
            Step(label="Similar cases, and why", query=SimilarCasesQuery().but(**asked)),
        ),
        items=common.briefs(voters),
    )


def _similar(library: CaseLibrary, neighbour: RankedCase) -> SimilarCase:
    entries, citing = library.view.entries, neighbour.cited_by
    return SimilarCase(
        **common.card(entries[neighbour.place]).model_dump(),
        overall_similarity=round(neighbour.similarity, 4),
        role_scores={role: round(score, 4) for role, score in neighbour.role_scores.items()},
        shared_provisions=tuple(map(provision_label, neighbour.provisions[:_SHARED_PROVISIONS])),
        cited_by=None if citing is None else entries[citing].title,
    )


def _voter(library: CaseLibrary, neighbour: RankedCase) -> Voter:
    entry = library.view.entries[neighbour.place]
    return Voter(
        **_similar(library, neighbour).model_dump(),
        disposition=entry.disposition,
        outcome=VOTES[entry.disposition],
        brought_by=entry.petitioner,
    )


def _explained(
    library: CaseLibrary, matter: Dispute, neighbours: Sequence[RankedCase]
) -> list[SimilarCase]:
    pairs = best_pairs(library.view, matter, [neighbour.place for neighbour in neighbours])
    cases = []
    for neighbour in neighbours:
        case, entry = _similar(library, neighbour), library.view.entries[neighbour.place]
        if pair := pairs.get(neighbour.place):
            sentence = library.catalogue.sentences(entry, [pair.theirs])[pair.theirs]
            theirs = common.excerpt(entry, pair.theirs, sentence, neighbour.role_scores[pair.role])
            ours = matter.texts[pair.role][pair.ours]
            case = case.but(best_pair=SentencePair(ours=ours, theirs=theirs))
        cases.append(case)
    return cases


def _similar_summary(matter: Dispute, cases: Sequence[SimilarCase]) -> str:
    if not matter.texts:
        return "It has no sentences marked as Facts, Issue or Reasoning to compare."
    if not cases:
        return "I found no other judgment like it."
    if cases[0].overall_similarity < WEAK:
        return full_stop(f"I found only weak matches. The nearest is {cases[0].title}")
    return full_stop(f"{counted(len(cases), 'similar judgment')}, led by {cases[0].title}")


def _outcome_summary(matter: Dispute, result: Vote, party: str | None) -> str:
    if not matter.texts:
        return "It has no sentences marked as Facts or Issue, and I may use no others."
    if not result.voters:
        return "I found no similar judgment whose outcome I could read."
    whom = f"the party that brought the matter{f' (here {party})' if party else ''}"
    lead = f"How {counted(len(result.voters), 'similar case')} ended for {whom}:"
    if (winner := result.winner) is None:
        return f"{lead} evenly split. This is not a forecast."
    return (
        f"{lead} most often {winner}, {result.distribution[winner]:.0%} by weight against a "
        f"base rate of {result.base_rate[winner]:.0%}. This is not a forecast."
    )


def _lender_summary(result: Vote) -> str:
    return (
        f"In the {counted(len(result.voters), 'closest case')} with a lender or payee as a party, "
        f"its result by weight was: {_percents(result.distribution)} (base rate: "
        f"{_percents(result.base_rate)}). "
    )


def _caveats(library: CaseLibrary, matter: Dispute) -> tuple[str, ...]:
    notes = common.unlabelled_note(library.view.entries)
    if (own := matter.entry) is None:
        return notes
    copies = [e.case_id for e in library.view.entries if e.text_digest == own.text_digest]
    if others := ", ".join(case_id for case_id in copies if case_id != own.case_id):
        notes += (f"Left out as the same text: {others}.",)
    return notes


def _lines(number: int, case: SimilarCase) -> str:
    scores = ", ".join(f"{role} {score:.2f}" for role, score in case.role_scores.items())
    lines = [f"{number}. {case.name}: {case.overall_similarity:.2f} ({scores})"]
    if case.shared_provisions:
        lines.append(f"  Both cite {', '.join(case.shared_provisions)}")
    if case.cited_by:
        lines.append(f"  Cited in {case.cited_by}")
    if case.best_pair:
        lines += [f"  [This matter] {case.best_pair.ours}", common.quoted(case.best_pair.theirs)]
    return "\n".join(lines)


def _name(matter: Dispute) -> str:
    return matter.entry.title if matter.entry else "the facts given"


def _roles(matter: Dispute) -> str:
    return ", ".join(matter.texts) or "nothing"


def _percents(shares: dict[str, float]) -> str:
    return ", ".join(f"{name} {share:.0%}" for name, share in shares.items())


def _rounded(shares: dict[str, float]) -> dict[str, float]:
    return {name: round(share, 6) for name, share in shares.items()}
