"""Acts, provisions, replacements and cross-references as RDF."""

from collections.abc import Iterator

from rdflib import RDF, RDFS, Literal, Namespace, URIRef

from core.graph.namespace import EX, node, provision_node
from core.law.citations import label
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Key

Triple = tuple[URIRef, URIRef, URIRef | Literal]
ex = Namespace(EX)


def triples(snapshot: StatuteLibrary) -> Iterator[Triple]:
    for act in snapshot.acts.values():
        subject = _act(act.code)
        yield subject, RDF.type, ex.Act
        yield subject, RDFS.label, Literal(act.name)
        yield subject, ex.code, Literal(act.code)
        yield subject, ex.inForce, Literal(act.in_force)
        if act.replaces:
            yield subject, ex.replaces, _act(act.replaces)
        if act.replaced_by:
            yield subject, ex.replacedBy, _act(act.replaced_by)
    for provision in snapshot.all_provisions():
        subject = _provision(provision.key)
        yield from _named(provision.key)
        yield subject, RDF.type, ex.Provision
        yield subject, ex.inAct, _act(provision.act)
        yield subject, ex["title"], Literal(provision.title)
        yield subject, ex.inForce, Literal(provision.in_force)
    for citing, cited in snapshot.all_references():
        yield _provision(citing), ex.refersTo, _provision(cited)
    for link in snapshot.links:
        source, target = _provision(link.source), _provision(link.target)
        if link.kind == "replaces":
            yield source, ex.replaces, target
            yield target, ex.replacedBy, source
            if link.inferred:
                yield source, ex.inferredToReplace, target
            for key in (link.source, link.target):
                if not snapshot.get(*key):
                    yield from _named(key)


def _named(key: Key) -> Iterator[Triple]:
    subject = _provision(key)
    yield subject, RDFS.label, Literal(label(*key))
    yield subject, ex.act, Literal(key.act)
    yield subject, ex.section, Literal(key.section)


def _act(code: str) -> URIRef:
    return URIRef(node("Act", code))


def _provision(key: Key) -> URIRef:
    return URIRef(provision_node(*key))
