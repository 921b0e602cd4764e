"""An administrator loads the book by sending its files in a direct message."""

import re

from blocks import book_loads as views
from core.loans.model.offer import BookOffer
from handlers.intake.files import described, download
from handlers.registry import HandlerRegistry
from handlers.turn import Turn

MAX_FILE_BYTES = 500 * 2**20
_EXTENSIONS = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".parquet", ".zip", ".gz", ".yml", ".yaml")
_ASKS_TO_LOAD = re.compile(r"^\W*(?:please )?(?:load|import)\b", re.IGNORECASE)


def register(registry: HandlerRegistry) -> None:
    registry.claim_files(on_files)
    registry.subcommand("book", on_book, area="admin", pool="files")
    registry.action(views.ANSWER, on_answer, area="admin", pool="files")
    registry.action(views.REDO, on_redo, area="admin", pool="files")
    registry.action(views.SWITCH, on_switch, area="admin", pool="files")
    registry.action(views.CANCEL, on_cancel, area="admin", pool="files")
    registry.action(views.PUT_BACK, on_put_back, area="admin", pool="files")


def on_files(turn: Turn) -> bool:
    """They are a book if the message says "load", or one has loan ids and their balances."""
    asked = _ASKS_TO_LOAD.search(turn.request.words) is not None
    if not turn.request.in_direct_message or not (asked or turn.may("admin")):
        return False
    files = [described(turn, file) for file in turn.request.files]
    names = [file.name.lower() for file in files]
    if not all(name.endswith(_EXTENSIONS) for name in names):
        return False
    if asked and all(name.endswith(".txt") for name in names):
        asked = False  # it may be a judgment
        if not turn.may("admin"):
            return False
    turn.require("admin")
    loads = turn.assistant.book_loads
    with turn.assistant.records.incoming.folder() as folder:
        paths = [download(turn, file, folder, MAX_FILE_BYTES) for file in files]
        if not asked and not any(map(loads.is_live_book, paths)):
            return False
        turn.require("loans")
        turn.action = "load book"
        _show(turn, loads.offer(paths, turn.request.user), new=True)
    return True


def on_book(turn: Turn) -> None:
    if turn.request.text:  # as in "/munshi book size by branch"
        turn.ask(f"book {turn.request.text}")
        return
    source, generation = turn.assistant.book_loads.serving()
    how = ["To load a month, send me its files in a direct message."]
    turn.reply(views.serving_message(f"The book is: {source}", generation, how))


def on_answer(turn: Turn) -> None:
    id, round, question, option = turn.request.value.split()
    _show(turn, turn.assistant.book_loads.answer(id, int(round), int(question), int(option)))


def on_redo(turn: Turn) -> None:
    id, mode = turn.request.value.split()
    _show(turn, turn.assistant.book_loads.redo(id, add=mode == "add"))


def on_switch(turn: Turn) -> None:
    id, round = turn.request.value.split()
    if instead := turn.assistant.book_loads.switch(id, int(round)):
        _show(turn, instead)
    else:
        _announce(turn, "switched the book", "The book is now")


def on_cancel(turn: Turn) -> None:
    turn.assistant.book_loads.cancel(turn.request.value)
    turn.replace("Cancelled. The book is unchanged, and my copy of the files is deleted.")


def on_put_back(turn: Turn) -> None:
    turn.assistant.book_loads.put_back(turn.request.value)
    _announce(turn, "put the last book back", "I have put back")


def _show(turn: Turn, offer: BookOffer, *, new: bool = False) -> None:
    turn.record("bad_input" if offer.fault else "offered a book")
    (turn.reply if new else turn.replace)(views.offer_message(offer))


def _announce(turn: Turn, outcome: str, lead: str) -> None:
    """The book serves at once, and the message is completed when the model has caught up."""
    loads = turn.assistant.book_loads
    turn.record(outcome)
    source, generation = loads.serving()
    turn.replace(views.serving_message(f"{lead}: {source}", generation))
    if notes := loads.derive():
        turn.replace(views.serving_message(f"{lead}: {source}", generation, notes))
