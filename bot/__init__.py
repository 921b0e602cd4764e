"""The process: settings, wiring, the command line, the Slack app and the scheduler."""
