"""The `munshi` command. Modules here import what is heavy inside their commands."""
