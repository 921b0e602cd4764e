"""Indian law: citations, statutes and judgments."""
