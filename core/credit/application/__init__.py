"""Reads an application, typed or in a file, into the model's fields."""
