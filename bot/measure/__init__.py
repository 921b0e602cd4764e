"""Quality scores for `munshi eval` and speed ratios for `munshi bench`."""
