"""The HTTP side: Slack events, health, metrics and the API."""
