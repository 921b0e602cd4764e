"""Loading and slicing a large synthetic book."""
