"""What was asked, as a typed value. Text, buttons, forms and schedules all become one of these."""

import hashlib
from datetime import date
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import Field, TypeAdapter

from core.value import Value

Route = Literal[
    "cohort",
    "predict",
    "statute",
    "case_search",
    "similar_cases",
    "case_outcome",
    "help",
    "unknown",
]
Area = Literal["loans", "accounts", "credit", "law"]
ALL_AREAS: frozenset[Area] = frozenset(get_args(Area))
Job = Literal["cohort", "predict", "law", "case"]
Scalar = str | int | float
Metric = Literal[
    "default_rate",
    "loan_count",
    "avg_interest_rate",
    "avg_loan_amount",
    "avg_dti",
    "avg_income",
    "default_count",
    "total_amount",
    "share",
    "weighted_default_rate",
    "loss_rate",
    "net_return",
]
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


class CohortQuery(BaseQuery):
    route = "cohort"
    area = "loans"
    reading_keys = ("group_by", "filters", "ranges", "metric")

    kind: Literal["cohort"] = "cohort"
    group_by: tuple[str, ...] = ()
    filters: dict[str, tuple[Scalar, ...]] = {}
    ranges: dict[str, tuple[int | float | None, int | float | None]] = {}
    strict: dict[str, tuple[Literal["low", "high"], ...]] = {}
    """The ends of `ranges` that are left out."""
    metric: Metric | None = None
    order: Literal["highest", "lowest"] | None = None
    limit: int | None = None
    analysis: Literal["table", "gap", "curve"] = "table"
    """`gap` splits a difference into mix and rates; `curve` follows months on book."""
    view: Literal["table", "query", "csv"] = "table"

    def reading(self) -> dict[str, Any]:
        strict = {"strict": {key: list(ends) for key, ends in self.strict.items()}}
        return super().reading() | (strict if self.strict else {})


class SparqlQuery(BaseQuery):
    route = "cohort"
    area = "loans"
    reading_keys = ("sparql",)

    kind: Literal["sparql"] = "sparql"
    sparql: str
    view: Literal["table", "csv"] = "table"

    @property
    def areas(self) -> tuple[Area, ...]:
        """The graph holds the law as well as the cohorts."""
        return ("loans", "law")


class PredictQuery(BaseQuery):
    route = "predict"
    area = "credit"
    reading_keys = ("features",)

    kind: Literal["predict"] = "predict"
    features: dict[str, Scalar] = {}
    """As typed, by the book's column names. The credit backend validates them."""
    before: dict[str, Scalar] | None = None
    """The application that a "what if" changed."""


class ModelQuery(BaseQuery):
    route = "predict"
    area = "credit"
    reading_keys = ("view",)

    kind: Literal["model"] = "model"
    view: Literal["card", "drift"] = "card"


class StatuteQuery(BaseQuery):
    route = "statute"
    area = "law"
    reading_keys = ("intent",)

    kind: Literal["statute"] = "statute"
    text: str
    """A self-contained question: a follow-up has its subject filled in."""
    follow_up: str = ""
    """A follow-up's own words. They say what is asked, and the rest of `text` is background."""
    follows: tuple[str, str] | None = None
    """The Act and section that led the thread's last answer. Search leans towards that Act."""
    intent: Intent = "unknown"
    acts: tuple[str, ...] = ()
    count: int | None = None


class ProvisionQuery(BaseQuery):
    route = "statute"
    area = "law"
    reading_keys = ("intent", "act", "section")

    kind: Literal["provision"] = "provision"
    act: str
    section: str
    intent: Intent = "factual"
    view: Literal["full", "references"] = "full"


class DatedEvent(Value):
    name: str | None = None
    """One of core/law/deadlines/events.toml, or None if the message left it unclear."""
    day: date


class DeadlineQuery(BaseQuery):
    route = "statute"
    area = "law"

    kind: Literal["deadline"] = "deadline"
    rule: str
    """One of core/law/deadlines/rules.toml."""
    events: tuple[DatedEvent, ...] = ()
    timeline: bool = False
    """Every step of the rule's procedure."""
    exclusion_first: bool = False
    """The date with the Supreme Court's exclusion of 2020-22 is the one asked for."""
    rivalled: bool = False
    """The asker was offered other rules too, so a word such as "NCLAT" answers the question."""
    problems: tuple[str, ...] = ()
    """Dates that could not be read. Such a query gets a question back."""

    def reading(self) -> dict[str, Any]:
        return {"intent": "temporal"} | self.model_dump(mode="json", include={"rule", "events"})


class CaseQuery(BaseQuery):
    area = "law"

    case_id: str | None = None
    case_name: str | None = None
    """Parties as typed, when they did not single out one stored case."""
    text: str = ""
    """The topic to search for, or pasted facts."""
    limit: int | None = None

    def reading(self) -> dict[str, Any]:
        return super().reading() | ({"case_id": self.case_id} if self.case_id else {})


class CaseSearchQuery(CaseQuery):
    route = "case_search"
    reading_keys = ("roles",)

    kind: Literal["case_search"] = "case_search"
    roles: tuple[Role, ...] = ()
    court: str | None = None
    years: tuple[int, ...] = ()
    provision: tuple[str | None, str] | None = None
    """Act code, if known, and section."""


class SimilarCasesQuery(CaseQuery):
    route = "similar_cases"

    kind: Literal["similar_cases"] = "similar_cases"


class CaseOutcomeQuery(CaseQuery):
    route = "case_outcome"

    kind: Literal["case_outcome"] = "case_outcome"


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
    | CaseSearchQuery
    | SimilarCasesQuery
    | CaseOutcomeQuery
    | HelpQuery
    | UnknownQuery,
    Field(discriminator="kind"),
]


class Reading(Value):
    """The router's verdict: its best query, and any rivals too close to rule out."""

    query: Query
    rivals: tuple[Query, ...] = ()


class Memory(Value):
    """What a follow-up can refer to."""

    query: Query
    items: tuple[Query, ...] = ()
    """What "the second one" means: a query for each thing that the last answer listed."""
    awaiting_reply: bool = False


@cache
def _adapter() -> TypeAdapter[Query]:
    return TypeAdapter(Query)


def parse_query(stored: str) -> Query:
    return _adapter().validate_json(stored)
