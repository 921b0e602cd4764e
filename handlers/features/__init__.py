"""One module for each feature. Each has a `register` function, listed in `handlers.app`."""
