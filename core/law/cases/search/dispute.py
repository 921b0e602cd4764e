"""What similar cases are sought for: a stored judgment, or pasted facts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from core.law.cases.analysis.lender import speaks_of_debt
from core.law.cases.judgment import Judgment
from core.law.cases.reading.provisions import cited_provisions
from core.law.cases.storage.entry import CaseRecord, Provision
from core.query import Role
from core.text.sentences import split_sentences

WEIGHTS: dict[Role, float] = {"Facts": 0.4, "Reasoning": 0.3, "Issue": 0.3}
"""The roles that cases are compared in."""


@dataclass(frozen=True)
class Dispute:
    texts: Mapping[Role, Mapping[int, str]]
    """For each compared role that it has, its sentences by position."""
    provisions: Sequence[Provision]
    entry: CaseRecord | None = None

    @classmethod
    def pasted(cls, facts: str) -> Self:
        return cls({"Facts": dict(enumerate(split_sentences(facts) or [facts]))}, _cited(facts))

    @classmethod
    def stored(cls, entry: CaseRecord, judgment: Judgment) -> Self:
        texts: dict[Role, dict[int, str]] = {role: {} for role in WEIGHTS}
        for position, sentence in enumerate(judgment.sentences):
            if sentence.role in texts and position not in judgment.operative:
                texts[sentence.role][position] = sentence.text
        cited = [(provision.act, provision.section) for provision in judgment.provisions]
        return cls({role: found for role, found in texts.items() if found}, cited, entry)

    @property
    def about_lending(self) -> bool:
        return speaks_of_debt([text for found in self.texts.values() for text in found.values()])

    def as_if_pending(self) -> Self:
        """Without the court's reasoning, and the provisions that only the reasoning cites."""
        texts = dict(self.texts)
        texts.pop("Reasoning", None)
        told = " ".join(text for found in texts.values() for text in found.values())
        return replace(self, texts=texts, provisions=_cited(told))


def _cited(text: str) -> list[Provision]:
    return [(provision.act, provision.section) for provision in cited_provisions(text)]
