"""A query put into words that the router reads back as the same query."""

from collections.abc import Iterable, Sequence

from core.query import (
    CaseOutcomeQuery,
    CaseSearchQuery,
    CohortQuery,
    DeadlineQuery,
    DocumentQuery,
    HelpQuery,
    Metric,
    ModelQuery,
    PredictQuery,
    ProvisionQuery,
    Query,
    Role,
    Scalar,
    SimilarCasesQuery,
    SparqlQuery,
    StatuteQuery,
    UnknownQuery,
)
from core.routing.loans.pairs import COLUMNS
from core.routing.phrases import vocabulary
from core.routing.tagging.fields import field
from core.routing.tagging.spans import whole

_METRICS: dict[Metric | None, str] = {
    None: "Loans",
    "default_rate": "Default rate",
    "loan_count": "Number of loans",
    "avg_interest_rate": "Average interest rate",
    "avg_loan_amount": "Average loan amount",
    "avg_dti": "Average DTI",
    "avg_income": "Average income",
    "default_count": "Number of defaults",
    "total_amount": "Total amount lent",
    "share": "Share of loans",
    "weighted_default_rate": "Amount-weighted default rate",
    "loss_rate": "Loss rate",
    "net_return": "Net return",
}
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
_SEPARATOR = " · "


def put_into_words(query: Query) -> str:
    match query:
        case CohortQuery():
            return _cohort(query)
        case SparqlQuery():
            return query.sparql
        case PredictQuery():
            given = [_feature(name, value) for name, value in query.features.items()]
            return "Score an application" + (f": {', '.join(given)}" if given else "")
        case ModelQuery():
            return "Model card" if query.view == "card" else "Drift report"
        case StatuteQuery():
            return query.text
        case ProvisionQuery():
            opening = "Full text of" if query.view == "full" else "Provisions referred to in"
            return f"{opening} {_provision(query.act, query.section)}"
        case DeadlineQuery():
            from core.law.deadlines.wording import describe

            return describe(query)
        case CaseSearchQuery():
            return _search(query)
        case SimilarCasesQuery():
            opening = f"Top {query.limit} cases" if query.limit else "Cases"
            return f"{opening} similar to{_matter(query)}"
        case CaseOutcomeQuery():
            return f"Likely outcome of{_matter(query)}"
        case DocumentQuery():
            return _SEPARATOR.join(filter(None, (f"About {query.name}", query.text)))
        case HelpQuery():
            return "Help"
        case UnknownQuery():
            return "Something I can't answer"


def _cohort(query: CohortQuery) -> str:
    opening = _METRICS[query.metric]
    if query.analysis == "curve":
        opening = (
            "Cumulative default by months on book"
            if query.metric in (None, "default_rate")
            else f"{opening} by months on book"
        )
    elif query.analysis == "gap":
        opening = f"Explain the gap in {opening[0].lower()}{opening[1:]}"
    parts = [opening]
    if query.group_by:
        parts.append("by " + _listed(map(_dimension, query.group_by), "and"))
    parts += [_filter(name, values) for name, values in query.filters.items()]
    parts += [_range(name, ends, query.strict.get(name, ())) for name, ends in query.ranges.items()]
    if query.order or query.limit:
        parts.append(f"{query.order or 'highest'} {query.limit or 'first'}")
    parts += {"table": [], "query": ["show the query"], "csv": ["as CSV"]}[query.view]
    return _SEPARATOR.join(parts)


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
    if name == "month":
        year, _, month = str(value).partition("-")
        names = vocabulary("grammar")["month"].get(month.lstrip("0"))
        return f"{names[0].split()[-1].title()} {year}" if names else str(value)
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


def _range(name: str, ends: tuple[float | None, float | None], strict: Sequence[str]) -> str:
    low, high = (None if end is None else _number(name, end) for end in ends)
    if low and high and not strict:
        return f"{field(name).words} {low}" + ("" if low == high else f" to {high}")
    sides = [f"{'over' if 'low' in strict else 'at least'} {low}"] if low else []
    sides += [f"{'under' if 'high' in strict else 'up to'} {high}"] if high else []
    return f"{field(name).words} {' and '.join(sides)}"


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
