"""The measures and segments that a book has: those of measures.toml, and its mapping file's."""

import re
from collections.abc import Callable, Iterator
from string import Template
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ValidationError

from core.errors import InputError
from core.loans.model.formats import FigureUnit
from core.loans.model.limitation import limitation_dates
from core.loans.model.provisions import lenders, norms
from core.loans.model.roles import phrases, roles
from core.loans.model.semantic import SemanticModel
from core.loans.model.sql import OPENING, literal, quoted, stored_type
from core.text.data_files import data_file
from core.text.prose import capitalised, listed
from core.value import Value

Kind = Literal["fact", "balance", "flow", "movement"]
Words = Annotated[
    tuple[str, ...], BeforeValidator(lambda it: phrases(it) if isinstance(it, str) else it)
]
Formula = Annotated[str, BeforeValidator(str)]

_NAME_OR_TEXT = re.compile(r"'[^']*'|\b[a-z][a-z0-9_]*\b")
_FORMULAS = ("sum", "mean", "where", "over", "among")
_KEPT_CATALOGUES = 8
_MINIMUM = "minimum_provision"
_WITH_NORMS = ("label", "sum", "definition")


class Definition(Value):
    name: str
    label: str
    words: Words = ()
    definition: str = ""
    where: Formula = ""
    among: Formula = ""
    offer: str | None = None
    lacks: tuple[str, ...] = ()
    """The roles that the book would need."""


class SegmentDefinition(Definition):
    outcome: Literal["finished", "defaulted", "repaid"] | None = None
    statuses: str = ""
    """A pattern that picks among the book's statuses."""


class MeasureDefinition(Definition):
    """An entry of measures.toml, which explains the fields. In a catalogue they hold SQL."""

    heading: str = ""
    sum: Formula = ""
    mean: Formula = ""
    over: Formula = ""
    kind: Kind = "fact"
    date: str = ""
    unit: FigureUnit = "fraction"
    worse: Literal["higher", "lower"] | None = None
    beside: tuple[str, ...] = ()
    graph: str = ""


class _Lacking(Exception):
    def __init__(self, role: str) -> None:
        self.role = role


