"""What a load starts from: the cells and headings of a table, and the mapping file."""
