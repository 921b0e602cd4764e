"""The lender's own language model, which reads what the grammar declines. It never answers."""
