"""Reads a message as a change to the thread's last query."""
