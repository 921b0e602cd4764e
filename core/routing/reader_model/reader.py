"""Asks the model to read one message, and says how far its reading can be trusted."""

import re
from dataclasses import dataclass
from functools import lru_cache

from pydantic import ValidationError

from core.loans.language.lexicon import BookLexicon
from core.loans.language.reader import parse
from core.query import CohortQuery, StatuteQuery
from core.routing.reader_model.checks import doubt_about, require_all_given, require_same_numbers
from core.routing.reader_model.endpoint import ChatEndpoint
from core.routing.reader_model.form import Choices, Form
from core.routing.reader_model.queries import UnusableForm, query_of

LONGEST = 400
"""Characters. A longer message is prose, which may be about a person, and is not sent."""
_IDENTIFYING = re.compile(r"(?i)[a-z]{5}[0-9]{4}[a-z]|\S@\S|(?:[0-9][ -]?){10}")
_DATE = re.compile(r"\b(?:\d{4}-\d\d-\d\d|\d\d?-\d\d?-\d{4})\b")
_choices_of = lru_cache(maxsize=2)(Choices)


@dataclass(frozen=True)
class Proposal:
    form: Form
    query: CohortQuery | StatuteQuery
    doubt: str | None = None
    """With one, the reading is offered and not run."""


def may_be_sent(text: str, lexicon: BookLexicon) -> bool:
    """Not with an account's id, a PAN, an Aadhaar or phone number, or an e-mail address."""
    if len(text) > LONGEST or _IDENTIFYING.search(_DATE.sub(".", text)):
        return False
    return not any(span.kind == "code" for span in parse(text, lexicon).tagged)


def filled_form(endpoint: ChatEndpoint, text: str, lexicon: BookLexicon) -> Form:
    choices = _choices_of(lexicon)
    try:
        return Form.model_validate_json(endpoint.complete(choices.messages(text), choices.schema))
    except ValidationError:
        raise UnusableForm("the reply does not fit the schema") from None


def proposal_of(form: Form, text: str, lexicon: BookLexicon) -> Proposal:
    query = query_of(form, _choices_of(lexicon))
    if isinstance(query, StatuteQuery):
        require_same_numbers(text, query.text, lexicon)
        return Proposal(form, query)
    require_all_given(text, form, query, lexicon)
    return Proposal(form, query, doubt_about(text, form, query, lexicon))
