"""Turns an error into a message for the asker and a line in the log."""

import logging
import secrets
from contextlib import suppress

from blocks import home, notices
from core.errors import DiskFullError, InputError, MunshiError, UnavailableError, is_disk_full
from handlers.access import Refused
from handlers.delivery.client import Rejected, SlackUnavailable
from handlers.turn import Turn

log = logging.getLogger(__name__)


def explain(turn: Turn, error: Exception) -> None:
    if isinstance(error, Refused):
        outcome, message = error.outcome, notices.notice(str(error))
    elif isinstance(error, InputError):
        outcome, message = "bad_input", notices.notice(str(error))
    else:
        reference = secrets.token_hex(4)
        cause = _cause(error)
        outcome, message = f"failed {reference}", notices.failure(reference, cause)
        told = {"reference": reference, "request": turn.request.id, "said": cause}
        log.error("failed", exc_info=error, extra=told)
    if isinstance(error, Refused) and (turn.request.kind, turn.request.name) == ("event", "home"):
        turn.publish(home.refusal(str(error)))
    if not turn.meant_for_bot or turn.request.kind == "event":
        return
    with suppress(UnavailableError):
        turn.record(outcome)
    turn.recorded = True
    try:
        turn.tell(message)
    except (Rejected, SlackUnavailable) as refusal:
        log.error("undelivered", extra={"request": turn.request.id, "why": str(refusal)})


def _cause(error: Exception) -> str | None:
    if isinstance(error, DiskFullError) or is_disk_full(error):
        return "The disk is full on the machine that runs me. Please tell whoever looks after it."
    if not isinstance(error, MunshiError):
        return None
    # What follows a colon is a driver's own words, which name hosts and paths.
    sentence = str(error).partition(": ")[0].rstrip(".") + "."
    return (
        f"{sentence} Please try again shortly." if isinstance(error, UnavailableError) else sentence
    )
