"""What the Assistant is made of: the backends, the loading of their data, and help."""
