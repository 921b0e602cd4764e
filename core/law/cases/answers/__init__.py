"""From what search, similarity and the vote found to an Answer."""
