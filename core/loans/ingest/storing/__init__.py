"""From typed tables to a stored book: its loans, its snapshots and its semantic model."""
