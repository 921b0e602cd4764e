"""The one protocol that embedded Chroma, a Chroma server and Pinecone all meet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from core.retrieval.runtimes import Vectors

Field = str | int | float | bool
Metadata = Mapping[str, Field]
Where = Mapping[str, Sequence[Field]]
"""Each named field must hold one of its listed values."""


@dataclass(frozen=True)
class Space:
    """Where a set of vectors lives. Vectors of different encoders never share one."""

    namespace: str
    encoder: str
    """The encoder's fingerprint."""
    split_by: str | None = None
    """A field that most searches filter on. Chroma keeps a collection for each of its values."""


@dataclass(frozen=True)
class Hit:
    id: str
    score: float
    """Cosine similarity, which on unit vectors equals 1 - squared L2 / 2."""
    metadata: Metadata


class VectorStore(Protocol):
    """Every method raises UnavailableError when the store is away. Writes show once they return."""

    @property
    def identity(self) -> str:
        """Changes when the store is another one. What was indexed must then be indexed again."""

    def upsert(
        self, space: Space, ids: Sequence[str], vectors: Vectors, metadata: Sequence[Metadata]
    ) -> None: ...

    def query(
        self,
        space: Space,
        vector: Vectors,
        *,
        limit: int,
        where: Where | None = None,
        with_metadata: bool = False,
    ) -> list[Hit]:
        """Nearest first. Reading the metadata takes Chroma several times as long as the search."""

    def fetch(self, space: Space, ids: Sequence[str]) -> dict[str, Vectors]:
        """Unknown ids are left out."""

    def ids(self, space: Space) -> set[str]: ...

    def delete(self, space: Space, ids: Sequence[str]) -> None: ...

    def drop(self, space: Space) -> None: ...

    def close(self) -> None: ...
