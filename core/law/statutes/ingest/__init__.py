"""From files to stored Acts: reading, naming, checking and linking them."""
