"""Puts the spans that the grammar leaves in their places in a query."""
