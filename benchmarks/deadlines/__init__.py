"""Deadlines: the dates given, against labelled questions."""
