"""Whether a message leans on the thread's last query, and what the two mean together."""

from core.query import (
    CaseOutcomeQuery,
    CaseSearchQuery,
    CohortQuery,
    Memory,
    PredictQuery,
    ProvisionQuery,
    Query,
    Route,
    SimilarCasesQuery,
    StatuteQuery,
)
from core.routing.loans.application import ApplicationReading
from core.routing.loans.cohort import CohortReading
from core.routing.message import Message
from core.routing.pointers import item, pointed_at, position_in
from core.routing.refusals import no_such_column
from core.routing.verdict import CASE_ROUTES, FindCases, Verdict

_CARRIES_ON = frozenset("same instead those them these too only just".split())
_POINTS_BACK = frozenset("that it this there their they".split())
_WEAK_OPENERS = frozenset("now ok okay so then actually also".split())


def follow_up(
    message: Message, verdict: Verdict, memory: Memory, find_cases: FindCases
) -> Query | None:
    """None when the message starts afresh."""
    if pointed := pointed_at(message, memory):
        return pointed
    if message.has("thread.afresh") and not message.has("thread.pronoun"):
        return None
    match last := memory.query:
        case CohortQuery():
            return _cohort(message, verdict, last)
        case PredictQuery():
            return _application(message, verdict, last, memory.awaiting_reply)
        case StatuteQuery() | ProvisionQuery():
            return _statute(message, verdict, last, memory, find_cases)
        case CaseSearchQuery() | SimilarCasesQuery() | CaseOutcomeQuery():
            return _case(message, verdict, last, memory, find_cases)
    return None


def _is_legal(message: Message) -> bool:
    """A legal word that a loan question has no use for."""
    strange = {span.start for span in message.strange if span.kind == "word"}
    legal = message.covered_by("law.term", "cases.noun", "cases.court")
    return bool(message.case_ids) or any(message.tokens[n].start in strange for n in legal)


def _leans(message: Message) -> bool:
    return message.opens_with("thread.opener") or not _CARRIES_ON.isdisjoint(message.words)


def _cohort(message: Message, verdict: Verdict, last: CohortQuery) -> Query | None:
    if _is_legal(message) or (
        verdict.route == "unknown"
        and message.has("elsewhere.action", "elsewhere.lookup")
        and message.strange
    ):
        return None
    reading = CohortReading(message, last)
    slots, query = reading.slots, reading.query()
    one_loan = any(
        span.quantity and span.quantity.exact and span.quantity.unit == "money"
        for span in message.spans
    )
    if verdict.route == "predict" and (
        message.has("credit.decide", "credit.score") or (one_loan and len(message.words) > 5)
    ):
        return None
    changed = slots.says_something or query.but(remarks=(), unsupported=()) != last.but(
        remarks=(), unsupported=(), page=0
    )
    if not changed:
        # "And for teachers?" changes nothing that can be honoured, but it is a follow-up.
        narrows = (
            _leans(message)
            or message.spans[0].name in ("preposition", "restrict", "by", "not")
            or any(span.kind == "condition" for span in message.strange)
        )
        off_topic = message.has("elsewhere.subject", "help.ask") or len(message.strange) > 3
        if reading.says("edit") and not query.unsupported and not off_topic:
            return query
        if not (query.unsupported and narrows) or off_topic:
            return None
    elif (
        len(message.strange) >= 2
        and verdict.route != "cohort"
        and verdict.sure
        and not _leans(message)
    ):
        return None
    elif message.has("elsewhere.subject") and message.strange and verdict.route == "unknown":
        return None
    if _stands_alone(message, reading):
        return None
    return no_such_column(query) if slots.foreign else query


def _stands_alone(message: Message, reading: CohortReading) -> bool:
    """A metric and a slice of its own make a whole question, unless a word ties it to the last."""
    slots = reading.slots
    subject = (
        slots.metric
        or reading.says("analysis")
        or any(w in ("portfolio", "summary", "overview", "book") for w in message.words)
    )
    sliced = (
        slots.group_by
        or slots.narrows
        or slots.compared
        or reading.says("edit", "whole")
        or "total" in message.words
    )
    if (
        slots.dropped
        or slots.widened
        and not slots.compared
        or reading.says("edit", "also", "instead")
        and message.words[0] != "also"
    ):
        return False
    words = message.words
    tied = not (_CARRIES_ON - {"only", "just"}).isdisjoint(words) or _points_back(message)
    opener = message.opens_with("thread.opener") and not (
        words[0] in _WEAK_OPENERS and not {"and", "about", "if", "only", "just"} & set(words[1:3])
    )
    ranks_the_last = (
        slots.order
        and not slots.narrows
        and slots.group_by == list(reading.last.group_by)
        and not any(s.kind == "metric" for s in message.spans)
    )
    if reading.says("edit", "whole") and slots.group_by and slots.metric:
        return not tied
    return bool(subject and sliced) and not (tied or opener or ranks_the_last)


