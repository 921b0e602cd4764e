"""One application's fields, from a sentence, a pasted list or `key=value` arguments.

Values stay as typed, however impossible: the credit model refuses them with the allowed range.
"""

from core.query import PredictQuery, Scalar
from core.routing.applications.figures import Figures
from core.routing.applications.leftovers import leftovers
from core.routing.applications.pairs import COLUMNS, read_pairs
from core.routing.applications.remarks import MOST_NAMED, remarks_on
from core.routing.message import ParsedMessage
from core.routing.tagging.spans import Span, at, before, joined, muted
from core.text.prose import quoted

_CHOICES = ("grade", "sub_grade", "term", "purpose", "home_ownership", "state", "verification")
_NOTHING = PredictQuery.model_construct()


class ApplicationReading:
    def __init__(self, message: ParsedMessage, last: PredictQuery = _NOTHING) -> None:
        self._earlier = last.features
        self._spans = spans = [_of_one_person(span) for span in message.spans]
        self.given: dict[str, Scalar] = read_pairs(spans, message.text)
        self.dropped: list[str] = []
        for index in range(len(spans)):
            self._read_choice(index)
        figures = Figures(spans, last)
        self.given |= figures.values
        self._remarks = [*remarks_on(spans, message), *figures.remarks]
        used = figures.used | _asking_for_a_decision(message, spans)
        unread = (words for _, words in leftovers(spans, used, message.text))
        self.unread = tuple(dict.fromkeys(unread))[:MOST_NAMED]

    def query(self) -> PredictQuery:
        earlier, given = self._earlier, self.given
        replaced = ("grade", "sub_grade") if {"grade", "sub_grade"} & set(given) else ()
        features = {k: v for k, v in earlier.items() if k not in (*self.dropped, *replaced)} | given
        if str(features.get("sub_grade", ""))[:1] == features.get("grade"):
            del features["grade"]
        # An applicant's story has many words that no model weighs, and they are listed. But a
        # "what if" made of nothing else must not be answered as though it had been honoured.
        refused = bool(earlier) and not given and not self.dropped
        remarks = list(self._remarks)
        if self.unread and features and not refused:
            remarks.append(f"Not used, as the model has no such field: {quoted(self.unread)}.")
        return PredictQuery(
            features=features,
            before=earlier if earlier and features != earlier else None,
            unsupported=self.unread if refused else (),
            remarks=tuple(dict.fromkeys(remarks))[-MOST_NAMED:],
        )

    def _read_choice(self, index: int) -> None:
        spans = self._spans
        span, right = spans[index], at(spans, index + 1)
        left = before(spans, index, lambda s: s.idle or s.kind in ("dimension", "lead"))
        if span.kind in ("dimension", "field"):
            if span.name == "grade" and right.kind == "word" and len(right.text) == 1:
                self.given["grade"], spans[index + 1] = right.text.upper(), muted(right)
            elif left.means("edit", "drop") or left.text == "without":
                self.dropped.append(COLUMNS.get(span.name, span.name))
        elif span.kind == "value" and (span.name not in _CHOICES or len(span.values) > 1):
            spans[index] = joined([span], "condition")
        elif span.kind == "value" and left.kind != "not" and not left.means("edit", "instead"):
            name = COLUMNS.get(span.name, span.name)
            if self._counts(index, name):
                self.given[name] = span.values[0]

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


def _of_one_person(span: Span) -> Span:
    """For one applicant, delinquencies are a count and no rate."""
    if span.kind == "metric" and span.text in ("delinquency", "delinquencies"):
        return joined([span], "field", "delinq_2yrs")
    return span


def _asking_for_a_decision(message: ParsedMessage, spans: list[Span]) -> set[int]:
    """Words such as "predict" and "underwrite" say what to do, and describe no applicant."""
    starts = {message.tokens[n].start for n in message.covered_by("credit.decide", "credit.score")}
    return {n for n, span in enumerate(spans) if span.kind == "word" and span.start in starts}
