"""Questions that take both the book and the law."""

from core.answer import Answer
from core.errors import UnavailableError
from core.loans.backend import Loans
from core.query import RecoveryListQuery, RemediesQuery
from core.recovery.account import account_remedies
from core.recovery.portfolio import recovery_list
from core.text.dates import today


class Recovery:
    def __init__(self, loans: Loans) -> None:
        self._loans = loans

    def answer(self, query: RemediesQuery | RecoveryListQuery) -> Answer:
        if (book := self._loans.book()) is None:
            raise UnavailableError("No loan book is loaded. Run `munshi load loans`.")
        if isinstance(query, RemediesQuery):
            return account_remedies(query, self._loans, book.model, today())
        return recovery_list(query, self._loans, book.model, today())
