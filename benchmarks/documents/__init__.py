"""How well documents are told apart, and their terms, clauses and requirements found."""
