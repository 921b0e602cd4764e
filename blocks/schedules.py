"""A person's schedules, the form that makes one, and the lines above a scheduled answer."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

from blocks import kit
from blocks.kit import Block
from blocks.message import Message, compose
from core.schedules.schedule import Plan, Schedule
from core.schedules.timing import EXAMPLE
from core.text.prose import counted

NEW = "schedule:new"
CHANGE = "schedule:change"
PAGE = "schedule:page"
FORM = "schedule:form"
WHEN = "when"
PER_PAGE = 8
HOW = (
    f"Try “/munshi schedule {EXAMPLE}”, “tell me when the default rate goes above 18%”, "
    "“tell me when there are new cases on cheque dishonour” or “tell me when the model drifts”."
)


def title(plan: Plan) -> str:
    return (
        f"{plan.label}, {plan.timing}" if plan.trigger == "always" else f"Alert when {plan.label}"
    )


def heading(plan: Plan, news: str) -> list[Block]:
    prefix = "Scheduled: " if plan.trigger == "always" else ""
    return [kit.paragraph(kit.bold(prefix + title(plan)), f"\n{news}")]


def confirmation(schedule: Schedule, text: str, *, source: str = "") -> Message:
    body = [kit.paragraph(text), *([kit.note(source)] if source else []), *_entry(schedule)]
    return compose(text=text, body=body)


def listing(schedules: Sequence[Schedule], page: int = 0, *, said: str = "") -> Message:
    count = f"You have {counted(len(schedules), 'schedule')}."
    text = f"{said} {count if schedules else f'You have no schedules. {HOW}'}".strip()
    shown = schedules[page * PER_PAGE :][:PER_PAGE]
    more = len(schedules) > (page + 1) * PER_PAGE
    return compose(
        text=text,
        body=[kit.paragraph(text), *(block for each in shown for block in _entry(each))],
        foot=kit.actions([kit.button("More", PAGE, str(page + 1))] if more else []),
        fallback="\n".join([text, *(f"{each.id}: {title(each.plan)}" for each in schedules)]),
    )


def home_section(schedules: Sequence[Schedule]) -> list[Block]:
    entries = [block for schedule in schedules[:PER_PAGE] for block in _entry(schedule)]
    if len(schedules) > PER_PAGE:
        entries.append(kit.note(f"/munshi schedules lists all {len(schedules):,}."))
    return [kit.header("Your schedules"), *(entries or [kit.note(f"None yet. {HOW}")])]


def form(query_id: str, label: str, zone: str) -> Block:
    hint = f"Such as “every weekday 8:30am” or “monthly on the 1st”. Times are in {zone}."
    when = {
        "type": "input",
        "block_id": WHEN,
        "label": kit.plain("When", 100),
        "hint": kit.plain(hint, 300),
        "element": {
            "type": "plain_text_input",
            "action_id": WHEN,
            "initial_value": "every monday 9am",
            "max_length": 100,
        },
    }
    return {
        "type": "modal",
        "callback_id": FORM,
        "private_metadata": query_id,
        "title": kit.plain("Schedule this answer", 24),
        "submit": kit.plain("Schedule", 24),
        "close": kit.plain("Cancel", 24),
        "blocks": [
            kit.paragraph(kit.bold(label), "\nI will post it here, with what changed."),
            when,
        ],
    }


def _entry(schedule: Schedule) -> list[Block]:
    plan = schedule.plan
    if schedule.paused:
        state = "Paused"
    elif plan.trigger == "always":
        due = schedule.next_run.astimezone(ZoneInfo(plan.timing.zone))
        state = f"Next: {due:%a} {due.day} {due:%b %Y, %H:%M %Z}"
    else:
        state = f"Checked {plan.timing}"
    where = f"<#{kit.escape(schedule.conversation)}>" if schedule.conversation else "direct message"
    facts = [state, *(["the last run failed"] if schedule.failing else []), where, schedule.id]
    switch = "resume" if schedule.paused else "pause"
    buttons = [
        kit.button(switch.title(), f"{CHANGE}:{switch}", schedule.id),
        kit.button("Delete", f"{CHANGE}:delete", schedule.id, style="danger"),
    ]
    details = {"type": "mrkdwn", "text": " · ".join(facts), "verbatim": True}
    return [
        kit.paragraph(kit.bold(kit.clip(title(plan), 300))),
        {"type": "context", "elements": [details]},
        *kit.actions(buttons),
    ]