class Catalogue:
    def __init__(self, model: SemanticModel) -> None:
        self.model = model
        self.segments: dict[str, SegmentDefinition] = {}
        self.measures: dict[str, MeasureDefinition] = {}
        self.absent: dict[str, Definition] = {}
        """Those that this book lacks the roles for."""
        self.terms: dict[str, str] = {}
        self._described: dict[str, str] = {}
        self._missing: dict[str, str] = {}
        shipped = data_file(__file__, "measures")
        self.life_to_date = frozenset(shipped["life_to_date"])
        for name, entry in shipped["segments"].items():
            self._add_segment(name, entry)
        for name, entry in shipped["terms"].items():
            self._add_term(name, entry)
        in_default = self.segments.get("in_default")
        self.dates = limitation_dates(model, in_default.where) if in_default else {}
        """Dates of one loan that are worked out, each as SQL."""
        self._families = {n: e for n, e in shipped["measures"].items() if "days" in e}
        own = dict(model.measures)
        rates = own.pop(_MINIMUM)["rates"] if own.get(_MINIMUM, {}).keys() == {"rates"} else {}
        minimums = self._minimums(shipped["measures"][_MINIMUM], rates)
        for name, entry in (shipped["measures"] | minimums).items():
            for days in entry.get("days", [None]):
                self._keep(self._shipped(name, entry, days))
        for name, entry in own.items():
            self.absent.pop(name, None)
            self.measures[name] = self._own(name, entry)

    def measure(self, name: str) -> MeasureDefinition | None:
        """Also one that the book lacks, which has `lacks`, and PAR at any threshold."""
        found = self.measures.get(name) or self.absent.get(name)
        if found is None and (days := re.search(r"[0-9]{1,4}", name)):
            family = name.replace(days[0], "{days}", 1)
            if family in self._families:
                return self._shipped(family, self._families[family], int(days[0]))
        return found if isinstance(found, MeasureDefinition) else None

    def segment(self, name: str) -> SegmentDefinition | None:
        found = self.segments.get(name) or self.absent.get(name)
        return found if isinstance(found, SegmentDefinition) else None

    def _minimums(self, entry: dict[str, Any], rates: Any) -> dict[str, dict[str, Any]]:
        if not isinstance(rates, dict):
            raise InputError("The mapping file's provision rates must be a table of fractions.")

        def filled(lender: str) -> dict[str, Any]:
            blanks = norms(lender, self.model.latest, rates if lender == self.model.lender else {})
            return entry | {key: Template(entry[key]).substitute(blanks) for key in _WITH_NORMS}

        others = {f"{_MINIMUM}_{it}": filled(it) | {"words": ""} for it in lenders()}
        return {_MINIMUM: filled(self.model.lender)} | others

    def _keep(self, measure: MeasureDefinition) -> None:
        if measure.lacks:
            self.absent[measure.name] = measure
        else:
            self.measures[measure.name] = measure

    def _add_segment(self, name: str, entry: dict[str, Any]) -> None:
        def resolve(variant: dict[str, Any]) -> dict[str, Any]:
            if "where" in variant:
                where = self._sql(variant["where"])
            else:
                statuses = self._statuses(variant)
                self._described[name] = listed(statuses, last="or") or "none yet"
                held = ", ".join(map(literal, statuses))
                where = f'"status" IN ({held})' if held else "FALSE"
            return variant | {"where": f"({where})", "among": self._sql(variant.get("among", ""))}

        resolved = _first_that_fits(entry, resolve, replaced=("where", "statuses"))
        segment = SegmentDefinition(name=name, **resolved)
        if segment.lacks:
            self.absent[name], self._missing[name] = segment, segment.lacks[0]
        else:
            self.segments[name] = segment
            self._described[name] = segment.definition or self._described.get(name, "")

    def _statuses(self, variant: dict[str, Any]) -> list[str]:
        if not self.model.has("status"):
            raise _Lacking("status")
        if "outcome" in variant:
            return list(getattr(self.model.outcomes, variant["outcome"]))
        held = map(str, self.model.by_name["status"].values)
        if found := [it for it in held if re.search(variant["statuses"], it, re.IGNORECASE)]:
            return found
        raise _Lacking("status")

    def _add_term(self, name: str, entry: dict[str, Any]) -> None:
        resolved = _first_that_fits(entry, lambda it: it | {"formula": self._sql(it["formula"])})
        if "lacks" in resolved:
            self._missing[name] = resolved["lacks"][-1]
        else:
            self.terms[name] = f"({resolved['formula']})"
            self._described[name] = self._words(resolved.get("definition", ""))

    def _shipped(self, name: str, entry: dict[str, Any], days: int | None) -> MeasureDefinition:
        def resolve(variant: dict[str, Any]) -> dict[str, Any]:
            formulas = {key: self._sql(variant[key]) for key in _FORMULAS if key in variant}
            if variant.get("date") != "issue_d":  # without one it can still be totalled
                self._sql(variant.get("date", ""))
            return variant | formulas | {"definition": self._words(variant.get("definition", ""))}

        if days is not None:
            name = name.replace("{days}", str(days))
            entry = {k: _filled(v, str(days)) for k, v in entry.items() if k != "days"}
        if name == "loan_count" and self.model.noun == "row":
            entry = entry | {"label": "number of rows", "heading": "Rows"}
        return _headed(MeasureDefinition(name=name, **_first_that_fits(entry, resolve)))

    def _own(self, name: str, entry: dict[str, Any]) -> MeasureDefinition:
        from core.loans.model.formulas import checked_formula  # SQLGlot is slow to import

        where = f"The mapping file's measure “{name}”"
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
            raise InputError(f"{where} needs a name of small letters, digits and underscores.")
        try:
            given = MeasureDefinition.model_validate(
                {"name": name, "label": name.replace("_", " ")} | entry
            )
        except ValidationError as error:
            problem = error.errors()[0]
            raise InputError(f"{where}: {problem['loc'][0]}: {problem['msg']}.") from error
        if bool(given.sum) == bool(given.mean) or (given.mean and given.over):
            raise InputError(f"{where} needs either `sum` or `mean`, and `over` goes with `sum`.")
        written = {key: getattr(given, key) for key in _FORMULAS if getattr(given, key)}
        try:
            formulas = {
                key: checked_formula(text, self._own_name, condition=key in ("where", "among"))
                for key, text in written.items()
            }
        except InputError as error:
            raise InputError(f"{where}: {error}") from error
        said = "; ".join(f"{key} {text}" for key, text in written.items())
        defaults = {
            "definition": f"{capitalised(given.label)} is from the mapping file: {said}.",
            "unit": "fraction" if given.over else self._unit_of(given.sum or given.mean),
        }
        unset = {key: value for key, value in defaults.items() if key not in entry}
        words = tuple(dict.fromkeys(word.lower() for word in (*given.words, given.label)))
        return _headed(given.but(**formulas, **unset, words=words, graph="", lacks=()))

    def _unit_of(self, formula: str) -> FigureUnit:
        column = self.model.column(formula)
        return "count" if formula == "1" else column.unit if column else "none"

    def _own_name(self, said: str) -> tuple[str, str] | None:
        """The SQL and the type of a column by its name or heading, or of a term or a segment."""
        for column in self.model.columns:
            if said.casefold() in (column.name, (column.heading or "").casefold()):
                if column.type == "flag" and column.heading is None:
                    return self._role(column.name), "condition"
                return quoted(column.name), stored_type(column)
        if said in self.segments:
            return self.segments[said].where, "condition"
        return (self.terms[said], "number") if said in self.terms else None

    def _sql(self, formula: str) -> str:
        def resolved(found: re.Match[str]) -> str:
            name = found[0]
            if name.startswith("'"):
                return name
            if name in self.segments:
                return self.segments[name].where
            return self.terms.get(name) or self._role(name)

        return _NAME_OR_TEXT.sub(resolved, " ".join(formula.split()))

    def _role(self, name: str) -> str:
        role = name.removeprefix("opening_")
        if not self.model.has(role):
            raise _Lacking(self._missing.get(role, role))
        if role != name and len(self.model.snapshots) < 2:
            raise _Lacking("as_of")
        column = self.model.by_name[role]
        sql = quoted(role if role == name else OPENING + role)
        if column.type == "flag":
            return f"({sql} = {literal(1 if column.yes is None else column.yes)})"
        return sql

    def _words(self, definition: str) -> str:
        return " ".join(definition.split()).format_map(self._described)


