"""Runs a query on the book: SPARQL for precomputed cohorts, SQL for the rest."""
