"""From ranked provisions to an Answer: the headline and the quotations."""
