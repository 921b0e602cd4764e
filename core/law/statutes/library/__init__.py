"""The loaded Acts, in SQL and in memory."""
