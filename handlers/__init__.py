"""Bolt listeners and middleware: unwrap, acknowledge, ask, deliver."""
