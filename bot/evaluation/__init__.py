"""What `munshi eval` and `munshi bench` measure, on the user's own data and questions."""
