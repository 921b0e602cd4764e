"""What an administrator sees of a book that they have sent: the reading, the totals, the choice."""

from collections.abc import Sequence

from blocks import kit
from blocks.kit import Block
from blocks.message import Message, compose
from core.loans.model.offer import BookOffer, Totals
from core.text.prose import capitalised, listed

ANSWER, SWITCH, REDO, CANCEL, PUT_BACK = (
    f"book_{name}" for name in ("answer", "switch", "redo", "cancel", "put_back")
)
_MOST_LINES = 14
_MOST_TOTALS = 3


def offer_message(offer: BookOffer) -> Message:
    files = listed(list(offer.files), most=3)
    buttons = [kit.button("Cancel", CANCEL, offer.id)]
    if offer.can_add:
        label, mode = ("Replace the whole book", "new") if offer.add else ("Add to the book", "add")
        buttons.insert(0, kit.button(f"{label} instead", REDO, f"{offer.id} {mode}"))
    if offer.fault:
        text = f"I could not load {files}. The book is unchanged."
        body = [kit.paragraph(kit.bold(text)), kit.paragraph(offer.fault)]
    elif offer.generation is None:
        text = f"Before I can load {files}, please settle this."
        body = [kit.paragraph(kit.bold(text)), *_menus(offer)]
    else:
        effect = "be added to the book" if offer.add else "replace the whole book"
        text = f"I have read {files}. It will {effect}. Check the totals, then switch."
        body = [kit.paragraph(kit.bold(text)), *_ready(offer)]
        switch = kit.button("Switch to it", SWITCH, f"{offer.id} {offer.round}", style="primary")
        buttons.insert(0, switch)
    return compose(text=text, body=body, foot=kit.actions(buttons))


def serving_message(text: str, generation: str | None, notes: Sequence[str] = ()) -> Message:
    back = [kit.button("Put the last book back", PUT_BACK, generation)] if generation else []
    body = [kit.paragraph(text), *[kit.note("\n".join(notes))] * bool(notes)]
    return compose(text=text, body=body, foot=kit.actions(back))


def _ready(offer: BookOffer) -> list[Block]:
    blocks = [kit.note("The book changed meanwhile, so I read the files again.")] * offer.outdated
    if offer.totals:
        blocks.append(kit.paragraph(kit.bold("Totals to reconcile")))
        blocks.append(_totals_table(offer.totals))
    if offer.questions:
        blocks += [kit.paragraph(kit.bold("Still open, if you can say")), *_menus(offer)]
    lines = [kit.clip(line.strip(), 1200) for line in offer.reading]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES // 2 : -_MOST_LINES // 2] = ["…"]
    return [
        *blocks,
        kit.paragraph(kit.bold("What I understood")),
        kit.bullets([line] for line in lines),
        kit.note(f"The book would be: {offer.source}"),
    ]


def _totals_table(totals: Totals) -> Block:
    dates = list(totals)[-_MOST_TOTALS:]
    labels = dict.fromkeys(label for date in dates for label in totals[date])
    rows = [[capitalised(it), *(totals[date].get(it, "") for date in dates)] for it in labels]
    return kit.table(["Total", *dates], rows)


def _menus(offer: BookOffer) -> list[Block]:
    """An answered question gives up its menu, to leave room in the message for the next."""
    blocks = []
    for number, question in enumerate(offer.questions):
        if question.chosen:
            blocks.append(
                kit.paragraph(f"{capitalised(question.text)}: ", kit.bold(question.chosen))
            )
            continue
        options = [
            kit.option(label, f"{offer.id} {offer.round} {number} {place}")
            for place, (label, _) in enumerate(question.options)
        ]
        menu = kit.menu("Choose", f"{ANSWER}:{number}", options)
        blocks.append(kit.beside(capitalised(question.text), menu))
    return blocks
