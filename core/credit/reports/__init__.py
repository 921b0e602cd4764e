"""Questions about the model: its card, cut-offs, performance, stability and fairness."""
