"""A query put into words."""

from collections.abc import Iterable, Sequence

from core.loans.model.semantic import SemanticModel
from core.loans.model.wording import Wording
from core.query import (
    CaseOutcomeQuery,
    CaseSearchQuery,
    CohortQuery,
    DeadlineQuery,
    DocumentQuery,
    HelpQuery,
    ModelQuery,
    PredictQuery,
    ProvisionQuery,
    Query,
    RecoveryListQuery,
    RemediesQuery,
    Role,
    Scalar,
    SimilarCasesQuery,
    SparqlQuery,
    StatuteQuery,
    SynonymQuery,
    UnknownQuery,
)
from core.routing.applications.pairs import COLUMNS
from core.routing.phrases import vocabulary
from core.routing.tagging.fields import field
from core.routing.tagging.spans import whole

_DIMENSIONS = {
    "sub_grade": "sub-grade",
    "emp_length": "employment length",
    "dti_band": "DTI band",
    "fico_band": "FICO band",
}
_DIMENSION_OF = {column: dimension for dimension, column in COLUMNS.items()}
_HOMES = {"RENT": "renter", "MORTGAGE": "mortgage holder", "OWN": "outright owner"}
_PERCENTS = ("int_rate", "dti", "revol_util")
_ROLES: dict[Role, str] = {
    "Facts": "facts",
    "Issue": "issues",
    "Arguments of Petitioner": "petitioner's arguments",
    "Arguments of Respondent": "respondent's arguments",
    "Reasoning": "reasoning",
    "Decision": "final decision",
    "None": "other sentences",
}


def put_into_words(query: Query, model: SemanticModel | None = None) -> str:
    match query:
        case CohortQuery():
            return Wording(model).query(query)
        case SparqlQuery():
            return query.sparql
        case PredictQuery():
            given = [_feature(name, value) for name, value in query.features.items()]
            return "Score an application" + (f": {', '.join(given)}" if given else "")
        case ModelQuery():
            from core.credit.reports.titles import describe as describe_model_query

            return describe_model_query(query, model)
        case StatuteQuery():
            return query.text
        case ProvisionQuery():
            opening = "Full text of" if query.view == "full" else "Provisions referred to in"
            return f"{opening} {_provision(query.act, query.section)}"
        case DeadlineQuery():
            from core.law.deadlines.wording import describe

            return describe(query)
        case RemediesQuery():
            return f"Remedies for loan {query.loan_id}"
        case RecoveryListQuery():
            from core.recovery.portfolio import describe_list

            return describe_list(query, model)
        case CaseSearchQuery():
            return _search(query)
        case SimilarCasesQuery():
            opening = f"Top {query.limit} cases" if query.limit else "Cases"
            return f"{opening} similar to{_matter(query)}"
        case CaseOutcomeQuery():
            return f"Likely outcome of{_matter(query)}"
        case SynonymQuery():
            return f"Forget the synonym {query.forget}" if query.forget else "List the synonyms"
        case DocumentQuery():
            return " · ".join(filter(None, (f"About {query.name}", query.text)))
        case HelpQuery():
            return "Help"
        case UnknownQuery():
            return "Something I can't answer"


def _dimension(name: str) -> str:
    return _DIMENSIONS.get(name, name.replace("_", " "))


def _listed(items: Iterable[str], word: str) -> str:
    *first, last = list(items) or [""]
    return f"{', '.join(first)} {word} {last}" if first else last


def _filter(name: str, values: Sequence[Scalar]) -> str:
    if name == "year" and len(values) > 2 and all(isinstance(year, int) for year in values):
        first, last = int(values[0]), int(values[-1])
        if list(values) == list(range(first, last + 1)):
            return f"{first} to {last}"
    spoken = [_value(name, value) for value in values]
    listed = _listed(spoken, "or")
    if name == "term":
        return f"{listed} months"
    plain = name in ("year", "quarter", "month", "state", "home_ownership", "verification")
    return listed if plain and '"' not in listed else f"{_dimension(name)} {listed}"


def _value(name: str, value: Scalar) -> str:
    known = vocabulary("values").get(name, {})
    if name == "state" and value in known:
        return known[str(value)][0].title().replace(" Of ", " of ")
    if name == "home_ownership" and value in _HOMES:
        return f"{_HOMES[str(value)]}s"
    if not isinstance(value, str) or name in ("grade", "sub_grade", "quarter"):
        return str(value)
    return (
        value.replace("_", " ").lower()
        if value in known and value not in ("other", "Current")
        else f'"{value}"'
    )


def _number(name: str, number: float) -> str:
    units = {"term": " months", "emp_length": " year" if number == 1 else " years"}
    return f"{whole(number):,}" + ("%" if name in _PERCENTS else units.get(name, ""))


def _feature(name: str, value: Scalar) -> str:
    if not isinstance(value, str):
        return f"{field(name).words} {_number(name, value)}"
    if name == "home_ownership" and value in _HOMES:
        return _HOMES[value]
    return _filter(_DIMENSION_OF.get(name, name), [value])


def _provision(act: str | None, section: str) -> str:
    from core.law.citations import label

    return label(act, section) if act else f"section {section}"


def _matter(query: SimilarCasesQuery | CaseOutcomeQuery) -> str:
    case = query.case_id or query.case_name
    return f" {case}" if case else f": {query.text}" if query.text else " a case"


def _search(query: CaseSearchQuery) -> str:
    roles = _listed((_ROLES[role] for role in query.roles), "and").capitalize()
    topics = [query.text] if query.text else []
    topics += [_provision(*query.provision)] if query.provision else []
    if case := query.case_id or query.case_name:
        about = f" about {', '.join(topics)}" if topics else ""
        return (
            f"{roles or 'Passages'} in {case}{about}" if roles or about else f"Brief me on {case}"
        )
    cases = f"{query.court} cases" if query.court else "cases"
    words = f"{roles} in {cases}" if roles else cases[0].upper() + cases[1:]
    words += f" on {' under '.join(topics)}" if topics else ""
    words += f", {_filter('year', query.years)}" if query.years else ""
    return words + (f", top {query.limit}" if query.limit else "")
