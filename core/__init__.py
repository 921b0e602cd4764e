"""Everything that answers a question. No Slack in here."""
