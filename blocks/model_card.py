"""The model card, and the drift report."""

from blocks import kit
from blocks.kit import Block
from core.answer import Answer
from core.credit import card_text
from core.credit.card import Drift, ModelCard, Result


def body(answer: Answer) -> list[Block]:
    if isinstance(answer.data, Drift):
        head, *rows = card_text.drift_rows(answer.data)
        return [kit.paragraph(answer.summary), *([kit.table(head, rows, labels=3)] if rows else [])]
    card = answer.data
    assert isinstance(card, ModelCard)
    validation = card.validation
    head, *rows = card_text.cut_off_rows(card)
    return [
        kit.paragraph(answer.summary),
        *kit.fields(card_text.facts(card)),
        kit.note(card_text.inputs(card)),
        kit.paragraph(kit.bold("On the test loans")),
        # A message holds one table, and the cut-offs need it more.
        kit.bullets([_result(each)] for each in (*validation.results, *validation.baselines)),
        *kit.chart(
            "line",
            title="Calibration, with all fields",
            categories=[str(number + 1) for number in range(len(validation.calibration))],
            series={
                "Predicted": [round(100 * each.predicted, 1) for each in validation.calibration],
                "Observed": [round(100 * each.observed, 1) for each in validation.calibration],
            },
            x_label="Decile of predicted risk",
            y_label="Default rate, %",
        ),
        kit.paragraph(kit.bold("Main drivers: "), card_text.drivers(card)),
        kit.table(head, rows),
        kit.paragraph(card_text.cut_off_finding(card)),
    ]


def _result(result: Result) -> str:
    gap = (
        "" if result.calibration_gap is None else f", calibration gap {result.calibration_gap:.3f}"
    )
    return f"{result.name}: AUC {result.auc:.3f}{gap}"
