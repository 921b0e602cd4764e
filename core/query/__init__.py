"""What was asked, as a typed value. Text, buttons, forms and schedules all become one of these."""

import hashlib
from datetime import date
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import Field, TypeAdapter, model_validator

from core.query.analyses import Analysis, Assumptions, Roll, Vintage
from core.query.credit import Asking as Asking
from core.query.credit import CutOffAim, ModelView
from core.query.expressions import (
    Aggregate,
    Blank,
    Concentration,
    Condition,
    During,
    Grouping,
    Having,
    InTop,
    Listing,
    Measure,
    Share,
    all_of,
    conjuncts,
    key_of,
    own_fields,
    walk,
)
from core.query.expressions import Scalar as Scalar
from core.query.model_reading import ModelReading
from core.query.released import FIRST_FORMAT, flat_reading, grouping_name, metric_name, upgraded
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


class Synonym(Value):
    """A word of the workspace's own, and the book's word for it."""

    phrase: str
    meaning: str

    @staticmethod
    def folded(phrase: str) -> str:
        return " ".join(phrase.casefold().replace("-", " ").split())


class CohortQuery(BaseQuery):
    """Any question about the book. Its parts are in `core.query.expressions`."""

    route = "cohort"
    area = "loans"

    kind: Literal["cohort"] = "cohort"
    version: Literal[2] = 2
    measures: tuple[Measure, ...] = ()
    """With none, the book's usual one: its default rate if it has outcomes, or else a count."""
    group_by: tuple[Grouping, ...] = ()
    where: Condition | None = None
    having: tuple[Having, ...] = ()
    order: Literal["highest", "lowest"] | None = None
    order_by: Measure | None = None
    """Left out, it is the first measure."""
    limit: int | None = None
    skip: int = 0
    """Leading rows to pass over: 1 for "the second largest"."""
    limit_within: tuple[str, ...] = ()
    """Keys of groupings: "top 3 purposes in each grade" is within `grade`."""
    across: Literal["count", "mean"] | None = None
    """One figure over the result's rows: "how many states…", "average monthly disbursement"."""
    listing: Listing | None = None
    names_accounts: bool = False
    """It groups or filters by an id column other than the loan's or the borrower's."""
    as_of: date | None = None
    """The reporting date, in a book of snapshots. Left out, it is the latest."""
    since: date | None = None
    """The opening date of a roll rate or of a change. Left out, it is the snapshot before."""
    analysis: Analysis = "table"
    explain_by: str | None = None
    """The dimension whose mix is to explain a gap or a change."""
    roll: Roll | None = None
    vintage: Vintage | None = None
    assumptions: Assumptions | None = None
    view: Literal["table", "query", "csv", "xlsx"] = "table"
    implied: bool = False
    """Whether the measures were not named, as a count is not in "loans by state"."""
    confirms: Synonym | None = None
    """On a button that offers a meaning for an unknown word. Running the query remembers it."""

    @model_validator(mode="before")
    @classmethod
    def _upgrade(cls, given: Any) -> Any:
        is_old = isinstance(given, dict) and not FIRST_FORMAT.isdisjoint(given)
        return upgraded(given) if is_old else given

    @property
    def areas(self) -> tuple[Area, ...]:
        single = self.listing or self.names_accounts or not ACCOUNT_IDS.isdisjoint(self.revealed)
        return ("loans", "accounts") if single else ("loans",)

    @property
    def revealed(self) -> set[str]:
        """The fields whose values the answer shows or picks. Counting them reveals none."""
        named = {it for it in (*self.group_by, self.explain_by) if isinstance(it, str)}
        for node in walk(self):
            counts = isinstance(node, Aggregate) and node.function in ("count", "distinct")
            ranks = isinstance(node, InTop) and self.view != "query"  # its SQL lists them
            if not (counts or ranks or isinstance(node, Concentration | Blank)):
                named |= own_fields(node)
        return named

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(key_of(grouping) for grouping in self.group_by)

    def reading(self) -> dict[str, Any]:
        first = self.measures[0] if self.measures else None
        part = first.where if isinstance(first, Share) else None
        reading = {
            "group_by": [grouping_name(grouping) for grouping in self.group_by],
            **flat_reading(conjuncts(all_of(self.where, part))),
            "metric": metric_name(first) if first and not self.implied else None,
        }
        if len(self.measures) > 1:
            reading["measures"] = [metric_name(measure) for measure in self.measures]
        return reading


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
    asking: Asking = "decision"
    others: tuple[dict[str, Scalar], ...] = ()
    """The further applicants of one message."""
    doubt: str = ""
    """A question back, where the message could mean two things. Nothing is scored."""


class ModelQuery(BaseQuery):
    route = "predict"
    area = "credit"
    reading_keys = ("view",)

    kind: Literal["model"] = "model"
    view: ModelView = "card"
    field: str | None = None
    """The input that is asked about, where it is not the model's own score."""
    aim: CutOffAim | None = None
    where: Condition | None = None
    group_by: tuple[Grouping, ...] = ()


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


class RecoveryQuery(BaseQuery):
    route = "recovery"
    area = "law"

    @property
    def areas(self) -> tuple[Area, ...]:
        return ("law", "accounts")


class RemediesQuery(RecoveryQuery):
    reading_keys = ("loan_id",)

    kind: Literal["remedies"] = "remedies"
    loan_id: str


class RecoveryListQuery(RecoveryQuery):
    """A question about the book, narrowed by the law."""

    kind: Literal["recovery_list"] = "recovery_list"
    book: CohortQuery = CohortQuery()
    remedy: str | None = None
    """One of core/recovery/remedies.toml, which must be open."""
    time_bar: During | None = None
    """When limitation ends. With an `anchor`, the period moves on with the calendar."""

    def reading(self) -> dict[str, Any]:
        return self.book.reading() | self.model_dump(mode="json", include={"remedy", "time_bar"})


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
    part: Literal["holding", "precedents", "citing", "leading"] | None = None
    """Of one case: what it held, the cases it cites, or those citing it. Or the leading cases."""
    lender_result: Literal["won", "lost", "mixed"] | None = None


class SimilarCasesQuery(CaseQuery):
    route = "similar_cases"

    kind: Literal["similar_cases"] = "similar_cases"


class CaseOutcomeQuery(CaseQuery):
    route = "case_outcome"

    kind: Literal["case_outcome"] = "case_outcome"


class SynonymQuery(BaseQuery):
    """Lists the synonyms that the workspace has confirmed, or forgets one."""

    route = "cohort"
    area = "loans"

    kind: Literal["synonym"] = "synonym"
    forget: str | None = None


class DocumentQuery(BaseQuery):
    route = "document"
    area = "law"
    reading_keys = ("name", "view")

    kind: Literal["document"] = "document"
    document_id: str = ""
    """Empty for a file that is not stored."""
    name: str
    text: str = ""
    """The question. With none, an agreement gives its key terms and a notice its checks."""
    view: Literal["clauses", "terms", "checks"] = "clauses"
    """What the question turned out to ask for, which depends on the document."""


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
