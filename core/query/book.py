"""Questions about the book."""

from datetime import date
from typing import Any, Literal

from pydantic import model_validator

from core.query.analyses import Analysis, Assumptions, Roll, Vintage
from core.query.base import ACCOUNT_IDS, Area, BaseQuery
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
from core.query.released import FIRST_FORMAT, flat_reading, grouping_name, metric_name, upgraded
from core.value import Value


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


class SynonymQuery(BaseQuery):
    """Lists the synonyms that the workspace has confirmed, or forgets one."""

    route = "cohort"
    area = "loans"

    kind: Literal["synonym"] = "synonym"
    forget: str | None = None
