"""Scores an application, gives the reasons, and records the decision."""
