"""How well and how fast messages are read, and the fitting of the router's classifiers."""
