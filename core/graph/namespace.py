"""The namespace that cohorts, provisions and cases share in the graph."""

import re
from urllib.parse import quote

EX = "http://example.org/loan#"


def node(*parts: object) -> str:
    """The IRI of a node: `node("Cohort", "grade", "A")` is `ex:Cohort_grade_A`."""
    return EX + "_".join(quote(re.sub(r"\s+", "_", str(part)), safe="") for part in parts)


def provision_node(act: str, section: str) -> str:
    return node("Provision", act, section)
