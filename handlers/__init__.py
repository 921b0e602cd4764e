"""The Slack side of Munshi. It talks to the Assistant, never to a backend."""
