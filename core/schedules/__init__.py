"""Digests and alerts: what was asked for, when it is due, and what changed."""
