"""Vectors already computed, by text, so that an interrupted index resumes where it stopped."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from core.retrieval.runtimes import Vectors

FORMAT = 1


class EmbeddingCache:
    def __init__(self, folder: Path, fingerprint: str) -> None:
        self._path = folder / f"embeddings-v{FORMAT}-{fingerprint}.db"

    def through(self, texts: Sequence[str], embed: Callable[[list[str]], Vectors]) -> Vectors:
        keys = [hashlib.blake2b(text.encode(), digest_size=16).digest() for text in texts]
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._path, timeout=60)) as db:
            db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            marks = ",".join("?" * len(keys))
            found = dict(
                db.execute(f"SELECT key, vector FROM vectors WHERE key IN ({marks})", keys)
            )
            missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in found}
            if missing:
                vectors = embed(list(missing.values())).astype(np.float16)
                fresh = {key: row.tobytes() for key, row in zip(missing, vectors, strict=True)}
                with db:
                    db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh.items())
                found |= fresh
        return np.array([np.frombuffer(found[key], np.float16) for key in keys], dtype=np.float32)
