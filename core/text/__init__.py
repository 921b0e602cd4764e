"""Amounts, dates, words, bytes to text and data files: each written once."""
