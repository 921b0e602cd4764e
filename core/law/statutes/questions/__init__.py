"""What a statute question asks: its citations, Acts and intent."""
