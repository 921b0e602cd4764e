"""What every kind of Query has, and the words for routes, areas and roles."""

import hashlib
from typing import Any, ClassVar, Literal, get_args

from core.query.model_reading import ModelReading
from core.value import Value

Route = Literal[
    "cohort",
    "predict",
    "statute",
    "case_search",
    "similar_cases",
    "case_outcome",
    "document",
    "recovery",
    "help",
    "unknown",
]
Area = Literal["loans", "accounts", "credit", "law"]
ALL_AREAS: frozenset[Area] = frozenset(get_args(Area))
Job = Literal["cohort", "predict", "law", "case"]
ACCOUNT_IDS = frozenset({"loan_id", "borrower_id", "row"})
Intent = Literal[
    "definitional", "factual", "procedural", "comparative", "temporal", "exploratory", "unknown"
]
Role = Literal[
    "Facts",
    "Issue",
    "Arguments of Petitioner",
    "Arguments of Respondent",
    "Reasoning",
    "Decision",
    "None",
]


class BaseQuery(Value):
    route: ClassVar[Route]
    area: ClassVar[Area | None] = None
    """The area that it belongs to. Help and refusals have none."""
    reading_keys: ClassVar[tuple[str, ...]] = ()

    unsupported: tuple[str, ...] = ()
    """Words that narrow the question and cannot be honoured. Such a query is never run."""
    remarks: tuple[str, ...] = ()
    """What the asker should know about the reading: a corrected typo, another currency."""
    page: int = 0
    model_reading: ModelReading | None = None

    @property
    def id(self) -> str:
        """A digest of the content, so that blocks can name a query without touching storage."""
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:32]

    @property
    def areas(self) -> tuple[Area, ...]:
        """Every permission that running it takes. One that shows single loans adds `accounts`."""
        return (self.area,) if self.area else ()

    def reading(self) -> dict[str, Any]:
        return self.model_dump(mode="json", include=set(self.reading_keys))
