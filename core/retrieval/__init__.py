"""The encoder, the keyword index and the vector stores."""
