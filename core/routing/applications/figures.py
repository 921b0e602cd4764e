"""The numbers of one application, each put in its field and in that field's units."""

from core.query import PredictQuery
from core.routing.applications.binding import Binding, bind, by_unit, lives_on
from core.routing.applications.own_words import OwnWords
from core.routing.phrases import words
from core.routing.tagging.fields import COUNTS, field, in_units_of
from core.routing.tagging.spans import (
    TaggedQuantity,
    TaggedSpan,
    after,
    at,
    before,
    holds,
    says,
    whole,
)

WHICH_PERIOD = "a month's or a year's?"
_LONGEST_TERM_YEARS = 7
_LARGEST_FRACTION = 1.5
_MOST_MONTHLY, _LEAST_YEARLY = 3, 9
"""Multiples of the usual monthly income. A bare "income" between them is asked about."""
_CONVERTED = {
    "annual_inc": "I took the income to be {:,} a year.",
    "int_rate": "I took the rate to be {}% a year.",
}


class Figures:
    def __init__(self, spans: list[TaggedSpan], last: PredictQuery, own: OwnWords) -> None:
        self._own = own
        self._spans = spans
        self._last = last
        self._earlier = {k: v for k, v in last.features.items() if not isinstance(v, str)}
        self.values: dict[str, int | float] = {}
        self.used: set[int] = set()
        self._taken: dict[int, str] = {}
        self.remarks: list[str] = []
        self.doubts: list[str] = []
        self.repeated: set[str] = set()
        numbers = self._numbers()
        for index in [
            n for n, each in numbers.items() if each.unit == "percent" and self._is_a_step(n)
        ]:
            # In "income 20% lower" the percentage is of a sum, and no rate.
            named = (span.name for span in spans if span.kind in ("field", "hint", "lead"))
            if (sum_ := next(named, "")) in ("annual_inc", "loan_amnt") and sum_ in self._earlier:
                self._take(index, sum_, numbers.pop(index))
        bound = bind(spans, list(numbers), trusting=True)
        for index, binding in sorted(bound.items(), key=lambda item: item[1].score):
            self._take(index, self._meant(binding, index, numbers[index]), numbers[index])
        for index, quantity in numbers.items():
            if index not in bound and (name := self._uncued(index, quantity)):
                self._take(index, name, quantity)
        self._read_words_for_numbers()

    def _numbers(self) -> dict[int, TaggedQuantity]:
        numbers, spans = {}, self._spans
        for index, span in enumerate(spans):
            if not span.quantity:
                continue
            left = before(spans, index)
            moved = at(spans, index - 1).text == "from" and at(spans, index + 1).text == "to"
            if moved or left.means("edit", "instead") or left.text == "not":
                self.used.add(index)  # The old figure, in "20k instead of 15k".
            elif after(spans, index).name == "installment" or not _is_an_expense(
                left, span.quantity
            ):
                numbers[index] = span.quantity
        return numbers

    def _meant(self, binding: Binding, index: int, quantity: TaggedQuantity) -> str:
        """ "Already pays an EMI of" is an obligation, and "income" may be of a month."""
        spans, cue = self._spans, binding.cue
        if binding.field == "installment":
            leading = spans[max(min(cue, index) - 3, 0) : max(cue, index)]
            owed = says(leading, *words("already_paying")) or spans[cue].text.endswith("s")
            return "obligations" if owed else binding.field
        usual = self._own.monthly_median
        if (
            binding.field != "annual_inc"
            or not usual
            or quantity.per_year
            or self._is_a_step(index)
        ):
            return binding.field
        near = spans[max(0, index - 4) : index + 4]
        if holds(near, "period") or not words("yearly").isdisjoint(spans[cue].text.split()):
            return binding.field
        if at(spans, index - 1).text == "=":
            self.remarks.append("“income=” is yearly. For a month's, use “monthly_income=”.")
            return binding.field
        usual = self._earlier.get("annual_inc", 12 * usual) / 12
        if quantity.number <= _MOST_MONTHLY * usual:
            self.remarks.append("I took the income to be monthly, as the book's are.")
            return "monthly_inc"
        if quantity.number >= _LEAST_YEARLY * usual:
            self.remarks.append("I took the income to be yearly.")
        else:
            self.doubts.append(f"Is the income of {whole(quantity.number):,} {WHICH_PERIOD}")
        return binding.field

    def _uncued(self, index: int, quantity: TaggedQuantity) -> str | None:
        spans = self._spans
        if _belongs_to_something_else(spans, index, quantity) or quantity.like_a_year:
            return None
        name = by_unit(quantity)
        if not self.values and (again := self._changed_again(index, name, quantity)):
            return again
        if name == "term" and quantity.unit == "years":
            too_long = quantity.number > max(_LONGEST_TERM_YEARS, self._own.longest_term / 12)
            name = (
                "emp_length"
                if (too_long and quantity.bound != "over") or "term" in self.values
                else name
            )
        elif name == "loan_amnt" and lives_on(spans, index):
            name = "annual_inc"
        elif name == "loan_amnt" and self.values.get(name, quantity.number) != quantity.number:
            if (
                at(spans, index - 1).kind not in ("word", "condition")
                or "annual_inc" not in self.values
            ):
                self.used.add(index)
                self.doubts.append(
                    f"What is {whole(quantity.number):,}? Say what each sum is, as in "
                    "“amount 15,000, income 60,000”."
                )
        elif name is None and quantity.number % 1 and field("int_rate").expects(quantity):
            name = "int_rate"
        alternative = at(spans, index - 1).joins and at(spans, index - 2).quantity
        if name and name != "loan_amnt" and alternative and self._taken.get(index - 2) == name:
            self.repeated.add(name)  # "CIBIL 700 and 650"
        return None if name in self.values else name

    def _changed_again(self, index: int, usual: str | None, quantity: TaggedQuantity) -> str | None:
        """A bare "and 150k?" goes on with whatever the last "what if" changed."""
        was = self._last.before
        changed = [name for name, value in self._earlier.items() if was and was.get(name) != value]
        if len(changed) != 1 or quantity.per_year or quantity.bound:
            return None
        name, number = changed[0], quantity.number
        if not field(name).takes(quantity) or not field(name).expects(quantity):
            return None
        if usual in self._earlier and usual != name:
            # 15k is a likelier new amount beside 10k than a new income beside 60k.
            ratios = (_apart(number, self._earlier[each]) for each in (usual, name))
            if next(ratios) < next(ratios) or says(self._spans, "cut", "for"):
                return None
        return name

    def _take(self, index: int, name: str, quantity: TaggedQuantity) -> None:
        self.used.add(index)
        self._taken[index] = name
        if name == "annual_inc" and not quantity.per_year and self._is_monthly(index, quantity):
            name = "monthly_inc"
        column, factor = in_units_of(name, quantity)
        was, own = self.values.get(column), self._own.fields.by_name.get(column)
        if own and own.unit == "percent" and own.scale == 100 and quantity.unit == "plain":
            factor = (
                100 if quantity.number <= _LARGEST_FRACTION else factor
            )  # as the book's file has it
        if at(self._spans, index - 1).text == "=" and column == "term" and quantity.unit == "plain":
            factor = 1  # An argument is in the book's units, however odd its value.
        number = quantity.number if quantity.high is None else quantity.high
        if self._is_in_thousands(index, column, quantity):
            number *= 1000
            self.remarks.append(f"I took {quantity.number:g} to mean {whole(number):,}.")
        if column in self._earlier and self._is_a_step(index):
            by_share = quantity.unit == "percent" and "money" in field(column).units
            step = self._earlier[column] * number / 100 if by_share else number * factor
            self.values[column] = whole(self._earlier[column] + (-step if self._falls() else step))
        elif column == "emp_length":
            # The book counts completed years: six months and "under a year" are both 0.
            years = number - ("high" in quantity.strict) if factor == 1 else number // 12
            self.values[column] = whole(years)
        else:
            self.values[column] = whole(number * factor)
        if was not in (None, self.values[column]) and not says(self._spans, *words("correcting")):
            self.repeated.add(column)
        if not quantity.exact and column not in ("term", "emp_length"):
            taken = f"{field(column).words} to be {self.values[column]:,}"
            self.remarks.append(f"A decision needs one figure, so I took the {taken}.")
        elif factor != 1 and column in _CONVERTED and not (own and own.monthly):
            self.remarks.append(_CONVERTED[column].format(self.values[column]))

    def _is_in_thousands(self, index: int, column: str, quantity: TaggedQuantity) -> bool:
        """After an income of 50k, "make the income 70" is 70k. An argument stays as typed."""
        if column not in ("loan_amnt", "annual_inc") or at(self._spans, index - 1).text == "=":
            return False
        bare = quantity.unit == "plain" and not quantity.per_year
        return bare and 0 < quantity.number < field(column).low <= self._earlier.get(column, 0)

    def _is_monthly(self, index: int, quantity: TaggedQuantity) -> bool:
        """By a word nearby, or because twelve of it are about the income that it corrects."""
        if periods := [s for s in self._spans[max(0, index - 4) : index + 4] if s.kind == "period"]:
            return periods[0].name == "12"
        earlier = self._earlier.get("annual_inc", 0)
        return _apart(12 * quantity.number, earlier) < 1.6 and not self._is_a_step(index)

    def _is_a_step(self, index: int) -> bool:
        left, right = at(self._spans, index - 1), at(self._spans, index + 1)
        moved = right.kind == "degree" or right.text == "off"
        return moved or left.text in ("by", "another", "extra", "add", "knock off")

    def _falls(self) -> bool:
        lowering = any(span.name in ("down", "less", "drop") for span in self._spans)
        return lowering or says(self._spans, "cut", "down", "off")

    def _read_words_for_numbers(self) -> None:
        """Reads "no delinquencies", "a bankruptcy" and "double the income"."""
        spans = self._spans
        for index, span in enumerate(spans):
            if span.kind == "field" and span.name in COUNTS and span.name not in self.values:
                left, right = at(spans, index - 1), after(spans, index, lambda s: s.text == ":")
                if left.text in ("no", "a", "an") or right.text in ("none", "nil"):
                    self.values[span.name] = int(left.text in ("a", "an"))
                    self.used.add(index + 2)
            elif span.kind == "change" and span.name[0].isdigit() and not holds(spans, "quantity"):
                sides = (after(spans, index).name, before(spans, index).name, "loan_amnt")
                if name := next((side for side in sides if side in self._earlier), None):
                    self.values[name] = whole(self._earlier[name] * float(span.name))


def _is_an_expense(left: TaggedSpan, quantity: TaggedQuantity) -> bool:
    spent = left.text in words("spending") and quantity.per_year is not None
    return (spent or left.text in words("owing")) and quantity.unit in ("money", "plain")


def _apart(first: float, second: float) -> float:
    """The larger as a multiple of the smaller."""
    return max(first, second) / min(first, second) if first > 0 < second else float("inf")


def _belongs_to_something_else(
    spans: list[TaggedSpan], index: int, quantity: TaggedQuantity
) -> bool:
    """An age, a number of children, a reference, or a list's entry that is no field."""
    left, right = at(spans, index - 1), at(spans, index + 1)
    if right.text in ("ago", "back"):
        return True
    if left.text in (":", "=") and at(spans, index - 2).kind in ("word", "condition"):
        return index > 2 and at(spans, index - 3).kind == "mark"
    personal = "condition" in (left.kind, right.kind) and left.text not in words("applicant")
    return quantity.unit != "money" and (personal or left.text in words("reference"))
