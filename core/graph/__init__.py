"""The RDF graph of cohorts, provisions and cases, open to read-only SPARQL."""
