"""Making, listing, pausing and deleting schedules and alerts."""

import re
from collections.abc import Sequence
from zoneinfo import ZoneInfo

from blocks import kit
from blocks import schedules as views
from blocks.kit import Block
from core.answer import Answer
from core.errors import InputError
from core.query import CaseQuery, CohortQuery, ModelQuery, PredictQuery, Query
from core.routing.wording import put_into_words
from core.schedules.alerts import read_alert, threshold_plan
from core.schedules.changes import compare
from core.schedules.schedule import Plan
from core.schedules.store import Schedules
from core.schedules.timing import split_timing
from handlers import home
from handlers.buttons import stored_query
from handlers.desk import HandlerRegistry
from handlers.request import Request
from handlers.turn import Turn, pool_for

_IN_A_MESSAGE = re.compile(
    r"(?i)(?:please )?schedule (?=.*\b(?:every|daily|weekly|monthly|hourly))"
)
_WORTH_REPEATING = ("cohort", "sparql", "model", "case_search", "similar_cases")
_DONE = {"pause": "Paused.", "resume": "Resumed.", "delete": "Deleted."}
_CASES_WATCHED = 50


def register(desk: HandlerRegistry) -> None:
    desk.subcommand("schedule", on_schedule, area=None, pool="reading")
    desk.subcommand("schedules", on_schedules, area=None)
    desk.intercept(read_alert, on_alert, area=None)
    desk.intercept(_IN_A_MESSAGE.match, on_schedule, area=None)
    desk.action(views.NEW, on_button, area=None)
    desk.form(views.FORM, on_form, area=None, check=check_form)
    desk.action(views.CHANGE, on_change, area=None)
    desk.action(views.PAGE, on_page, area=None)
    desk.controls(offer_button)
    desk.home_section(
        lambda turn: views.home_section(_store(turn).of(turn.request.user)), area=None
    )


def on_schedule(turn: Turn) -> None:
    words = _IN_A_MESSAGE.sub("", turn.request.words, count=1)
    if read_alert(words):
        on_alert(turn)
        return
    if not words:
        raise InputError(views.HOW)
    timing, question = split_timing(words, _zone(turn))
    query = _read(turn, question)
    _create(turn, Plan(query=query, timing=timing, label=put_into_words(query)))


def on_alert(turn: Turn) -> None:
    wish = read_alert(turn.request.words)
    assert wish is not None  # it is why this handler was chosen
    if wish.trigger == "drift":
        _create(
            turn, Plan(query=ModelQuery(view="drift"), trigger="drift", label="the model drifts")
        )
        return
    query = _read(turn, wish.question)
    if wish.trigger == "new_cases" and isinstance(query, CaseQuery):
        label = f"a new case matches: {put_into_words(query)}"
        _create(turn, Plan(query=query.but(limit=_CASES_WATCHED), trigger="new_cases", label=label))
    elif wish.trigger != "new_cases" and isinstance(query, CohortQuery):
        _create(turn, threshold_plan(wish, query))
    else:
        raise InputError(f"I cannot watch “{wish.question}”. {views.HOW}")


def offer_button(turn: Turn, answer: Answer) -> Sequence[Block]:
    wanted = answer.status == "answered" and answer.query.kind in _WORTH_REPEATING
    if not wanted or answer.download or turn.request.kind == "schedule":
        return []
    return [kit.button("Schedule", views.NEW, answer.query.id)]


def on_button(turn: Turn) -> None:
    query = stored_query(turn, turn.request.value)
    turn.require(query)
    turn.open(views.form(turn.request.value, put_into_words(query), _zone(turn)))


def check_form(request: Request) -> dict[str, str]:
    try:
        _, rest = split_timing(request.fields.get(views.WHEN, ""), "UTC")
    except InputError as error:
        return {views.WHEN: str(error)}
    return {views.WHEN: f"I did not understand “{rest}”."} if rest else {}


def on_form(turn: Turn) -> None:
    query = stored_query(turn, turn.request.value).but(page=0)
    timing, _ = split_timing(turn.request.fields[views.WHEN], _zone(turn))
    _create(turn, Plan(query=query, timing=timing, label=put_into_words(query)))


def on_schedules(turn: Turn) -> None:
    match turn.request.words.lower().split():
        case [] | ["list"]:
            said = ""
        case [verb, schedule_id] if verb in _DONE:
            said = _change(turn, verb, schedule_id)
        case _:
            raise InputError("Use /munshi schedules, or add pause, resume or delete and an id.")
    turn.reply(views.listing(_store(turn).of(turn.request.user), said=said))


def on_change(turn: Turn) -> None:
    said = _change(turn, turn.request.name.rpartition(":")[2], turn.request.value)
    if not turn.request.conversation:
        turn.then("home", home.publish)
        return
    show = turn.replace if turn.request.delivery == "private" else turn.tell
    show(views.listing(_store(turn).of(turn.request.user), said=said))


def on_page(turn: Turn) -> None:
    turn.tell(views.listing(_store(turn).of(turn.request.user), int(turn.request.value)))


def _change(turn: Turn, verb: str, schedule_id: str) -> str:
    store = _store(turn)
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
    conversation = "" if request.in_direct_message else request.conversation
    there = turn.elsewhere(conversation or None)
    turn.require(plan.query)
    there.require(plan.query)

    def create(turn: Turn) -> None:
        answer = turn.assistant.run(plan.query, there.context.but(thread=None))
        if answer.status in ("unsupported", "needs_input"):
            raise InputError(f"Nothing was scheduled. {answer.summary}")
        seen = compare(plan, None, answer).seen
        schedule = _store(turn).add(
            plan, seen, owner=request.user, conversation=conversation, message=request.message
        )
        said = [f"Scheduled: {views.title(plan)}."]
        if plan.trigger != "always":
            said = [f"I will tell you when {plan.label}.", f"Now: {answer.summary}"]
        if plan.trigger in ("above", "below", "drift") and seen.flagged:
            said.append("That is already past the line, so you will hear at the next crossing.")
        turn.reply(
            views.confirmation(
                schedule, "\n".join([*said, *plan.query.remarks]), source=answer.source
            )
        )

    turn.then(pool_for(plan.query), create)


def _zone(turn: Turn) -> str:
    try:
        return ZoneInfo(turn.person.tz).key
    except (KeyError, ValueError):
        return "UTC"  # the confirmation names the zone


def _store(turn: Turn) -> Schedules:
    return Schedules(turn.assistant.home.db)
