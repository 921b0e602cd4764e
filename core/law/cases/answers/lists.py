"""Answers that list cases by name: those that one cites, those that cite it, and leading ones."""

from collections.abc import Sequence

from core.answer import Answer, Step
from core.law.cases.answers import common
from core.law.cases.answers.common import CaseLibrary
from core.law.cases.judgment import Precedent
from core.law.cases.leading import LeadingCase, history_to, leading_case, leading_cases, leading_on
from core.law.cases.parties import Title
from core.law.cases.provisions import provision_label, with_counterparts
from core.law.cases.reports import report_key
from core.law.cases.results import CaseList, ListedCase
from core.law.cases.search.sentences import topic
from core.law.cases.storage.entry import CaseRecord
from core.law.cases.wording import act_of_subject
from core.law.citations import find_acts, short_act_name
from core.query import CaseSearchQuery
from core.text.prose import counted

_PAGE = 15
_NO_TREATMENT = "A citation may approve, distinguish or overrule. I do not tell which."


def precedents(library: CaseLibrary, query: CaseSearchQuery, entry: CaseRecord) -> Answer:
    view, listed = library.view, []
    for cited in library.catalogue.judgment(entry).precedents:
        loaded = [view.entries[place] for place in view.resolver.places(cited, entry)]
        known = next((case for case in leading_cases() if _is(cited, case)), None)
        listed.append(
            ListedCase(
                title=cited.title,
                citation=cited.citation,
                case_id=loaded[0].case_id if loaded else None,
                later=known.later if known else None,
            )
        )
    here = sum(bool(case.case_id) for case in listed)
    summary = (
        f"{entry.title} cites {counted(len(listed), 'case')}, {here or 'none'} of them loaded."
    )
    return _answer(
        library,
        query,
        listed,
        read_as=f"Cases cited in {entry.title}",
        summary=summary if listed else f"I found no case cited in {entry.title}.",
        notes=("Cases that counsel or a quoted passage cites are included.", _NO_TREATMENT),
    )


def citing(library: CaseLibrary, query: CaseSearchQuery, case: CaseRecord | LeadingCase) -> Answer:
    view = library.view
    if isinstance(case, LeadingCase):
        places = [n for n, own in enumerate(view.precedents) if any(_is(p, case) for p in own)]
    else:
        places = view.links[view.links[:, 1] == view.places[case.case_id], 0].tolist()
    newest = sorted((view.entries[p] for p in places), key=lambda e: e.date or "", reverse=True)
    listed = [
        ListedCase(
            title=entry.title,
            citation=entry.citation or entry.date,
            case_id=entry.case_id,
            later=common.card(entry).later,
        )
        for entry in newest
    ]
    known = case if isinstance(case, LeadingCase) else leading_case(case)
    later = (f"{case.title}: {known.later}.",) if known and known.later else ()
    return _answer(
        library,
        query,
        listed,
        read_as=f"Cases that cite {case.title}",
        summary=f"{case.title} is cited in {counted(len(listed), 'judgment')} here."
        if listed
        else f"I found no citation of {case.title} in the judgments here.",
        notes=(*later, "Only the loaded judgments were looked at.", _NO_TREATMENT),
    )


def leading(library: CaseLibrary, query: CaseSearchQuery) -> Answer | None:
    """None when the question asks for more than the list can tell: it knows only provisions."""
    subject = topic(query.text)
    act = _act_named(subject)
    if query.court or query.years or query.lender_result or query.roles:
        return None
    if query.provision and not subject:
        cases = leading_on(with_counterparts(query.provision, library.counterparts))
        about = f" on {provision_label(query.provision)}"
    elif query.provision or (subject and not act):
        return None
    else:
        cases = [c for c in leading_cases() if not act or act in dict(c.provisions)]
        about = f" on the {short_act_name(act)}" if act else ""
    if not cases:
        return None
    listed = listed_leading(library, cases)
    here = sum(bool(case.case_id) for case in listed)
    answer = _answer(
        library,
        query,
        listed,
        read_as=f"Leading cases{about}",
        summary=f"My list has {counted(len(listed), 'leading case')}{about}, "
        f"{here or 'none'} of them loaded.",
        notes=(history_note(),),
    )
    search = Step(label="Search the library", query=query.but(part=None, page=0))
    return answer.but(steps=(*answer.steps, search))


def listed_leading(library: CaseLibrary, cases: Sequence[LeadingCase]) -> list[ListedCase]:
    loaded = {
        known.case_id: entry.case_id
        for entry in reversed(library.view.entries)
        if (known := leading_case(entry))
    }
    return [
        ListedCase(title=c.title, citation=c.citation, case_id=loaded.get(c.case_id), later=c.later)
        for c in cases
    ]


def history_note() -> str:
    return f"The list of leading cases records later Acts and rulings up to {history_to()} only."


def _act_named(subject: str) -> str | None:
    """The Act, if the subject is its name or its field and nothing more."""
    for mention in find_acts(subject)[:1]:
        rest = (subject[: mention.start] + subject[mention.end :]).lower().split()
        return mention.act if set(rest) <= {"the", "act"} else None
    return act_of_subject(subject)


def _is(cited: Precedent, case: LeadingCase) -> bool:
    if cited.citation:
        if report_key(cited.citation) in map(report_key, (case.citation, *case.parallel_citations)):
            return True
        if not any(str(int(case.date[:4]) + later) in cited.citation for later in (0, 1)):
            return False
    return Title.of(case.title).same_as(Title.of(cited.title))


def _answer(
    library: CaseLibrary,
    query: CaseSearchQuery,
    listed: Sequence[ListedCase],
    *,
    read_as: str,
    summary: str,
    notes: tuple[str, ...],
) -> Answer:
    query = query.but(page=min(query.page, max(len(listed) - 1, 0) // _PAGE))
    first = query.page * _PAGE
    page = listed[first : first + _PAGE]
    return Answer(
        query=query,
        status="answered" if listed else "not_found",
        read_as=read_as,
        summary=summary,
        detail="\n".join(f"{n}. {case.line}" for n, case in enumerate(page, start=1)),
        data=CaseList(listed=tuple(page), total_cases=len(listed)),
        notes=notes if listed else (),
        source=common.source(library.view.entries),
        steps=common.more(query, remaining=len(listed) - first - _PAGE),
        items=tuple(
            CaseSearchQuery(case_id=c.case_id) if c.case_id else CaseSearchQuery(case_name=c.title)
            for c in page
        ),
    )
