"""A Slack on 127.0.0.1 that refuses what Slack would, for the tests and the load benchmark."""
