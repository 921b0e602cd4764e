"""Searches the judgments: by topic, by name, and for similar cases and their outcomes."""
