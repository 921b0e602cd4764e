"""Who is asking, and where."""

from core.value import Value

WORKSPACE = "workspace"
"""The scope of what everybody may see. Any other scope is the id of one conversation."""


class Context(Value):
    user: str = "local"
    conversation: str = "local"
    thread: str | None = None
    """Where follow-ups are remembered. Without it every question stands alone."""
    addressed: bool = True
    """False for a thread reply that did not mention the bot, and may be meant for a colleague."""

    @property
    def scopes(self) -> tuple[str, str]:
        return (WORKSPACE, self.conversation)
