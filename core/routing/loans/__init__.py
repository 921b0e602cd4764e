"""Readers of questions about the loan book and about one application."""
