"""Trains, validates, stores and promotes default models."""
