"""Short messages that are not answers."""

from blocks import kit
from blocks.kit import Block
from blocks.message import Message, compose


def notice(text: str, *buttons: Block) -> Message:
    return compose(text=text, body=[kit.paragraph(text)], foot=kit.actions(buttons))


def failure(reference: str, cause: str | None = None) -> Message:
    sentence = cause or "Something went wrong on my side, and I could not finish that."
    text = f"Sorry. {sentence} Reference: {reference}"
    spans = (f"Sorry. {sentence} Reference: ", kit.Styled(reference, "code"))
    return compose(text=text, body=[kit.paragraph(*spans)])


UNDER_WAY = compose(text="Working on it…", body=[kit.note("Working on it…")])
