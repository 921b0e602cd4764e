"""Where the book meets the law: remedies, time bars, and the deadlines that people track."""
