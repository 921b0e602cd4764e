"""What the grammar declines is offered to the reader model, and its reading is marked as such."""

import hashlib
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from pydantic import ValidationError

from core.answer import Answer, Step
from core.context import Context
from core.errors import UnavailableError
from core.loans.language.book import ReadableBook
from core.loans.language.lexicon import lexicon_of
from core.query import (
    CohortQuery,
    HelpQuery,
    Query,
    Reading,
    StatuteQuery,
    Suggestion,
    UnknownQuery,
)
from core.query.model_reading import ModelReading
from core.routing.normalise import plain
from core.routing.reader_model.endpoint import ChatEndpoint
from core.routing.reader_model.form import Form
from core.routing.reader_model.queries import UnusableForm
from core.routing.reader_model.reader import Proposal, filled_form, may_be_sent, proposal_of
from core.routing.reader_model.settings import ReaderSettings
from core.routing.router import Router
from core.routing.wording import put_into_words
from core.storage.readings import ConfirmedReadings

log = logging.getLogger(__name__)

_NOTES = {
    "new": "A language model read this question, and may have misread it: check the first line. "
    "It wrote none of the answer.",
    "remembered": "A language model once read this question, and its reading was confirmed here.",
    "confirm": "From now on I read that question this way, for everyone here, without the model.",
}


def is_declined(reading: Reading) -> bool:
    """An application with a word that was not understood is about a person, and does not count."""
    query = reading.query
    unread = isinstance(query, CohortQuery) and bool(query.unsupported)
    return (unread or isinstance(query, UnknownQuery)) and not reading.rivals


class ReaderModel:
    def __init__(self, readings: ConfirmedReadings, router: Router) -> None:
        self._router = router
        self.settings = ReaderSettings()
        self._endpoint = ChatEndpoint(self.settings)
        self._readings = readings
        self._restating = threading.Lock()

    def reread(self, text: str, refusal: Reading, book: ReadableBook | None) -> Reading:
        """The refusal stands unless the model does better."""
        message = hashlib.sha256(plain(text).casefold().strip(" ?.!").encode()).hexdigest()
        proposal = self._remembered(message, text, book)
        state: Literal["new", "remembered"] = "remembered" if proposal else "new"
        try:
            proposal = proposal or self.propose(text, refusal, book)
        except UnusableForm:
            return refusal
        except UnavailableError as error:
            log.warning("%s", error)
            return refusal
        mark = ModelReading(message=message, form=proposal.form.model_dump_json(), state=state)
        if state == "remembered" or not proposal.doubt:
            return Reading(query=proposal.query.but(model_reading=mark))
        words = put_into_words(proposal.query, book.model if book else None)
        offered = Suggestion(
            label=f"A language model's guess: {words}",
            query=proposal.query.but(model_reading=mark.but(state="confirm")),
        )
        return refusal.but(suggestions=(*refusal.suggestions, offered))

    def restated(self, text: str, unfound: Reading, book: ReadableBook | None) -> Query | None:
        """A legal question that found nothing, in the statute's terms."""
        query = unfound.query
        if not isinstance(query, StatuteQuery) or query.follow_up or query.model_reading:
            return None
        # The caller holds one of the two places for legal work, and the other must stay free.
        if not text or not self._restating.acquire(blocking=False):
            return None
        try:
            again = self.reread(text, unfound, book).query
        finally:
            self._restating.release()
        return again if isinstance(again, StatuteQuery) and again.model_reading else None

    def propose(self, text: str, refusal: Reading, book: ReadableBook | None) -> Proposal:
        """Asks the model. Raises UnusableForm or UnavailableError, with the reason."""
        text, lexicon = plain(text), lexicon_of(book)
        if not may_be_sent(text, lexicon):
            raise UnusableForm("it is long or may identify somebody, so it was not sent")
        proposal = proposal_of(filled_form(self._endpoint, text, lexicon), text, lexicon)
        if isinstance(proposal.query, StatuteQuery):
            routed = self._router.read(proposal.query.text, book=book)
            if routed is None or routed.query.route != "statute":
                raise UnusableForm("the restatement is not a question of law")
        if refusal.query.area and refusal.query.area != proposal.query.area:
            return Proposal(proposal.form, proposal.query, "it looks like a question for the book")
        return proposal

    def check(self, book: ReadableBook | None) -> bool:
        """Whether the endpoint fills in the form. Raises UnavailableError if it does not answer."""
        try:
            filled_form(self._endpoint, "how many are there in all?", lexicon_of(book))
        except UnusableForm:
            return False
        return True

    def answer(self, query: Query, context: Context, run: Callable[[Query], Answer]) -> Answer:
        """Runs a query that has a mark. The mark goes no further, so a follow-up has none."""
        mark = query.model_reading
        assert mark is not None
        if mark.state == "forget":
            self._readings.forget(mark.message)
            said = "I have forgotten that reading. Other words may work better."
            return Answer(query=HelpQuery(), read_as="Forget a reading", summary=said)
        if mark.state == "confirm":
            self._readings.confirm(mark.message, mark.form, context.user)
        answer = run(query.but(model_reading=None, remarks=(_NOTES[mark.state], *query.remarks)))
        label, state = "That is what I meant", "confirm"
        if mark.state != "new":
            label, state = "Forget this reading", "forget"
        step = Step(label=label, query=query.but(model_reading=mark.but(state=state)))
        read_as = f"Read by a language model as: {answer.read_as}"
        return answer.but(read_as=read_as, steps=(step, *answer.steps))

    def _remembered(self, message: str, text: str, book: ReadableBook | None) -> Proposal | None:
        """It is checked afresh, since another book may have been loaded."""
        if form := self._readings.form(message):
            with suppress(UnusableForm, ValidationError):
                return proposal_of(Form.model_validate_json(form), plain(text), lexicon_of(book))
        return None
