"""From cells of text to typed columns, with a role where the content bears one out."""
