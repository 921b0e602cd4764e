"""The small, flat form that the model fills in, and the names that it may put there."""

import json
from functools import cached_property
from string import Template
from typing import Any, Literal, get_args

from pydantic import Field

from core.loans.language.lexicon import BookLexicon
from core.query import expressions as x
from core.text.data_files import data_file
from core.value import Value

Test = Literal["=", "!=", "<", "<=", ">", ">="]
LIST, KIND = "list", "kind"
_STATISTICS: dict[str, x.Function] = {
    "total": "sum",
    "average": "mean",
    "median": "median",
    "minimum": "min",
    "maximum": "max",
}
_MOST_COLUMNS = 80
_MOST_FIGURES, _MOST_GROUPS, _MOST_CONDITIONS = 3, 2, 4


class FormCondition(Value):
    column: str
    test: Test
    value: str = Field(max_length=60)


class Form(Value):
    about: Literal["book", "law", "other"]
    figures: tuple[str, ...] = Field(default=(), max_length=_MOST_FIGURES)
    by: tuple[str, ...] = Field(default=(), max_length=_MOST_GROUPS)
    where: tuple[FormCondition, ...] = Field(default=(), max_length=_MOST_CONDITIONS)
    period: str = Field(default="", max_length=60)
    order: Literal["", "highest", "lowest"] = ""
    top: int = Field(default=0, ge=0, le=10_000)
    law_question: str = Field(default="", max_length=250)


class Choices:
    """A book's columns and measures under their labels, which a model reads better than names."""

    def __init__(self, lexicon: BookLexicon) -> None:
        self.lexicon = lexicon
        model, catalogue = lexicon.model, lexicon.catalogue
        offered = sorted(
            (it for it in model.columns if not it.internal), key=lambda it: not it.role
        )
        self.columns = {it.label: it for it in offered[:_MOST_COLUMNS]}
        self.kinds = {it.label: name for name, it in catalogue.segments.items()}
        self.measures: dict[str, x.Measure] = {}
        for name, measure in catalogue.measures.items():
            self.measures.setdefault(measure.label, x.Named(name=name))
        self.count = catalogue.measures["loan_count"].label

    @cached_property
    def figures(self) -> dict[str, x.Measure]:
        figures: dict[str, x.Measure] = {}
        for label, column in self.columns.items():
            if column.type == "number":
                for word, function in _STATISTICS.items():
                    figures[f"{word} {label}"] = x.Aggregate(function=function, of=column.name)
            elif column.type in ("category", "id"):
                figures[f"distinct {label}"] = x.Aggregate(function="distinct", of=column.name)
        return figures | self.measures

    @cached_property
    def groups(self) -> dict[str, x.Grouping]:
        groups: dict[str, x.Grouping] = {}
        for label, column in self.columns.items():
            if column.type != "date":
                bands = None if column.role == "term" else self.lexicon.model.bands_of(column.name)
                groups[label] = bands.name if bands else column.name
        if self.lexicon.today:
            groups |= {it: x.ByPeriod(grain=it) for it in ("year", "quarter", "month")}
        return groups

    @cached_property
    def schema(self) -> dict[str, Any]:
        """Only what every server's constrained decoding supports. `Form` checks the rest."""
        condition = _object(
            column=_one_of([*self.columns, KIND, self.count]),
            test=_one_of(get_args(Test)),
            value={"type": "string"},
        )
        return _object(
            about=_one_of(["book", "law", "other"]),
            figures=_list_of(_one_of([*self.figures, LIST]), _MOST_FIGURES),
            by=_list_of(_one_of(self.groups or [""]), _MOST_GROUPS),
            where=_list_of(condition, _MOST_CONDITIONS),
            period={"type": "string"},
            order=_one_of(["", "highest", "lowest"]),
            top={"type": "integer"},
            law_question={"type": "string"},
        )

    def messages(self, text: str) -> list[dict[str, str]]:
        """All but the last are the same for each question, so a server can keep them read."""
        prompt = data_file(__file__, "prompt")
        instructions = Template(prompt["instructions"]).substitute(
            measures="; ".join(self.measures),
            columns="; ".join(dict.fromkeys((*self.columns, *self.groups))),
            kinds="; ".join(self.kinds) or "none",
        )
        turns = [("system", instructions)]
        blanks = {"count": self.count}
        blanks |= {it.type: label for label, it in reversed(self.columns.items())}
        escaped = {key: json.dumps(label)[1:-1] for key, label in blanks.items()}
        for example in prompt["examples"]:
            form = Template(Form(**example["form"]).model_dump_json())
            if blanks.keys() >= set(form.get_identifiers()):
                turns.append(("user", Template(example["message"]).substitute(blanks)))
                turns.append(("assistant", form.substitute(escaped)))
        return [{"role": role, "content": said} for role, said in (*turns, ("user", text))]


def _object(**properties: dict[str, Any]) -> dict[str, Any]:
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


def _one_of(names: Any) -> dict[str, Any]:
    return {"type": "string", "enum": list(dict.fromkeys(names))}


def _list_of(item: dict[str, Any], most: int) -> dict[str, Any]:
    return {"type": "array", "items": item, "maxItems": most}
