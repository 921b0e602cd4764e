"""Questions about one document: its clauses, an agreement's terms, a notice's requirements."""
