"""What every reader gives back: an Act as one file has it, before it is named and checked."""

from dataclasses import dataclass, field

from core.errors import InputError

MAX_FILE_BYTES = 50_000_000
MAX_TEXT_BYTES = 10_000_000
MAX_LINES = 200_000
MAX_PAGES = 1_500
MAX_PROVISIONS = 10_000
MAX_ACTS = 200
MAX_DEPTH = 60


@dataclass
class Section:
    number: str
    title: str
    text: str
    chapter: str | None = None
    amended_by_states: bool = False


@dataclass
class ActDraft:
    name: str = ""
    """The title, if the file states one."""
    sections: list[Section] = field(default_factory=list)
    publisher: str = ""
    url: str | None = None
    as_of: str = ""
    listed: list[str] = field(default_factory=list)
    """The numbers in the file's table of contents."""
    unread: int = 0
    """Records that had no usable number."""
    scanned_note: str = ""
    """Names the pages of a PDF that had no text to read."""
    part: tuple[int, int] | None = None
    """Which of how many files this is, when the Act is split."""

    pages: list[str] = field(default_factory=list)
    """For a copy that is cut by page: its text, to be read once all its files are together."""
    mended: bool = False
    """Stray spaces were taken out of its words."""

    def add(self, section: Section) -> None:
        if len(self.sections) == MAX_PROVISIONS:
            raise InputError(f"it has more than {MAX_PROVISIONS:,} provisions, the limit")
        self.sections.append(section)
