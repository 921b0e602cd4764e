"""Scores how well a passage answers a question, by reading the two together."""

import json
import logging
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from core.errors import UnavailableError
from core.retrieval.runtimes import hub_file, onnx_session
from core.retrieval.settings import SearchSettings

log = logging.getLogger(__name__)
_MAX_TOKENS = 160
_RETRY_SECONDS = 600


class Reranker:
    """The model is loaded on first use."""

    def __init__(self, settings: SearchSettings) -> None:
        # With no encoder, search is by keywords alone, and fetches no model.
        self._name = "none" if settings.encoder == "none" else settings.reranker
        self._threads = settings.encoder_threads
        self._model: _CrossEncoder | None = None
        self._retry_at = 0.0
        self._loading = threading.Lock()

    def scores(self, question: str, passages: Sequence[str]) -> list[float]:
        """Log-odds, from about -11 to 11. Raises UnavailableError when there is no model."""
        model = self._loaded()
        return [model.score(question, passage) for passage in passages]

    def prepare(self) -> None:
        """Fetch the model if it can be had, so that no question waits for that."""
        with suppress(UnavailableError):
            self._loaded()

    def _loaded(self) -> "_CrossEncoder":
        if self._name == "none":
            raise UnavailableError("No reranker is set.")
        with self._loading:
            if self._model is None and time.monotonic() >= self._retry_at:
                try:
                    self._model = _CrossEncoder(self._name, self._threads)
                except Exception as error:  # the hub's client raises many unrelated types
                    log.warning("Cannot load the reranker (%s)", type(error).__name__)
                    self._retry_at = time.monotonic() + _RETRY_SECONDS
        if self._model is None:
            raise UnavailableError(f"The reranker {self._name} could not be loaded.")
        return self._model


class _CrossEncoder:
    def __init__(self, name: str, threads: int) -> None:
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        from core.retrieval.bert import cross_encoder_graph

        config, weights, tokenizer = (
            str(Path(name, file)) if Path(name).is_dir() else hub_file(name, file)
            for file in ("config.json", "model.safetensors", "tokenizer.json")
        )
        graph = cross_encoder_graph(json.loads(Path(config).read_bytes()), load_file(weights))
        self._session = onnx_session(graph, threads=threads)
        self._tokenizer = Tokenizer.from_file(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)

    def score(self, question: str, passage: str) -> float:
        tokens = self._tokenizer.encode(question, passage)
        inputs = {
            "word": np.array([tokens.ids]),
            "token_type": np.array([tokens.type_ids]),
            "position": np.arange(len(tokens.ids))[None],
        }
        return float(self._session.run(None, inputs)[0].item())
