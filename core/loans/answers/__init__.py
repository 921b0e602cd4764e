"""From a query's rows to an Answer: the sentence, the table and the next steps."""
