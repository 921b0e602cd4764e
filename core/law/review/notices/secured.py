"""A secured creditor's demand notice: section 13(2) and (3) of the SARFAESI Act."""

import re

from core.law.review.notices.checks import (
    NoticeFinding,
    NoticeReview,
    checked,
    dates_of,
    time_allowed,
)
from core.law.review.notices.reading import Notice, sums_in
from core.law.review.text import DocumentSentence
from core.law.review.words import words
from core.text.dates import in_words

_SMALLEST_DEBT = 100_000
_TABLE_ROWS = 6


def review_secured(notice: Notice) -> NoticeReview:
    amount, assets = _amount(notice), _assets(notice)
    findings = (
        ("The account is classified as a non-performing asset", "(2)", _classified(notice)),
        ("The borrower is required to discharge the liabilities in full", "(2)", _in_full(notice)),
        (
            "The borrower has 60 days to pay",
            "(2)",
            time_allowed(notice, "sarfaesi_demand", from_receipt=False),
        ),
        ("It gives details of the amount payable", "(3)", amount),
        ("It describes the secured assets to be enforced", "(3)", assets),
        ("It warns of the measures under section 13(4)", "(2)", _warning(notice)),
    )
    cautions = []
    if notice.saying("secured", "farmland"):
        cautions.append("It mentions agricultural land, to which the Act does not apply: s. 31(i).")
    sums = [match.amount.value for match in sums_in(notice.text)]
    if sums and max(sums) <= _SMALLEST_DEBT:
        cautions.append("The Act does not apply to a debt of up to one lakh rupees: s. 31(h).")
    served = notice.events("notice_received")
    if not served:
        cautions.append("Before enforcing, count the 60 days from service. Tell me that date.")
    events = [*served, *filter(None, [notice.dated])]
    dates = list(dates_of(("sarfaesi_demand", "sarfaesi_measures"), events))
    title = "a demand notice under section 13(2) of the SARFAESI Act"
    return NoticeReview(title, checked("SARFAESI", "13", findings), dates, cautions)


def _classified(notice: Notice) -> NoticeFinding:
    stated = notice.saying("secured", "npa", "classified")
    done = [each for each in stated if not words("secured", "not_yet").search(each.text)]
    if not stated:
        return NoticeFinding("not_found", "I found no statement that the account is an NPA.")
    if not done:
        return NoticeFinding("not_met", "It speaks of a classification yet to come.", stated[0])
    event = next(iter(notice.events("npa")), None)
    if event is None:
        return NoticeFinding("met", "I found no date of the classification.", done[0])
    if notice.dated and event.day > notice.dated.day:
        why = f"It is dated {in_words(notice.dated.day)}, before the classification on "
        return NoticeFinding("not_met", f"{why}{in_words(event.day)}.", event.sentence or done[0])
    return NoticeFinding("met", f"Classified on {in_words(event.day)}.", event.sentence or done[0])


def _in_full(notice: Notice) -> NoticeFinding:
    for sentence, call in notice.demands:
        whole = re.search(r"(?i)\bin full\b|\bentire\b|\bwhole\b", call)
        if words("secured", "in_part").search(call) and not whole:
            return NoticeFinding("not_met", "It demands the arrears alone.", sentence)
        if words("secured", "in_full").search(call):
            return NoticeFinding("met", sentence=sentence)
    return NoticeFinding("not_found", "I found no demand to pay the whole debt.")


def _amount(notice: Notice) -> NoticeFinding:
    body = notice.body
    for at, sentence in enumerate(body):
        if _states_the_dues(sentence, body[max(at - _TABLE_ROWS, 0) : at]):
            split = notice.saying("secured", "break_up")
            why = "" if split else "I found no break-up into principal and interest."
            return NoticeFinding("met", why, sentence)
    return NoticeFinding("not_found", "I found no figure for the amount now due.")


def _states_the_dues(sentence: DocumentSentence, above: list[DocumentSentence]) -> bool:
    """The words nearest to a sum say whether it is what is owed or what was lent."""
    text = sentence.text
    owed, lent = words("secured", "owed"), words("secured", "lent")
    for match in sums_in(text):
        before, after = text[: match.start], text[match.end :]
        last_owed, last_lent = (
            max((each.end() for each in pattern.finditer(before)), default=0)
            for pattern in (owed, lent)
        )
        if last_owed > last_lent and not lent.match(after.lstrip("/- ")):
            return True
        then = owed.search(after[:130])
        if then and not last_lent and not lent.search(after[: then.start()]):
            return True
    is_row = bool(sums_in(text)) and not re.search(r"\b(?:the|was|were|you|of)\b", text)
    headed = any(
        re.search(r"(?i)outstanding|\bdues?\b", each.text)
        for each in above
        if not sums_in(each.text)
    )
    return is_row and headed and not lent.search(text)


def _assets(notice: Notice) -> NoticeFinding:
    for clause in notice.clauses:
        for sentence in clause.sentences:
            paragraph, text = sentence.paragraph, sentence.text
            for asset in words("secured", "asset").finditer(text):
                lead_in = clause.opening.text if paragraph.continues else ""
                before = f"{paragraph.heading} {lead_in} {paragraph.text[: sentence.start]}"
                context = (
                    f"{before} {text}" if len(text) > 90 else f"{before} {text[: asset.end()]}"
                )
                is_address = words("secured", "address").search(
                    text[max(asset.start() - 60, 0) : asset.end()]
                )
                is_heading = sentence in notice.subject or re.match(r"(?i)to\b[,:]", clause.text)
                if words("secured", "security").search(context) and not (is_address or is_heading):
                    return NoticeFinding("met", sentence=sentence)
    for sentence in notice.body:
        if re.search(r"(?i)\b(?:schedule|annexure)\b", sentence.text) and words(
            "secured", "property"
        ).search(sentence.text):
            why = "It refers to a schedule, but I found no secured asset described in this file."
            return NoticeFinding("not_found", why, sentence)
    return NoticeFinding("not_found", "No secured asset is described, so far as I can find.")


def _warning(notice: Notice) -> NoticeFinding:
    if warned := notice.saying("secured", "warning"):
        return NoticeFinding("met", sentence=warned[0])
    return NoticeFinding("not_found", "I found no word of what follows if it is not paid.")
