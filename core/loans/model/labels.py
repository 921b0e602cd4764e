"""A book's columns and values, as tables and sentences name them."""

from core.loans.model.roles import roles
from core.loans.model.semantic import Cell, Column, SemanticModel
from core.loans.model.spellings import in_india

NOT_GIVEN = "Not given"
_OCCUPANTS = {"RENT": "renters", "OWN": "outright owners", "MORTGAGE": "mortgage holders"}
_SPEAK_FOR_THEMSELVES = {
    *("term", "state", "status", "verification", "year", "quarter", "month", "fiscal_year"),
    *("branch", "product", "dsa", "asset_class", "sma_class", "loan_id"),
}


def field_label(name: str, model: SemanticModel | None = None) -> str:
    """Also for a column that the book lacks."""
    found = model and (model.column(name) or model.dimension(name))
    known = found or roles().get(name)
    return known.label if known else name.replace("_", " ")


def value_label(name: str, value: Cell | None, column: Column | None = None) -> str:
    """A value as a table shows it."""
    if value is None:
        return NOT_GIVEN
    if column and column.type == "flag" and not isinstance(value, str):
        return "Yes" if value == column.yes else "No"
    if column and not column.role:
        return str(value)
    if column and column.role == "state" and len(str(value)) == 2:
        # TN, GA and MN are American codes too.
        names = [said for said, meant in column.spellings.items() if meant == value]
        return f"{names[0]} ({value})" if names and in_india(names[:1]) else str(value)
    if name == "term":
        return f"{value} month{'' if value == 1 else 's'}"
    if name == "emp_length":
        return {"0": "<1 year", "1": "1 year", "10": "10+ years"}.get(str(value), f"{value} years")
    if name in ("purpose", "home_ownership") and str(value) in (str(value).lower(), *_OCCUPANTS):
        return str(value).replace("_", " ").capitalize()
    return str(value)


def value_phrase(name: str, value: Cell | None, model: SemanticModel | None = None) -> str:
    """A value as a sentence names it: "grade A", but "2011"."""
    column = model.column(name) if model else None
    field, label = field_label(name, model), value_label(name, value, column)
    if value is None:
        return f"{field} not given"
    if column and column.type == "flag":
        return f"{field}: {label}"
    if column is None or column.role:
        if name == "purpose":
            return f"{label.lower().removesuffix(' loan')} loans"
        if name == "home_ownership" and value in _OCCUPANTS:
            return _OCCUPANTS[str(value)]
        if name == "emp_length":
            return f"borrowers employed {label}"
        if name in _SPEAK_FOR_THEMSELVES or label.lower().startswith(field.lower()):
            return label
    return f"{field.removesuffix(' band')} {label}"
