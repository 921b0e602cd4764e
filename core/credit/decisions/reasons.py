"""Why the model gave each application its probability."""

from functools import cache

import numpy as np

from core.credit.application.table import ApplicationTable
from core.credit.model.fields import BLANK, BLANK_NUMBER, LOAN_TO_INCOME
from core.credit.model.inputs import Flags, Floats, loan_to_income
from core.credit.model.wording import subject
from core.credit.results import Factor

MOST_REASONS = 4
_LEAST_EFFECT = 0.0015
"""Anything smaller is within the noise of the trees."""


class Reasons:
    """The largest contributions. Short of approval, those against the applicant come first."""

    def __init__(
        self, table: ApplicationTable, effects: Floats, approved: Flags, currency: str | None
    ) -> None:
        self._fields = [table.model.known[name] for name in table.model.encoding.names]
        self._currency, names = currency, table.model.encoding.names
        ratio = loan_to_income(table.numbers("loan_amnt"), table.numbers("annual_inc")).round()
        columns = table.columns | {LOAN_TO_INCOME.name: ratio}
        self._columns = [columns.get(name, ratio) for name in names]
        self._effects = effects = effects.copy()
        if "sub_grade" in table.used and "grade" in names:  # they are one fact
            grade, both = names.index("grade"), table.used["sub_grade"]
            effects[both, names.index("sub_grade")] += effects[both, grade]
            effects[both, grade] = 0
        size = np.abs(effects)
        rank = np.where(size < _LEAST_EFFECT, 0, size + 10 * (~approved[:, None] & (effects > 0)))
        order = np.argsort(-rank, axis=1, kind="stable")[:, :MOST_REASONS]
        self._order = np.where(np.take_along_axis(rank, order, axis=1) > 0, order, -1)

    def texts(self) -> list[list[str]]:
        texts = np.full(self._order.shape, "", dtype=object)
        for place, field in enumerate(self._fields):
            rows, ranks = np.nonzero(self._order == place)
            values = self._columns[place][rows].tolist()
            subjects = {value: subject(field, value, self._currency) for value in set(values)}
            tenths = np.rint(1000 * self._effects[rows, place]).astype(int).tolist()
            moves = map(_moves, tenths)
            texts[rows, ranks] = [subjects[it] + how for it, how in zip(values, moves, strict=True)]
        return [row if row[-1] else list(filter(None, row)) for row in texts.tolist()]

    def of(self, at: int) -> tuple[Factor, ...]:
        factors = []
        for place in (it for it in self._order[at].tolist() if it >= 0):
            field, effect = self._fields[place], float(self._effects[at, place])
            value = self._columns[place].tolist()[at]
            text = subject(field, value, self._currency) + _moves(round(1000 * effect))
            if not isinstance(value, str):
                value = BLANK if value == BLANK_NUMBER else value if value % 1 else int(value)
            factors.append(
                Factor(field=field.name, value=value, effect=round(effect, 4), text=text)
            )
        return tuple(factors)


@cache
def _moves(tenths: int) -> str:
    return f" {'raises' if tenths > 0 else 'lowers'} the risk by {abs(tenths) / 10:.1f} points"
