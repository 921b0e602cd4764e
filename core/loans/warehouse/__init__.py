"""A book that stays in the lender's own database, and is queried there."""
