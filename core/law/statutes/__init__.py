"""Acts: readers, intent, search and answers."""
