"""Questions that join the book to the law: one account's remedies, and lists of accounts."""

import re
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from core.loans.language.reader import read
from core.loans.model.semantic import SemanticModel
from core.query import CohortQuery, Query, Reading, RecoveryListQuery, RemediesQuery
from core.query import expressions as x
from core.routing.book import follow_cohort
from core.routing.phrases import vocabulary
from core.routing.request import RoutingRequest
from core.text.dates import dates_in, today

_LONGEST = 300
_DAY = timedelta(days=1)
_MONTHS = {"month": 1, "quarter": 3}
_POINTS_BACK = re.compile(r"(?i)\b(?:it|this|that|him|them|here)\b")


def about_recovery(request: RoutingRequest) -> Reading | None:
    text, model = request.message.text, request.book.model
    last = request.memory.query if request.memory else None
    if request.job not in (None, "cohort", "law") or len(text) > _LONGEST:
        return None
    query = _one_account(text, model, last) if _found("remedies", text) else None
    query = query or _other_account(text, last) or _list(request, last)
    return Reading(query=query) if query else None


def follow_list(request: RoutingRequest, last: RecoveryListQuery) -> Reading | None:
    """ "By branch" and "only Pune" change the question about the book, and keep the legal test."""
    reading = follow_cohort(request, last.book)
    if reading is None or not isinstance(book := reading.query, CohortQuery):
        return None
    return Reading(query=_about(last, book))


def _found(name: str, text: str) -> re.Match[str] | None:
    return re.search(vocabulary("recovery")[name], text, re.IGNORECASE)


def _one_account(text: str, model: SemanticModel, last: Query | None) -> RemediesQuery | None:
    for mention in dates_in(text):
        text = text[: mention.span[0]] + " " * (mention.span[1] - mention.span[0]) + text[mention.span[1] :]
    named = _found("loan_id", text) if model.has("loan_id") else None
    if named and not re.match(r"(?i)(?:rs|inr|sec|s|fy|par)[\d/-]+$|sample|sc_|ns_", named[0]):
        return RemediesQuery(loan_id=named[0])
    on_show = last.where if isinstance(last, CohortQuery) and last.listing else None
    is_one = isinstance(on_show, x.OneOf) and on_show.field == "loan_id" and len(on_show.values) == 1
    if isinstance(on_show, x.OneOf) and is_one and (_POINTS_BACK.search(text) or len(text) < 30):
        return RemediesQuery(loan_id=str(on_show.values[0]))
    return None


def _other_account(text: str, last: Query | None) -> RemediesQuery | None:
    named = _found("loan_id", text) if isinstance(last, RemediesQuery) else None
    bare = named and re.fullmatch(r"(?i)\W*(?:(?:and|what|how|about|for|same|now|loan)\W+)*", text[: named.start()])
    return RemediesQuery(loan_id=named[0]) if named and bare and not text[named.end() :].strip(" ?.") else None


def _list(request: RoutingRequest, last: Query | None) -> RecoveryListQuery | None:
    text, model = request.message.text, request.book.model
    earlier = last if isinstance(last, RecoveryListQuery) else None
    if earlier and earlier.time_bar:
        window, rest = _window(text, model)
        if window and not read(f"loans {rest}", request.book).telling and len(rest.split()) < 4:
            return earlier.but(time_bar=window, page=0)
    if not _found("accounts", text) or not re.search(r"(?i)bar|limitation|eligib|qualif|fit|ripe|covered|can|could", text):
        return None
    query, text = _without_remedy(text)
    if barred := _found("time_bar", text):
        window, text = _window(f"{text[: barred.start()]} {text[barred.end() :]}", model)
        already = x.During(end=today() - _DAY, label="already passed")
        query = query.but(time_bar=window or already)
    if not (query.remedy or query.time_bar):
        return None
    reading = read(re.sub(r"\s+(?=[,?.])", "", text), request.book)
    # "What is the limitation period for loans?" is a question of law.
    of_law = request.verdict.route == "statute" and (not reading.is_whole or _asks_the_period(barred))
    if of_law and not re.match(r"(?i)\W*(?:which|list|show|how many)\b", text):
        return None
    return _about(query, reading.query)


def _asks_the_period(barred: re.Match[str] | None) -> bool:
    return bool(barred and re.search(r"(?i)limitation(?: period)?$", barred[0]))


def _about(query: RecoveryListQuery, book: CohortQuery) -> RecoveryListQuery:
    if not (book.measures or book.group_by or book.listing):
        book = book.but(listing=x.Listing())
    return query.but(
        book=book.but(unsupported=(), remarks=()),
        unsupported=book.unsupported,
        remarks=book.remarks,
        page=0,
    )


def _without_remedy(text: str) -> tuple[RecoveryListQuery, str]:
    from core.recovery.remedies import remedies  # not for a plain question about the book

    for name, rule in remedies().items():
        for pattern in vocabulary("recovery")["eligible"]:
            whole = rf"(?i)\b(?:{pattern.replace('{remedy}', rule.words)})(?!\w)"
            if found := re.search(whole, text):
                return RecoveryListQuery(remedy=name), f"{text[: found.start()]} {text[found.end() :]}"
    return RecoveryListQuery(), text


def _window(text: str, model: SemanticModel) -> tuple[x.During | None, str]:
    """From the book's date, so that no account falls between that and today."""
    from core.law.statutes.periods import periods_in

    def rest(start: int, end: int) -> str:
        return f"{text[:start]} {text[end:]}"

    now, words = today(), vocabulary("recovery")
    opens = min(model.snapshots[-1], now) if model.snapshots else now
    for mention in periods_in(text):
        lead = re.search(rf"(?i)\b(?:{words['ahead']})$", text[: mention.span[0]])
        if lead and (period := mention.period):
            ends = now + relativedelta(**{f"{period.unit}s": period.count})  # type: ignore[arg-type]
            window = x.During(start=opens, end=ends, label=f"the next {period}", anchor=now)
            return window, rest(lead.start(), mention.span[1])
    for day in dates_in(text):
        lead = _found("by", text[: day.span[0]])
        first = date(day.year, day.month, 1) if day.year and day.month and day.month < 13 else None
        ends = day.date or (first + relativedelta(day=31) if first and not day.day else None)
        if lead and ends:
            within = lead["word"].lower() in ("in", "during") and first and not day.day
            ends = (day.date or first or ends) - _DAY if lead["word"].lower() == "before" else ends
            start = first if within else opens if ends >= opens else None
            start = None if lead["word"].lower().startswith("as ") else start
            return x.During(start=start, end=ends), rest(lead.start(), day.span[1])
    if named := _found("this", text):
        months = _MONTHS.get(named["unit"].lower(), 12)
        first_month = 1 if named["unit"].lower() == "year" else model.fiscal_start
        start = now + relativedelta(day=1, months=-((now.month - first_month) % months))
        start += relativedelta(months=months * (named["which"].lower() in ("next", "coming")))
        ends = start + relativedelta(months=months) - _DAY
        return x.During(start=start, end=ends, label=named[0]), rest(*named.span())
    return None, text