def _points_back(message: Message) -> bool:
    spans = message.spans
    for index, span in enumerate(spans):
        left = spans[index - 1] if index else None
        if span.kind == "by" and not _POINTS_BACK.isdisjoint(span.text.split()):
            return True
        if span.text in _POINTS_BACK and span.idle:
            relative = (
                span.text == "that"
                and left
                and (left.name == "people" or left.kind in ("hint", "dimension", "value"))
            )
            existential = (
                span.text == "there"
                and left
                and left.text in ("are", "is", "were", "hi", "hey", "hello")
            )
            polite = (
                span.text == "it"
                and left
                and left.text in ("would", "is", "appreciate")
                and not any(s.kind == "by" for s in spans[index + 1 : index + 2])
            )
            if not (relative or existential or polite or span.text == "they"):
                return True
    return False


def _application(
    message: Message, verdict: Verdict, last: PredictQuery, awaiting_reply: bool
) -> Query | None:
    many = any(
        span.kind in ("statistic", "grouping", "ranked")
        or span.means("by", "wise")
        or span.name == "loan_count"
        for span in message.spans
    )
    split = any(
        span.text in ("by", "per", "across") and following.kind in ("dimension", "field")
        for span, following in zip(message.spans, message.spans[1:], strict=False)
    )
    about_the_book = (
        many
        or split
        or (
            message.has("credit.many")
            and any(span.kind in ("metric", "defaulted") for span in message.spans)
        )
        or any(span.text.endswith(" rate") and span.kind == "metric" for span in message.spans)
    )
    about_the_book |= message.has("credit.many") and verdict.sure and not _leans(message)
    if (verdict.route == "cohort" and about_the_book) or (
        _is_legal(message) and verdict.route != "predict" and not _supposes(message)
    ):
        return None
    if message.has("model.card", "model.drift"):
        return None
    reading = ApplicationReading(message, last)
    if not (reading.given or reading.dropped):
        if "why" in message.words[:3] and not message.strange and last.features:
            return last.but(before=None, remarks=())
        supposes = (
            _supposes(message) and reading.unread and not _is_a_legal_question(message, verdict)
        )
        return reading.query() if supposes and last.features else None
    if (
        len(message.strange) > 2
        and verdict.route not in ("predict", "cohort")
        and verdict.sure
        and not _leans(message)
    ):
        return None
    another = (
        "loan_amnt" in reading.given
        and len(reading.given) >= 2
        and "loan_amnt" in last.features
        and not awaiting_reply
    )
    asks_anew = (
        message.has("credit.decide", "credit.score")
        or len(reading.given) >= 4
        or (
            message.has("credit.one")
            and len(reading.given) >= 3
            and not {"he", "she", "his", "her"} & set(message.words)
        )
    )
    tied = (
        _supposes(message)
        or not {"same", "instead"}.isdisjoint(message.words)
        or message.words[0] in ("sorry", "actually", "oops", "correction")
    )
    return None if another and asks_anew and not tied else reading.query()


def _supposes(message: Message) -> bool:
    opening = message.words[:4]
    return "if" in opening or not {"suppose", "assume", "say", "with"}.isdisjoint(opening[:2])


def _is_a_legal_question(message: Message, verdict: Verdict) -> bool:
    return verdict.route == "statute" and verdict.sure and len(message.words) > 8


def _statute(
    message: Message,
    verdict: Verdict,
    last: StatuteQuery | ProvisionQuery,
    memory: Memory,
    find_cases: FindCases,
) -> Query | None:
    from core.routing.law.cases import CaseReading
    from core.routing.law.statutes import asks_for_a_detail, follow_statute, subject_of, text_of

    if message.case_ids:
        return None
    if message.has("cases.noun") or (
        verdict.route == "case_search" and message.has("cases.court") and "courts" in message.words
    ):
        reading = CaseReading(message, find_cases)
        if reading.topic or "provision" in reading.filters:
            return None
        subject = subject_of(Message(text_of(last)[:1000], message.lexicon))
        earlier = CaseReading(Message(f"cases on {subject}", message.lexicon), find_cases)
        return reading.query("case_search", earlier.query("case_search")).but(roles=reading.roles())
    if (position := position_in(message)) is not None and isinstance(
        chosen := item(memory, position), ProvisionQuery
    ):
        return chosen
    own = subject_of(message)
    if verdict.route in ("cohort", "predict") and verdict.sure and own:
        return None
    if verdict.route in ("help", "unknown") and not _is_legal(message):
        elsewhere = message.has(
            "elsewhere.subject", "help.ask", "help.greeting", "elsewhere.action"
        )
        if (
            (elsewhere and own)
            or (
                own
                and not (
                    _leans(message) or message.has("thread.pronoun") or asks_for_a_detail(message)
                )
            )
            or (
                verdict.route == "help"
                and not message.has("frame.aspect")
                and not message.cites_law
            )
        ):
            return None
    if verdict.route in CASE_ROUTES[1:] and verdict.sure and len(message.words) > 6:
        return None
    return follow_statute(message, last, awaiting_reply=memory.awaiting_reply)


