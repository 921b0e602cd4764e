"""The models and vector stores that the settings choose. Nothing is opened until it is used."""

from functools import partial
from pathlib import Path

from core.retrieval.chroma import ChromaStore, server_client
from core.retrieval.embedded import EmbeddedChroma
from core.retrieval.encoder import Encoder
from core.retrieval.pinecone import PineconeStore
from core.retrieval.reranker import Reranker
from core.retrieval.settings import SearchSettings
from core.retrieval.store import VectorStore


class SearchToolkit:
    def __init__(self, home: Path, cache: Path, settings: SearchSettings | None = None) -> None:
        settings = settings or SearchSettings()
        self.encoder = Encoder(settings, cache)
        self.reranker = Reranker(settings)
        self.statute_store: VectorStore = (
            ChromaStore(partial(server_client, settings.chroma_url))
            if settings.chroma_url
            else EmbeddedChroma(home / "chroma")
        )
        self.case_store: VectorStore = self.statute_store
        if key := settings.pinecone_api_key:
            self.case_store = PineconeStore(
                api_key=key.get_secret_value(),
                index=settings.pinecone_index,
                host=settings.pinecone_host,
            )

    def close(self) -> None:
        self.statute_store.close()
        self.case_store.close()
