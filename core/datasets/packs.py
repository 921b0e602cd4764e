"""The public packs: pinned addresses, checked by hash, from a mirror or the network."""

import hashlib
import json
import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote

from core.datasets.loadable import CasePack, LawPack, Pack, Progress, no_progress
from core.errors import UnavailableError

ORIGIN = "https://raw.githubusercontent.com"
_PARALLEL_DOWNLOADS = 8
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PackFile:
    pack: Pack | LawPack | CasePack
    repo: str
    commit: str
    path: str
    sha256: str
    bytes: int
    act: str = ""
    """In the `acts` pack, the code of the Act that it holds."""

    @property
    def name(self) -> str:
        """Where it lies in a mirror, and in the cache."""
        return f"{self.repo}/{self.path}"


@cache
def catalogue() -> tuple[PackFile, ...]:
    lines = Path(__file__).with_name("catalogue.jsonl").read_text(encoding="utf-8").splitlines()
    return tuple(PackFile(**json.loads(line)) for line in lines)


@dataclass(frozen=True)
class Packs:
    cache: Path
    mirror: Path | None
    offline: bool
    origin: str = ORIGIN

    def fetch(
        self, pack: Pack | LawPack | CasePack, progress: Progress = no_progress, *, suffix: str = ""
    ) -> list[Path]:
        """Checked copies of a pack's files, or of those whose names end in `suffix`.

        Each path ends in the file's `<repo>/<path>`. Files that an interrupted run
        finished are not fetched again.
        """
        wanted = [file for file in catalogue() if file.pack == pack and file.path.endswith(suffix)]
        return self.fetch_files(wanted, progress)

    def fetch_files(self, wanted: Sequence[PackFile], progress: Progress) -> list[Path]:
        paths = []
        pool = ThreadPoolExecutor(_PARALLEL_DOWNLOADS)
        try:
            for path in pool.map(self.fetch_file, wanted):
                paths.append(path)
                progress(f"Getting the {wanted[0].pack} pack", len(paths), len(wanted))
        finally:
            pool.shutdown(cancel_futures=True)
        return paths

    def fetch_file(self, file: PackFile) -> Path:
        fault = "it is not in MUNSHI_DATA_MIRROR" if self.mirror else "no mirror is set"
        if self.mirror and (mirrored := self.mirror.expanduser() / file.name).is_file():
            if _digest(mirrored) == file.sha256:
                return mirrored
            fault = "the mirror's copy has the wrong SHA-256 checksum"
            log.warning("%s: %s", file.name, fault)
        if (cached := self.cache / file.name).is_file() and _digest(cached) == file.sha256:
            return cached
        if self.offline:
            raise UnavailableError(f"Cannot get {file.name}: {fault}, and MUNSHI_OFFLINE is on.")
        return self._download(file, fault)

    def _download(self, file: PackFile, mirror_fault: str) -> Path:
        import pooch
        import requests

        pooch.get_logger().setLevel(logging.WARNING)
        target = self.cache / file.name
        try:
            pooch.retrieve(
                f"{self.origin}/{file.repo}/{file.commit}/{quote(file.path)}",
                known_hash=f"sha256:{file.sha256}",
                fname=target.name,
                path=target.parent,
                downloader=pooch.HTTPDownloader(timeout=(5, 30), chunk_size=1 << 16),
            )
        except requests.RequestException as error:
            fault = f"the download failed ({type(error).__name__})"
        except ValueError:
            fault = "the download has the wrong SHA-256 checksum"
        else:
            return target
        raise UnavailableError(f"Cannot get {file.name}: {mirror_fault}, and {fault}.")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
