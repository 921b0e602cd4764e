"""Readers of questions about statutes and judgments."""
