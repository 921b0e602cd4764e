"""The words that a loaded book adds to what the router understands."""

from core.query import Scalar
from core.value import Value


class BookVocabulary(Value):
    book: str
    """Changes with every load, so it serves as a cache key."""
    dimensions: dict[str, tuple[Scalar, ...]]
    """What the book can be grouped and filtered by, with the values that it holds."""
    numbers: tuple[str, ...]
    """The columns that take a range."""
    currency: str | None
    """An ISO code, if it is known."""
