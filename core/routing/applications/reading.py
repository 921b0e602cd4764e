"""One application's fields, from a sentence, a pasted list or `key=value` arguments.

Values stay as typed, however impossible: the credit model refuses them with the allowed range.
"""

import re

from core.query import Asking, PredictQuery, Scalar
from core.routing.applications.asking import asked_in
from core.routing.applications.figures import WHICH_PERIOD, Figures
from core.routing.applications.leftovers import leftovers
from core.routing.applications.own_words import Mention, own_words
from core.routing.applications.pairs import COLUMNS, read_pairs
from core.routing.applications.remarks import MOST_NAMED, remarks_on
from core.routing.message import ParsedMessage
from core.routing.phrases import words
from core.routing.tagging.spans import TaggedSpan, at, before, joined, muted
from core.routing.tokens import tokenise
from core.text.prose import listed, quoted

_CHOICES = ("grade", "sub_grade", "term", "purpose", "home_ownership", "state", "verification")
_NOTHING = PredictQuery.model_construct()
_DATE = re.compile(r"\b\d{1,2}([./-])\d{1,2}\1(?:19|20)?\d\d\b|\b(?:19|20)\d\d-\d\d-\d\d\b")
_ANSWERED_BY: dict[Asking, str] = {"largest_amount": "loan_amnt", "rate": "int_rate"}


