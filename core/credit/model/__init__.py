"""The default model: its inputs, its scorecard and trees, and its card."""
