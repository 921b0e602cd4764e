"""Temporary folders that do not outlive the process that made them, even if it is killed."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock


class ScratchFolders:
    """A folder in use has a locked file beside it. The lock ends with its process."""

    def __init__(self, root: Path) -> None:
        self._root = root

    @contextmanager
    def folder(self) -> Iterator[Path]:
        self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.sweep()
        folder = self._root / secrets.token_hex(8)
        with FileLock(folder.with_suffix(".lock")):
            folder.mkdir()
            try:
                yield folder
            finally:
                _remove(folder)

    def sweep(self) -> None:
        """Delete the folders that killed processes left."""
        for folder in self._root.glob("*/"):
            with suppress(TimeoutError), FileLock(folder.with_suffix(".lock"), blocking=False):
                _remove(folder)


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):  # Windows will not delete a locked file
        folder.with_suffix(".lock").unlink()
