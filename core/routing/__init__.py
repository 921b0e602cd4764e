"""Text to Query, follow-ups included."""
