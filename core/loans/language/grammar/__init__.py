"""The rules that join neighbouring spans into periods, conditions, measures and groupings."""
