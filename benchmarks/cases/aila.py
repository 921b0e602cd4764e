"""AILA 2019 (Bhattacharya et al., CC BY 4.0), loaded into a library of its own for measuring."""

import json
import tarfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from bot.cli.shell import ProgressLine
from core.errors import InputError
from core.law.cases.backend import Cases
from core.retrieval.settings import SearchSettings
from core.retrieval.toolkit import SearchToolkit
from core.settings import HomeSettings
from core.storage.home import Home

ARCHIVE = "derived/aila2019.tar.xz"


@dataclass(frozen=True)
class Situation:
    facts: str
    relevant: frozenset[str]


@dataclass(frozen=True)
class Aila:
    texts: dict[str, str]
    """The pool of judgments, by id."""
    situations: list[Situation]
    home: Home
    cases: Cases


@contextmanager
def aila_library() -> Iterator[Aila]:
    """It is kept in the cache, so only the first run pays for roles and vectors.

    It never uses the configured database or vector store, which hold the user's own library.
    """
    settings = HomeSettings()
    archive = settings.data_mirror.expanduser() / ARCHIVE if settings.data_mirror else None
    if archive is None or not archive.is_file():
        raise InputError(f"This needs AILA 2019: {ARCHIVE} in the folder MUNSHI_DATA_MIRROR names.")
    texts, situations = _read(archive)
    cache = Home(settings).cache
    apart = {"home": cache / "aila-library", "cache_dir": cache, "database_url": None}
    local = SearchSettings().model_copy(update={"chroma_url": None, "pinecone_api_key": None})
    with closing(Home(settings.model_copy(update=apart))) as home:
        home.search = SearchToolkit(home.path, cache, local)
        cases = Cases(home)
        with TemporaryDirectory(prefix="munshi-") as folder:
            for case_id, text in texts.items():
                (Path(folder) / f"{case_id}.txt").write_text(text, encoding="utf-8")
            cases.load([Path(folder)], ProgressLine())
        cases.index(ProgressLine())
        yield Aila(texts, situations, home, cases)


def _read(archive: Path) -> tuple[dict[str, str], list[Situation]]:
    texts, situations = {}, []
    with tarfile.open(archive) as tar:
        for member in tar:
            path = PurePosixPath(member.name)
            wanted = path.parent.name == "judgments" or path.name == "queries.jsonl"
            if not wanted or (file := tar.extractfile(member)) is None:
                continue
            text = file.read().decode()
            if path.suffix == ".txt":
                texts[path.stem] = text
            else:
                rows = map(json.loads, text.splitlines())
                situations = [Situation(row["facts"], frozenset(row["relevant"])) for row in rows]
    return dict(sorted(texts.items())), situations
