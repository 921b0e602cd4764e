"""The folder and database that hold one installation's data, and the tools that work on them."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from core.datasets.packs import Packs
from core.settings import HomeSettings
from core.storage.database import Database
from core.storage.generations import Generations

if TYPE_CHECKING:
    from core.retrieval.toolkit import SearchToolkit


class Home:
    def __init__(self, settings: HomeSettings | None = None) -> None:
        self.settings = settings or HomeSettings()
        self.path: Path = self.settings.home.expanduser().resolve()
        self.cache = self.settings.cache_dir or self.path / "cache"
        url = self.settings.database_url
        self.db = Database(self.path, url.get_secret_value() if url else None)
        self.generations = Generations(self.path / "generations", self.db)
        self.packs = Packs(
            cache=self.cache / "packs",
            mirror=self.settings.data_mirror,
            offline=self.settings.offline,
        )

    @cached_property
    def search(self) -> "SearchToolkit":
        from core.retrieval.toolkit import SearchToolkit

        return SearchToolkit(self.path, self.cache)

    def close(self) -> None:
        if "search" in self.__dict__:
            self.search.close()
        self.db.close()
