"""Demand notices, checked against what the Act requires of them."""
