"""Reads a question about the book: text and the thread's last query become a `CohortQuery`."""
