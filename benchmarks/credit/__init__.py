"""The credit model's accuracy and speed."""
