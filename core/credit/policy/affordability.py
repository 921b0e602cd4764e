"""The new instalment, and the share of income that all instalments would take."""

from typing import Any

import numpy as np

from core.credit.application.table import ApplicationTable
from core.credit.model.card import ModelCard
from core.credit.model.inputs import Floats
from core.loans.model.formats import format_money


def instalment(amount: Any, months: Any, yearly_rate: Any) -> Floats:
    """The equal monthly payment on a reducing balance. The rate is in percent."""
    monthly = np.maximum(np.asarray(yearly_rate, dtype=float) / 1200, 1e-9)
    return np.asarray(amount * monthly / -np.expm1(-np.maximum(months, 1) * np.log1p(monthly)))


class Affordability:
    """FOIR is the larger of what is stated and what the other figures add up to."""

    def __init__(self, table: ApplicationTable, card: ModelCard) -> None:
        self._table, self._currency = table, card.book.currency
        ratio, longest = table.model.known["dti"], table.model.inputs.get("term")
        self.stated_includes_new = "foir" in ratio.label.lower() or (
            "dti" not in table.model.inputs and self._currency == "INR"
        )
        """A FOIR counts the loan that is asked for. A debt-to-income ratio does not."""
        products = table.choices("product").tolist()
        usual = {name: card.terms_of(name) for name in set(products)}
        rates = {name: card.usual_rates.get(name, card.usual_rates.get("", 0)) for name in usual}
        fallback = longest.high if longest else np.nan
        terms = {name: it.terms[1] if it.terms else fallback for name, it in usual.items()}
        self.rate = _or_else(table.numbers("int_rate"), list(map(rates.get, products)))
        self.term = _or_else(table.numbers("term"), list(map(terms.get, products)))
        self.worked_out = instalment(table.numbers("loan_amnt"), self.term, self.rate)
        self.instalment = np.fmax(self.worked_out, table.numbers("installment"))
        self.income = np.maximum(table.numbers("annual_inc") / 12, 1e-6)
        self.new = 100 * self.instalment / self.income
        self._stated = stated = table.numbers("dti")
        others = 100 * table.numbers("obligations") / self.income
        self.is_whole = ~np.isnan(others + self.new)
        """Whether both the new instalment and the existing ones are known."""
        others = others if self.stated_includes_new else np.fmax(others, stated)
        unknown = np.isnan(self.new) & np.isnan(others)
        summed = np.where(unknown, np.nan, np.nan_to_num(self.new) + np.nan_to_num(others))
        self.foir = np.fmax(summed, stated).round(6)
        """In percent. Where a part is not known, it is the least that FOIR can be."""

    def words(self, at: int) -> str | None:
        """How one application's FOIR was arrived at."""
        foir, new, stated = self.foir[at], self.new[at], self._stated[at]
        if np.isnan(foir):
            return None
        if np.isnan(new):
            exact = self.stated_includes_new and stated == foir
            return f"FOIR {foir:.0f}%, " + ("as stated" if exact else "before the new instalment")
        payment = f"the instalment of {format_money(self.instalment[at], self._currency)}"
        if assumed := self._assumed(at):
            payment += f" ({assumed})"
        if self.income[at] < 1:
            return f"There is no income to pay {payment}"
        income = f"the monthly income of {format_money(self.income[at], self._currency)}"
        share = f"{new / 100:.1f} times" if new >= 150 else f"{new:.0f}% of"
        if self.stated_includes_new and stated == foir:
            return f"FOIR {foir:.0f}%, as stated; {payment} is {share} {income}"
        rest = f", and other debts take {foir - new:.0f}%" if foir - new >= 0.5 else ""
        return f"FOIR {foir:.0f}%: {payment} is {share} {income}{rest}"

    def _assumed(self, at: int) -> str:
        if self.instalment[at] != self.worked_out[at]:
            return ""
        parts = []
        if np.isnan(self._table.numbers("int_rate")[at]):
            rate = self.rate[at]
            parts.append(f"at the book's usual {rate:.1f}%" if rate else "before interest")
        if np.isnan(self._table.numbers("term")[at]):
            parts.append(f"over the book's longest term, {self.term[at]:.0f} months")
        return ", ".join(parts)


def loan_to_value(table: ApplicationTable) -> Floats:
    worked_out = 100 * table.numbers("loan_amnt") / np.maximum(table.numbers("security_value"), 1)
    return np.asarray(np.fmax(table.numbers("ltv"), worked_out).round(6))


def _or_else(given: Floats, otherwise: Any) -> Floats:
    return np.where(np.isnan(given), otherwise, given)
