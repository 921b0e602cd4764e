"""Marks the numbers, dates, codes and field names in a message, as spans."""
