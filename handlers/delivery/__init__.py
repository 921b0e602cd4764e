"""Calling Slack: the Web API client, lookups of users and channels, and replies."""
