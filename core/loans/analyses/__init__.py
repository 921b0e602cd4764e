"""The figures of each kind of question. `answers` puts them into words."""
