"""Two ways to run an embedding model. Both return vectors that are not yet normalised."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
_TOKENS_PER_BATCH = 2048  # larger batches are no faster on a CPU, and hold more memory


class Runtime(Protocol):
    def encode(self, texts: Sequence[str], prompt: str | None) -> Vectors: ...


def hub_file(repo: str, filename: str) -> str:
    """A model file, from the local cache if it is there, so that the hub may be away."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(repo, filename)
    return cached if isinstance(cached, str) else hf_hub_download(repo, filename)


def onnx_session(model: str | bytes, *, threads: int) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Spinning threads compete with BLAS and with the other questions in flight.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


class OnnxRuntime:
    """A mean-pooled BERT model in int8. It starts in a fraction of PyTorch's time and memory."""

    def __init__(self, repo: str, *, threads: int, max_tokens: int = 256) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(hub_file(repo, "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(max_tokens)
        self._session = onnx_session(hub_file(repo, "onnx/model_quantized.onnx"), threads=threads)

    def encode(self, texts: Sequence[str], prompt: str | None) -> Vectors:
        tokens = [self._tokenizer.encode((prompt or "") + text).ids for text in texts]
        longest_first = sorted(range(len(texts)), key=lambda i: -len(tokens[i]))
        batches, start = [], 0
        while start < len(texts):
            size = max(1, _TOKENS_PER_BATCH // len(tokens[longest_first[start]]))
            batches.append(self._run([tokens[i] for i in longest_first[start : start + size]]))
            start += size
        return np.concatenate(batches)[np.argsort(longest_first)]

    def _run(self, batch: list[list[int]]) -> Vectors:
        ids = np.zeros((len(batch), len(batch[0])), dtype=np.int64)
        mask = np.zeros_like(ids)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)] = tokens
            mask[row, : len(tokens)] = 1
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, inputs)[0]
        pooled: Vectors = np.einsum("btd,bt->bd", states, mask.astype(np.float32))
        return pooled


class TorchRuntime:
    """Any sentence-transformers model, in fp32."""

    def __init__(self, model: str, *, threads: int) -> None:
        import torch
        from sentence_transformers import SentenceTransformer

        if threads:
            torch.set_num_threads(threads)
        try:
            self._model = SentenceTransformer(model, local_files_only=True)
        except (OSError, ValueError):
            self._model = SentenceTransformer(model)

    def encode(self, texts: Sequence[str], prompt: str | None) -> Vectors:
        """`prompt` is the name of one of the model's own prompts, or the text itself."""
        text = self._model.prompts.get(prompt, prompt) if prompt else None
        vectors = self._model.encode(list(texts), prompt=text, show_progress_bar=False)
        return np.asarray(vectors, dtype=np.float32)
