"""What was asked, as a typed value. Text, buttons, forms and schedules all become one of these."""

from functools import cache
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from core.query.base import ACCOUNT_IDS, ALL_AREAS, Area, BaseQuery, Intent, Job, Role, Route
from core.query.book import (
    CohortQuery,
    RecoveryListQuery,
    RecoveryQuery,
    RemediesQuery,
    SparqlQuery,
    Synonym,
    SynonymQuery,
)
from core.query.credit import Asking, ModelQuery, PredictQuery
from core.query.expressions import (
    Scalar,
)
from core.query.law import (
    CaseOutcomeQuery,
    CaseQuery,
    CaseSearchQuery,
    DatedEvent,
    DeadlineQuery,
    DocumentQuery,
    ProvisionQuery,
    SimilarCasesQuery,
    StatuteQuery,
)
from core.value import Value

__all__ = [
    "ACCOUNT_IDS",
    "ALL_AREAS",
    "Area",
    "Asking",
    "BaseQuery",
    "CaseOutcomeQuery",
    "CaseQuery",
    "CaseSearchQuery",
    "CohortQuery",
    "DatedEvent",
    "DeadlineQuery",
    "DocumentQuery",
    "HelpQuery",
    "Intent",
    "Job",
    "Memory",
    "ModelQuery",
    "PredictQuery",
    "ProvisionQuery",
    "Query",
    "Reading",
    "RecoveryListQuery",
    "RecoveryQuery",
    "RemediesQuery",
    "Role",
    "Route",
    "Scalar",
    "SimilarCasesQuery",
    "SparqlQuery",
    "StatuteQuery",
    "Suggestion",
    "Synonym",
    "SynonymQuery",
    "UnknownQuery",
    "parse_query",
]


class HelpQuery(BaseQuery):
    route = "help"

    kind: Literal["help"] = "help"


class UnknownQuery(BaseQuery):
    route = "unknown"

    kind: Literal["unknown"] = "unknown"
    reason: str = ""
    suggestions: tuple[str, ...] = ()
    """The nearest questions that work."""


Query = Annotated[
    CohortQuery
    | SparqlQuery
    | PredictQuery
    | ModelQuery
    | StatuteQuery
    | ProvisionQuery
    | DeadlineQuery
    | RemediesQuery
    | RecoveryListQuery
    | CaseSearchQuery
    | SimilarCasesQuery
    | CaseOutcomeQuery
    | SynonymQuery
    | DocumentQuery
    | HelpQuery
    | UnknownQuery,
    Field(discriminator="kind"),
]


class Suggestion(Value):
    label: str
    query: Query


class Reading(Value):
    """The router's verdict: its best query, and any rivals too close to rule out."""

    query: Query
    rivals: tuple[Query, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()
    """For a query that cannot be run, the nearest that can."""


class Memory(Value):
    """What a follow-up can refer to."""

    query: Query
    items: tuple[Query, ...] = ()
    """What "the second one" means: a query for each thing that the last answer listed."""
    awaiting_reply: bool = False
    document: DocumentQuery | None = None
    """The thread's document, which can be asked about again after other questions."""


@cache
def _adapter() -> TypeAdapter[Query]:
    return TypeAdapter(Query)


def parse_query(stored: str) -> Query:
    return _adapter().validate_json(stored)
