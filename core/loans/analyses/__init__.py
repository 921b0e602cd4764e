"""Rankings and significance tests over a query's rows."""
