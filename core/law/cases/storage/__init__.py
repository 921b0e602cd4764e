"""The judgments in SQL, which is the truth, and the ways in which they get there."""
