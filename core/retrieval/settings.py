"""Which encoder embeds text, and where vectors are kept."""

from typing import Literal

from pydantic import Field, SecretStr

from core.settings import Settings


class SearchSettings(Settings):
    encoder: str = "all-MiniLM-L6-v2"
    """A preset's name, a model on the hub, a folder, or `none` for keywords alone."""
    encoder_runtime: Literal["auto", "torch"] = "auto"
    encoder_query_prompt: str | None = None
    encoder_document_prompt: str | None = None
    encoder_dimensions: int | None = Field(default=None, gt=0)
    encoder_threads: int = Field(default=0, ge=0)
    reranker: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    """A BERT cross-encoder on the hub, its folder, or `none`."""
    chroma_url: str | None = None
    pinecone_api_key: SecretStr | None = Field(default=None, validation_alias="PINECONE_API_KEY")
    pinecone_index: str = Field(default="munshi", validation_alias="PINECONE_INDEX")
    pinecone_host: str | None = Field(default=None, validation_alias="PINECONE_HOST")
