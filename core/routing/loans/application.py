"""One application's fields, from a sentence, a pasted list or `key=value` arguments.

Values stay as typed, however impossible: the credit model refuses them with the allowed range.
"""

import re

from core.query import PredictQuery, Scalar
from core.routing.loans.binding import bind, by_unit
from core.routing.loans.fields import COUNTS, field, in_units_of
from core.routing.loans.leftovers import leftovers
from core.routing.loans.remarks import remarks_on
from core.routing.loans.spans import EDGE, Quantity, Span, after, at, before, joined, whole
from core.routing.message import Message

_COLUMNS = {"state": "addr_state", "verification": "verification_status"}
_CHOICES = ("grade", "sub_grade", "term", "purpose", "home_ownership", "state", "verification")
_KEY = re.compile(r"[^\W\d][\w-]{0,40}$")
_VALUE = re.compile(r'\s*(?:"([^"\n]{0,80})"|([^\s,;]{1,80}))')
_MOST_NAMED = 8


class ApplicationReading:
    def __init__(self, message: Message, last: PredictQuery | None = None) -> None:
        self._message = message
        self._last = last
        self._spans = [_of_one_person(span) for span in message.spans]
        self._used: set[int] = set()
        self.given: dict[str, Scalar] = {}
        self.dropped: list[str] = []
        self._remarks = list(remarks_on(message))
        self._read_pairs()
        self._read_choices()
        self._read_numbers()
        self._read_changes()
        self.unread = [words for _, words in leftovers(self._spans, self._used, message.text)]

    def query(self) -> PredictQuery:
        earlier = self._last.features if self._last else {}
        features = {name: value for name, value in earlier.items() if name not in self.dropped}
        for name, other in (("grade", "sub_grade"), ("sub_grade", "grade")):
            if name in self.given:
                features.pop(other, None)
        features |= self.given
        if str(features.get("sub_grade", ""))[:1] == features.get("grade"):
            del features["grade"]
        # An applicant's story has many words that no model weighs, and they are listed. Only a
        # "what if" made of nothing else would be answered as though it had been honoured.
        unread = tuple(dict.fromkeys(self.unread))[:_MOST_NAMED]
        refused = bool(earlier) and not self.given and not self.dropped
        remarks = self._remarks
        if unread and not refused and features:
            named = ", ".join(f"“{words}”" for words in unread)
            remarks = [*remarks, f"Not used, as the model has no field for it: {named}."]
        return PredictQuery(
            features=features,
            before=earlier if earlier and features != earlier else None,
            unsupported=unread if refused else (),
            remarks=tuple(dict.fromkeys(remarks))[:_MOST_NAMED],
        )

    def _read_pairs(self) -> None:
        """What `key=value` holds that no word does: a key or a value that is not understood."""
        spans, text = self._spans, self._message.text
        for index, span in enumerate(spans):
            if span.text not in ("=", ":") or not (value := _VALUE.match(text, span.end)):
                continue
            label, given = at(spans, index - 1), at(spans, index + 1)
            key = _KEY.search(text, max(0, label.end - 42), label.end)
            if not key or given is EDGE or given.text == "\n":
                continue
            name = _field_of(label, key[0], exactly=span.text == "=")
            typed = value[1] or value[2] or ""
            if span.text == ":" and not (
                label.kind in ("field", "dimension") and given.kind == "word"
            ):
                continue
            if name and given.quantity and name not in _CHOICES[:2]:
                self._set_number(name, given.quantity)
            elif (
                name
                and given.kind == "value"
                and _COLUMNS.get(given.name, given.name) in (name, f"sub_{name}")
            ):
                spans[index - 1] = joined([label], "dimension", given.name)
                continue
            elif name and given.kind == "currency":
                continue
            else:
                self.given[name or key[0]] = (
                    whole(given.quantity.number) if given.quantity else typed
                )
            for n in range(max(0, index - 6), min(len(spans), index + 8)):
                if spans[n].end > key.start() and spans[n].start < value.end():
                    spans[n] = joined([spans[n]], "mark")

    def _read_choices(self) -> None:
        spans = self._spans
        for index, span in enumerate(spans):
            left = before(spans, index, lambda s: s.idle or s.kind in ("dimension", "lead"))
            if span.means("dimension", "grade", "sub_grade"):
                self._read_odd_grade(index)
            if span.kind in ("dimension", "field") and left.means("edit", "drop") | (
                left.text == "without"
            ):
                self.dropped.append(_COLUMNS.get(span.name, span.name))
            if span.kind != "value":
                continue
            if span.name not in _CHOICES or len(span.values) > 1:
                spans[index] = joined([span], "condition")
            elif left.kind != "not" and not left.means("edit", "instead"):
                self._set_choice(index)

    def _read_odd_grade(self, index: int) -> None:
        grade = at(self._spans, index + 1)
        if grade.kind == "word" and len(grade.text) == 1:
            self.given[self._spans[index].name] = grade.text.upper()
            self._used.add(index + 1)

    def _set_choice(self, index: int) -> None:
        spans = self._spans
        span, left = spans[index], before(spans, index, lambda s: s.name == "article")
        name = _COLUMNS.get(span.name, span.name)
        if name == "purpose":
            # "Runs a small business and needs 10k for a van": only what it is for counts.
            stated = left.text in ("for", "to", ":", "=", "towards") or left.name == "purpose"
            stated |= at(spans, index + 1).text in ("loan", "loans")
            owned = left.text in ("has", "runs", "running", "with") and not stated
            if owned or (name in self.given and not stated):
                return
        # Somebody who owns a home and pays a mortgage on it is a mortgage holder.
        if self.given.get(name) != "MORTGAGE" or span.values[0] != "OWN":
            self.given[name] = span.values[0]

    def _read_numbers(self) -> None:
        spans = self._spans
        numbers = [
            index
            for index, span in enumerate(spans)
            if span.quantity and not self._is_superseded(index) and not _is_an_expense(spans, index)
        ]
        bound = bind(spans, numbers, trusting=True)
        for index, binding in sorted(bound.items(), key=lambda item: item[1].score):
            self._take(index, binding.field)
        for index in numbers:
            if index not in bound and (name := self._uncued(index)):
                self._take(index, name)
        for index, span in enumerate(spans):
            if span.kind == "field" and span.name in COUNTS and span.name not in self.given:
                left = at(spans, index - 1)
                if left.text in ("no", "a", "an", "never") or after(
                    spans, index, lambda s: s.text == ":"
                ).text in ("none", "nil"):
                    self.given[span.name] = int(left.text in ("a", "an"))

    def _is_superseded(self, index: int) -> bool:
        """The old figure in "20k instead of 15k" or "from 15k to 12k"."""
        left = before(self._spans, index)
        moved = (
            at(self._spans, index - 1).text == "from" and at(self._spans, index + 1).text == "to"
        )
        if left.means("edit", "instead") or left.text == "not" or moved:
            self._used.add(index)
            return True
        return False

    def _uncued(self, index: int) -> str | None:
        spans, quantity = self._spans, self._spans[index].quantity
        left, right = at(spans, index - 1), at(spans, index + 1)
        if quantity is None or (quantity.unit != "money" and _describes_the_person(left, right)):
            return None
        if (
            at(spans, index - 2).kind in ("word", "condition")
            and left.text in (":", "=")
            and index > 2
            and at(spans, index - 3).kind == "mark"
        ):
            return None
        name = by_unit(quantity)
        if (
            left.text == "on"
            and name == "loan_amnt"
            and before(spans, index - 1, lambda s: False).name == "people"
        ):
            return "annual_inc"
        recent = [
            n
            for n in self._last_changed()
            if field(n).takes(quantity) and field(n).expects(quantity)
        ]
        if (
            recent
            and not quantity.per_year
            and left.text not in ("over", "for")
            and not quantity.bound
            and not self.given
        ):
            cut = any(span.text in ("cut", "reduce", "lower", "drop") for span in spans)
            return (
                name if name and (cut or self._is_nearer(name, recent[0], quantity)) else recent[0]
            )
        if name == "term" and (
            name in self.given
            or quantity.unit == "years"
            and quantity.number > 7
            and not quantity.bound == "over"
        ):
            name = "emp_length" if quantity.unit == "years" else None
        if name == "loan_amnt" and name in self.given:
            name = "annual_inc"
        if (
            name is None
            and quantity.unit == "plain"
            and quantity.number % 1
            and quantity.number < 36
        ):
            name = "int_rate"
        return None if name in self.given else name

    def _is_nearer(self, name: str, other: str, quantity: Quantity) -> bool:
        """15k is a likelier new amount beside 10k than a new income beside 60k."""
        earlier = self._last.features if self._last else {}
        first, second = earlier.get(name), earlier.get(other)
        if not (isinstance(first, int | float) and isinstance(second, int | float)):
            return False
        return (
            quantity.number**2 < first * second
            if first < second
            else quantity.number**2 > first * second
        )

    def _last_changed(self) -> list[str]:
        """ "And 150k?" goes on with whatever the last "what if" changed."""
        last = self._last
        if not last or last.before is None:
            return []
        changed = [name for name, value in last.features.items() if last.before.get(name) != value]
        return (
            changed
            if len(changed) == 1 and isinstance(last.features[changed[0]], int | float)
            else []
        )

    def _take(self, index: int, name: str) -> None:
        spans, quantity = self._spans, self._spans[index].quantity
        if quantity is None:
            return
        self._used.add(index)
        left, right = at(spans, index - 1), at(spans, index + 1)
        if name == "annual_inc" and not quantity.per_year:
            periods = [s for s in spans[max(0, index - 4) : index + 4] if s.kind == "period"]
            name = "monthly_inc" if periods and periods[0].name == "12" else name
        column, factor = in_units_of(name, quantity)
        earlier = self._last.features.get(column) if self._last else None
        relative = left.text in ("by", "another", "extra", "add") or right.text in (
            "more",
            "less",
            "higher",
            "lower",
        )
        if relative and isinstance(earlier, int | float):
            falls = any(
                s.name in ("down", "less", "drop") or s.text in ("cut", "down") for s in spans
            )
            step = (
                earlier * quantity.number / 100
                if quantity.unit == "percent" and "money" in field(column).units
                else quantity.number * factor
            )
            self.given[column] = whole(earlier - step if falls else earlier + step)
        else:
            self._set_number(name, quantity)

    def _set_number(self, name: str, quantity: Quantity) -> None:
        column, factor = in_units_of(name, quantity)
        number = quantity.number if quantity.high is None else quantity.high
        if column == "emp_length":
            years = number * factor - ("high" in quantity.strict)
            self.given[column] = int(years) if years >= 0 and factor != 1 else whole(years)
        else:
            self.given[column] = whole(number * factor)
        if column in ("annual_inc", "int_rate", "dti") and factor != 1:
            self._remarks.append(
                f"I took {field(column).words} to be {self.given[column]:,}{' a year' if column == 'annual_inc' else '%'}."
            )

    def _read_changes(self) -> None:
        """ "Double the income", "half the amount"."""
        earlier = self._last.features if self._last else {}
        for index, span in enumerate(self._spans):
            if span.kind != "change" or span.name in ("up", "down") or self.given:
                continue
            sides = (after(self._spans, index), before(self._spans, index))
            name = next((s.name for s in sides if s.name in earlier), "loan_amnt")
            if isinstance(value := earlier.get(name), int | float):
                self.given[name] = whole(value * float(span.name))


