"""Tracking a deadline, and listing, finishing, moving and exporting matters."""

from collections.abc import Sequence
from functools import partial

from blocks import matters as views
from blocks.kit import Block
from core.answer import Answer
from core.assistant import Assistant
from core.errors import InputError
from core.recovery.matters.matter import Matter
from handlers.features import home
from handlers.features.buttons import stored_query
from handlers.registry import HandlerRegistry
from handlers.request import Request
from handlers.turn import Turn

_USAGE = "Use /munshi matters, or add “done ID”, “move ID DATE” or “export”."


def register(registry: HandlerRegistry) -> None:
    registry.subcommand("matters", on_matters, area="law")
    registry.action(views.TRACK, on_track, area="law", pool="law")
    registry.action(views.DONE, partial(on_done, registry=registry), area="law")
    registry.action(views.MOVE, on_move, area="law")
    registry.form(views.FORM, partial(on_form, registry=registry), area="law", check=check_form)
    registry.action(views.PAGE, on_page, area="law")
    registry.action(views.EXPORT, on_export, area="law")
    registry.controls(offer_tracking)
    registry.home_section(lambda turn: views.home_section(_open(turn)), area="law")


def offer_tracking(turn: Turn, answer: Answer) -> Sequence[Block]:
    if not hasattr(answer.data, "deadlines"):
        return []
    return views.track_controls(answer.query, turn.assistant.matters.trackable(answer))


def on_track(turn: Turn) -> None:
    query_id, _, key = turn.request.value.partition(" ")
    query = stored_query(turn, query_id)
    turn.require(query)
    answer = turn.assistant.run(query, turn.context.but(thread=None))
    matter = turn.assistant.matters.track(turn.request.user, answer, key)
    turn.tell(views.confirmation(matter, "Tracked."))


def on_matters(turn: Turn) -> None:
    tracking, said = turn.assistant.matters, ""
    match turn.request.words.lower().split():
        case [] | ["list"]:
            pass
        case ["export" | "calendar" | "ics"]:
            on_export(turn)
            return
        case ["done", matter_id]:
            tracking.store.finish(_own(turn, matter_id))
            said = "Done."
        case ["move", matter_id, *day]:
            tracking.store.move(_own(turn, matter_id), tracking.read_day(" ".join(day)))
            said = "Moved."
        case _:
            raise InputError(_USAGE)
    turn.reply(views.listing(_open(turn), said=said))


def on_done(turn: Turn, registry: HandlerRegistry) -> None:
    turn.assistant.matters.store.finish(_own(turn, turn.request.value))
    if not turn.request.conversation:
        turn.then("home", partial(home.publish, registry=registry))
        return
    show = turn.replace if turn.request.delivery == "private" else turn.tell
    show(views.listing(_open(turn), said="Done."))


def on_move(turn: Turn) -> None:
    turn.open(views.form(_own(turn, turn.request.value)))


def check_form(assistant: Assistant, request: Request) -> dict[str, str]:
    try:
        assistant.matters.read_day(request.fields.get(views.DAY, ""))
    except InputError as error:
        return {views.DAY: str(error)}
    return {}


def on_form(turn: Turn, registry: HandlerRegistry) -> None:
    tracking, fields = turn.assistant.matters, turn.request.fields
    day, name = tracking.read_day(fields[views.DAY]), fields.get(views.NAME, "")
    matter = tracking.store.move(_own(turn, turn.request.value), day, name=name)
    turn.reply(views.confirmation(matter, "Saved."))
    if not turn.request.conversation:
        turn.then("home", partial(home.publish, registry=registry))


def on_page(turn: Turn) -> None:
    turn.tell(views.listing(_open(turn), int(turn.request.value)))


def on_export(turn: Turn) -> None:
    if not (matters := _open(turn)):
        raise InputError(f"You have no open matters. {views.HOW}")
    turn.elsewhere(None).upload("matters.ics", turn.assistant.matters.calendar(matters))
    turn.tell("The calendar file is in your direct messages with me.")


def _open(turn: Turn) -> list[Matter]:
    owned = turn.assistant.matters.store.open_for(turn.request.user)
    return [matter for matter in owned if all(map(turn.may, matter.details.areas))]


def _own(turn: Turn, matter_id: str) -> Matter:
    matter = turn.assistant.matters.store.get(matter_id)
    if matter is None or matter.owner != turn.request.user:
        raise InputError("You have no such matter. /munshi matters lists yours.")
    for area in matter.details.areas:
        turn.require(area)
    return matter
