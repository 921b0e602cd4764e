"""A running bot under load."""
