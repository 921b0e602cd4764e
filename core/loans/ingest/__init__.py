"""Reading people's own loan files: whatever can be told from a file, and no guess at the rest."""
