"""Roles, dispositions, similar cases and the speed of case search."""
