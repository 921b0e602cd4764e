"""The public packs' catalogue, and the built-in sample."""