_catalogues: dict[int, Catalogue] = {}


def catalogue(model: SemanticModel) -> Catalogue:
    """Raises InputError if one of the mapping file's measures is at fault."""
    if (found := _catalogues.get(id(model))) is None:  # it holds the model, so the id is not reused
        if len(_catalogues) >= _KEPT_CATALOGUES:
            _catalogues.clear()
        found = _catalogues[id(model)] = Catalogue(model)
    return found


def lacking_words(definition: Definition) -> str:
    """What the book would need, to follow "The loaded book has no"."""
    role = definition.lacks[0]
    if role == "as_of":
        return "earlier month end to compare with"
    if role in ("npa", "live"):
        return "days past due, asset class or outstanding column"
    return f"{roles()[role].label} column"


def _first_that_fits(
    entry: dict[str, Any],
    resolve: Callable[[dict[str, Any]], dict[str, Any]],
    replaced: tuple[str, ...] = (),
) -> dict[str, Any]:
    lacks = []
    for variant in _variants(entry, replaced):
        try:
            return resolve(variant)
        except _Lacking as lacking:
            lacks.append(lacking.role)
    return next(_variants(entry, replaced)) | {"lacks": tuple(lacks), "definition": ""}


def _variants(entry: dict[str, Any], replaced: tuple[str, ...]) -> Iterator[dict[str, Any]]:
    """The entry, then each `otherwise`, which inherits all but `replaced` from the one before."""
    own = {key: value for key, value in entry.items() if key != "otherwise"}
    yield own
    if "otherwise" in entry:
        inherited = {key: value for key, value in own.items() if key not in replaced}
        yield from _variants(inherited | entry["otherwise"], replaced)


def _filled(value: Any, days: str) -> Any:
    if isinstance(value, list):
        return [_filled(each, days) for each in value]
    return value.replace("{days}", days)


def _headed(measure: MeasureDefinition) -> MeasureDefinition:
    return measure if measure.heading else measure.but(heading=capitalised(measure.label))
