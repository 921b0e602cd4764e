"""A question about the model, put into words."""

from core.credit.model.fields import field_name
from core.loans.model.semantic import SemanticModel
from core.loans.model.wording import Wording
from core.query import ModelQuery
from core.query.credit import ModelView

TITLES: dict[ModelView, str] = {
    "card": "Model card",
    "drift": "Drift",
    "policy": "Credit policy",
    "cut_off": "Cut-offs",
    "swap_set": "Swap set",
    "performance": "Gini and KS",
    "calibration": "Calibration",
    "stability": "PSI between periods",
    "information": "Information value",
    "scorecard": "Challenger scorecard",
    "fairness": "Protected groups",
    "inputs": "Inputs",
}


def describe(query: ModelQuery, book: SemanticModel | None) -> str:
    wording, parts = Wording(book), [TITLES[query.view]]
    if query.field:
        labels = {field_name(it): it.label for it in book.columns} if book else {}
        parts.append(labels.get(query.field, query.field))
    if aim := query.aim:
        level = f"{aim.value:,g}" if query.field and aim.by == "level" else f"{100 * aim.value:g}%"
        aims = {
            "approval_rate": f"approving the best {level}",
            "decline_rate": f"turning away the worst {level}",
            "default_rate": f"default rate within {level}",
            "level": f"at {level}",
            "gain": "the highest net gain",
        }
        parts.append(aims[aim.by])
    parts += [f"by {wording.grouping(it)}" for it in query.group_by]
    return " · ".join([*parts, *([wording.condition(query.where)] if query.where else [])])
