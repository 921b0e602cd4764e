"""The backends of one home. Each is imported on first use, so that none pays for the others."""

from functools import cached_property
from typing import TYPE_CHECKING

from core.datasets.loadable import Loadable, Pack
from core.graph.store import GraphSource
from core.storage.home import Home

if TYPE_CHECKING:
    from core.credit.backend import Credit
    from core.graph.backend import KnowledgeGraph
    from core.law.cases.backend import Cases
    from core.law.deadlines.backend import Deadlines
    from core.law.statutes.backend import Statutes
    from core.loans.backend import Loans
    from core.recovery.backend import Recovery


class Backends:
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
        from core.law.deadlines.reading.undated import known_limits
        from core.law.statutes.backend import Statutes

        return Statutes(self.home, known_limits=known_limits)

    @cached_property
    def deadlines(self) -> "Deadlines":
        from core.law.deadlines.backend import Deadlines

        return Deadlines(self.statutes.corpus.snapshot)

    @cached_property
    def recovery(self) -> "Recovery":
        from core.recovery.backend import Recovery

        return Recovery(self.loans)

    @cached_property
    def cases(self) -> "Cases":
        from core.law.cases.backend import Cases

        return Cases(
            self.home, counterparts=lambda act, section: self.statutes.equivalents(act, section)
        )

    @cached_property
    def graph(self) -> "KnowledgeGraph":
        from core.graph.backend import KnowledgeGraph

        return KnowledgeGraph(self.home.generations, self.graph_sources())

    def graph_sources(self) -> list[GraphSource]:
        loans, statutes, cases = self.loans, self.statutes, self.cases

        def book_name() -> str | None:
            book = loans.book()
            if book and book.in_database:  # its name outlasts a refresh
                return f"{book.path.name}-{book.name}"
            return book.name if book else None

        return [
            GraphSource("Loans", loans.holding, book_name, turtle=loans.turtle),
            GraphSource(
                "Statutes", statutes.holding, statutes.graph_version, triples=statutes.triples
            ),
            GraphSource("Cases", cases.holding, cases.graph_version, triples=cases.triples),
        ]

    def holder(self, pack: Pack) -> Loadable:
        holder: Loadable = getattr(self, pack)
        return holder
