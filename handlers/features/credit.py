"""`/predict`, its form, a person's decision on a recommendation, and files of applications."""

from contextlib import suppress

from blocks import application_form as forms
from blocks import kit
from blocks.message import compose
from core.assistant import Assistant
from core.errors import InputError
from core.query import PredictQuery
from handlers.delivery.client import Rejected
from handlers.features.buttons import stored_query
from handlers.registry import HandlerRegistry, Upload
from handlers.request import Request
from handlers.turn import Turn

MAX_FILE_BYTES = 20 * 2**20
MAX_FILE_ROWS = 100_000
"""The scored copy is held in memory for the upload. `munshi score` has no limit."""


def register(registry: HandlerRegistry) -> None:
    registry.command("/predict", on_predict, area="credit")
    registry.form(forms.APPLY, on_application, area="credit", check=application_errors)
    registry.action(forms.ADJUST, on_adjust, area="credit")
    registry.action(forms.ACCEPT, on_accept, area="credit")
    registry.action(forms.OVERRIDE, on_override, area="credit")
    registry.form(forms.OVERRIDE, on_overridden, area="credit", check=override_errors)
    registry.files(["table"], on_file, area="credit", max_bytes=MAX_FILE_BYTES, direct_only=True)
    registry.controls(lambda turn, answer: forms.decision_buttons(answer))


def on_predict(turn: Turn) -> None:
    if turn.request.text:
        turn.ask(turn.request.text, job="predict")
    else:
        _open_form(turn, None)


def on_adjust(turn: Turn) -> None:
    query = stored_query(turn, turn.request.value)
    _open_form(turn, query if isinstance(query, PredictQuery) else None)


def application_errors(assistant: Assistant, request: Request) -> dict[str, str]:
    return assistant.applications.form_errors(request.fields)


def on_application(turn: Turn) -> None:
    earlier = turn.assistant.conversations.saved_query(turn.request.value)
    before = earlier.features if isinstance(earlier, PredictQuery) else None
    features = turn.assistant.applications.features(turn.request.fields)
    turn.answer(PredictQuery(features=features, before=before))


def on_accept(turn: Turn) -> None:
    record = turn.assistant.applications.accept(turn.request.value, turn.request.user)
    turn.reply(forms.reviewed(record))


def on_override(turn: Turn) -> None:
    record = turn.assistant.applications.decision(turn.request.value)
    turn.open(forms.override_form(record, turn.request.thread))


def override_errors(assistant: Assistant, request: Request) -> dict[str, str]:
    wanted = {"decision": "Choose a decision.", "reason": "An override needs a reason."}
    return {block: error for block, error in wanted.items() if block not in request.fields}


def on_overridden(turn: Turn) -> None:
    request = turn.request
    decision_id, _, thread = request.value.partition(" ")
    decision, reason = request.fields["decision"], request.fields["reason"]
    record = turn.assistant.applications.override(decision_id, request.user, decision, reason)
    message = forms.reviewed(record)
    # Those who saw the recommendation should see what became of it.
    if thread and (there := turn.elsewhere(request.conversation, thread=thread)).may("credit"):
        with suppress(Rejected):
            there.reply(message)
            return
    turn.reply(message)


def on_file(turn: Turn, upload: Upload) -> None:
    if upload.document.printed:
        raise InputError(f"{upload.name} is a printed table. To score it, send it as CSV or xlsx.")
    scored = turn.assistant.applications.score_file(
        upload.path, upload.name, turn.context, max_rows=MAX_FILE_ROWS
    )
    # Excel takes a CSV for UTF-8 only if it starts with a byte order mark.
    turn.upload(f"{upload.path.stem}-scored.csv", scored.csv.encode("utf-8-sig"))
    body = [kit.paragraph(scored.summary), kit.note("\n".join(scored.notes))]
    turn.reply(compose(text=scored.summary, body=body))


def _open_form(turn: Turn, earlier: PredictQuery | None) -> None:
    form = turn.assistant.applications.form(earlier.features if earlier else {})
    turn.open(
        forms.application_form(
            form.offered,
            currency=form.currency,
            filled=form.filled,
            adjusting=earlier.id if earlier else "",
        )
    )
