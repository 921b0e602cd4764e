"""The limits on one SPARQL query."""

from pydantic import Field

from core.settings import Settings


class SparqlSettings(Settings):
    sparql_seconds: float = Field(default=5, gt=0, le=600)
    sparql_rows: int = Field(default=1_000, ge=1, le=100_000)
