"""What a loaded book holds: its columns, dimensions and measures."""
