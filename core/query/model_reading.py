"""The mark on a query that the reader model made."""

from typing import Literal

from core.value import Value


class ModelReading(Value):
    message: str
    """A digest of what was asked."""
    form: str
    """What the model filled in, as JSON. Dates such as "last month" stay as they were typed."""
    state: Literal["new", "remembered", "confirm", "forget"] = "new"
    """The last two are on buttons, and running the query does that."""
