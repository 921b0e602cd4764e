"""The workspace's knowledge graph: cohorts, provisions and cases, open to read-only SPARQL."""

from core.graph.backend import KnowledgeGraph

__all__ = ["KnowledgeGraph"]
