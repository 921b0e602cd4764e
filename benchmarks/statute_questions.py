"""Labelled statute questions, and a home that holds the public Acts to ask them of."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import ValidationError

from bot.cli.shell import ProgressLine
from core.assistant import Assistant
from core.errors import InputError
from core.law.statutes.provision import Key
from core.query import Intent
from core.storage.home import Home
from core.value import Value

FOLDER = Path(__file__).with_name("questions")


class Gold(Value):
    act: str
    section: str


class Labelled(Value, extra="ignore"):
    q: str
    intent: Intent
    gold: tuple[Gold, ...]
    """Empty when the Acts cannot answer."""
    style: str = ""

    @property
    def keys(self) -> set[Key]:
        return {Key(gold.act, gold.section) for gold in self.gold}


def read_questions(path: Path) -> list[Labelled]:
    try:
        lines = path.read_bytes().removeprefix(BOM_UTF8).splitlines()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    questions = []
    for number, line in enumerate(lines, 1):
        try:
            questions += [Labelled.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            fault = error.errors()[0]
            cause = ": ".join([*map(str, fault["loc"]), fault["msg"]])
            raise InputError(f"Line {number} of {path} is not a question. {cause}.") from error
    if not questions:
        raise InputError(f"{path} holds no questions.")
    return questions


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
