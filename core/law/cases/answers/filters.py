"""The conditions of a search: which cases meet them, and how to say them."""

from collections.abc import Iterator

import numpy as np

from core.law.cases.answers.common import CaseLibrary
from core.law.cases.index.view import Mask
from core.law.cases.provisions import provision_label, with_counterparts
from core.law.cases.results import LENDER_RESULTS
from core.law.cases.search.names import is_court
from core.law.cases.search.sentences import topic
from core.query import CaseSearchQuery
from core.text.prose import counted


class CaseFilters:
    def __init__(self, library: CaseLibrary, query: CaseSearchQuery) -> None:
        self._entries = library.view.entries
        self._query = query
        self.topic = topic(query.text)
        self.provisions = (
            with_counterparts(query.provision, library.counterparts) if query.provision else []
        )
        self.mentions = (
            library.catalogue.citing(self.provisions, library.context.scopes)
            if self.provisions
            else {}
        )
        self.cases: Mask = np.array(
            [
                (not query.case_id or entry.case_id == query.case_id)
                and (not query.court or is_court(query.court, entry.court))
                and (not query.years or entry.year in query.years)
                and (not query.provision or entry.case_id in self.mentions)
                and (not query.lender_result or entry.lender_result == query.lender_result)
                and (not query.roles or any(entry.has(role) for role in query.roles))
                for entry in self._entries
            ],
            dtype=bool,
        )

    def read_as(self, subject: str) -> str:
        query = self._query
        years = sorted(query.years)
        unbroken = len(years) > 2 and years[-1] - years[0] == len(years) - 1
        parts = (
            subject,
            f"on “{self.topic[:200]}”" if self.topic else "",
            "what was held" if query.part == "holding" else " and ".join(query.roles),
            LENDER_RESULTS.get(query.lender_result),
            f"citing {provision_label(query.provision)}" if query.provision else "",
            query.court,
            f"{years[0]}–{years[-1]}" if unbroken else ", ".join(map(str, years)),
        )
        return " · ".join(part for part in parts if part)

    def notes(self) -> Iterator[str]:
        query = self._query
        if counterparts := self.provisions[1:]:
            yield f"Its counterpart counts too: {', '.join(map(provision_label, counterparts))}."
        if query.provision and not query.provision[0]:
            yield f"No Act was named, so {provision_label(query.provision)} of any Act counts."
        if query.case_id:
            return
        if query.lender_result:
            known = counted(sum(bool(entry.lender_result) for entry in self._entries), "judgment")
            yield (
                f"I could read a lender's or payee's result in {known}. It is the result of the "
                "whole matter, which may have turned on another point."
            )
        if query.court and (unknown := sum(not entry.court for entry in self._entries)):
            yield f"Left out, as the court could not be read: {counted(unknown, 'judgment')}."
        if query.years and (unknown := sum(not entry.date for entry in self._entries)):
            yield f"Left out, as the date could not be read: {counted(unknown, 'judgment')}."
