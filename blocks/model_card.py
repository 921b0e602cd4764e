"""The model card, the drift report, and other answers about the model."""

from blocks import kit
from blocks.kit import Block
from core.answer import Answer
from core.credit.model.card import Drift, ModelCard, Result
from core.credit.reports import card_text
from core.credit.reports.report import ModelReport

_LEAST_ROWS = 5
_MOST_ROWS = 99


def body(answer: Answer) -> list[Block]:
    if isinstance(answer.data, Drift):
        return [kit.paragraph(answer.summary), *_shifts(answer.data)]
    if isinstance(answer.data, ModelReport):
        table = answer.data.table
        drawn = (
            [kit.table(table.head, table.rows[:_MOST_ROWS], labels=table.labels)] if table else []
        )
        return [kit.paragraph(answer.summary), *drawn]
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
        *_listed("By protected group, with 95% intervals", _fairness(card)),
        *_listed("Left out of the model", card_text.left_out(card)),
    ]


def _listed(title: str, lines: list[str]) -> list[Block]:
    return [kit.paragraph(kit.bold(title)), kit.bullets([it] for it in lines)] if lines else []


def _fairness(card: ModelCard) -> list[str]:
    return [
        f"{group} ({loans} loans): approved {approved}; good loans turned away {good or 'none'}; "
        f"bad loans approved {bad or 'none'}"
        for group, loans, approved, good, bad in card_text.fairness_rows(card.fairness)[1:]
    ]


def _shifts(drift: Drift) -> list[Block]:
    """A row for each field that has moved, or for the top few. The rest share a line."""
    head, *rows = card_text.drift_rows(drift)
    moved = [at + 1 for at, shift in enumerate(drift.shifts) if shift.level != "stable"]
    shown = max([_LEAST_ROWS, *moved])
    rest = ", ".join(f"{shift.label} {shift.psi:.3f}" for shift in drift.shifts[shown:])
    table = [kit.table(head, rows[:shown], labels=3)] if rows else []
    return table + ([kit.note(f"Also stable: {rest}")] if rest else [])


def _result(result: Result) -> str:
    gap = (
        "" if result.calibration_gap is None else f", calibration gap {result.calibration_gap:.3f}"
    )
    return f"{result.name}: AUC {result.auc:.3f}{gap}"
