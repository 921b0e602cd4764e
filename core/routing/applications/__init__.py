"""Reads one application for credit from a message."""
