"""Making, listing, pausing and deleting schedules and alerts."""

import re
from collections.abc import Sequence
from functools import partial
from zoneinfo import ZoneInfo

from blocks import kit
from blocks import schedules as views
from blocks.kit import Block
from core.answer import Answer
from core.assistant import Assistant
from core.errors import InputError
from core.query import PredictQuery, Query
from core.schedules.schedule import Plan
from core.services.scheduling import CannotRun, CannotWatch, Scheduling
from handlers.access import is_personal
from handlers.features import home
from handlers.features.buttons import stored_query
from handlers.registry import HandlerRegistry
from handlers.request import Request
from handlers.turn import Turn, pool_for

_IN_A_MESSAGE = re.compile(
    r"(?i)(?:please )?schedule (?=.*\b(?:every|daily|weekly|monthly|hourly))"
)
_WORTH_REPEATING = ("cohort", "recovery_list", "sparql", "model", "case_search", "similar_cases")
_DONE = {"pause": "Paused.", "resume": "Resumed.", "delete": "Deleted."}


def register(registry: HandlerRegistry) -> None:
    registry.subcommand("schedule", on_schedule, area=None, pool="reading")
    registry.subcommand("schedules", on_schedules, area=None)
    registry.intercept(Scheduling.is_alert, on_schedule, area=None)
    registry.intercept(_IN_A_MESSAGE.match, on_schedule, area=None)
    registry.action(views.NEW, on_button, area=None)
    registry.form(views.FORM, on_form, area=None, check=check_form)
    registry.action(views.CHANGE, partial(on_change, registry=registry), area=None)
    registry.action(views.PAGE, on_page, area=None)
    registry.controls(offer_button)
    registry.home_section(
        lambda turn: views.home_section(turn.assistant.schedules.store.of(turn.request.user)),
        area=None,
    )


def on_schedule(turn: Turn) -> None:
    words = _IN_A_MESSAGE.sub("", turn.request.words, count=1)
    if not words:
        raise InputError(views.HOW)
    try:
        plan = turn.assistant.schedules.plan(words, _zone(turn), partial(_read, turn), turn.context)
    except CannotWatch as error:
        raise InputError(f"{error} {views.HOW}") from None
    _create(turn, plan)


def offer_button(turn: Turn, answer: Answer) -> Sequence[Block]:
    wanted = answer.status == "answered" and answer.query.kind in _WORTH_REPEATING
    if not wanted or (answer.download and not answer.sequel) or turn.request.kind == "schedule":
        return []
    return [kit.button("Schedule", views.NEW, answer.query.id)]


def on_button(turn: Turn) -> None:
    query = stored_query(turn, turn.request.value)
    turn.require(query)
    turn.open(views.form(turn.request.value, turn.assistant.describe(query), _zone(turn)))


def check_form(assistant: Assistant, request: Request) -> dict[str, str]:
    error = assistant.schedules.timing_error(request.fields.get(views.WHEN, ""))
    return {views.WHEN: error} if error else {}


def on_form(turn: Turn) -> None:
    query = stored_query(turn, turn.request.value).but(page=0)
    when = turn.request.fields[views.WHEN]
    _create(turn, turn.assistant.schedules.plan_for(query, when, _zone(turn)))


def on_schedules(turn: Turn) -> None:
    match turn.request.words.lower().split():
        case [] | ["list"]:
            said = ""
        case [verb, schedule_id] if verb in _DONE:
            said = _change(turn, verb, schedule_id)
        case _:
            raise InputError("Use /munshi schedules, or add pause, resume or delete and an id.")
    turn.reply(views.listing(turn.assistant.schedules.store.of(turn.request.user), said=said))


def on_change(turn: Turn, registry: HandlerRegistry) -> None:
    said = _change(turn, turn.request.name.rpartition(":")[2], turn.request.value)
    if not turn.request.conversation:
        turn.then("home", partial(home.publish, registry=registry))
        return
    show = turn.replace if turn.request.delivery == "private" else turn.tell
    show(views.listing(turn.assistant.schedules.store.of(turn.request.user), said=said))


def on_page(turn: Turn) -> None:
    turn.tell(
        views.listing(turn.assistant.schedules.store.of(turn.request.user), int(turn.request.value))
    )


def _change(turn: Turn, verb: str, schedule_id: str) -> str:
    store = turn.assistant.schedules.store
    schedule = store.get(schedule_id)
    if schedule is None:
        raise InputError("There is no such schedule. It may have been deleted.")
    if schedule.owner != turn.request.user:
        turn.require("admin")
    if verb == "delete":
        store.delete(schedule)
    else:
        store.pause(schedule, paused=verb == "pause")
    return _DONE[verb]


def _read(turn: Turn, question: str) -> Query:
    if question.lower() in ("", "it", "this", "that"):
        if memory := turn.assistant.conversations.recall(turn.context):
            return memory.query
        raise InputError(f"Which question shall I ask? {views.HOW}")
    reading = turn.assistant.read(question, turn.context.but(thread=None, addressed=True))
    if reading is None or reading.rivals or reading.query.area is None:
        raise InputError(
            f"I could not read “{question}” for certain. Ask it first, then press Schedule."
        )
    return reading.query


def _create(turn: Turn, plan: Plan) -> None:
    """The question is run once now: it must work, and the first run needs something to compare."""
    if isinstance(plan.query, PredictQuery):
        raise InputError("An application is scored once, not on a schedule.")
    request = turn.request
    private = request.in_direct_message or is_personal(plan.query)
    conversation = "" if private else request.conversation
    there = turn.elsewhere(conversation or None)
    confirming = there if is_personal(plan.query) and request.seen_by_others else turn
    confirming.require(plan.query)
    there.require(plan.query)

    def create(turn: Turn) -> None:
        try:
            answer, report = turn.assistant.schedules.run(
                plan, None, there.context.but(thread=None)
            )
        except CannotRun as error:
            raise InputError(f"Nothing was scheduled. {error}") from None
        seen = report.seen
        schedule = turn.assistant.schedules.store.add(
            plan, seen, owner=request.user, conversation=conversation, message=request.message
        )
        said = [f"Scheduled: {views.title(plan)}."]
        if plan.trigger != "always":
            said = [f"I will tell you when {plan.label}.", f"Now: {answer.summary}"]
        if plan.trigger in ("above", "below", "drift") and seen.flagged:
            said.append("That is already past the line, so you will hear at the next crossing.")
        confirming.reply(
            views.confirmation(
                schedule, "\n".join([*said, *plan.query.remarks]), source=answer.source
            )
        )
        if confirming is not turn:
            turn.tell("Scheduled. It is about single loans, so it goes to your direct messages.")

    turn.then(pool_for(plan.query), create)


def _zone(turn: Turn) -> str:
    try:
        return ZoneInfo(turn.person.tz).key
    except (KeyError, ValueError):
        return "UTC"  # the confirmation names the zone
