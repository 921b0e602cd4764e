"""Indexes the provisions, and ranks them for a question."""
