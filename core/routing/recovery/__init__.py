"""Questions that join the book to the law: one account's remedies, and lists of accounts."""