def _of_one_person(span: Span) -> Span:
    """For one applicant, delinquencies are a count and no rate."""
    if span.kind == "metric" and span.text in ("delinquency", "delinquencies"):
        return joined([span], "field", "delinq_2yrs")
    return span


def _field_of(label: Span, key: str, *, exactly: bool) -> str | None:
    from core.credit.fields import FIELD_NAMES, fold

    if fold(key) in FIELD_NAMES and label.end - label.start <= len(key):
        return FIELD_NAMES[fold(key)]
    whole_key = label.end - label.start >= len(key)
    if (
        label.kind in ("field", "dimension", "hint", "lead")
        and whole_key
        and not (exactly and label.respelled)
    ):
        return _COLUMNS.get(label.name, label.name)
    return None


def _describes_the_person(left: Span, right: Span) -> bool:
    """An age, a number of children, or the reference of the application."""
    return (
        "condition" in (left.kind, right.kind)
        and left.text not in ("lady", "man", "woman", "gentleman")
        or left.text in ("#", "id", "no", "ref", "number")
    )


def _is_an_expense(spans: list[Span], index: int) -> bool:
    """ "Pays 1,200 a month in rent" is not an income."""
    quantity = spans[index].quantity
    paid = before(spans, index).text in ("pays", "paying", "spends", "owes", "rent", "savings")
    return bool(
        quantity
        and quantity.unit != "percent"
        and paid
        and (quantity.per_year or at(spans, index - 1).text != "rent")
        and quantity.unit in ("money", "plain")
    )
