"""Statute search on the public Acts, and the fitting of its weights."""
