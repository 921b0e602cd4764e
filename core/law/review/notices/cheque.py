"""The demand notice for a dishonoured cheque: section 138 of the Negotiable Instruments Act."""

import re
from functools import cached_property

from core.law.review.notices.checks import (
    NoticeFinding,
    NoticeReview,
    checked,
    counted,
    dates_of,
    time_allowed,
)
from core.law.review.notices.reading import Notice, NoticeEvent, sums_in
from core.law.review.text import DocumentSentence
from core.law.review.words import words
from core.text.dates import dates_in, in_words

_AFTER_SERVICE = ("cheque_payment", "cheque_complaint_opens", "cheque_complaint")


class ChequeNotice:
    def __init__(self, notice: Notice) -> None:
        self._notice = notice

    def review(self) -> NoticeReview:
        notice = self._notice
        paying = time_allowed(notice, "cheque_payment", from_receipt=True)
        findings = (
            ("The cheque is identified", "", self._identified()),
            ("The cheque was for a debt or liability", "", self._debt()),
            ("The cheque was presented within its validity", " proviso (a)", self._presented()),
            ("The cheque was returned unpaid", "", self._returned()),
            (
                "The notice is given within 30 days of the return memo",
                " proviso (b)",
                self._in_time(),
            ),
            ("The cheque amount is demanded", " proviso (b)", self._demanded()),
            ("The drawer has 15 days from receipt to pay", " proviso (c)", paying),
        )
        served = notice.events("notice_received")
        cautions = []
        if paying.result != "met":
            cautions.append(
                "Section 138 gives the drawer 15 days whatever the notice says, and does not "
                "require the notice to state them. No complaint lies before they end."
            )
        if not served:
            cautions.append("For the dates of the complaint, tell me when the notice was served.")
        dates = [*dates_of(["cheque_notice"], self._returns[:1]), *dates_of(_AFTER_SERVICE, served)]
        title = "a demand notice under section 138 of the Negotiable Instruments Act"
        return NoticeReview(title, checked("NIA", "138", findings), dates, cautions)

    @cached_property
    def _rows(self) -> list[DocumentSentence]:
        """The rows of a table of cheques: a number, a date and a sum, with no verb."""
        return [
            sentence
            for sentence in self._notice.body
            if re.match(r"(?:\W?\w\W{1,2})?\d{6}\b", sentence.text)
            and sums_in(sentence.text)
            and any(dates_in(sentence.text))
        ]

    @cached_property
    def _numbers(self) -> dict[str, DocumentSentence]:
        named = self._notice.saying("cheque", "named", "number")
        numbers: dict[str, DocumentSentence] = {}
        for sentence in (*named, *self._rows, *self._notice.subject):
            cheque = words("cheque", "named").search(sentence.text)
            for found in words("cheque", "number").finditer(sentence.text):
                before = sentence.text[: found.start()]
                # A PIN code has six digits too.
                listed = re.search(
                    r"(?i)(?:\bnos?\b|number(?:s|ed)?|cheques?|\d{6}|#)\W*(?:and )?$", before
                )
                of_account = re.search(r"(?i)(?:account|a/c|invoice|loan)\W*(?:\w+\W*)?$", before)
                is_own = cheque and (listed or not found[0].isdigit()) and not of_account
                if is_own or (sentence in self._rows and len(before) < 6):
                    numbers.setdefault(re.sub(r"\D", "", found[0]), sentence)
        return numbers

    @cached_property
    def _amounts(self) -> list[float]:
        """Of each cheque, as the notice describes it before it makes its demand."""
        demands = [sentence for sentence, _ in self._notice.demands]
        described = [s for s in self._notice.body if s not in demands and s not in self._rows]
        amounts = [sums_in(row.text)[0].amount.value for row in self._rows]
        for sentence in [] if amounts else [*described, *self._notice.subject]:
            own = [
                match.amount.value
                for match in sums_in(sentence.text)
                if _is_a_cheques(sentence.text[: match.start], sentence.text[match.end :])
            ]
            if own and re.search(r"(?i)\beach\b", sentence.text):
                own = own[:1] * len(self._numbers)
            amounts += own
            if len(amounts) >= max(len(self._numbers), 1):
                break
        return amounts[: max(len(self._numbers), 1)]

    @cached_property
    def _cheque_dates(self) -> list[NoticeEvent]:
        listed = [
            NoticeEvent("cheque_dated", day, row)
            for row in self._rows
            if (day := next(dates_in(row.text)).date)
        ]
        events = listed or self._notice.events("cheque_dated")
        return list({event.day: event for event in reversed(events)}.values())[::-1]

    @cached_property
    def _returns(self) -> list[NoticeEvent]:
        """What starts the 30 days, earliest first: for one cheque, its last return alone."""
        returned = self._notice.events("returned") or [
            NoticeEvent("returned", days[-1], row)
            for row in self._rows
            if (days := [each.date for each in dates_in(row.text) if each.date][1:])
        ]
        received = self._notice.events("memo_received")
        if len(self._numbers) > 1 and not self._notice.saying("cheque", "again"):
            last = max((each.day for each in received), default=None)
            unheard = [each for each in returned if last is None or each.day > last]
            return sorted([*received, *unheard], key=lambda event: event.day)
        return sorted([*returned, *received], key=lambda event: event.day)[-1:]

    def _identified(self) -> NoticeFinding:
        if self._numbers:
            return NoticeFinding("met", sentence=next(iter(self._numbers.values())))
        if self._cheque_dates and self._amounts:
            why = "It gives the date and the amount, but no number."
            return NoticeFinding("met", why, self._cheque_dates[0].sentence)
        return NoticeFinding("not_found", "I found no cheque number.")

    def _debt(self) -> NoticeFinding:
        notice = self._notice
        if gift := notice.saying("cheque", "named", "no_debt"):
            return NoticeFinding("not_met", "It describes the cheque as a gift.", gift[0])
        if security := notice.saying("cheque", "named", "as_security"):
            why = "The cheque was security, so a debt must have been due when it was presented."
            return NoticeFinding("not_found", why, security[0])
        if stated := notice.saying("cheque", "named", "given", "debt"):
            return NoticeFinding("met", sentence=stated[0])
        return NoticeFinding("not_found", "I found no statement of what the cheque was given for.")

    def _presented(self) -> NoticeFinding:
        notice, cheques = self._notice, self._cheque_dates
        if stale := notice.saying("cheque", "stale"):
            return NoticeFinding("not_met", "It was returned as out of date.", stale[0])
        presented = notice.events("presented")
        # A cheque that came back in time was presented in time.
        returned = [each for each in self._returns if each.name == "returned"]
        latest = max(presented, key=lambda event: event.day, default=None)
        later = [
            e for e in notice.events("returned") or returned if not latest or e.day > latest.day
        ]
        if later and (not latest or notice.saying("cheque", "again")) and len(presented) < 2:
            latest = max(later, key=lambda event: event.day)
        ends = [found.day for each in cheques if (found := counted("cheque_presenting", [each]))]
        if not (latest and ends):
            return NoticeFinding("not_found", "I need the cheque's date and that of presentation.")
        facts = f"It was {latest.name} on {in_words(latest.day)}"
        validity = f"three months from its date ended on {in_words(min(ends))}"
        if latest.day < max(each.day for each in cheques):
            return NoticeFinding("not_found", f"{facts}, before its own date.", latest.sentence)
        if latest.day <= min(ends):
            return NoticeFinding("met", f"{facts}; {validity}.", latest.sentence)
        one_to_one = len(cheques) == 1 or len(presented) == 1
        surely = latest.name == "presented" or (latest.day - min(ends)).days > 7
        late = one_to_one and surely
        return NoticeFinding(
            "not_met" if late else "not_found", f"{facts}, but {validity}.", latest.sentence
        )

    def _returned(self) -> NoticeFinding:
        notice = self._notice
        returned = notice.saying("cheque", "returned")
        # What is said of funds before the cheque comes back is not the bank's reason.
        since = notice.body[notice.body.index(returned[0]) :] if returned else notice.body
        short, other = (
            [each for each in since if words("cheque", name).search(each.text)]
            for name in ("no_funds", "as_good")
        )
        if short:
            return NoticeFinding("met", sentence=short[0])
        if other:
            why = "The section names want of funds. The courts have extended it to such a reason."
            return NoticeFinding("met", why, other[0])
        if returned:
            why = "It gives no reason that I know section 138 to cover. Check the return memo."
            return NoticeFinding("not_found", why, returned[0])
        return NoticeFinding("not_found", "I found no statement that it was returned.")

    def _in_time(self) -> NoticeFinding:
        dated = self._notice.dated
        if dated is None:
            return NoticeFinding("not_found", "I found no date on the notice.")
        if not (self._returns and (limit := counted("cheque_notice", self._returns[:1]))):
            return NoticeFinding("not_found", "I found no date of the return or of its memo.")
        start = self._returns[0]
        sentence = start.sentence or dated.sentence
        facts = f"The notice is dated {in_words(dated.day)}, and the last day was "
        facts += f"{in_words(limit.day)}: {limit.working}."
        if dated.day < self._returns[-1].day:
            why = f"It is dated {in_words(dated.day)}, before the return that it describes."
            return NoticeFinding("not_found", why, sentence)
        if dated.day <= limit.day:
            return NoticeFinding("met", facts, sentence)
        if limit.stands_in:
            facts += " It is in time only if the bank's memo was received later: it does not say."
        return NoticeFinding("not_met", facts, sentence)

    def _demanded(self) -> NoticeFinding:
        if not self._notice.demands:
            return NoticeFinding("not_found", "I found no demand for payment.")
        findings = [self._demand(sentence, call) for sentence, call in self._notice.demands]
        # A second demand may be for costs alone.
        return min(findings, key=lambda each: ("met", "not_met", "not_found").index(each.result))

    def _demand(self, sentence: DocumentSentence, call: str) -> NoticeFinding:
        sums, amounts = sums_in(call), self._amounts
        demanded = {match.amount.value for match in sums}
        known = len(amounts) >= max(len(self._numbers), 1)
        if known and (
            sum(amounts) in demanded
            or (amounts[1:] and demanded == set(amounts) and len(demanded) > 1)
        ):
            return NoticeFinding("met", sentence=sentence)
        first = sums[0].start if sums else len(call)
        by_name = words("cheque", "its_amount").search(call[:first])
        beside = by_name and re.search(
            r"(?i)\b(?:with|and|plus|besides)\b", call[by_name.end() : first]
        )
        if by_name and (not sums or beside or not amounts):
            return NoticeFinding("met", sentence=sentence)
        if sums and known:
            asked = call[sums[0].start : sums[0].end]
            why = f"It demands {asked}, which is not the amount of the cheque as it describes it."
            return NoticeFinding("not_met", why, sentence)
        if not sums and words("cheque", "all_dues").search(call):
            return NoticeFinding("not_met", "It demands the dues, not the cheque amount.", sentence)
        every = {match.amount.value for match in sums_in(self._notice.text)}
        if known and not sums and words("cheque", "said_amount").search(call):
            earlier = sums_in(self._notice.text.partition(sentence.text)[0])
            if len(every) == 1 or (earlier and earlier[-1].amount.value == sum(amounts)):
                return NoticeFinding("met", sentence=sentence)
        return NoticeFinding("not_found", "I could not match the demand to the cheque.", sentence)


def _is_a_cheques(before: str, after: str) -> bool:
    """Whether a sum is a cheque's: it follows the word, with no loan or charge named between."""
    if re.match(r"(?i)[^.,]{0,60}?\b(?:by|vide|through) (?:way of )?(?:\w+ )?cheque", after):
        return True
    if re.search(r"(?i)\bfilled (?:it )?(?:in|up) for $", before):
        return True
    cheques = list(words("cheque", "named").finditer(before))
    if not cheques:
        return bool(re.fullmatch(r"(?i)\W*(?:cheque )?amount\W*", before))
    between = before[cheques[-1].end() :]
    return not words("cheque", "not_its_amount").search(between[-45:])
