"""Receiving requests from Slack: parse, store, acknowledge, then queue for a worker."""
