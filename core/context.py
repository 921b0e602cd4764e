"""Who is asking, and where."""

from datetime import datetime

from core.query import ALL_AREAS, Area
from core.value import Value

WORKSPACE = "workspace"
"""The scope of what everybody may see. Any other scope is the id of one conversation."""


class RequestKey(Value):
    """Names one request, and is the same each time that request is run again."""

    id: str
    at: datetime


class Context(Value):
    user: str = "local"
    conversation: str = "local"
    thread: str | None = None
    """Where follow-ups are remembered. Without it every question stands alone."""
    addressed: bool = True
    """False for a thread reply that did not mention the bot, and may be meant for a colleague."""
    areas: frozenset[Area] = ALL_AREAS
    """What the asker may see here. Help, suggestions and refusals keep to it."""
    request: RequestKey | None = None
    """With it, running a request again records no second decision."""

    @property
    def scopes(self) -> tuple[str, str]:
        return (WORKSPACE, self.conversation)
