"""A person's matters, the controls that track a deadline, and a reminder."""

from collections.abc import Sequence

from blocks import kit
from blocks.kit import Block
from blocks.message import Message, compose
from core.law.deadlines.results import Deadline
from core.law.deadlines.wording import NOT_ADVICE, with_weekday
from core.query import Query
from core.recovery.matters.matter import Matter
from core.text.dates import in_words, today
from core.text.prose import counted

TRACK = "matter:track"
DONE = "matter:done"
MOVE = "matter:move"
PAGE = "matter:page"
EXPORT = "matter:export"
FORM = "matter:form"
DAY, NAME = "day", "name"
PER_PAGE = 8
HOW = "Ask for a deadline with its dates, then press Track."


def track_controls(query: Query, deadlines: Sequence[Deadline]) -> list[Block]:
    """A button for the first, and a menu for the others."""
    if not deadlines:
        return []
    first, *others = deadlines
    label = f"Track {first.date.day} {first.date:%b %Y}"
    options = [
        kit.option(f"{each.date.day} {each.date:%b %Y}: {each.what}", f"{query.id} {each.key}")
        for each in others
    ]
    menu = [kit.menu("Track another date", f"{TRACK}:menu", options)] if options else []
    return [kit.button(label, TRACK, f"{query.id} {first.key}", style="primary"), *menu]


def confirmation(matter: Matter, said: str) -> Message:
    at = matter.remind_at
    reminder = "I will remind you beforehand and on the day." if at else "No reminder is left."
    text = f"{said} {reminder}"
    return compose(text=text, body=[kit.paragraph(text), *_entry(matter)])


def reminder(matter: Matter) -> Message:
    text = f"Reminder: {matter.title}. {_when(matter)}"
    return compose(
        text=text, body=[kit.paragraph("Reminder"), *_entry(matter), kit.note(NOT_ADVICE)]
    )


def withheld_reminder(matter: Matter) -> Message:
    text = f"Matter {matter.id} is yours, but you may no longer see it. {_when(matter)}"
    return compose(text=text, body=[kit.paragraph(text)])


def listing(matters: Sequence[Matter], page: int = 0, *, said: str = "") -> Message:
    count = f"You have {counted(len(matters), 'open matter')}."
    text = f"{said} {count if matters else f'You have no open matters. {HOW}'}".strip()
    shown = matters[page * PER_PAGE :][:PER_PAGE]
    more = [kit.button("More", PAGE, str(page + 1))] * (len(matters) > (page + 1) * PER_PAGE)
    return compose(
        text=text,
        body=[kit.paragraph(text), *(block for each in shown for block in _entry(each))],
        foot=kit.actions([*more, _export_button()] if matters else []),
        fallback="\n".join([text, *(f"{m.id}: {m.title}, {in_words(m.due)}" for m in matters)]),
    )


def home_section(matters: Sequence[Matter]) -> list[Block]:
    entries = [block for matter in matters[:PER_PAGE] for block in _entry(matter)]
    if len(matters) > PER_PAGE:
        entries.append(kit.note(f"/munshi matters lists all {len(matters):,}."))
    shown = [*entries, *kit.actions([_export_button()])] if matters else []
    return [kit.header("Your matters"), *(shown or [kit.note(f"None yet. {HOW}")])]


def form(matter: Matter) -> Block:
    return {
        "type": "modal",
        "callback_id": FORM,
        "private_metadata": matter.id,
        "title": kit.plain("Move or name a matter", 24),
        "submit": kit.plain("Save", 24),
        "close": kit.plain("Cancel", 24),
        "blocks": [
            kit.paragraph(kit.bold(matter.details.what), f"\n{matter.details.about}"),
            _text_input(DAY, "Date", in_words(matter.due)),
            _text_input(NAME, "Your reference", matter.details.name) | {"optional": True},
        ],
    }


def _text_input(name: str, label: str, value: str) -> Block:
    element = {"type": "plain_text_input", "action_id": name, "max_length": 100}
    filled = element | ({"initial_value": value} if value else {})
    return {"type": "input", "block_id": name, "label": kit.plain(label, 100), "element": filled}


def _export_button() -> Block:
    return kit.button("Calendar file", EXPORT, "all")


def _when(matter: Matter) -> str:
    days = (matter.due - today()).days
    distance = f"in {counted(days, 'day')}" if days > 0 else f"{counted(-days, 'day')} ago"
    return f"{with_weekday(matter.due)}, {distance if days else 'today'}."


def _entry(matter: Matter) -> list[Block]:
    details = matter.details
    moved = [f"moved from {in_words(details.counted)}"] if matter.due != details.counted else []
    buttons = [kit.button("Done", DONE, matter.id), kit.button("Move", MOVE, matter.id)]
    return [
        kit.paragraph(kit.bold(kit.clip(matter.title, 300)), f"\n{_when(matter)}"),
        kit.note(" · ".join([details.about, details.provision, *moved, matter.id])),
        *kit.actions(buttons),
    ]
