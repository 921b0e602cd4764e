"""Text to unit vectors. The model is loaded on first use."""

import hashlib
import logging
import threading
import time
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path

import numpy as np

from core.datasets.loadable import Progress, no_progress
from core.errors import UnavailableError
from core.retrieval.cache import EmbeddingCache
from core.retrieval.runtimes import OnnxRuntime, Runtime, TorchRuntime, Vectors
from core.retrieval.settings import SearchSettings

log = logging.getLogger(__name__)
_CHUNK = 512
_RETRY_SECONDS = 60


@dataclass(frozen=True)
class EncoderModel:
    name: str
    int8_repo: str | None = None
    dimensions: int | None = None
    query_prompt: str | None = None
    document_prompt: str | None = None


PRESETS = {
    "all-MiniLM-L6-v2": EncoderModel(
        "sentence-transformers/all-MiniLM-L6-v2", "Xenova/all-MiniLM-L6-v2"
    ),
    "embeddinggemma-300M": EncoderModel(
        "google/embeddinggemma-300M",
        dimensions=384,
        query_prompt="Retrieval-query",
        document_prompt="Retrieval-document",
    ),
}


def _chosen(settings: SearchSettings) -> EncoderModel:
    named = (m for key, m in PRESETS.items() if settings.encoder in (key, m.name))
    model = next(named, EncoderModel(settings.encoder))
    return replace(
        model,
        int8_repo=model.int8_repo if settings.encoder_runtime == "auto" else None,
        dimensions=settings.encoder_dimensions or model.dimensions,
        query_prompt=settings.encoder_query_prompt or model.query_prompt,
        document_prompt=settings.encoder_document_prompt or model.document_prompt,
    )


class Encoder:
    """Both embedding methods raise UnavailableError when there is no model to be had."""

    def __init__(self, settings: SearchSettings, cache: Path) -> None:
        self.model = _chosen(settings)
        self.fingerprint = hashlib.sha256(repr(astuple(self.model)).encode()).hexdigest()[:12]
        """Indexes record this, and are rebuilt when it changes."""
        self._threads = settings.encoder_threads
        self._cache = EmbeddingCache(cache, self.fingerprint)
        self._runtime: Runtime | None = None
        self._retry_at = 0.0
        self._loading = threading.Lock()

    def embed_queries(self, texts: Sequence[str]) -> Vectors:
        return self._embed(texts, self.model.query_prompt)

    def embed_documents(
        self,
        texts: Sequence[str],
        progress: Progress = no_progress,
        *,
        task: str = "Embedding",
        cache: bool = True,
    ) -> Vectors:
        """Pass `cache=False` for text that somebody may later delete."""

        def embed(batch: Sequence[str]) -> Vectors:
            return self._embed(batch, self.model.document_prompt)

        chunks = []
        for start in range(0, len(texts), _CHUNK):
            batch = texts[start : start + _CHUNK]
            chunks.append(self._cache.through(batch, embed) if cache else embed(batch))
            progress(task, start + len(batch), len(texts))
        return np.concatenate(chunks) if chunks else np.empty((0, 0), dtype=np.float32)

    def _embed(self, texts: Sequence[str], prompt: str | None) -> Vectors:
        vectors = self._loaded().encode(texts, prompt)[:, : self.model.dimensions]
        unit: Vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit

    def _loaded(self) -> Runtime:
        if self.model.name == "none":
            raise UnavailableError("No encoder is set (MUNSHI_ENCODER is none).")
        with self._loading:
            if self._runtime is None and time.monotonic() >= self._retry_at:
                self._runtime = self._load()
                self._retry_at = time.monotonic() + _RETRY_SECONDS
        if self._runtime is None:
            raise UnavailableError(f"The encoder {self.model.name} could not be loaded.")
        return self._runtime

    def _load(self) -> Runtime | None:
        # The hub's client and the runtimes raise many unrelated types; all mean "no model".
        if self.model.int8_repo:
            try:
                return OnnxRuntime(self.model.int8_repo, threads=self._threads)
            except Exception as error:
                log.warning("No int8 build of the encoder (%s)", type(error).__name__)
        try:
            return TorchRuntime(self.model.name, threads=self._threads)
        except Exception as error:
            log.warning("Cannot load the encoder %s (%s)", self.model.name, type(error).__name__)
            return None
