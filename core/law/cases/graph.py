"""The workspace's judgments as triples: each case, the provisions it cites, and its precedents."""

from collections.abc import Iterator

from rdflib import RDF, Literal, Namespace, URIRef
from rdflib.term import Node

from core.graph.namespace import EX as EX_IRI
from core.graph.namespace import node, provision_node
from core.law.cases.index.view import View
from core.law.citations import act_codes

EX = Namespace(EX_IRI)
Triple = tuple[Node, Node, Node]


def triples(view: View) -> Iterator[Triple]:
    nodes = [URIRef(node("Case", entry.case_id)) for entry in view.entries]
    for case, entry, cited in zip(nodes, view.entries, view.provisions, strict=True):
        yield case, RDF.type, EX["Case"]
        facts = {
            "caseId": entry.case_id,
            "title": entry.title,
            "court": entry.court,
            "date": entry.date,
            "year": entry.year,
            "citation": entry.citation,
            "disposition": entry.disposition,
            "invented": entry.origin == "sample" or None,
        }
        yield from ((case, EX[name], Literal(v)) for name, v in facts.items() if v is not None)
        for act, section in cited:
            if act and act in act_codes():
                yield case, EX["cites"], URIRef(provision_node(act, section))
    for citing, precedent in view.links.tolist():
        yield nodes[citing], EX["citesCase"], nodes[precedent]
