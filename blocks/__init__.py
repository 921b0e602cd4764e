"""Pure functions from an Answer to Block Kit."""
