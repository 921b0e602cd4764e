"""Where features register their commands, buttons, forms and kinds of file, each with its area."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from blocks.kit import Block
from core.assistant import Assistant
from core.services.documents import Document, Kind
from handlers.pools import Pool
from handlers.request import Request
from handlers.settings import Permission
from handlers.turn import Controls, Turn, Work


@dataclass(frozen=True)
class Upload:
    name: str
    """As the sender named it. Show it; never build a path from it."""
    path: Path
    """A copy under a safe form of that name. It is deleted when the handler returns."""
    document: Document


FileWork = Callable[[Turn, Upload], None]
HomeSection = Callable[[Turn], Sequence[Block]]
FormCheck = Callable[[Assistant, Request], dict[str, str]]


@dataclass(frozen=True)
class Handler:
    work: Work
    area: Permission | None
    """None when any colleague may use it, or when the query that it runs decides."""
    pool: Pool = "quick"
    check: FormCheck | None = None

    def run(self, turn: Turn) -> None:
        """Check the asker's access, then do the work in its pool."""
        turn.begin(self.area)
        if self.pool == "quick":
            self.work(turn)
        else:
            turn.then(self.pool, self.work)


@dataclass(frozen=True)
class FileHandler:
    work: FileWork
    area: Permission
    max_bytes: int
    direct_only: bool


class HandlerRegistry:
    def __init__(self) -> None:
        self.handlers: dict[tuple[str, str], Handler] = {}
        """By kind and name."""
        self.file_handlers: dict[Kind, FileHandler] = {}
        self.file_claims: list[Callable[[Turn], bool]] = []
        self.interceptors: list[tuple[Callable[[str], object], Handler]] = []
        self.control_makers: list[Controls] = []
        self.home_sections: list[tuple[HomeSection, Permission | None]] = []

    def command(self, name: str, work: Work, *, area: Permission | None) -> None:
        self.handlers["command", name] = Handler(work, area)

    def subcommand(
        self, word: str, work: Work, *, area: Permission | None, pool: Pool = "quick"
    ) -> None:
        """`/munshi WORD …`. The request's text is what follows the word."""
        self.handlers["subcommand", word] = Handler(work, area, pool)

    def action(
        self, name: str, work: Work, *, area: Permission | None, pool: Pool = "quick"
    ) -> None:
        """Buttons and menus whose action id is `name`, or `name:anything`."""
        self.handlers["action", name] = Handler(work, area, pool)

    def form(
        self,
        callback_id: str,
        work: Work,
        *,
        area: Permission | None,
        check: FormCheck | None = None,
        pool: Pool = "quick",
    ) -> None:
        """`check` gives errors by block id. It runs before the acknowledgement: keep it pure."""
        self.handlers["form", callback_id] = Handler(work, area, pool, check)

    def event(self, name: str, work: Work, *, pool: Pool) -> None:
        """For what Slack reports without anybody asking. A failure is logged, not said."""
        self.handlers["event", name] = Handler(work, None, pool)

    def files(
        self,
        kinds: Iterable[Kind],
        work: FileWork,
        *,
        area: Permission,
        max_bytes: int,
        direct_only: bool = False,
    ) -> None:
        """A file's content decides its kind, whatever it is called."""
        for kind in kinds:
            self.file_handlers[kind] = FileHandler(work, area, max_bytes, direct_only)

    def claim_files(self, claim: Callable[[Turn], bool]) -> None:
        """`claim` sees a message's files together, and says whether it has dealt with them."""
        self.file_claims.append(claim)

    def intercept(
        self,
        matches: Callable[[str], object],
        work: Work,
        *,
        area: Permission | None,
        pool: Pool = "reading",
    ) -> None:
        """Take the questions whose words match, before the router sees them."""
        self.interceptors.append((matches, Handler(work, area, pool)))

    def controls(self, make: Controls) -> None:
        """`make` gives the buttons to put under an answer, if any."""
        self.control_makers.append(make)

    def home_section(self, draw: HomeSection, *, area: Permission | None) -> None:
        self.home_sections.append((draw, area))

    def find(self, kind: str, name: str) -> Handler | None:
        while name:
            if handler := self.handlers.get((kind, name)):
                return handler
            name = name.rpartition(":")[0]
        return None
