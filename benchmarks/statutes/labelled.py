"""Labelled statute questions, and a home that holds the public Acts to ask them of."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.cli.shell import ProgressLine
from bot.evaluation.labels import read_labels
from bot.evaluation.statutes import LabelledQuestion
from core.assistant import Assistant
from core.storage.home import Home

FOLDER = Path(__file__).with_name("questions")


def read_questions(path: Path) -> list[LabelledQuestion]:
    return read_labels(path, LabelledQuestion)


@contextmanager
def public_acts() -> Iterator[Assistant]:
    """This home if it holds the public pack, and else a scratch one that shares its cache."""
    progress = ProgressLine()
    with closing(Home()) as own, TemporaryDirectory() as folder:
        assistant = Assistant(own)
        if assistant.backends.statutes.holding().origin == "public":
            assistant.backends.statutes.index(progress)
            yield assistant
            return
        changes = {"home": Path(folder), "cache_dir": own.cache, "database_url": None}
        with closing(Home(own.settings.model_copy(update=changes))) as scratch:
            assistant = Assistant(scratch)
            assistant.backends.statutes.load_pack(progress)
            assistant.backends.statutes.index(progress)
            yield assistant
