"""From a message to a DeadlineQuery: its words, its dated events, and the step asked about."""