class ApplicationReading:
    def __init__(self, message: ParsedMessage, last: PredictQuery = _NOTHING) -> None:
        self._last, self._own = last, own_words(message.lexicon)
        self.asked = asked_in(message)
        self.given: dict[str, Scalar] = {}
        self.repeated: set[str] = set()
        """The fields that it gives twice, differently."""
        self.dropped: list[str] = []
        self._spans = spans = self._spans_of(message)
        self.given |= read_pairs(spans, message.text, self._own.fields)
        for index in range(len(spans)):
            self._read_choice(index)
        figures = Figures(spans, last, self._own)
        self.given |= figures.values
        self.repeated |= figures.repeated
        self._doubts = figures.doubts
        if last.doubt.endswith(WHICH_PERIOD) and "annual_inc" not in self.given:
            self._doubts.append(last.doubt)
        self._remarks = [*remarks_on(spans, message), *figures.remarks]
        used = figures.used | _asking_for_a_decision(message, spans)
        unread = (phrase for _, phrase in leftovers(spans, used, message.text))
        vague = (it.text for it in message.spans if self._is_a_vague_term(it))
        self.unread = tuple(dict.fromkeys((*unread, *vague)))[:MOST_NAMED]

    @property
    def doubt(self) -> str:
        if not self.repeated:
            return " ".join(self._doubts[:2])
        fields = self._own.fields
        names = [fields[it].noun if it in fields.by_name else it for it in sorted(self.repeated)]
        return (
            f"That gives more than one {listed(names)}. Give one of each, or put each applicant "
            "on a line of their own."
        )

    def query(self) -> PredictQuery:
        earlier, given = self._last.features, self.given
        replaced = ("grade", "sub_grade") if {"grade", "sub_grade"} & set(given) else ()
        features = {k: v for k, v in earlier.items() if k not in (*self.dropped, *replaced)} | given
        if str(features.get("sub_grade", ""))[:1] == features.get("grade"):
            del features["grade"]
        # An applicant's story has many words that no model weighs, and they are listed. But a
        # "what if" made of nothing else must not be answered as though it had been honoured.
        refused = bool(earlier) and not (
            given or self.dropped or self.doubt or (self.asked and not self.unread)
        )
        remarks = list(self._remarks)
        if self.unread and features and not refused and not self.doubt:
            remarks.append(f"Not used, as the model has no such field: {quoted(self.unread)}.")
        still = self._last.asking
        still = still if still in _ANSWERED_BY and _ANSWERED_BY[still] not in given else "decision"
        if self.repeated:
            features = {k: v for k, v in features.items() if k not in self.repeated}
        return PredictQuery(
            features=features,
            before=earlier if earlier and features != earlier else None,
            asking=self.asked.asking if self.asked else still,
            doubt=self.doubt,
            unsupported=self.unread if refused else (),
            remarks=tuple(dict.fromkeys(remarks))[-MOST_NAMED:],
        )

    def _spans_of(self, message: ParsedMessage) -> list[TaggedSpan]:
        """The tagger knows only the usual fields, so the book's own are hidden from it."""
        text = message.text
        if asked := self.asked:
            text = text[: asked.start] + ",".ljust(asked.end - asked.start) + text[asked.end :]
        dates = [Mention(*found.span(), "") for found in _DATE.finditer(text)]
        text = _hidden(text, dates)
        mentions = {it.start: it for it in self._own.mentions(tokenise(text))}
        text = _hidden(text, list(mentions.values()))
        spans = (
            message.spans if text == message.text else ParsedMessage(text, message.lexicon).spans
        )
        return [self._span_for(span, mentions.get(span.start)) for span in spans]

    def _span_for(self, span: TaggedSpan, mention: Mention | None) -> TaggedSpan:
        if span.text in words("idle_in_an_application"):
            return muted(span)
        if mention is None or not mention.field:
            # For one applicant, delinquencies are a count and no rate.
            counted = span.kind == "metric" and span.text in ("delinquency", "delinquencies")
            return joined([span], "field", "delinq_2yrs") if counted else span
        if mention.value is None:
            return joined([span], "field", mention.field)
        self._give(mention.field, mention.value)
        # In "two wheeler 90k" the product stands where "loan" would.
        return joined([span], "hint", "loan_amnt") if mention.field == "product" else muted(span)

    def _give(self, name: str, value: Scalar) -> None:
        if self.given.setdefault(name, value) != value:
            self.repeated.add(name)

    def _read_choice(self, index: int) -> None:
        spans = self._spans
        span, right = spans[index], at(spans, index + 1)
        left = before(spans, index, lambda s: s.idle or s.kind in ("dimension", "lead"))
        if span.kind in ("dimension", "field"):
            if span.name == "grade" and right.kind == "word" and len(right.text) == 1:
                self.given["grade"], spans[index + 1] = right.text.upper(), muted(right)
            elif left.means("edit", "drop") or left.text == "without":
                self.dropped.append(COLUMNS.get(span.name, span.name))
        elif span.kind == "value" and self._is_no_one_value(span):
            spans[index] = joined([span], "condition")
        elif span.kind == "value" and left.kind != "not" and not left.means("edit", "instead"):
            name = COLUMNS.get(span.name, span.name)
            if name in ("grade", "sub_grade") and not self._last.features:
                self._give(name, span.values[0])
            elif self._counts(index, name):
                self.given[name] = span.values[0]

    def _is_no_one_value(self, span: TaggedSpan) -> bool:
        return span.name not in _CHOICES or len(span.values) > 1 or self._is_a_vague_term(span)

    def _is_a_vague_term(self, span: TaggedSpan) -> bool:
        """ "A longer tenure" is 60 months only in a book that has none longer."""
        return span.means("value", "term") and self._own.longest_term not in (0, 60)

    def _counts(self, index: int, name: str) -> bool:
        spans = self._spans
        if name == "home_ownership":
            # Somebody who owns a home and pays a mortgage on it is a mortgage holder.
            return self.given.get(name) != "MORTGAGE"
        if name != "purpose":
            return True
        # In "runs a small business and needs 10k for a van", only what it is for counts.
        left = before(spans, index, lambda span: span.name == "article")
        stated = left.text in ("for", "to", ":", "=", "towards") or left.name == "purpose"
        stated |= at(spans, index + 1).text in ("loan", "loans")
        return stated or not (name in self.given or left.text in ("has", "runs", "running", "with"))


def _hidden(text: str, mentions: list[Mention]) -> str:
    """Each mention becomes one unknown word of the same length, so that places stay the same."""
    for start, end, *_ in mentions:
        text = text[:start] + ("qx" * (end - start))[: end - start] + text[end:]
    return text


def _asking_for_a_decision(message: ParsedMessage, spans: list[TaggedSpan]) -> set[int]:
    """Words such as "predict" and "underwrite" say what to do, and describe no applicant."""
    starts = {message.tokens[n].start for n in message.covered_by("credit.decide", "credit.score")}
    return {n for n, span in enumerate(spans) if span.kind == "word" and span.start in starts}
