"""What a backend gives back, whatever will draw it."""

from typing import Any, Literal

from pydantic import SerializeAsAny

from core.query import Query
from core.value import Value

Status = Literal["answered", "needs_input", "not_found", "unsupported"]


class Step(Value):
    """Something to ask next. It is drawn as a button, or as an option of the named menu."""

    label: str
    query: Query
    menu: str | None = None


class Grid(Value):
    """A table as words. The first `labels` columns are text, and the rest are figures."""

    head: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    labels: int
    caption: str = ""


class Download(Value):
    filename: str
    content: str | bytes

    @property
    def as_bytes(self) -> bytes:
        return self.content.encode() if isinstance(self.content, str) else self.content


class Answer(Value):
    query: Query
    status: Status = "answered"
    read_as: str = ""
    """How the question was read, in a line. Left empty, the assistant puts the query into words."""
    summary: str
    """The answer in a sentence or two. It is also the notification's text."""
    detail: str = ""
    """The rest of the answer as plain text, for wherever blocks cannot be drawn."""
    data: SerializeAsAny[Value] | None = None
    notes: tuple[str, ...] = ()
    source: str = ""
    """Where the answer comes from, its size and its as-of date."""
    steps: tuple[Step, ...] = ()
    items: tuple[Query, ...] = ()
    """A query that opens each listed thing, in the order shown."""
    download: Download | None = None
    question: str = ""
    elapsed_ms: float = 0.0

    @property
    def text(self) -> str:
        parts = (self.read_as, self.summary, self.detail, *self.notes, self.source)
        return "\n".join(part for part in parts if part)

    @property
    def offered(self) -> tuple[Query, ...]:
        """Every query that a button on this answer may name."""
        return (self.query, *(step.query for step in self.steps), *self.items)

    def to_json(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "route": self.query.route,
            "status": self.status,
            "reading": self.query.reading(),
            "data": self.data.model_dump(mode="json") if self.data else {},
            "text": self.text,
            "notes": list(self.notes),
            "elapsed_ms": self.elapsed_ms,
        }
