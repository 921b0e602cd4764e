"""Judgments: readers, roles, search, similarity and outcomes."""
