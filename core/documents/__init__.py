"""Any file to pages, paragraphs or a table."""
