"""The services that the Assistant offers, and the only code that calls several backends."""
