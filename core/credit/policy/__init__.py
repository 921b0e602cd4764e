"""The lender's rules for approving, referring and declining."""
