"""Tells which statutory notice a document is, and checks it."""

from collections.abc import Sequence

from core.law.review.notices.checks import NoticeReview
from core.law.review.notices.cheque import ChequeNotice
from core.law.review.notices.reading import Notice
from core.law.review.notices.secured import review_secured
from core.law.review.text import DocumentClause
from core.law.review.words import words


def review_notice(clauses: Sequence[DocumentClause], question: str = "") -> NoticeReview | None:
    """None for any other notice, such as one of possession or sale, or a reply."""
    notice = Notice(clauses, question)
    subject = " ".join(sentence.text for sentence in notice.subject)

    def says(name: str, text: str) -> bool:
        return bool(words("kinds", name).search(text))

    if says("not_a_demand", subject) or says("recites_a_demand", notice.text):
        return None
    # A letter that only threatens a notice under section 13(2) is not one.
    unthreatened = " ".join(words("demand", "threat").split(s.text)[0] for s in notice.sentences)
    for text, stated in ((subject, subject), (notice.text, unthreatened)):
        if says("secured", stated):
            return review_secured(notice)
        if says("cheque", text) and words("cheque", "named").search(notice.text):
            return ChequeNotice(notice).review()
    if says("sarfaesi", subject):
        return review_secured(notice)
    if notice.saying("cheque", "named", "returned") and not says("sarfaesi", notice.text):
        return ChequeNotice(notice).review()
    return None
