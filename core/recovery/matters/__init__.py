"""A matter is a deadline that its owner tracks, and is reminded of."""
