"""Process-wide settings that Munshi's speed depends on."""

import gc
import os


def tune_process() -> None:
    # BLAS threads compete with the encoder's, and tripled the time of a search.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Rows are many small objects, and by default every few would start a search for cycles.
    gc.set_threshold(100_000)
