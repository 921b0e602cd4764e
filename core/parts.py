"""The backends of one home. Each is imported on first use, so that none pays for the others."""

from functools import cached_property
from typing import TYPE_CHECKING

from core.backend import Pack, Shelf
from core.home import Home

if TYPE_CHECKING:
    from core.cases.backend import Cases
    from core.credit.backend import Credit
    from core.graph import KnowledgeGraph
    from core.loans.backend import Loans
    from core.statutes.backend import Statutes


class Parts:
    def __init__(self, home: Home) -> None:
        self.home = home

    @cached_property
    def loans(self) -> "Loans":
        from core.loans.backend import Loans

        return Loans(self.home)

    @cached_property
    def credit(self) -> "Credit":
        from core.credit.backend import Credit

        return Credit(self.home, self.loans)

    @cached_property
    def statutes(self) -> "Statutes":
        from core.statutes.backend import Statutes

        return Statutes(self.home)

    @cached_property
    def cases(self) -> "Cases":
        from core.cases.backend import Cases

        return Cases(self.home, twins=lambda act, section: self.statutes.twins(act, section))

    @cached_property
    def graph(self) -> "KnowledgeGraph":
        from core.graph import KnowledgeGraph

        return KnowledgeGraph(self)

    def shelf(self, pack: Pack) -> Shelf:
        shelf: Shelf = getattr(self, pack)
        return shelf