def _case(
    message: Message,
    verdict: Verdict,
    last: CaseSearchQuery | SimilarCasesQuery | CaseOutcomeQuery,
    memory: Memory,
    find_cases: FindCases,
) -> Query | None:
    from core.routing.law.cases import CaseReading

    if (position := position_in(message)) is not None and memory.items and not message.case_ids:
        chosen = item(memory, position)
        if not isinstance(chosen, CaseSearchQuery | SimilarCasesQuery | CaseOutcomeQuery):
            return chosen
        message = Message(_without_position(message), message.lexicon)
        last = CaseSearchQuery(case_id=chosen.case_id)
    reading = CaseReading(message, find_cases)
    leans = _leans(message) or message.has("thread.pronoun", "cases.one")
    if (
        verdict.route in ("cohort", "predict")
        and verdict.sure
        and reading.topic
        and not message.case_ids
    ):
        return None
    if (
        memory.awaiting_reply
        and not isinstance(last, CaseSearchQuery)
        and not (last.case_id or last.text)
    ):
        return reading.query(last.route) if verdict.route != "help" else None
    route = _case_route(
        message,
        verdict,
        last,
        bool(reading.roles(last if isinstance(last, CaseSearchQuery) else None)),
    )
    if reading.case:
        bare = (
            not reading.roles()
            and not message.has("cases.brief")
            and (leans or len(message.words) <= 3 or memory.awaiting_reply)
        )
        return (
            reading.query(route or last.route, last)
            if bare and (route in (None, last.route))
            else reading.query(route)
            if route
            else None
        )
    if not reading.topic:
        changes = route or reading.filters or reading.limit
        if (
            verdict.route == "statute"
            and not route
            and not leans
            and "provision" in reading.filters
        ):
            return None
        return reading.query(route or last.route, last) if changes else None
    if (
        verdict.route in ("help", "unknown")
        and message.has("elsewhere.subject", "help.ask", "help.greeting", "elsewhere.action")
        and not route
    ):
        return None
    if route and route != "case_search":
        return reading.query(route, last) if leans or len(reading.topic.split()) < 3 else None
    in_one_case = bool(last.case_id or last.case_name)
    if (
        in_one_case
        and not message.has("cases.noun")
        and (
            route
            or (leans and verdict.route != "statute")
            or message.has("cases.one")
            or ("it" in message.words and message.has("case.asking"))
        )
    ):
        return reading.query("case_search", last)
    swaps_topic = (
        message.opens_with("thread.opener")
        and len(message.words) <= 8
        and not message.has("cases.noun")
        and not {"is", "how", "whats"} & set(message.words[:3]) - {"how"}
    )
    return (
        reading.query("case_search", last)
        if isinstance(last, CaseSearchQuery) and not in_one_case and swaps_topic
        else None
    )


def _without_position(message: Message) -> str:
    import re

    return re.sub(
        r"(?i)\b(?:the\s)?(?:first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|last|top|closest|\d+(?:st|nd|rd|th))\b(?:\s(?:one|case|result|match|judgment))?|(?:#|\bnumber\s)\d+",
        "it",
        message.text,
    )


def _case_route(message: Message, verdict: Verdict, last: Query, has_roles: bool) -> Route | None:
    """The kind of case question that the message itself asks for, if it does."""
    past = not {"was", "did", "actually", "actual", "were"}.isdisjoint(message.words)
    if message.has("cases.similar") and not (
        message.has("cases.outcome") and verdict.route == "case_outcome"
    ):
        return "similar_cases"
    forecast = message.has("cases.outcome") or (
        message.has("cases.future")
        and (message.has("cases.winning", "role.Decision") or not has_roles)
        and not {"would", "will"} & set(message.words[:1])
    )
    if forecast and not (past and not message.has("cases.future")):
        return "case_outcome"
    if has_roles or message.has("cases.brief"):
        return "case_search"
    if message.has("cases.noun") and (
        isinstance(last, CaseOutcomeQuery)
        or "other" in message.words
        and getattr(last, "case_id", None)
    ):
        return "similar_cases"
    return None
