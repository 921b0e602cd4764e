"""Deadlines: from the dates in a message to the last, or first, day for a step."""
