"""The SQL database, its migrations, and the generations of derived data."""
