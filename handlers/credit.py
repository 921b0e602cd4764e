"""`/predict`, its form, a person's decision on a recommendation, and files of applications."""

import io
from contextlib import suppress

from blocks import application_form as forms
from blocks import kit
from blocks.message import compose
from core.credit.application.reader import Reader
from core.credit.model.fields import FIELD_NAMES, FIELDS, LETTER_GRADES, fold
from core.credit.policy.thresholds import VERDICTS
from core.errors import InputError
from core.query import PredictQuery, Scalar
from handlers.buttons import stored_query
from handlers.desk import HandlerRegistry
from handlers.files import Upload
from handlers.request import Request
from handlers.turn import Turn
from handlers.web import Rejected

MAX_FILE_BYTES = 20 * 2**20
MAX_FILE_ROWS = 100_000
"""The scored copy is held in memory for the upload. `munshi score` has no limit."""


def register(desk: HandlerRegistry) -> None:
    desk.command("/predict", on_predict, area="credit")
    desk.form(forms.APPLY, on_application, area="credit", check=application_errors)
    desk.action(forms.ADJUST, on_adjust, area="credit")
    desk.action(forms.ACCEPT, on_accept, area="credit")
    desk.action(forms.OVERRIDE, on_override, area="credit")
    desk.form(forms.OVERRIDE, on_overridden, area="credit", check=override_errors)
    desk.files(("csv", "xlsx"), on_file, area="credit", max_bytes=MAX_FILE_BYTES, direct_only=True)
    desk.controls(lambda turn, answer: forms.decision_buttons(answer))


def on_predict(turn: Turn) -> None:
    if turn.request.text:
        turn.ask(turn.request.text, job="predict")
    else:
        _open_form(turn, None)


def on_adjust(turn: Turn) -> None:
    query = stored_query(turn, turn.request.value)
    _open_form(turn, query if isinstance(query, PredictQuery) else None)


def application_errors(request: Request) -> dict[str, str]:
    application = Reader().read(request.fields)
    if application.problems or not application.question:
        return application.problems
    return {next(iter(request.fields), "loan_amnt"): "Give the amount and at least one more field."}


def on_application(turn: Turn) -> None:
    earlier = turn.assistant.conversations.saved_query(turn.request.value)
    before = earlier.features if isinstance(earlier, PredictQuery) else None
    turn.answer(PredictQuery(features=Reader().read(turn.request.fields).given, before=before))


def on_accept(turn: Turn) -> None:
    ledger, request = turn.assistant.backends.credit.ledger, turn.request
    turn.reply(forms.reviewed(ledger.review(request.value, request.user, None, "")))


def on_override(turn: Turn) -> None:
    record = turn.assistant.backends.credit.ledger.get(turn.request.value)
    turn.open(forms.override_form(record, turn.request.thread))


def override_errors(request: Request) -> dict[str, str]:
    wanted = {"decision": "Choose a decision.", "reason": "An override needs a reason."}
    return {block: error for block, error in wanted.items() if block not in request.fields}


def on_overridden(turn: Turn) -> None:
    ledger, request = turn.assistant.backends.credit.ledger, turn.request
    decision_id, _, thread = request.value.partition(" ")
    verdict = next(each for each in VERDICTS if each == request.fields["decision"])
    message = forms.reviewed(
        ledger.review(decision_id, request.user, verdict, request.fields["reason"])
    )
    # Those who saw the recommendation should see what became of it.
    if thread and (there := turn.elsewhere(request.conversation, thread=thread)).may("credit"):
        with suppress(Rejected):
            there.reply(message)
            return
    turn.reply(message)


def on_file(turn: Turn, upload: Upload) -> None:
    from core.credit.batch import count_rows, score_file

    if count_rows(upload.path, stop_at=MAX_FILE_ROWS + 1) > MAX_FILE_ROWS:
        raise InputError(
            f"{upload.name} has more than {MAX_FILE_ROWS:,} rows. Split it, or use `munshi score`."
        )
    turn.assistant.library.ensure("loans")
    out = io.StringIO()
    scored = score_file(turn.assistant.backends.credit, upload.path, out, turn.context)
    # Excel takes a CSV for UTF-8 only if it starts with a byte order mark.
    turn.upload(f"{upload.path.stem}-scored.csv", out.getvalue().encode("utf-8-sig"))
    body = [kit.paragraph(scored.summary), kit.note("\n".join(scored.notes))]
    turn.reply(compose(text=scored.summary, body=body))


def _open_form(turn: Turn, earlier: PredictQuery | None) -> None:
    """Slack gives three seconds, so this never waits for training."""
    version = turn.assistant.backends.credit.ready()
    features = earlier.features if earlier else {}
    application = (version.reader if version else Reader()).read(features)
    filled: dict[str, Scalar] = {
        application.corrections.get(key) or FIELD_NAMES.get(fold(key), key): features[key]
        for key in application.problems.keys() & features.keys()
    }
    offered = {name: LETTER_GRADES.get(name, ()) for name in FIELDS}
    if version:
        inputs = version.model.inputs
        # The amount is always there, because an empty form's error is shown at it.
        offered = {"loan_amnt": ()}
        offered |= {name: tuple(sorted(inputs[name].levels)) for name in version.model.fields}
    turn.open(
        forms.application_form(
            offered,
            currency=version.card.book.currency if version else None,
            filled=filled | application.given,
            adjusting=earlier.id if earlier else "",
        )
    )
